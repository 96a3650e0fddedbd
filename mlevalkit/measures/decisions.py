"""Choosing a point on a curve: by what errors cost, or by limits that must be kept."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from mlevalkit.measures.binary import Confusion
from mlevalkit.support.inputs import Array, number
from mlevalkit.support.result import Result

ROUNDING = 1e-11  # two values this close, in proportion to their size, count as equal


@dataclass(frozen=True, repr=False)
class OperatingPoint(Result):
    """A threshold and what it gives. `cost` is per case, and None where no costs were named."""

    threshold: float
    fpr: float
    tpr: float
    cost: float | None
    confusion: Confusion


def prices(cost_fp: float, cost_fn: float, prevalence: float) -> tuple[float, float]:
    """Cost per case of flagging everybody, and of flagging nobody."""
    prevalence = number(prevalence, "prevalence", high=1)
    return number(cost_fp, "cost_fp") * (1 - prevalence), number(cost_fn, "cost_fn") * prevalence


def expected_cost(
    *, fpr: float, tpr: float, prevalence: float, cost_fp: float = 1, cost_fn: float = 1
) -> float:
    """Cost per case of working at one point of ROC space.

    tpr, fpr: the classifier's true and false positive rates.
    prevalence: the share of cases that are positive.
    cost_fp, cost_fn: the costs of one false positive and of one false negative.

    >>> expected_cost(fpr=0.5, tpr=0.75, prevalence=0.5, cost_fn=4)
    0.75
    """
    positives = number(prevalence, "prevalence", high=1)
    false_alarms = (1 - positives) * number(fpr, "fpr", high=1)
    misses = positives * (1 - number(tpr, "tpr", high=1))
    return float(number(cost_fp, "cost_fp") * false_alarms + number(cost_fn, "cost_fn") * misses)


def cost_slope(*, prevalence: float, cost_fp: float = 1, cost_fn: float = 1) -> float:
    """Slope of the lines of equal cost in ROC space. It is `inf` if false negatives cost 0.

    prevalence: the share of cases that are positive.
    cost_fp, cost_fn: the costs of one false positive and of one false negative.

    >>> cost_slope(prevalence=0.25, cost_fn=6)
    0.5
    """
    per_fpr, per_fnr = prices(cost_fp, cost_fn, prevalence)
    if not (per_fpr or per_fnr):
        raise ValueError("No error that can occur costs anything. Give a cost above 0.")
    return per_fpr / per_fnr if per_fnr else float("inf")


def best_within(
    tp: Array,
    fp: Array,
    min_precision: float | None,
    min_recall: float | None,
    max_fpr: float | None,
    max_alerts: float | None,
) -> int:
    """The index of the point that `RocCurve.constrained` chooses."""
    low, high = 1 - ROUNDING, 1 + ROUNDING
    alerts = tp + fp
    allowed = np.ones(len(tp), dtype=bool)
    if min_precision is not None:
        allowed &= (alerts > 0) & (
            tp >= number(min_precision, "min_precision", high=1) * alerts * low
        )
    if min_recall is not None:
        allowed &= tp >= number(min_recall, "min_recall", high=1) * tp[-1] * low
    if max_fpr is not None:
        allowed &= fp <= number(max_fpr, "max_fpr", high=1) * fp[-1] * high
    if max_alerts is not None:
        allowed &= alerts <= number(max_alerts, "max_alerts") * high
    if not allowed.any():
        raise ValueError(
            "No threshold keeps within these limits. Make one of them less strict. The highest "
            f"precision of any threshold is {(tp[1:] / alerts[1:]).max():.3g}."
        )
    if min_precision is None and max_fpr is None and max_alerts is None:
        if min_recall is None:
            raise ValueError("Give a limit: min_precision, min_recall, max_fpr or max_alerts.")
        allowed &= fp == fp[allowed].min()
    return int(np.argmax(np.where(allowed, tp, -1)))
