"""One variant of an exercise: its data, its right answer and what each slip would give."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from mlevalkit.course.bank.catalogue import find
from mlevalkit.course.bank.dice import PUBLIC, Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Choice, Function
from mlevalkit.course.bank.values import far_apart, read_numbers
from mlevalkit.support.inputs import Array

MOST_DRAWS = 2000
PERCENTAGE = (
    "looks like a percentage. Give a share between 0 and 1, or add the sign and quotes, as in "
    '"12.5%".'
)
PUBLIC_ANSWER = (
    "is the answer for the numbers in the public notebook. Yours are different: "
    'question("{}") shows them.'
)


@dataclass(frozen=True)
class WrongAnswer:
    """What a slip gives for one variant's numbers."""

    slip: str
    value: Array
    message: str


@dataclass(frozen=True)
class Variant:
    data: Given
    right: Array
    wrong: list[WrongAnswer]


@lru_cache(maxsize=1024)
def variant_of(exercise_id: str, variant: int) -> Variant:
    """Draw until the right answer and every slip can be told apart."""
    exercise = find(exercise_id)
    assert isinstance(exercise, Calculation)
    dice = Dice(exercise.id, variant)
    for _ in range(MOST_DRAWS):
        data = exercise.draw(dice)
        if not exercise.usable(data):
            continue
        right = evaluate(exercise.answer, data)
        wrong = [
            WrongAnswer(slip.id, evaluate(slip.compute, data), slip.message)
            for slip in exercise.slips
        ]
        if exercise.share:
            wrong.append(WrongAnswer("percentage", 100 * right, PERCENTAGE))
        if variant != PUBLIC:
            public = variant_of(exercise_id, PUBLIC).right
            message = PUBLIC_ANSWER.format(exercise.id)
            wrong.append(WrongAnswer("public-numbers", public, message))
        values = [right, *(each.value for each in wrong)]
        if all(np.isfinite(value).all() for value in values) and all(
            far_apart(first, second, exercise.tolerance)
            for first, second in combinations(values, 2)
        ):
            return Variant(data, right, wrong)
    raise RuntimeError(f"No draw of {exercise.id} tells all its slips from the right answer.")


def evaluate(formula: Callable[..., Any], *arguments: Any) -> Array:
    """A formula's value, or nan where it divides by zero or leaves its domain, as a slip may."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return read_numbers(formula(*arguments))
        except (ArithmeticError, ValueError, LookupError, TypeError):
            return np.array(np.nan)


def option_order(exercise: Choice, variant: int, shuffled: bool) -> dict[str, str]:
    """For each letter that is shown, the bank's own letter for that option."""
    letters = list(exercise.options)
    order = Dice(exercise.id, variant).shuffled(letters) if shuffled else letters
    return dict(zip(letters, order, strict=True))


@cache
def cases_of(exercise_id: str) -> list[Mapping[str, Any]]:
    """The arguments that a learner's function is tried on, smallest first."""
    exercise = find(exercise_id)
    assert isinstance(exercise, Function)
    cases = exercise.cases(Dice(exercise.id, PUBLIC))
    return sorted(cases, key=lambda case: sum(np.size(value) for value in case.values()))


def arguments_of(case: Mapping[str, Any]) -> list[Any]:
    """A fresh copy of a case, with each list as an array."""
    return [np.array(value) if isinstance(value, list) else value for value in case.values()]
