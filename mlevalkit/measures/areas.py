"""AUROC and average precision: one number for a whole ranking."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.ranking import scored_cases, sort_by_class, sweep
from mlevalkit.support.inputs import Array


def auroc(
    y_true: ArrayLike, y_score: ArrayLike, positive: Any = None, weights: ArrayLike | None = None
) -> float:
    """Share of positive-negative pairs that are in the right order, a tie counting half.

    >>> auroc([1, 0, 1, 0], [0.9, 0.6, 0.6, 0.1])
    0.875
    """
    cases = scored_cases(y_true, y_score, positive, weights)
    if cases.weights is not None:
        counts = sweep(cases)
        return area_under(counts.fp, counts.tp)
    positives, negatives = sort_by_class(cases)
    beaten = negatives.searchsorted(positives)  # for each positive, the negatives below it
    has_tie = negatives.take(beaten, mode="clip") == positives
    ties = negatives.searchsorted(positives[has_tie], side="right") - beaten[has_tie]
    return int(2 * beaten.sum() + ties.sum()) / (2 * len(positives) * len(negatives))


def average_precision(
    y_true: ArrayLike, y_score: ArrayLike, positive: Any = None, weights: ArrayLike | None = None
) -> float:
    """Mean, over the positives, of the precision with the threshold at that positive's score.

    >>> average_precision([1, 0, 0, 1], [0.9, 0.6, 0.4, 0.1])
    0.75
    """
    cases = scored_cases(y_true, y_score, positive, weights)
    if cases.weights is not None:
        counts = sweep(cases)
        return area_of_steps(counts.fp, counts.tp)
    positives, negatives = sort_by_class(cases)
    tp = np.arange(len(positives), 0, -1.0)  # for each positive: itself, and the positives above it
    tied = (positives[1:] == positives[:-1]).nonzero()[0] + 1  # these count their equals as well
    tp[tied] = len(positives) - positives.searchsorted(positives[tied])
    fp = len(negatives) - negatives.searchsorted(positives)
    return float((tp / (tp + fp)).sum()) / len(positives)


def area_under(fp: Array, tp: Array) -> float:
    """Area under an ROC curve, in trapezoids. Whole counts stay exact until the last division."""
    if tp.dtype.kind == "f":
        fp, tp = fp / fp[-1], tp / tp[-1]
    widths, doubled_heights = np.diff(fp), tp[1:] + tp[:-1]
    return min(1.0, float((widths * doubled_heights).sum() / (2 * fp[-1] * tp[-1])))


def area_of_steps(fp: Array, tp: Array) -> float:
    """Area under a precision-recall curve: each gain in recall, times the precision there."""
    precision = tp[1:] / (tp[1:] + fp[1:])
    return min(1.0, float((np.diff(tp) * precision).sum() / tp[-1]))
