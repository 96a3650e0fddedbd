"""The kinds of exercise. docs/writing-exercises.md shows how to write each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from mlevalkit.course.dice import Dice


class Given(SimpleNamespace):
    """An exercise's numbers and data, by name."""

    def __repr__(self) -> str:
        items = vars(self)
        rows = [value for value in items.values() if isinstance(value, np.ndarray)]
        entry_width = max((len(str(entry)) for row in rows for entry in row), default=0)
        name_width = max(map(len, items), default=0)
        return "\n".join(
            f"{'.' + name:<{name_width + 1}}  {_describe(value, entry_width)}"
            for name, value in items.items()
        )


def _describe(value: Any, entry_width: int) -> str:
    if hasattr(value, "columns"):
        return f"a DataFrame of {len(value):,} rows: {', '.join(value.columns)}"
    if isinstance(value, np.ndarray):
        return "  ".join(f"{entry!s:>{entry_width}}" for entry in value)
    return str(value)


@dataclass(frozen=True)
class Mistake:
    """A usual misunderstanding: how to work out what it gives, and what to say about it."""

    compute: Callable[..., Any]
    message: str


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """What every kind has. The id is a stored format: it never changes its meaning."""

    id: str
    hints: Sequence[str]

    @property
    def lesson(self) -> str:
        return self.id.partition(".")[0]


@dataclass(frozen=True, kw_only=True)
class Calculation(Exercise):
    """Work out a number, or a few, from data that differs between variants."""

    draw: Callable[[Dice], Given]
    answer: Callable[[Given], Any]
    mistakes: Sequence[Mistake]
    tolerance: float | None = None  # absolute; None means three significant figures
    share: bool = True  # between 0 and 1, so a percentage in its place is recognised
    usable: Callable[[Given], bool] = lambda data: True


@dataclass(frozen=True, kw_only=True)
class Decision(Calculation):
    """A calculation on real data, with a written reason that the instructor marks."""


@dataclass(frozen=True, kw_only=True)
class Function(Exercise):
    """Write a function. It must agree with `answer` on every case, a dict of arguments."""

    cases: Callable[[Dice], Iterable[Mapping[str, Any]]]
    answer: Callable[..., Any]
    mistakes: Sequence[Mistake]
    tolerance: float | None = None


@dataclass(frozen=True, kw_only=True)
class Choice(Exercise):
    """Find the flaw: pick a letter. Every option has its explanation."""

    answer: str
    options: Mapping[str, str]
