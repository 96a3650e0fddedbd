"""The layout of a question's file: settings between `+++` lines, the question, then sections."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlevalkit_course.errors import CourseError
from mlevalkit_course.questions.code import Code, FileLine, QuestionError
from mlevalkit_course.questions.templates import NO_WORDS, Template

TEXT = ""  # the name of what stands before the first heading
SITUATION = "Another situation"
PART = re.compile(r"Part ([a-z])")
_SETTINGS = re.compile(r"\A\s*\+\+\+ *\n(.*?)^\+\+\+ *$\n?", re.DOTALL | re.MULTILINE)
_FENCE_OR_HEADING = re.compile(r"(?ms)^```.*?^```|^#{1,2} +([^\n]*)\n?")
_OPENING_CODE = re.compile(r"(?ms)\A(\s*)```(?:python|py)? *\n(.*?)^``` *$")
_ITEM = re.compile(r"(?ms)^[-*] +(.*?)(?=^[-*] |\Z)")
_SLIP = re.compile(r"(?s)([a-z][a-z\d-]*) +(when +)?`([^`]+)`\s+(\S.*)")


@dataclass(frozen=True)
class FileSection:
    name: str
    source: str
    place: FileLine  # of its first line, below the heading

    @property
    def code(self) -> Code | None:
        """The block of code that it opens with."""
        found = _OPENING_CODE.match(self.source)
        return found and Code(found[2].rstrip(), self.place.below(found[1].count("\n") + 1))

    @property
    def after_code(self) -> "FileSection":
        found = _OPENING_CODE.match(self.source)
        return self._from(found.end() if found else 0)

    @property
    def prose(self) -> Template:
        return Template(self.source, self.place)

    @property
    def items(self) -> list["FileSection"]:
        """Its bullet points, which must be all that it holds."""
        found = list(_ITEM.finditer(self.source))
        if stray := re.search(r"\S", self.source[: found[0].start()] if found else self.source):
            problem = f"each entry under `## {self.name}` must start a line with a dash."
            raise QuestionError(self._from(stray.start()).place, problem)
        return [self._from(each.start(1), each.end(1)) for each in found]

    @property
    def with_settings(self) -> "tuple[dict[str, Any], FileSection]":
        """The settings that it opens with, if any, and the rest."""
        if not (head := _SETTINGS.match(self.source)):
            return {}, self
        first = self._from(head.start(1)).place.line
        try:
            return tomllib.loads("\n" * (first - 1) + head[1]), self._from(head.end())
        except tomllib.TOMLDecodeError as error:
            line = re.search(r"line (\d+)", str(error))
            place = FileLine(self.place.file, int(line[1]) if line else first)
            advice = 'Write each as in title = "Alarms".'
            raise QuestionError(
                place, f"the settings are not valid TOML: {error}. {advice}"
            ) from None

    @property
    def line(self) -> str:
        return one_line(self.source)

    def _from(self, start: int, end: int | None = None) -> "FileSection":
        place = self.place.below(self.source.count("\n", 0, start))
        return FileSection(self.name, self.source[start:end], place)


Sections = dict[str, FileSection]


def split_file(source: str, file: str) -> tuple[dict[str, Any], list[Sections]]:
    """The settings, and the sections of each situation or part. Most files have one."""
    whole = FileSection(TEXT, source, FileLine(file))
    if not (head := _SETTINGS.match(source)):
        problem = "a question starts with its title and kind, between two lines of +++."
        raise QuestionError(FileLine(file), problem)
    settings, _ = whole.with_settings
    headings = [each for each in _FENCE_OR_HEADING.finditer(source, head.end()) if each[1]]
    names = [SITUATION, *(each[1].strip().capitalize() for each in headings)]
    starts = [head.end(), *(each.end() for each in headings)]
    ends = [*(each.start() for each in headings), len(source)]
    situations: list[Sections] = []
    for name, start, end in zip(names, starts, ends, strict=True):
        part = whole._from(start, end)
        if name == SITUATION or PART.fullmatch(name):
            situations.append({TEXT: FileSection(name, part.source, part.place)})
        elif name in situations[-1]:
            raise QuestionError(part.place.below(-1), f"`## {name}` stands here a second time.")
        else:
            situations[-1][name] = FileSection(name, part.source, part.place)
    return settings, situations


def source_of(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise CourseError(f"There is no file {path}. Check its name and folder.") from None
    except UnicodeDecodeError:
        raise CourseError(f"{path} is not saved as UTF-8. Save it again as UTF-8.") from None


def code_in(sections: Sections, name: str) -> Code | None:
    if name not in sections:
        return None
    if not (code := sections[name].code):
        problem = f"`## {name}` must open with code, between a line of ```python and one of ```."
        raise QuestionError(sections[name].place, problem)
    if (rest := sections[name].after_code).source.count("```"):
        raise QuestionError(rest.place, f"`## {name}` holds one block of code. Join the two.")
    return code


def items_in(sections: Sections, name: str) -> list[FileSection]:
    if name not in sections:
        return []
    return (sections[name].after_code if name in ("Slips", "Criteria") else sections[name]).items


def one_line(text: str) -> str:
    return re.sub(r"\s*\n\s*", " ", text.strip())


def around_def(code: Code | None) -> tuple[str, str]:
    before, *function = re.split(r"(?m)^(?=def )", code.source if code else "", maxsplit=1)
    return before.strip(), "".join(function)


def outline_in(sections: Sections, name: str) -> str:
    code = sections[name].code
    before, function = around_def(code)
    if not re.match(r"def \w+\(.*\).*:\n", function) or (before and name == "Solution"):
        problem = f"`## {name}` must open with the function, whose `def` takes one line."
        raise QuestionError(sections[name].place, problem)
    return function


@dataclass(frozen=True)
class Slip:
    """A usual mistake. The id is stored in learners' records, and is the same in every question.

    Its code gives the wrong answer. A symptom's code is a test, for a mistake with no one value.
    """

    id: str
    code: Code
    message: Template
    is_symptom: bool = False
    steers: bool = False  # whether the numbers are drawn again until it differs from the others


def shared_parts(sections: Sections) -> dict[str, Any]:
    """What the sections that any kind may have give to a `Question`."""
    solution, figure = sections.get("Solution"), sections.get("Figure")
    return {
        "place": sections[TEXT].place,
        "words": sections[TEXT].prose,
        "hint_words": [Template(each.line, each.place) for each in items_in(sections, "Hints")],
        "slips": slips_in(sections, "Slips") + slips_in(sections, "Further slips"),
        "figure_code": code_in(sections, "Figure"),
        "figure_words": figure.after_code.prose if figure else NO_WORDS,
        "solution_code": solution and solution.code,
        "solution_words": solution.after_code.prose if solution else NO_WORDS,
        "rubric": [each.line for each in items_in(sections, "Rubric")],
        "imports": around_def(code_in(sections, "Starter"))[0],
    }


def slips_in(sections: Sections, name: str) -> list[Slip]:
    return list(map(_slip, items_in(sections, name)))


def _slip(item: FileSection) -> Slip:
    if not (found := _SLIP.fullmatch(item.source.strip())):
        problem = "write a slip as: - its-id `what it gives` is what to tell the learner."
        raise QuestionError(item.place, problem)
    code, message = Code(one_line(found[3]), item.place), Template(one_line(found[4]), item.place)
    return Slip(found[1], code, message, bool(found[2]), item.name == "Slips" and not found[2])
