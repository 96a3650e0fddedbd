"""Reading a learner's numbers, comparing them within a tolerance, and writing them out."""

import math
import numbers
from collections.abc import Iterator, ValuesView
from decimal import Decimal
from itertools import islice
from typing import Any

import numpy as np

from mlevalkit.support.inputs import Array
from mlevalkit_course.questions.parse_answer import read_typed

ROUNDING_ERROR = 1e-9
MOST_NUMBERS = 1000


def is_blank(answer: object) -> bool:
    """Whether this is the `...` that an exercise starts with, or nothing at all."""
    if isinstance(answer, str):
        return answer.strip() in ("", "...")
    if isinstance(answer, list | tuple) and answer:
        return all(is_blank(part) for part in answer)
    return answer is None or answer is Ellipsis


def read_numbers(answer: Any) -> Array:
    """A number, or rows of numbers, as floats. Raises ValueError for anything else.

    >>> read_numbers([0.25, "3/4", "12.5%", "€1,305.50"]).tolist()
    [0.25, 0.75, 0.125, 1305.5]
    """
    try:
        values = np.array(_floats(answer), dtype=float)
    except (TypeError, ArithmeticError, RecursionError) as error:
        raise ValueError("not a number") from error
    if values.size > MOST_NUMBERS:
        raise ValueError("too many numbers")
    return values


def _floats(answer: Any) -> Any:
    if hasattr(answer, "__array__"):
        answer = np.asarray(answer).tolist()
    if isinstance(answer, list | tuple | range | Iterator | ValuesView):
        return [_floats(part) for part in islice(answer, MOST_NUMBERS + 1)]
    if isinstance(answer, str):
        return read_typed(answer)
    if isinstance(answer, numbers.Real | Decimal):
        return float(answer)
    raise TypeError


def margin(value: float, tolerance: float | None) -> float:
    """How far from `value` an answer may be. No tolerance means three significant figures.

    >>> round(margin(0.0826, None), 8), round(margin(0.0826, 0.01), 8)
    (5e-05, 0.01)
    """
    if not math.isfinite(value):
        return 0.0
    if tolerance is None:
        tolerance = 0.5 * 10 ** (math.floor(math.log10(abs(value))) - 2) if value else 0.0
    return tolerance + ROUNDING_ERROR


def within(answer: Array, target: Array, tolerance: float | None, slack: float = 1) -> Array:
    """For each number of two equally shaped arrays, whether it is within `slack` margins."""
    pairs = zip(answer.ravel().tolist(), target.ravel().tolist(), strict=True)
    close = [  # for so few numbers, np.isclose takes eight times as long
        abs(given - right) <= slack * margin(right, tolerance)
        or given == right
        or (math.isnan(given) and math.isnan(right))
        for given, right in pairs
    ]
    return np.array(close, dtype=bool).reshape(target.shape)


def matches(answer: Array, target: Array, tolerance: float | None, slack: float = 1) -> bool:
    """Whether an answer has the target's shape and all its values, within the tolerance."""
    if answer.size == target.size == 1:
        answer = answer.reshape(target.shape)
    return answer.shape == target.shape and bool(within(answer, target, tolerance, slack).all())


def far_apart(first: Array, second: Array, tolerance: float | None) -> bool:
    """Whether the two are so far apart that no answer could match both."""
    return not (
        matches(first, second, tolerance, slack=2) or matches(second, first, tolerance, slack=2)
    )
