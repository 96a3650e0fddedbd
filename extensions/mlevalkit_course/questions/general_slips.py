"""Slips that any question can meet. Each changes a value, or misreads the question's numbers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from mlevalkit_course.questions.code import Names
from mlevalkit_course.questions.given_data import Given


@dataclass(frozen=True)
class GeneralSlip:
    id: str
    compute: Callable[..., Any]
    message: str


COMPLEMENT = GeneralSlip(
    "complement",
    lambda value: 1 - value,
    "is 1 minus what is asked for. Which of the two groups does the question count?",
)
RECIPROCAL = GeneralSlip(
    "reciprocal", lambda value: 1 / value, "is upside down: the division goes the other way."
)
SIGN = GeneralSlip("sign", np.negative, "has the wrong sign. Which way round is the subtraction?")
ORDER = GeneralSlip("pair-swapped", np.flip, "has its numbers in the wrong order.")
SQUARE = GeneralSlip("root-missing", np.square, "is the square of what is asked for.")
ROOT = GeneralSlip("needless-root", np.sqrt, "is the square root of what is asked for.")
HUNDREDFOLD = GeneralSlip(
    "percentage", lambda value: 100 * value, "is 100 times too large, as a percentage would be."
)
DECIMAL_PLACES = [
    GeneralSlip(
        "decimal-place",
        partial(np.multiply, 10.0**power),
        f"is {10 ** abs(power):,} times too {'large' if power > 0 else 'small'}. Has a decimal "
        "point slipped, or a percentage been taken for a share?",
    )
    for power in (1, -1, 2, -2, 3, -3, 4)
]
# A question opts into these by the names of its numbers. docs/writing-exercises.md lists them.
LABELS = "labels"
SWAPS = [
    ("fp", "fn", "transposed", "has the false positives and the false negatives swapped."),
    ("cost_fp", "cost_fn", "costs-swapped", "has the two costs swapped."),
    ("truth", "predicted", "truth-swapped", "has the truth and the predictions swapped."),
]


def totals(counts: Iterable[int]) -> list[GeneralSlip]:
    """For each number of things in the question: a total for their mean, and the reverse."""
    return [
        slip
        for count in counts
        if count > 1
        for slip in (
            GeneralSlip(
                "total-for-mean",
                partial(np.multiply, count),
                f"is {count:,} times too large, as a total would be. Is a mean asked for?",
            ),
            GeneralSlip(
                "mean-for-total",
                partial(np.multiply, 1 / count),
                f"is {count:,} times too small. Did you divide by {count:,} once too often?",
            ),
        )
    ]


def misreadings(data: Given) -> Iterator[tuple[GeneralSlip, Names]]:
    """What someone would take the numbers to be who had mixed up two parts of the question."""
    given = vars(data)
    for first, second, slip_id, message in SWAPS:
        if first in given and second in given:
            swapped = {first: given[second], second: given[first]}
            yield GeneralSlip(slip_id, np.asarray, message), swapped
    if LABELS in given and np.isin(given[LABELS], (0, 1)).all():
        message = "takes the wrong class as positive. A label of 1 is positive."
        flipped = {LABELS: 1 - np.asarray(given[LABELS])}
        yield GeneralSlip("classes-swapped", np.asarray, message), flipped


def misused_numbers(data: Given) -> Iterator[tuple[GeneralSlip, Names]]:
    """One number left out or turned round, or two mixed up."""
    numbers = {name: value for name, value in vars(data).items() if isinstance(value, int | float)}

    def misused(slip_id: str, how: str) -> GeneralSlip:
        return GeneralSlip(slip_id, np.asarray, f"is what comes of {how}")

    for name, value in numbers.items():
        how = f"leaving out the {value:,g}. Where does that number belong?"
        yield misused("number-left-out", how), {name: 0}
        yield misused("number-left-out", how), {name: 1}
        if 0 < value < 1:
            how = f"mixing up {value:g} and 1 − {value:g}. Which group is each a share of?"
            yield misused("share-reversed", how), {name: 1 - value}
    for (first, one), (second, other) in combinations(numbers.items(), 2):
        if type(one) is type(other):
            how = f"giving the {one:,g} and the {other:,g} each other's places."
            yield misused("numbers-swapped", how), {first: other, second: one}
