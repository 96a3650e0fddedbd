"""One variant of an exercise: its data, its right answer and what each slip would give."""

import warnings
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from mlevalkit.support.inputs import Array
from mlevalkit_course.questions.code import FileLine, Names, QuestionError, UnusableDrawError
from mlevalkit_course.questions.dice import PUBLIC, Dice
from mlevalkit_course.questions.given_data import Given
from mlevalkit_course.questions.kinds import BUILT_IN, Calculation, Choice, Computed, Function, Slip
from mlevalkit_course.questions.values import far_apart, read_numbers

MOST_DRAWS = 2000
# What a sound formula may raise on unlucky numbers. Any other error is never passed over.
BAD_LUCK = (UnusableDrawError, ArithmeticError, ValueError, LookupError, TypeError)
PERCENTAGE = (
    "looks like a percentage. Give a share between 0 and 1, or add the % sign. "
    'In code, that is written "12.5%".'
)
PUBLIC_ANSWER = (
    "is the answer for the numbers in the public notebook. Yours are different: "
    'question("{}") shows them.'
)
HARDLY_VARY = "the numbers hardly vary"


@dataclass(frozen=True)
class WrongAnswer:
    """What a slip gives for one variant's numbers."""

    slip: str
    value: Array
    message: str  # it continues a sentence that starts with the learner's number
    cause: str = ""  # a whole sentence that fits every learner, where the message does not


@dataclass(frozen=True)
class Variant:
    data: Given
    inputs: Names  # all that the draw set
    names: Names  # and all that was worked out from them
    right: Array
    wrong: list[WrongAnswer]  # the slips that steer the draw, in order, then the standard ones
    is_share: bool
    refused: tuple[QuestionError, ...] = ()  # why each earlier draw would not do


@lru_cache(maxsize=1024)
def variant_of(exercise: Calculation, variant: int) -> Variant:
    """Draw until the right answer and every slip can be told apart."""
    dice, refused = Dice(exercise.seed, variant), list[QuestionError]()
    public = variant_of(exercise, PUBLIC).right if variant != PUBLIC and exercise.numbers else None
    for _ in range(MOST_DRAWS if exercise.numbers else 1):
        try:
            with warnings.catch_warnings(action="ignore"):
                return replace(_draw(exercise, dice, public), refused=tuple(refused))
        except QuestionError as error:
            if error.__cause__ and not isinstance(error.__cause__, BAD_LUCK):
                raise error.in_variant(variant) from error.__cause__
            refused.append(error.in_variant(variant).with_traceback(None))
    ((commonest, _),) = Counter(map(str, refused)).most_common(1)
    raise next(error for error in refused if str(error) == commonest)


def _draw(exercise: Calculation, dice: Dice, public: Array | None) -> Variant:
    inputs = exercise.draw(dice)
    if missing := [name for name in exercise.given if name not in inputs]:
        problem = f"`given` lists `{missing[0]}`, but the name is unknown: Numbers does not set it."
        raise QuestionError(FileLine(exercise.place.file), problem) from NameError(missing[0])
    names = exercise.work_out(inputs)
    right = right_answer_in(exercise, names)
    steering = [slip for slip in exercise.slips if slip.steers]
    wrong = [
        wrong_answer(slip, names, numbers_from(slip.code(names), slip.code.place))
        for slip in steering
    ]
    assert exercise.answer
    rivals = [("the answer", exercise.answer.place)]
    rivals += [(f"the slip {slip.id}", slip.code.place) for slip in steering]
    is_share = exercise.share and bool(((right >= 0) & (right <= 1)).all())
    if is_share and (exercise.numbers or right.any()):
        wrong.append(WrongAnswer("percentage", 100 * right, PERCENTAGE))
        rivals.append(("100 times the answer", exercise.answer.place))
    if public is not None and exercise.numbers:
        wrong.append(WrongAnswer("public-numbers", public, PUBLIC_ANSWER.format(exercise.id)))
        rivals.append((f"{HARDLY_VARY}: the answer of variant 0", exercise.numbers.place))
    values = list(zip([right, *(each.value for each in wrong)], rivals, strict=True))
    for value, (name, place) in values:
        if not np.isfinite(value).all():
            raise QuestionError(place, f"{name} is {value}. Look for a division by zero.")
    for (first, (one, _)), (second, (other, place)) in combinations(values, 2):
        if not far_apart(first, second, exercise.tolerance):
            raise QuestionError(place, f"{other} equals {one}, within the tolerance.")
    return Variant(exercise.given_in(inputs), inputs, names, right, wrong, is_share)


@lru_cache(maxsize=1024)
def inputs_of(exercise: Calculation, variant: int) -> Names:
    """What the draw set. A student's copy has no answer to draw by, so it is told the count."""
    if exercise.redraws is None:
        return variant_of(exercise, variant).inputs
    dice = Dice(exercise.seed, variant)
    with warnings.catch_warnings(action="ignore"):
        for _ in range(exercise.redraws.get(variant, 0)):
            with suppress(QuestionError):
                exercise.draw(dice)
        return exercise.draw(dice)


def right_answer_in(exercise: Computed, names: Names) -> Array:
    assert exercise.answer
    return numbers_from(names["answer"], exercise.answer.last_line)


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


def option_order(exercise: Choice, variant: int, shuffled: bool) -> dict[str, str]:
    """For each letter that is shown, the file's own letter for that option."""
    letters = order = list(exercise.options)
    if shuffled:
        # A student's copy of an instructor's options is sorted, to hide which came first.
        by_text = sorted(letters, key=lambda letter: exercise.options[letter].text)
        order = Dice(exercise.seed, variant).shuffled(letters if exercise.is_ours else by_text)
    return dict(zip(letters, order, strict=True))


@lru_cache(maxsize=256)
def cases_of(exercise: Function) -> list[Mapping[str, Any]]:
    """The arguments that a learner's function is tried on, smallest first."""
    assert exercise.cases
    found = exercise.cases({**BUILT_IN, "dice": Dice(exercise.seed, PUBLIC)})
    cases = list(found) if np.iterable(found) else []
    if not cases or not all(isinstance(case, Mapping) for case in cases):
        problem = "the last line of the cases must give a list of dicts, one for each call."
        raise QuestionError(exercise.cases.place, problem)
    return sorted(cases, key=lambda case: sum(np.size(value) for value in case.values()))


def arguments_of(case: Mapping[str, Any]) -> Names:
    """A fresh copy of a case, with each list as an array."""
    return {
        name: np.array(value) if isinstance(value, list | np.ndarray) else value
        for name, value in case.items()
    }


@lru_cache(maxsize=64)
def worked_cases_of(exercise: Function) -> list[tuple[Names, Array]]:
    """For each case, all that was worked out from it, and the right result."""
    with warnings.catch_warnings(action="ignore"):
        worked = [exercise.work_out(arguments_of(case)) for case in cases_of(exercise)]
    return [(names, right_answer_in(exercise, names)) for names in worked]
