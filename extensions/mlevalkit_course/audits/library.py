"""Reading audits/: the flaws, the settings, what they share. docs/audits.md has the formats."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from mlevalkit_course import settings
from mlevalkit_course.errors import CourseError
from mlevalkit_course.material import material
from mlevalkit_course.questions.code import Code, FileLine, QuestionError
from mlevalkit_course.questions.lessons import LessonSection
from mlevalkit_course.questions.question_file import TEXT, Sections, source_of, split_file
from mlevalkit_course.questions.templates import Template

FLAWED, TWIN, REPAIRED = "Flawed", "Twin", "Repaired"  # the ways in which a flaw can be in a case
SLIGHT = "Slight"  # the flawed code, on rows where it hardly matters
FORMAT_VERSION = 1
# A student's notebook makes its case again from a seed, so an issued edition can never change.
EDITION = 2
SETTINGS = {
    "title": settings.Setting(str, '"Weak welds"'),
    "cases": settings.Setting(str, '"welds"'),
    "positive": settings.Setting(str, '"crack"'),
    "prevalences": settings.Setting(list, '["rare", "common"]'),
    "point_worth": settings.Setting(float, "8000"),
    "study_cost": settings.Setting(float, "10000"),
    "columns": settings.Setting(dict, '{ gap = { about = "The gap, in mm" } }'),
    "roles": settings.Setting(dict, '{ label = { name = "cracked", about = "1 if so" } }'),
    "credit": settings.Setting(str, '"Who collected the rows"', ""),
}
Spelling = Mapping[str, str]  # code, by the stage of the script that it goes into


@dataclass(frozen=True, eq=False)
class Flaw:
    id: str
    sections: Sections
    title: str
    lesson: int
    section: str
    measures: Sequence[str]
    twin_measures: Sequence[str] = ()
    twin_code: str = FLAWED  # the section that serves, if it has no twin's code of its own
    prevalences: Sequence[str] = ("rare", "common", "even")
    twin_prevalences: Sequence[str] = ()
    models: Sequence[str] = ("linear", "flexible")
    roles: Sequence[str] = ()  # the columns that a setting must have words for
    columns: Mapping[str, str] = field(default_factory=dict)  # and those that it adds itself
    threshold: float | None = None
    works_out: str | None = None  # what its flawed code measures, which the memo then names
    rows: int | None = None
    order: int = 0  # in which it changes the world, and adds to a stage
    alone: bool = False  # a second flaw would drown it
    excuses: Sequence[str] = ()  # other names that a reviewer could fairly give it
    not_with: Sequence[str] = ()
    avoids: str | None = None  # a word in the code of models that do not suit it
    can_be_slight: bool = False
    fits_anywhere: bool = False  # so it is passed over at times, or it would be in every other case
    since: int = 1  # the edition that brought it
    spellings_used: Mapping[str, Sequence[int]] = field(default_factory=dict)  # if not all are

    @property
    def taught_in(self) -> LessonSection:
        return LessonSection(f"{self.lesson:02}", self.section)

    def spellings(self, mode: str) -> list[Spelling]:
        """Where there is no code for a repair, the twin's code repairs it."""
        fallback = {TWIN: self.twin_code, REPAIRED: TWIN, SLIGHT: FLAWED}
        name = mode if mode in self.sections else fallback[mode]
        blocks = re.findall(r"(?ms)^```python\n(.*?)^```", self.sections[name].source)
        blocks = [blocks[at] for at in self.spellings_used.get(name, range(len(blocks)))]
        return [dict(re.findall(r"(?ms)^# (\w+)\n(.*?)\s*(?=^# \w+\n|\Z)", b)) for b in blocks]

    def words(self, name: str) -> Template:
        return self.sections[name].prose if name in self.sections else Template("")


@dataclass(frozen=True, eq=False)
class Setting:
    id: str
    sections: Sections
    title: str
    cases: str
    positive: str
    prevalences: Sequence[str]
    point_worth: float
    study_cost: float
    columns: Mapping[str, Mapping[str, Any]]
    roles: Mapping[str, Mapping[str, str]]
    credit: str = ""

    @property
    def real_rows(self) -> Code | None:
        return self.sections["Rows"].code if "Rows" in self.sections else None


@cache
def shared() -> dict[str, Any]:
    return tomllib.loads(source_of(material() / "audits" / "audits.toml"))


@cache
def styles() -> dict[str, Any]:
    return tomllib.loads(source_of(material() / "audits" / "styles.toml"))


def page(name: str) -> Template:
    return Template(source_of(material() / "audits" / name), FileLine(f"audits/{name}"))


@cache
def all_flaws(edition: int = EDITION) -> dict[str, Flaw]:
    """In the order in which the course teaches them."""
    found = []
    for path in sorted((material() / "audits" / "flaws").glob("*.md")):
        written, (sections,) = split_file(source_of(path), f"audits/flaws/{path.name}")
        earlier = written.pop("first_edition", {})
        written |= earlier if edition == 1 else {}
        withdrawn = written.pop("withdrawn", ())
        kept = {name: each for name, each in sections.items() if name not in withdrawn}
        found.append(Flaw(path.stem, kept, **written))
    return {f.id: f for f in sorted(found, key=lambda flaw: flaw.lesson) if f.since <= edition}


def flaws_taught(lesson: int, edition: int = EDITION) -> list[Flaw]:
    return [flaw for flaw in all_flaws(edition).values() if flaw.lesson <= lesson]


def checklist(lesson: int, edition: int) -> str:
    taught = flaws_taught(lesson, edition)
    return "\n".join(["| Id | Flaw |\n|:--|:--|", *(f"| `{f.id}` | {f.title} |" for f in taught)])


def paper_form(lesson: int, edition: int) -> str:
    taught = flaws_taught(lesson, edition)
    boxes = "  \n".join(f"☐ {flaw.title}" for flaw in taught)
    return page("paper.md").fill({"task": page("task.md").source.strip(), "boxes": boxes})


def setting_called(name: str) -> Setting:
    """One in audits/settings/, or a file at that path."""
    folder = material() / "audits" / "settings"
    path = Path(name) if name.endswith(".md") else folder / f"{name}.md"
    if not (name.endswith(".md") or path.is_file()):
        known = ", ".join(sorted(each.stem for each in folder.glob("*.md")))
        raise CourseError(f"There is no setting {name!r}. Give a file's path, or one of: {known}.")
    return _setting(source_of(path), name if name.endswith(".md") else path.name)


@lru_cache(maxsize=64)
def _setting(source: str, file: str) -> Setting:
    written, (sections, *_) = split_file(source, file)
    try:
        found = settings.read_settings(written, SETTINGS, FORMAT_VERSION)
    except CourseError as error:
        raise QuestionError(FileLine(file), str(error)) from None
    numbers = () if "Rows" in sections else ("mean", "spread", "effect")
    missing = [f"roles.{name}" for name in ("label", "record") if name not in found["roles"]]
    for table, keys in (("columns", ("about", *numbers)), ("roles", ("name", "about"))):
        for name, entry in found[table].items():
            missing += [f"{table}.{name}.{key}" for key in keys if key not in entry]
    missing += [f"## {name}" for name in (TEXT, "Use") if name not in sections]
    if missing:
        raise QuestionError(FileLine(file), f"the setting lacks `{missing[0]}`.")
    return Setting(Path(file).stem, sections, **found)
