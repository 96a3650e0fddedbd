"""A confidence interval for a difference in any measure, between two models or two groups."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from mlevalkit.measures.arguments import AnyMeasure
from mlevalkit.measures.bootstrap import bootstrap_interval
from mlevalkit.measures.by_name import function_of
from mlevalkit.measures.intervals import Interval
from mlevalkit.support.inputs import Array, columns
from mlevalkit.support.result import Result


@dataclass(frozen=True, repr=False)
class Difference(Result):
    """A measure's value for A and for B, and A minus B with its confidence interval."""

    a: float
    b: float
    difference: float
    low: float
    high: float
    level: float

    def __contains__(self, value: float) -> bool:
        return bool(self.low <= value <= self.high)


def compare(
    y_true: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    measure: AnyMeasure,
    groups: ArrayLike | None = None,
    seed: int | None = 0,
    positive: Any = None,
    level: float = 0.95,
    resamples: int = 2000,
    method: str = "adjusted",
) -> Difference:
    """The paired bootstrap: resample the cases, and score both models on each resample.

    y_true: the truth for each case.
    a, b: each model's labels, scores or numbers for those cases, as the measure needs.
    measure: a name, such as "recall" or "rmse", or a function of the truth and a prediction.
    groups, seed, positive, level, resamples, method: as for `bootstrap_interval`.

    >>> compare([3, 5, 8], [3, 6, 8], [4, 7, 5], "mae", method="percentile").b
    2.0
    """
    truth, first, second = columns(y_true=y_true, a=a, b=b)
    if groups is not None:
        columns(y_true=y_true, groups=groups)
    score = function_of(measure, positive)

    def a_minus_b(y: Array, of_a: Array, of_b: Array) -> float:
        return score(y, of_a) - score(y, of_b)

    options: dict[str, Any] = {"level": level, "resamples": resamples, "seed": seed}
    gap = bootstrap_interval(
        truth, first, second, measure=a_minus_b, groups=groups, method=method, **options
    )
    value_a, value_b = float(score(truth, first)), float(score(truth, second))
    return Difference(value_a, value_b, gap.estimate, gap.low, gap.high, gap.level)


def compare_groups(a: Interval, b: Interval) -> Difference:
    """A minus B for groups that share no case. With Wilson's intervals it is Newcombe's method.

    a, b: each group's own interval, such as `wilson_interval` or `auroc_interval` gives.

    >>> from mlevalkit import wilson_interval
    >>> round(compare_groups(wilson_interval(56, 70), wilson_interval(48, 80)).low, 4)
    0.0524
    """
    if not (isinstance(a, Interval) and isinstance(b, Interval)):
        raise ValueError("Give each group's interval, as in mk.wilson_interval(cm.tp, positives).")
    if a.level != b.level:
        raise ValueError(f"The levels are {a.level} and {b.level}. Give both the same level.")
    difference = a.estimate - b.estimate
    # For independent groups, the squares of the margins add up.
    below = math.hypot(a.estimate - a.low, b.high - b.estimate)
    above = math.hypot(a.high - a.estimate, b.estimate - b.low)
    low, high = difference - below, difference + above
    return Difference(a.estimate, b.estimate, difference, low, high, a.level)
