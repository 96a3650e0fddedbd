"""A question that stands alone: its words, its check and its solution, for one variant."""

from __future__ import annotations

import numbers
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from mlevalkit.course.bank.catalogue import exercises_of, find, lesson_numbers
from mlevalkit.course.bank.dice import FIRST_ISSUED
from mlevalkit.course.bank.given_data import Given, exhibits_of, for_learner, tables_in
from mlevalkit.course.bank.kinds import Calculation, Choice, CodeTask, Decision, Exercise, Function
from mlevalkit.course.bank.lesson_links import section_for
from mlevalkit.course.bank.solutions import (
    data_of,
    explanation_of,
    function_name,
    loading_code,
    outline_of,
    solving_code,
    tidy_code,
)
from mlevalkit.course.bank.templates import fill
from mlevalkit.course.bank.variants import option_order, variant_of
from mlevalkit.course.errors import CourseError
from mlevalkit.course.judging import Verdict, judge
from mlevalkit.course.judging.observing import observe
from mlevalkit.course.notebooks.kernel_state import state
from mlevalkit.support.formats import as_typed

WITHHELD = (
    "These numbers were set as coursework, so their solution is not shown. "
    'For the same question worked on other numbers, run `practise("{}")`.'
)
RUBRIC_OPENING = (
    "**Rubric.** One mark for each, three in all. Judge the reason against the student's own "
    "numbers."
)


@dataclass(frozen=True)
class Question:
    """One question with one variant's numbers. Its texts are Markdown."""

    id: str
    variant: int
    shuffled: bool
    _exercise: Exercise = field(repr=False, compare=False)

    @property
    def lesson(self) -> int:
        return int(self._exercise.lesson)

    @property
    def kind(self) -> str:
        """How it is answered: "paper", "data", "decision", "function", "trial" or "choice"."""
        return self._exercise.kind

    @property
    def title(self) -> str:
        return self._exercise.title

    @property
    def needs(self) -> tuple[str, ...]:
        """The libraries beyond numpy that it takes to do it."""
        return tuple(self._exercise.needs)

    @property
    def hints(self) -> tuple[str, ...]:
        *first, last = self._exercise.hints
        return (*first, f"{last} The idea is in {section_for(self.id).link}.")

    @property
    def given(self) -> Given:
        """A fresh copy of its numbers and data."""
        return for_learner(data_of(self._exercise, self.variant))

    @property
    def options(self) -> dict[str, str]:
        """A choice's options by letter. Other kinds have none."""
        return options_of(self._exercise, self.variant, self.shuffled)

    @property
    def stem(self) -> str:
        """The question and its data, without the options or the code to start from."""
        data = data_of(self._exercise, self.variant)
        return "\n\n".join([wording_of(self._exercise, self.variant), *exhibits_of(data)])

    @property
    def answer_name(self) -> str:
        """The name that code must define to answer it."""
        return function_name(self._exercise) or "answer"

    @property
    def starter(self) -> str:
        """The code to start from, if it is answered in code: the data, or a function's outline."""
        exercise = self._exercise
        if isinstance(exercise, Function | CodeTask):
            code = outline_of(exercise)
        else:
            code = "".join(f"{line}\nanswer = ..." for line in self._loading())
        return code and "\n\n".join(filter(None, [tidy_code(exercise.imports), code]))

    @property
    def text(self) -> str:
        """The whole question."""
        code = self.starter and f"```python\n{self.starter}\n```"
        return "\n\n".join(filter(None, [self.stem, option_list(self.options), code]))

    @property
    def solution(self) -> str:
        """The answer and how to reach it, unless these numbers were issued as coursework."""
        if self.variant >= FIRST_ISSUED:
            return WITHHELD.format(self.id)
        exercise = self._exercise
        explanation = explanation_of(exercise, self.variant, self.shuffled)
        if isinstance(exercise, Choice):
            order = option_order(exercise, self.variant, self.shuffled)
            (letter,) = (shown for shown, own in order.items() if own == exercise.answer)
            return f"**Answer: ({letter})**\n\n{explanation}"
        lines = [
            tidy_code(exercise.imports),
            *self._loading(),
            solving_code(exercise, self.variant),
        ]
        code = "```python\n" + "\n".join(filter(None, lines)) + "\n```"
        if not isinstance(exercise, Calculation):
            return f"{code}\n\n{explanation}"
        answer = f"**Answer: {as_typed(variant_of(self.id, self.variant).right)}**"
        if isinstance(exercise, Decision):
            return f"{answer}\n\n{code}\n\n*A model answer:* {explanation}\n\n{rubric_of(exercise)}"
        return f"{answer}\n\n{explanation}\n\n{code}"

    def check(self, answer: Any) -> Verdict:
        """Judge an answer. Nothing is printed or stored."""
        return judge(self._exercise, self.variant, observe(self._exercise, answer), self.shuffled)

    def _loading(self) -> list[str]:
        exercise = self._exercise
        if isinstance(exercise, Calculation) and tables_in(data_of(exercise, self.variant)):
            return [loading_code(exercise, self.variant)]
        return []

    def __reduce__(self) -> tuple[Any, ...]:
        """The bank's formulas cannot be pickled, and need not be."""
        return partial(question, shuffled=self.shuffled), (self.id, self.variant)

    def _repr_markdown_(self) -> str:
        return f"### {self.id} {self.title}\n\n{self.text}"


def question(
    question_id: str, variant: int | None = None, *, shuffled: bool | None = None
) -> Question:
    """A question from the bank. Variant 0 has the public numbers; the default is this notebook's.

    With `shuffled`, a choice's options come in an order that depends on the variant.

    >>> question("01.1", variant=0).check(0.73).slip
    'recall-for-precision'
    """
    exercise = find(question_id)
    if variant is None:
        variant, shuffled = state.variant, state.shuffled if shuffled is None else shuffled
    elif isinstance(variant, bool) or not isinstance(variant, numbers.Integral) or variant < 0:
        raise CourseError(f"variant is {variant!r}. Give a whole number, from 0 up.")
    return Question(exercise.id, int(variant), bool(shuffled), exercise)


def questions(lesson: int | str | None = None) -> list[str]:
    """The ids of one lesson's exercises, or of every lesson's.

    >>> questions(lesson=4)[:2]
    ['04.1', '04.2']
    """
    lessons = lesson_numbers() if lesson is None else [lesson]
    return [exercise.id for number in lessons for exercise in exercises_of(number)]


def wording_of(
    exercise: Exercise, variant: int, after: Callable[[str], str] = lambda name: ""
) -> str:
    return fill(exercise.text, dict(vars(data_of(exercise, variant))), after)


def options_of(exercise: Exercise, variant: int, shuffled: bool) -> dict[str, str]:
    if not isinstance(exercise, Choice):
        return {}
    order = option_order(exercise, variant, shuffled)
    return {letter: exercise.options[own].text for letter, own in order.items()}


def option_list(options: dict[str, str]) -> str:
    return "\n".join(f"- **({letter})** {text}" for letter, text in options.items())


def rubric_of(exercise: Decision) -> str:
    return "\n".join([RUBRIC_OPENING, "", *(f"- {line}" for line in exercise.rubric)])
