"""The kinds of question, as they are read from files. docs/writing-exercises.md shows each."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from types import ModuleType
from typing import Any, ClassVar

import numpy as np

import mlevalkit
from mlevalkit_course.questions import kit
from mlevalkit_course.questions.code import Code, FileLine, Names, redraw_unless
from mlevalkit_course.questions.dice import Dice, has_first_situation
from mlevalkit_course.questions.given_data import Given
from mlevalkit_course.questions.templates import NO_WORDS, Template

BANK_ID = re.compile(r"(\d\d?)\.(\d+|[A-Z])")
OWN_ID = re.compile(r"own\.[1-9]\d*")  # an instructor's question, whose answer only the key holds
# What a file's code can use. Under this __name__, a learner who calls it has called mlevalkit.
BUILT_IN = {"np": np, "mk": mlevalkit, "kit": kit, "redraw_unless": redraw_unless} | {
    "__name__": "mlevalkit.question"
}


@dataclass(frozen=True)
class Slip:
    """A usual mistake. The id is stored in learners' records, and is the same in every question.

    Its code gives the wrong answer. A symptom's code is a test, for a mistake with no one value.
    """

    id: str
    code: Code
    message: Template
    is_symptom: bool = False
    steers: bool = False  # whether the numbers are drawn again until it can be told apart


@dataclass(frozen=True)
class Option:
    """One of a choice's options: what it says, and the reply to someone who picks it."""

    text: str
    reply: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Exercise:
    """What every kind has. The id is a stored format: it never changes its meaning."""

    kind: ClassVar[str] = "written"

    id: str
    seed: str  # for its dice: the name of its file
    place: FileLine
    title: str
    text: Template
    lesson: str = ""
    section: str = ""  # the heading, in that lesson, that teaches it
    hints: Sequence[Template] = ()
    slips: Sequence[Slip] = ()
    solution: Code | None = None  # it does without `answer`'s code, so that each tests the other
    explanation: Template = NO_WORDS
    rubric: Sequence[str] = ()  # for a written answer: one mark for each
    imports: str = ""  # beyond np and mk
    needs: Sequence[str] = ()  # libraries beyond numpy, without which it cannot be done

    @property
    def is_ours(self) -> bool:
        return bool(BANK_ID.fullmatch(self.id))

    @property
    def is_turn(self) -> bool:
        """Whether it is a your-turn cell in the lesson, whose id ends in a letter."""
        return self.is_ours and self.id[-1].isalpha()

    @property
    def working(self) -> str:
        return self.solution.source if self.solution else ""

    def situation_in(self, variant: int) -> Exercise:
        return self


@dataclass(frozen=True, kw_only=True, eq=False)
class Computed(Exercise):
    """A question whose answer is numbers, which its own code works out."""

    answer: Code | None  # None in a student's notebook
    slips_code: Code | None = None  # sets names for the slips to use
    tolerance: float | None = None  # absolute; None means three significant figures

    def work_out(self, inputs: Mapping[str, Any]) -> Names:
        """The inputs, `answer`, and every name that was set on the way to it or for the slips."""
        assert self.answer
        names = {**BUILT_IN, **inputs}
        value = self.answer(names)
        names["answer"] = names.get("answer") if value is None else value
        if self.slips_code:
            self.slips_code(names)
        return names


@dataclass(frozen=True, kw_only=True, eq=False)
class Calculation(Computed):
    """Work out a number, or a few, from data that differs between variants."""

    kind: ClassVar[str] = "paper"

    numbers: Code | None = None
    given: Sequence[str] = ()  # the names that a learner gets, if not all that `numbers` sets
    data_name: str = ""  # what a notebook calls the data, if the text does not state it all
    share: bool = True  # between 0 and 1, so a percentage in its place is recognised
    redraws: Mapping[int, int] | None = None  # by variant, where there is no answer to draw by

    def draw(self, dice: Dice) -> Names:
        names = {**BUILT_IN, "dice": dice}
        if self.numbers:
            self.numbers(names)
        del names["dice"]
        return names

    def given_in(self, names: Names) -> Given:
        shown = self.given or [
            name
            for name, value in names.items()
            if not (name.startswith("_") or callable(value) or isinstance(value, ModuleType))
        ]
        return Given(**{name: _without_pandas(names[name]) for name in shown})


def _without_pandas(value: Any) -> Any:
    return value.to_records(index=False) if hasattr(value, "to_records") else value


class OnData(Calculation):
    """A calculation that takes code, on a table of data."""

    kind = "data"


class Decision(Calculation):
    """A calculation with a written reason. The explanation is its model answer."""

    kind = "decision"


@dataclass(frozen=True, kw_only=True, eq=False)
class Function(Computed):
    """Write a function. It must agree with `answer` on every case, a dict of arguments."""

    kind: ClassVar[str] = "function"

    outline: str  # the function as the learner gets it
    cases: Code | None


@dataclass(frozen=True, kw_only=True, eq=False)
class CodeTask(Exercise):
    """Write or repair a function, with any library. It is judged by what it does."""

    kind: ClassVar[str] = "trial"

    outline: str
    test: Code | None  # tries it on planted data
    measured: Sequence[str]  # the names of the numbers that the test finds
    praise: Template

    def examine(self, function: Callable[..., Any]) -> Any:
        assert self.test
        return self.test.run({**BUILT_IN, function_name(self): function})


@dataclass(frozen=True, kw_only=True, eq=False)
class Choice(Exercise):
    """Pick a letter."""

    kind: ClassVar[str] = "choice"

    answer: str
    options: Mapping[str, Option]
    others: Sequence[Choice] = ()  # further situations, each with its own right answer
    number: int = 1  # among the situations

    def situation_in(self, variant: int) -> Choice:
        if not self.others or has_first_situation(variant):
            return self
        return Dice(f"{self.seed}/situation", variant).pick([self._alone, *self.others])

    @cached_property
    def _alone(self) -> Choice:
        return replace(self, others=())

    def slip_for(self, letter: str) -> str:
        return f"{self.id}{letter}" + ("" if self.number == 1 else str(self.number))


def function_name(exercise: Exercise) -> str:
    """The function that the learner writes, if that is how it is answered."""
    if not isinstance(exercise, Function | CodeTask):
        return ""
    return exercise.outline.removeprefix("def ").partition("(")[0]
