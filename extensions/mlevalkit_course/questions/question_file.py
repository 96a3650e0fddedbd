"""The layout of a question's file: settings between `+++` lines, the question, then sections."""

import re
import tomllib
from dataclasses import dataclass
from typing import Any

from mlevalkit_course.questions.code import Code, FileLine, QuestionError
from mlevalkit_course.questions.templates import Template

TEXT = ""  # the name of what stands before the first heading
SITUATION = "Another situation"
_SETTINGS = re.compile(r"\A\s*\+\+\+ *\n(.*?)^\+\+\+ *$\n?", re.DOTALL | re.MULTILINE)
_FENCE_OR_HEADING = re.compile(r"(?ms)^```.*?^```|^#{1,2} +([^\n]*)\n?")
_OPENING_CODE = re.compile(r"(?ms)\A(\s*)```(?:python|py)? *\n(.*?)^``` *$")
_ITEM = re.compile(r"(?ms)^[-*] +(.*?)(?=^[-*] |\Z)")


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

    def _from(self, start: int, end: int | None = None) -> "FileSection":
        place = self.place.below(self.source.count("\n", 0, start))
        return FileSection(self.name, self.source[start:end], place)


Sections = dict[str, FileSection]


def split_file(source: str, file: str) -> tuple[dict[str, Any], list[Sections]]:
    """The settings, and the sections of each situation. Only a choice has more than one."""
    head = _SETTINGS.match(source)
    if not head:
        problem = "a question starts with its title and kind, between two lines of +++."
        raise QuestionError(FileLine(file), problem)
    try:
        settings = tomllib.loads("\n" * source.count("\n", 0, head.start(1)) + head[1])
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        problem = f'the settings are not valid TOML: {error}. Write each as in title = "Alarms".'
        raise QuestionError(FileLine(file, int(line[1]) if line else 1), problem) from None

    whole = FileSection(TEXT, source, FileLine(file))
    headings = [each for each in _FENCE_OR_HEADING.finditer(source, head.end()) if each[1]]
    names = [SITUATION, *(each[1].strip().capitalize() for each in headings)]
    starts = [head.end(), *(each.end() for each in headings)]
    ends = [*(each.start() for each in headings), len(source)]
    situations: list[Sections] = []
    for name, start, end in zip(names, starts, ends, strict=True):
        part = whole._from(start, end)
        if name == SITUATION:
            situations.append({TEXT: part})
        elif name in situations[-1]:
            raise QuestionError(part.place.below(-1), f"`## {name}` stands here a second time.")
        else:
            situations[-1][name] = FileSection(name, part.source, part.place)
    return settings, situations
