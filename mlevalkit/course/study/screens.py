"""What a notebook's widgets or a web page need in order to draw practice or a quiz."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Screen:
    """Everything that is on show. `question` and `reply` are Markdown."""

    question: str
    reply: str = ""
    box: str = ""  # "line", "code", or nothing
    starter: str = ""
    prompt: str = ""  # what to do in the box
    buttons: dict[str, str] = field(default_factory=dict)  # labels, by the action that they take


class Drawable:
    """A subclass gives `screen`, and `act` for each of its buttons."""

    plain_calls: str  # how to go on where there is no answer box
    redraw: Callable[[], None] | None = None

    def screen(self) -> Screen:
        raise NotImplementedError

    def act(self, action: str, typed: Any = "") -> None:
        raise NotImplementedError
