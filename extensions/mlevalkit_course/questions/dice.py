"""Random draws that come out the same on every machine and in every version of Python."""

import random
from collections.abc import Sequence
from typing import Any, TypeVar

from mlevalkit_course.questions.variant import PUBLIC

T = TypeVar("T")

SHARE_OF_ROWS = 0.9


class Dice:
    """Draws for one exercise in one variant.

    Everything is built on `random.random`, the one stream that Python promises never to change:
    an answer key must still fit after an upgrade.
    """

    def __init__(self, seed: str, variant: int) -> None:
        self._random = random.Random(f"{seed}/{variant}").random
        self._variant = variant

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._random() * len(options))]

    def integer(self, low: int, high: int, step: int = 1) -> int:
        """One of low, low + step, ... up to and including high."""
        return self.pick(range(low, high + 1, step))

    def hundredths(self, low: int, high: int, step: int = 1) -> float:
        return self.integer(low, high, step) / 100

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda item: self._random())

    def rows(self, table: Any) -> Any:
        """A student's own nine tenths of a table. The public variant gets all of it."""
        if self._variant == PUBLIC:
            return table
        kept = self.shuffled(range(len(table)))[: round(SHARE_OF_ROWS * len(table))]
        return table[sorted(kept)]
