"""A question that stands alone: its words, its check and its solution, for one variant."""

from __future__ import annotations

import numbers
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from textwrap import fill
from typing import Any

from mlevalkit.support.formats import as_typed
from mlevalkit_course.errors import CourseError
from mlevalkit_course.kernel_state import state
from mlevalkit_course.questions.catalogue import find, lesson_numbers, lesson_of
from mlevalkit_course.questions.code import Names
from mlevalkit_course.questions.dice import FIRST_ISSUED, FIRST_SEALED
from mlevalkit_course.questions.given_data import Given, exhibits_of, for_learner, tables_in
from mlevalkit_course.questions.judging import Verdict, judge
from mlevalkit_course.questions.kinds import (
    BUILT_IN,
    Calculation,
    Choice,
    CodeTask,
    Exercise,
    Function,
    function_name,
)
from mlevalkit_course.questions.lesson_links import section_for
from mlevalkit_course.questions.observing import observe
from mlevalkit_course.questions.solutions import data_of, explanation_of, loading_code, solving_code
from mlevalkit_course.questions.variants import inputs_of, option_order, variant_of

SEALED = Verdict(
    False, "answered. In this assignment, feedback comes with your marks.", None, False
)
WITHHELD = (
    "These numbers were set as coursework, so their solution is not shown. "
    'For the same question worked on other numbers, run `practise("{}")`.'
)
RUBRIC_OPENING = (
    "**Rubric.** One mark for each. Judge the reason against the student's own numbers."
)


@dataclass(frozen=True)
class Question:
    """One question with one variant's numbers. Its texts are Markdown."""

    id: str
    variant: int
    shuffled: bool
    _exercise: Exercise = field(repr=False, compare=False)

    @property
    def lesson(self) -> int | None:
        return int(self._exercise.lesson) if self._exercise.lesson else None

    @property
    def kind(self) -> str:
        """One of "paper", "data", "decision", "function", "trial", "choice" and "written"."""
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
        hints = hints_of(self._exercise, self.variant)
        if hints and (section := section_for(self._exercise)):
            hints[-1] += f" The idea is in {section.link}."
        return tuple(hints)

    @property
    def given(self) -> Given:
        """A fresh copy of its numbers and data."""
        return for_learner(data_of(self._exercise, self.variant))

    @property
    def options(self) -> dict[str, str]:
        """A choice's options by letter. Other kinds have none."""
        if not isinstance(choice := self._exercise, Choice):
            return {}
        order = option_order(choice, self.variant, self.shuffled)
        return {letter: choice.options[own].text for letter, own in order.items()}

    @property
    def stem(self) -> str:
        """The question and its data, without the options or the code to start from."""
        data = data_of(self._exercise, self.variant)
        return paragraphs(words_of(self._exercise, self.variant), *exhibits_of(data))

    @property
    def wording(self) -> str:
        """The stem and the options."""
        return paragraphs(self.stem, option_list(self.options))

    @property
    def answer_name(self) -> str:
        """The name that code must define to answer it."""
        return function_name(self._exercise) or "answer"

    @property
    def starter(self) -> str:
        """The code to start from, if it is answered in code: the data, or a function's outline."""
        exercise = self._exercise
        if isinstance(exercise, Function | CodeTask):
            return paragraphs(exercise.imports, exercise.outline)
        if not (loading := self._loading):
            return ""
        whole, names = loading.partition(" ")[0], vars(data_of(exercise, self.variant))
        parts = ", ".join(f"{whole}.{name}" for name in names if whole not in names)
        note = (
            parts
            and fill(f"It holds {parts}", 78, initial_indent="# ", subsequent_indent="# ") + "\n"
        )
        return paragraphs(exercise.imports, f"{loading}\n{note}answer = ...")

    @property
    def text(self) -> str:
        """The whole question."""
        return paragraphs(self.wording, fenced(self.starter))

    @property
    def solution(self) -> str:
        """The answer and how to reach it, unless these numbers were issued as coursework."""
        if self.variant >= FIRST_ISSUED or self.id in state.own:
            return WITHHELD.format(self.id)
        exercise = self._exercise
        explanation = explanation_of(exercise, self.variant, self.shuffled)
        answer = (written := written_answer(self)) and f"**Answer: {written}**"
        lines = [exercise.imports, self._loading, solving_code(exercise, self.variant)]
        code = exercise.working and fenced("\n".join(filter(None, lines)))
        if exercise.rubric:
            model = explanation and f"*A model answer:* {explanation}"
            return paragraphs(answer, code, model, rubric_of(exercise))
        return paragraphs(answer, explanation, code) if answer else paragraphs(code, explanation)

    def check(self, answer: Any) -> Verdict:
        """Judge an answer, unless its assignment gives no feedback. Nothing is stored."""
        if self.id in state.own:
            return SEALED
        seen = observe(self._exercise, answer)
        if seen and is_sealed(self.variant):
            return SEALED
        return judge(self._exercise, self.variant, seen, self.shuffled)

    @property
    def _loading(self) -> str:
        has_tables = tables_in(data_of(self._exercise, self.variant))
        return loading_code(self._exercise, self.variant) if has_tables else ""

    def __reduce__(self) -> tuple[Any, ...]:
        """Compiled code cannot be pickled, and need not be."""
        return partial(question, shuffled=self.shuffled), (self.id, self.variant)

    def _repr_markdown_(self) -> str:
        return f"### {self.id} {self.title}\n\n{self.text}"


def pose(exercise: Exercise, variant: int, shuffled: bool = False) -> Question:
    return Question(exercise.id, variant, shuffled, exercise.situation_in(variant))


def question(
    question_id: str | os.PathLike[str], variant: int | None = None, *, shuffled: bool | None = None
) -> Question:
    """A question, by its id or by the path of its file.

    Variant 0 has the public numbers; the default is this notebook's.
    With `shuffled`, a choice's options come in an order that depends on the variant.

    >>> question("01.1", variant=0).check(0.73).slip
    'recall-for-precision'
    """
    exercise = find(question_id)
    if variant is None:
        variant, shuffled = state.variant, state.shuffled if shuffled is None else shuffled
    elif isinstance(variant, bool) or not isinstance(variant, numbers.Integral) or variant < 0:
        raise CourseError(f"variant is {variant!r}. Give a whole number, from 0 up.")
    return pose(exercise, int(variant), bool(shuffled))


def questions(lesson: int | str | None = None) -> list[str]:
    """The ids of one lesson's exercises, or of every lesson's.

    >>> questions(lesson=4)[:2]
    ['04.1', '04.2']
    """
    lessons = lesson_numbers() if lesson is None else [lesson]
    return [name for number in lessons for name in lesson_of(number).exercise_ids]


def is_sealed(variant: int) -> bool:
    return variant >= FIRST_SEALED or (variant >= FIRST_ISSUED and not state.feedback)


def right_answer(posed: Question) -> Any:
    """Numbers or a letter. A function and a written answer have none."""
    exercise = posed._exercise
    if isinstance(exercise, Choice):
        order = option_order(exercise, posed.variant, posed.shuffled)
        return next(shown for shown, own in order.items() if own == exercise.answer)
    if isinstance(exercise, Calculation):
        return variant_of(exercise, posed.variant).right.tolist()
    return None


def written_answer(posed: Question) -> str:
    answer = right_answer(posed)
    if answer is None:
        return ""
    return f"({answer})" if isinstance(answer, str) else as_typed(answer)


def _names_in(exercise: Exercise, variant: int) -> Names:
    return dict(inputs_of(exercise, variant) if isinstance(exercise, Calculation) else BUILT_IN)


def words_of(exercise: Exercise, variant: int, after: Callable[[str], str] = lambda _: "") -> str:
    return exercise.text.fill(_names_in(exercise, variant), after)


def hints_of(exercise: Exercise, variant: int) -> list[str]:
    return [hint.fill(_names_in(exercise, variant)) for hint in exercise.hints]


def option_list(options: dict[str, str]) -> str:
    return "\n".join(f"- **({letter})** {text}" for letter, text in options.items())


def rubric_of(exercise: Exercise) -> str:
    return "\n".join([RUBRIC_OPENING, "", *(f"- {line}" for line in exercise.rubric)])


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def fenced(code: str) -> str:
    return code and f"```python\n{code}\n```"
