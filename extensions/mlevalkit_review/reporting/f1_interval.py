"""Wilson's interval, carried through a formula: for F1, and for precision at a new prevalence."""

import math

from mlevalkit.measures.base_rates import precision_at
from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.intervals import Interval, wilson_interval

EACH_RATE = 0.975


def f1_interval(cm: Confusion, j: Interval | None = None) -> Interval:
    """A 95% confidence interval for the F1 of `cm`.

    F1 is not a share of cases, but J = TP / (TP + FP + FN) is. F1 = 2J / (1 + J) rises with J, so
    J's limits give F1's. Give them as `j` if the cells are not counts of independent cases.

    >>> f1_interval(Confusion(tp=30, fn=20, fp=10, tn=140))
    Interval(estimate=0.666667, low=0.547937, high=0.767448, level=0.95, method='Wilson')
    """
    if j is None:
        j = wilson_interval(cm.tp, cm.tp + cm.fp + cm.fn)
    return Interval(cm.f1, 2 * j.low / (1 + j.low), 2 * j.high / (1 + j.high), j.level, j.method)


def precision_interval_at(
    prevalence: float, cm: Confusion, rates: tuple[Interval, Interval] | None = None
) -> Interval:
    """A 95% confidence interval for the precision of `cm` at another `prevalence`.

    The TPR and the FPR each get a 97.5% interval, so both hold at least 95% of the time. The ends
    take the worst of both and the best of both, so it is conservative. Give those two intervals
    as `rates` if the cells are not counts of independent cases.
    """
    estimate, method = precision_at(prevalence, cm.tpr, cm.fpr), "Wilson, on both rates"
    tpr, fpr = rates or (
        wilson_interval(cm.tp, cm.tp + cm.fn, EACH_RATE),
        wilson_interval(cm.fp, cm.fp + cm.tn, EACH_RATE),
    )
    if math.isnan(estimate + tpr.low + fpr.low):
        return Interval(estimate, math.nan, math.nan, 0.95, method)
    low = precision_at(prevalence, tpr.low, fpr.high)
    high = precision_at(prevalence, tpr.high, fpr.low)
    return Interval(estimate, low, high, 0.95, f"{method}, by subject" if rates else method)
