"""Wilson's interval, carried through a formula: for F1, and for precision at a new prevalence."""

from __future__ import annotations

import math

from mlevalkit.measures.base_rates import precision_at
from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.intervals import Interval, tail, wilson_interval


def f1_interval(cm: Confusion, level: float = 0.95) -> Interval:
    """Interval for the F1 of `cm`, whose cells must be counts of independent cases.

    F1 is no share of cases, but J = TP / (TP + FP + FN) is. F1 = 2J / (1 + J) rises with J, so
    J's limits give F1's.

    >>> f1_interval(Confusion(tp=30, fn=20, fp=10, tn=140))
    Interval(estimate=0.666667, low=0.547937, high=0.767448, level=0.95, method='Wilson')
    """
    j = wilson_interval(cm.tp, cm.tp + cm.fp + cm.fn, level)  # type: ignore[arg-type]
    return Interval(cm.f1, 2 * j.low / (1 + j.low), 2 * j.high / (1 + j.high), level, j.method)


def precision_interval_at(prevalence: float, cm: Confusion, level: float = 0.95) -> Interval:
    """Interval for the precision that the rates of `cm` would give at another `prevalence`.

    Each rate may miss its limits half as often as `level` allows, so both hold at least as often
    as it asks. The ends take the worst of both and the best of both, which errs on the wide side.
    """
    estimate, method = precision_at(prevalence, cm.tpr, cm.fpr), "Wilson, on both rates"
    if math.isnan(estimate):
        return Interval(estimate, math.nan, math.nan, level, method)
    tpr = wilson_interval(cm.tp, cm.tp + cm.fn, 1 - tail(level))  # type: ignore[arg-type]
    fpr = wilson_interval(cm.fp, cm.fp + cm.tn, 1 - tail(level))  # type: ignore[arg-type]
    low = precision_at(prevalence, tpr.low, fpr.high)
    high = precision_at(prevalence, tpr.high, fpr.low)
    return Interval(estimate, low, high, level, method)
