"""What a notebook's widgets or a web page need in order to draw practice or a quiz."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Screen:
    """Everything that is on show. `question`, `verdict` and `reply` are Markdown."""

    question: str
    reply: str = ""
    box: str = ""  # "line", "code", "reason" for that alone, or nothing
    starter: str = ""
    prompt: str = ""  # what to do in the box
    buttons: dict[str, str] = field(default_factory=dict)  # labels, by the action that they take
    verdict: str = ""  # on the answer in the box, and shown above the reply
    asks_reason: bool = False
    boards: list[dict[str, Any]] = field(default_factory=list)  # drawings that edit the line
    choices: list[dict[str, Any]] = field(default_factory=list)  # lists of options that do
    part_labels: list[str] = field(default_factory=list)  # a box for each stands in for the line
    has_answers: bool = False  # whether to start again would lose some

    @property
    def feedback(self) -> str:
        return "\n\n".join(filter(None, [self.verdict, self.reply]))


class Drawable:
    """A subclass gives `screen`, and `act` for each of its buttons."""

    plain_calls: str  # how to go on where there is no answer box
    redraw: Callable[[], None] | None = None

    @property
    def still(self) -> str:
        """What a saved notebook shows in place of the box."""
        return self.screen().question

    def screen(self) -> Screen:
        raise NotImplementedError

    def act(self, action: str, typed: Any = "", reason: str = "") -> None:
        raise NotImplementedError
