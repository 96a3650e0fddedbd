"""A question whose answer is numbers, which its own code works out."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, ClassVar

import numpy as np

from mlevalkit.support.formats import as_typed
from mlevalkit.support.inputs import Array
from mlevalkit_course.questions.code import Code, FileLine, Names, QuestionError, UnusableDrawError
from mlevalkit_course.questions.forms import WrongAnswer
from mlevalkit_course.questions.question import BUILT_IN, Question
from mlevalkit_course.questions.question_file import Sections, Slip, code_in
from mlevalkit_course.questions.values import far_apart, read_numbers

# What a sound formula may raise on unlucky numbers. Any other error is never passed over.
BAD_LUCK = (UnusableDrawError, ArithmeticError, ValueError, LookupError, TypeError)
EXPECTED = (ArithmeticError, UnusableDrawError)  # of those, the ones that are no fault in a file
ENOUGH_TO_TELL = 20  # variants


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Computed(Question):
    has_judge: ClassVar[bool] = True

    answer_code: Code | None  # None in a student's copy
    slips_code: Code | None = None  # sets names for the slips to use
    tolerance: float | None = None  # absolute; None means three significant figures

    @classmethod
    def read(cls, settings: dict[str, Any], found: list[Sections], whole: bool) -> dict[str, Any]:
        return super().read(settings, found, whole) | {
            "answer_code": code_in(found[0], "Answer"),
            "slips_code": found[0]["Slips"].code if "Slips" in found[0] else None,
            "tolerance": settings["tolerance"],
        }

    def work_out(self, inputs: Mapping[str, Any]) -> Names:
        """The inputs, `answer`, and every name that was set on the way to it or for the slips."""
        assert self.answer_code
        names = {**BUILT_IN, **inputs}
        value = self.answer_code(names)
        names["answer"] = names.get("answer") if value is None else value
        if self.slips_code:
            self.slips_code(names)
        return names

    def right_in(self, names: Names) -> Array:
        assert self.answer_code
        return self.as_numbers(names["answer"], names, self.answer_code.last_line)

    def as_numbers(self, value: Any, names: Names, place: FileLine) -> Array:
        """What the file's code gave for an answer."""
        return numbers_from(value, place)

    def _faults_in_slips(self, worked: list[tuple[Names, Array]]) -> Iterator[QuestionError]:
        """A slip that never differs from the answer, or from another, can never be named."""
        rows: list[tuple[Slip | None, list[Array]]] = [(None, [right for _, right in worked])]
        for slip in (slip for slip in self.slips if not slip.is_symptom):
            values, errors = [], []
            for variant, (names, _) in enumerate(worked):
                try:
                    values.append(self.as_numbers(slip.code(names), names, slip.code.place))
                except QuestionError as fault:
                    values.append(np.array(np.nan))
                    errors.append(fault if self.outline else fault.in_variant(variant))
            # A mistaken function may fail on some cases, as the learner's own would.
            real = [e for e in errors if not (self.outline or isinstance(e.__cause__, EXPECTED))]
            yield from errors if len(errors) == len(worked) else real
            rows.append((slip, values))
        if self.varies and len(worked) < ENOUGH_TO_TELL:
            return
        for (first, ones), (second, others) in combinations(rows, 2):
            pairs = zip(ones, others, strict=True)
            is_alike = not any(far_apart(one, other, self.tolerance) for one, other in pairs)
            if second and is_alike and not (first and first.id == second.id):
                same, each = f"the slip {first.id}" if first else "the answer", len(worked)
                problem = f"the slip {second.id} equals {same}, in all {each} that were tried."
                yield QuestionError(second.code.place, problem)


def numbers_from(value: Any, place: FileLine) -> Array:
    try:
        return read_numbers(value)
    except ValueError as error:
        problem = f"this gives {value!r:.40}, where a number or a list of numbers is needed."
        raise QuestionError(place, problem) from error


def wrong_answer(slip: Slip, names: Names, value: Array | None = None) -> WrongAnswer:
    value = evaluate(slip.code, names) if value is None else value
    cause = f"The answer {slip.message.without_numbers}"
    return WrongAnswer(slip.id, value, slip.message.fill(names), cause)


def evaluate(formula: Callable[..., Any], *arguments: Any) -> Array:
    """A mistaken formula's value, or nan where it has none. `check-questions` reports why."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return read_numbers(formula(*arguments))
        except BAD_LUCK as error:
            if isinstance(error.__cause__, NameError):
                raise
            return np.array(np.nan)


def disagreement(found: Array, right: Array) -> str:
    return (
        f"the solution disagrees with the answer: it gives {as_typed(found)} for {as_typed(right)}."
    )
