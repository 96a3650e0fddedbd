"""Whether a question can be answered from what it shows, and whether its code ends."""

import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import FrameType
from typing import TypeVar

from mlevalkit_course.questions.dice import Dice

T = TypeVar("T")
MOST_CHANGES = 24  # to one draw
LONGEST_SECONDS = 20.0  # for one run of one block of code


class _Replayed(Dice):
    """Dice that repeat a list of throws, and note the size of each choice."""

    def __init__(self, seed: str, variant: int, throws: Sequence[float] = ()) -> None:
        super().__init__(seed, variant)
        self.throws, self.sizes, self._next = list(throws), dict[int, int](), 0
        self._fresh, self._random = self._random, self._throw

    def _throw(self) -> float:
        if self._next == len(self.throws):
            self.throws.append(self._fresh())
        self._next += 1
        return self.throws[self._next - 1]

    def pick(self, options: Sequence[T]) -> T:
        self.sizes[self._next] = len(options)
        return super().pick(options)


def neighbours(seed: str, variant: int, roll: Callable[[Dice], object]) -> Iterator[Dice]:
    """Dice for one draw, and then for others that differ from it by one step in one choice."""
    roll(first := _Replayed(seed, variant))
    yield _Replayed(seed, variant, first.throws)
    for place, throw in enumerate(first.throws[:MOST_CHANGES]):
        step = 1 / first.sizes.get(place, 2)
        for changed in {(throw + step) % 1, (throw - step) % 1}:
            throws = [*first.throws[:place], changed, *first.throws[place + 1 :]]
            yield _Replayed(seed, variant, throws)


class EndlessError(TimeoutError):
    def __str__(self) -> str:
        return (
            f"this code had not ended after {LONGEST_SECONDS:g} seconds. Look for an endless loop."
        )


@contextmanager
def stopping_endless_code(file: str) -> Iterator[None]:
    """Raise EndlessError inside any block of this file that runs for too long."""
    import ctypes

    thread, done = threading.get_ident(), threading.Event()

    def block_under_way() -> FrameType | None:
        frame, outermost = sys._current_frames().get(thread), None
        while frame:
            outermost = frame if frame.f_code.co_filename == file else outermost
            frame = frame.f_back
        return outermost

    def watch() -> None:
        block, since = None, time.monotonic()
        while not done.wait(LONGEST_SECONDS / 40):
            if (now := block_under_way()) is not block or not now:
                block, since = now, time.monotonic()
            elif time.monotonic() - since > LONGEST_SECONDS:
                error = ctypes.py_object(EndlessError)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), error)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
