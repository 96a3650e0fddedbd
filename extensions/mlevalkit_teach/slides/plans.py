"""A lecture's plan: which sections, for how long. docs/teaching.md has the format."""

import copy
import json
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from mlevalkit_course.material import standard_material
from mlevalkit_course.questions import lesson_of
from mlevalkit_course.settings import Setting, read_settings
from mlevalkit_teach.publishing import prose
from mlevalkit_teach.slides.outline import read_cells
from mlevalkit_teach.slides.votes import options_for

FORMAT_VERSION = 1
OPENING = "Opening"  # stands for a lesson's title and first question
RELEASED_LENGTH = 40  # of each opening in released_openings.json
PLAN_SETTINGS = {"title": Setting(object, '"ROC curves"'), "part": Setting(object, "[]", None)}
PART_SETTINGS = {
    "minutes": Setting(int, "5"),
    "lesson": Setting(int, "2", 0),
    "section": Setting(str, '"By hand"', ""),
    "vote": Setting(str, '"02.1"', ""),
    "headline": Setting(str, '"Precision is a share of the flagged"', ""),
    "optional": Setting(bool, "true", False),
    "code": Setting(bool, "true", False),
    "leave_out": Setting(list, '["Counts grow"]', ()),
    "until": Setting(str, '"Plot TPR"', ""),
    "room": Setting(str, '"Calls the rows."', ""),
    "handout": Setting(str, '"Fill in the table."', ""),
    "grid": Setting(list, '["FPR", "TPR"]', ()),
}


class Part(SimpleNamespace):
    """Some minutes of a lecture, with an attribute for each of `PART_SETTINGS`."""

    @property
    def is_retired(self) -> bool:
        """Whether its section was in a released lesson, and has been cut since."""
        return _renamed(self.lesson).get(self.section) == ""

    @property
    def loss(self) -> str:
        """What the plan relies on that has been cut, and what follows from that."""
        if self.is_retired:
            return f"{self.section!r}, so it is left out"
        if self.section and self.until and not self._places(self._whole_section(), self.until):
            return f"{self.until!r} in {self.section!r}, so that section is shown to its end"
        return ""

    def _whole_section(self) -> list[Any]:
        sections = _sections(self.lesson)
        if (name := _renamed(self.lesson).get(self.section, self.section)) not in sections:
            raise ValueError(
                f"lesson {self.lesson} has no section {self.section!r}. "
                f"It has: {'; '.join(sections)}"
            )
        return sections[name]

    def cells(self) -> list[Any]:
        """The section's cells. The first starts a slide, as does any that follows a cut one."""
        chosen, starts = [], True
        if self.is_retired:
            return []
        cells = self._whole_section()
        left_out = {place for words in self.leave_out for place in self._places(cells, words)}
        end = min(self._places(cells, self.until) if self.until else [], default=len(cells))
        for place, cell in enumerate(copy.deepcopy(cells[:end])):
            settings = cell.metadata.slideshow
            if place in left_out:
                starts = starts or settings.get("slide_type") == "slide"
                continue
            if starts and settings.get("slide_type", "-") in ("-", "slide"):
                settings["slide_type"], starts = "slide", False
            chosen.append(cell)
        return chosen

    def _places(self, cells: list[Any], words: str) -> list[int]:
        """The cells of this name, or else those that open with these words, or once did."""
        released = _released_openings().get(f"{self.lesson:02}", {})
        for matches in (
            [cell.metadata.slideshow.get("name") == words for cell in cells],
            [_opening(cell).startswith(words) for cell in cells],
            [released.get(cell.id, "").startswith(words[:RELEASED_LENGTH]) for cell in cells],
        ):
            if any(matches):
                return [place for place, is_match in enumerate(matches) if is_match]
        present = {cell.id for section in _sections(self.lesson).values() for cell in section}
        cut = [opening for name, opening in released.items() if name not in present]
        if any(opening.startswith(words[:RELEASED_LENGTH]) for opening in cut):
            return []
        raise ValueError(f"no cell of {self.section!r} starts with {words!r} or has that name")


@dataclass(frozen=True)
class Plan:
    name: str
    title: str
    parts: list[Part]

    @property
    def minutes(self) -> int:
        return sum(part.minutes for part in self.parts)

    def shortened(self) -> "Plan | None":
        """The plan without its optional parts, if it has any."""
        parts = [part for part in self.parts if not part.optional]
        return None if parts == self.parts else Plan(f"{self.name}_short", self.title, parts)


def read_plan(path: Path) -> Plan:
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        names = content.keys() & {"format_version", *PLAN_SETTINGS}  # a plan may note others
        settings = read_settings({n: content[n] for n in names}, PLAN_SETTINGS, FORMAT_VERSION)
    except (OSError, ValueError) as error:
        raise ValueError(f"{path} cannot be read as a plan: {error}") from None
    entries = settings["part"]
    if not isinstance(entries, list) or {type(entry) for entry in entries} != {dict}:
        raise ValueError(f"{path} needs one [[part]] or more.")
    parts = [_part(path, number, entry) for number, entry in enumerate(entries, start=1)]
    for part in (part for part in parts if part.loss):
        print(f"{path}: lesson {part.lesson} no longer has {part.loss}.")
    return Plan(path.stem, str(settings["title"]), [p for p in parts if not p.is_retired])


def _part(path: Path, number: int, entry: dict[str, Any]) -> Part:
    try:
        part = Part(**read_settings(entry, PART_SETTINGS))
        if part.minutes < 1 or bool(part.vote) == bool(part.section):
            raise ValueError("give minutes, and either a vote or a lesson and section")
        if len(part.grid) not in (0, 2):
            raise ValueError("grid must name two axes: across, then up")
        if part.section:
            part.cells()
        else:
            options_for(part.vote)
    except ValueError as error:
        raise ValueError(f"{path}, part {number}: {str(error).rstrip('.')}.") from None
    return part


def _opening(cell: Any) -> str:
    return prose.strip_checks(cell.source).lstrip("*")


@cache
def _released_openings() -> dict[str, dict[str, str]]:
    """By lesson and id, the cells that were reworded or cut. Instructors' plans quote them."""
    path = Path(__file__).with_name("released_openings.json")
    return dict(json.loads(path.read_text(encoding="utf-8")))


@cache
def _renamed(lesson: int) -> dict[str, str]:
    path = Path(__file__).with_name("released_sections.toml")
    return dict(tomllib.loads(path.read_text(encoding="utf-8")).get(f"{lesson:02}", {}))


def _sections(lesson: int) -> dict[str, list[Any]]:
    return _sections_in(standard_material() / "notebooks" / f"{lesson_of(lesson).notebook}.ipynb")


@cache
def _sections_in(path: Path) -> dict[str, list[Any]]:
    sections: dict[str, list[Any]] = {OPENING: []}
    cells = sections[OPENING]
    for cell in read_cells(path):
        is_prose = cell.cell_type == "markdown"
        for source in (
            filter(None, re.split(r"(?m)^(?=#{2,3} )", cell.source)) if is_prose else [cell.source]
        ):
            if is_prose and (heading := re.match(r"#{2,3} (.*)", source)):
                cells = sections.setdefault(heading[1], [])
            cells.append(copy.deepcopy(cell))
            cells[-1].source = source
    return sections
