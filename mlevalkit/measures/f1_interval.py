"""Wilson's interval, carried through a formula: for F1, and for precision at a new prevalence."""

from __future__ import annotations

import math

from mlevalkit.measures.base_rates import precision_at
from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.intervals import Interval, counts_interval, tail


def f1_interval(cm: Confusion, level: float = 0.95) -> Interval:
    """A confidence interval for the F1 of `cm`, whose cells must be counts of independent cases.

    F1 is not a share of cases, but J = TP / (TP + FP + FN) is. F1 = 2J / (1 + J) rises with J, so
    J's limits give F1's.

    >>> f1_interval(Confusion(tp=30, fn=20, fp=10, tn=140))
    Interval(estimate=0.666667, low=0.547937, high=0.767448, level=0.95, method='Wilson')
    """
    j = counts_interval(cm.tp, cm.tp + cm.fp + cm.fn, level)
    return Interval(cm.f1, 2 * j.low / (1 + j.low), 2 * j.high / (1 + j.high), level, j.method)


def precision_interval_at(prevalence: float, cm: Confusion, level: float = 0.95) -> Interval:
    """A confidence interval for the precision of `cm` at another `prevalence`.

    Each rate may miss its limits half as often as `level` allows, so both hold at least as often
    as it asks. The ends take the worst of both and the best of both, so it is conservative.
    """
    estimate, method = precision_at(prevalence, cm.tpr, cm.fpr), "Wilson, on both rates"
    if math.isnan(estimate):
        return Interval(estimate, math.nan, math.nan, level, method)
    tpr = counts_interval(cm.tp, cm.tp + cm.fn, 1 - tail(level))
    fpr = counts_interval(cm.fp, cm.fp + cm.tn, 1 - tail(level))
    low = precision_at(prevalence, tpr.low, fpr.high)
    high = precision_at(prevalence, tpr.high, fpr.low)
    return Interval(estimate, low, high, level, method)
