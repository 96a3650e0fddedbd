"""The report's numbers are plain dicts. These are the shapes that every task shares."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlevalkit.measures.comparisons import McNemarTest, mcnemar
from mlevalkit.measures.intervals import Interval, bootstrap_interval, wilson_interval
from mlevalkit.support.inputs import Array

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


def accuracy_gap(truth: Array, a: Array, b: Array, level: float) -> Numbers:
    """McNemar's test of two sets of predicted labels. It has no interval, so `level` is unused."""
    return {"measure": "accuracy", "method": "McNemar", **_mcnemar(truth, a, b).summary()}


def against_majority(truth: Array, predicted: Array, majority: Any) -> float:
    """McNemar's p-value for a difference in accuracy from always giving the commonest label."""
    return _mcnemar(truth, predicted, majority).p_value


def _mcnemar(truth: Array, a: Array, b: Any) -> McNemarTest:
    """The test needs only who was right."""
    return mcnemar(np.ones(len(truth), dtype=bool), a == truth, b == truth)
