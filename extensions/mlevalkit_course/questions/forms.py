"""A question's answers as plain data, for a page, a paper or a system that marks by itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from mlevalkit.support.formats import as_typed


@dataclass(frozen=True)
class WrongAnswer:
    """What a slip gives in one variant: numbers, a letter, or None if it has no one value."""

    slip: str
    value: Any
    message: str  # after numbers, it continues a sentence that starts with them
    cause: str = ""  # a whole sentence that fits every learner, where the message does not
    shown: str = ""  # how a learner would write it, if not as its value is written

    @property
    def written(self) -> str:
        return self.shown or written(self.value)


def written(answer: Any) -> str:
    """An answer as a person would put it on paper."""
    if answer is None:
        return ""
    return f"({answer})" if isinstance(answer, str) else as_typed(answer)


@dataclass(frozen=True)
class Box:
    """One place to answer in, on a page. A browser keeps what is typed under its `name`."""

    name: str
    control: Literal["line", "choice", "ticks", "code"]
    label: str
    options: Mapping[str, str] = field(default_factory=dict)  # Markdown, by what each one gives
    start: str = ""  # an example for a line, or the code to start from
    key: str = ""  # if the answer is a dict. Boxes with the same key give a list
    is_optional: bool = False
    board: Mapping[str, Any] | None = None  # for drawing.js, if a drawing edits this line
    pattern: str = ""  # that a readable line has, in JavaScript's dialect
    advice: str = ""  # for a line that lacks it


@dataclass(frozen=True)
class Reply:
    """A number or an option, and the share of the mark that it earns. Words are Markdown."""

    value: float | str
    credit: float
    feedback: str = ""
    margin: float = 0


@dataclass(frozen=True)
class Blank:
    """One place to answer in, in a quiz that another system marks."""

    control: Literal["number", "choice", "ticks"]
    replies: list[Reply]  # a number's right one is first
    label: str = ""
    weight: int = 1
