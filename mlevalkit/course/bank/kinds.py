"""The kinds of question, as the bank defines them. docs/writing-exercises.md shows each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from mlevalkit.course.bank.given_data import Given

if TYPE_CHECKING:
    from mlevalkit.course.bank.dice import Dice


@dataclass(frozen=True)
class Slip:
    """A usual misunderstanding: how to work out what it gives, and what to say about it.

    The id is stored in learners' records. One misunderstanding has one id in every question.
    """

    id: str
    compute: Callable[..., Any]
    message: str


@dataclass(frozen=True)
class Symptom:
    """A misunderstanding that gives no one value, but is told by a test on what it gives."""

    id: str
    shows: Callable[..., Any]
    message: str


@dataclass(frozen=True)
class Option:
    """One of a choice's options: what it says, and the reply to someone who picks it."""

    text: str
    reply: str


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """What every kind has. The id is a stored format: it never changes its meaning."""

    kind: ClassVar[str]

    id: str
    title: str
    section: str  # the heading, in its own lesson, that teaches it
    text: str  # a template, like `explanation`: see templates.py
    hints: Sequence[str]
    working: str = ""  # code that solves it without the bank, so that each tests the other
    explanation: str
    imports: str = ""  # beyond np and mk
    needs: Sequence[str] = ()  # libraries beyond numpy, without which it cannot be done

    @property
    def lesson(self) -> str:
        return self.id.partition(".")[0]

    @property
    def is_turn(self) -> bool:
        """Whether it is a your-turn cell in the lesson, whose id ends in a letter."""
        return self.id[-1].isalpha()


@dataclass(frozen=True, kw_only=True)
class Calculation(Exercise):
    """Work out a number, or a few, from data that differs between variants."""

    kind: ClassVar[str] = "paper"

    draw: Callable[[Dice], Given]
    data_name: str = ""  # what a notebook calls the data, if the text does not state it all
    answer: Callable[[Given], Any]
    slips: Sequence[Slip]  # these steer the draw, so they are fixed once released
    more_slips: Sequence[Slip] = ()  # added since: tried only where nothing else gives their value
    symptoms: Sequence[Symptom] = ()  # each is given the data and the learner's number
    tolerance: float | None = None  # absolute; None means three significant figures
    share: bool = True  # between 0 and 1, so a percentage in its place is recognised
    usable: Callable[[Given], bool] = lambda data: True


@dataclass(frozen=True, kw_only=True)
class OnData(Calculation):
    """A calculation that takes code, on a table of data."""

    kind: ClassVar[str] = "data"


@dataclass(frozen=True, kw_only=True)
class Decision(Calculation):
    """A calculation on real data, with a written reason. The explanation is its model answer."""

    kind: ClassVar[str] = "decision"

    rubric: Sequence[str]  # one mark for each


@dataclass(frozen=True, kw_only=True)
class Function(Exercise):
    """Write a function. It must agree with `answer` on every case, a dict of arguments."""

    kind: ClassVar[str] = "function"

    cases: Callable[[Dice], Iterable[Mapping[str, Any]]]
    answer: Callable[..., Any]
    slips: Sequence[Slip]
    tolerance: float | None = None


@dataclass(frozen=True, kw_only=True)
class CodeTask(Exercise):
    """Write or repair a function, with any library. It is judged by what it does."""

    kind: ClassVar[str] = "trial"

    starter: str  # the function as the learner gets it
    examine: Callable[[Callable[..., Any]], Any]  # tries it on planted data, and returns numbers
    symptoms: Sequence[Symptom]  # each is given those numbers; with none, the function is right
    praise: str


@dataclass(frozen=True, kw_only=True)
class Choice(Exercise):
    """Pick a letter."""

    kind: ClassVar[str] = "choice"

    answer: str
    options: Mapping[str, Option]
