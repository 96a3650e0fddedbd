"""The report's numbers are plain dicts. These are the shapes that every task shares."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlevalkit.measures.comparisons import mcnemar
from mlevalkit.measures.inputs import Array
from mlevalkit.measures.intervals import Interval, bootstrap_interval, wilson_interval

Numbers = dict[str, Any]

RESAMPLES = 1000
BOOTSTRAP_ROWS = 20_000  # rows times models; this many take a second or two


@dataclass
class Extras:
    """What a task's module hands on beside its numbers."""

    may_bootstrap: bool = False
    left_out: list[str] = field(default_factory=list)
    drawings: dict[str, Any] = field(default_factory=dict)  # results that the figures show

    def leave_out(self, sentence: str) -> None:
        if sentence not in self.left_out:
            self.left_out.append(sentence)


def bare(estimate: float) -> Numbers:
    """A measure without an interval."""
    return {"estimate": estimate, "low": math.nan, "high": math.nan, "method": None}


def ranged(interval: Interval) -> Numbers:
    """A measure with its interval. One of no width shows too few cases, so it is not given."""
    if not interval.low < interval.high:
        return bare(interval.estimate)
    limits = {"low": interval.low, "high": interval.high, "method": interval.method}
    return {"estimate": interval.estimate, **limits}


def share(successes: float, trials: float) -> Numbers:
    return ranged(wilson_interval(int(successes), int(trials)))


def bootstrapped(measure: Callable[..., float], truth: Array, predicted: Array) -> Numbers:
    order = np.lexsort((truth, predicted))  # so that the order of the rows cannot matter
    rows = truth[order], predicted[order]
    return ranged(bootstrap_interval(*rows, measure=measure, resamples=RESAMPLES))


def accuracy_gap(truth: Array, a: Array, b: Array) -> Numbers:
    """McNemar's test of two sets of predicted labels. It needs only who was right."""
    test = mcnemar(np.ones(len(truth), dtype=bool), a == truth, b == truth)
    return {"measure": "accuracy", "method": "McNemar", **test.summary()}


def against_majority(truth: Array, predicted: Array, majority: Any) -> float:
    """McNemar's p-value for a difference in accuracy from always giving the commonest label."""
    from scipy.special import bdtr  # mk.mcnemar loads scipy.stats, which would slow every report

    is_right, is_common = predicted == truth, truth == majority
    wins, losses = int((is_right & ~is_common).sum()), int((is_common & ~is_right).sum())
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))
