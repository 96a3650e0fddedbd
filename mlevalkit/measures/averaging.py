"""The average of several ROC curves."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from mlevalkit.measures.curves import RocCurve
from mlevalkit.support.inputs import Array
from mlevalkit.support.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class AveragedRoc(Result):
    """Mean TPR at each FPR. `low` to `high` is the folds' range, not a confidence interval."""

    fpr: Array
    tpr: Array
    low: Array
    high: Array
    auc: float
    curves: tuple[RocCurve, ...]


def average_roc(curves: list[RocCurve]) -> AveragedRoc:
    """Average curves vertically. The area under the result is the mean of their areas.

    curves: a list of `mk.roc` results, such as one for each fold.
    """
    if not curves:
        raise ValueError("There are no curves to average. Give a list of mk.roc results.")
    grid = np.array([0.0, 1.0])
    for curve in curves:  # a curve is flat but for its rises, so only their ends need reading
        rises = np.flatnonzero(np.diff(curve.tpr))
        grid = np.unique(np.concatenate([grid, curve.fpr[rises], curve.fpr[rises + 1]]))

    # A curve can rise straight up, so read each FPR twice: on arriving, and on leaving.
    fpr = grid.repeat(2)
    total, low, high = np.zeros_like(fpr), np.ones_like(fpr), np.zeros_like(fpr)
    for curve in curves:
        tpr = _arriving_and_leaving(curve, grid)
        total, low, high = total + tpr, np.minimum(low, tpr), np.maximum(high, tpr)
    auc = float(np.mean([curve.auc for curve in curves]))
    return AveragedRoc(fpr, total / len(curves), low, high, auc, tuple(curves))


def _arriving_and_leaving(curve: RocCurve, grid: Array) -> Array:
    first = curve.fpr.searchsorted(grid, side="left")
    leaving = np.interp(grid, curve.fpr, curve.tpr)
    arriving = np.where(curve.fpr[first] == grid, curve.tpr[first], leaving)
    return np.column_stack([arriving, leaving]).ravel()
