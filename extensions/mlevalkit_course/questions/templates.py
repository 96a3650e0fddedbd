"""A question's prose, which holds places for one variant's numbers.

    {{caught}}  {{answer:.1%}}              any expression, with a format as in an f-string
    {{if claim}}...{{else}}...{{end}}       words that hold in some variants only

Single braces belong to LaTeX, and a fenced block of code is left as it is.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlevalkit_course.questions.code import Code, FileLine, Names, QuestionError

_FENCE_OR_SLOT = re.compile(r"```.*?```|\{\{([^{}]+?)(?::([,.\d]*[dfg%]|,))?\}\}", re.DOTALL)


@dataclass(frozen=True)
class _Slot:
    code: Code
    form: str | None


@dataclass(frozen=True)
class _Branch:
    condition: Code
    then: "list[_Part]"
    otherwise: "list[_Part]"


_Part = str | _Slot | _Branch


@dataclass(frozen=True, eq=False)
class Template:
    source: str
    place: FileLine | None = None  # with none, the text is taken as it is

    def fill(self, names: Names, after: Callable[[str], str] = lambda expression: "") -> str:
        """Each slot is filled from `names`, and followed by `after(its expression)`."""

        def filled(part: _Part) -> str:
            if isinstance(part, _Branch):
                return "".join(map(filled, part.then if part.condition(names) else part.otherwise))
            return part if isinstance(part, str) else _shown(part, names) + after(part.code.source)

        return "".join(map(filled, self._parts)).strip()

    @property
    def without_numbers(self) -> str:
        """For a summary of many students' variants."""
        return "".join(part if isinstance(part, str) else "…" for part in self._parts).strip()

    @property
    def expressions(self) -> list[str]:
        """Those that it shows in every variant."""
        return [part.code.source for part in self._parts if isinstance(part, _Slot)]

    @cached_property
    def _parts(self) -> list[_Part]:
        if self.place is None:
            return [self.source]
        whole: list[_Part] = []
        open_parts, branches, end = [whole], [], 0
        for found in _FENCE_OR_SLOT.finditer(self.source):
            if not found[1]:
                continue
            open_parts[-1].append(self.source[end : found.start()])
            end, inside = found.end(), " ".join(found[1].split())
            place = self.place.below(self.source.count("\n", 0, found.start()))
            if inside.startswith("if "):
                branches.append(_Branch(Code(inside[3:], place), [], []))
                open_parts[-1].append(branches[-1])
                open_parts.append(branches[-1].then)
            elif inside not in ("else", "end"):
                open_parts[-1].append(_Slot(Code(inside, place), found[2]))
            elif not branches:
                raise QuestionError(place, f"{found[0]} has no {{{{if ...}}}} before it.")
            elif inside == "else":
                open_parts[-1] = branches[-1].otherwise
            else:
                del open_parts[-1], branches[-1]
        if branches:
            raise QuestionError(branches[-1].condition.place, "this {{if ...}} has no {{end}}.")
        return [*whole, self.source[end:]]


NO_WORDS = Template("")


def _shown(slot: _Slot, names: Names) -> str:
    value = slot.code(names)
    try:
        return in_prose(value, slot.form)
    except (TypeError, ValueError):
        problem = f"`{slot.code.source}` is {value!r:.40}, which cannot be shown as a number."
        raise QuestionError(slot.code.place, problem) from None


def in_prose(value: Any, form: str | None) -> str:
    if isinstance(value, str):
        return value
    if np.ndim(value):
        return ", ".join(in_prose(each, form) for each in value)
    if np.isnan(float(value)):
        raise ValueError("not a number")
    form = ((form or "").lstrip(",") or ".10g").replace("d", ".0f")
    return format(float(value), f"z,{form}").replace("-", "−")
