"""AUROC and average precision: one number for a whole ranking."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.curves import precision_recall, roc
from mlevalkit.measures.ranking import scored_cases, sorted_scores


def auroc(
    y_true: ArrayLike, y_score: ArrayLike, positive: Any = None, weights: ArrayLike | None = None
) -> float:
    """Share of positive-negative pairs that are in the right order, a tie counting half.

    y_true: the true label of each case.
    y_score: the model's scores, where a higher score means more likely to be positive.
    positive: the positive label. Not needed for 0/1, −1/+1 or False/True.
    weights: how many cases each row stands for.

    >>> auroc([1, 0, 1, 0], [0.9, 0.6, 0.6, 0.1])
    0.875
    """
    if weights is not None:  # the area under the curve is the same number
        return roc(y_true, y_score, positive, weights).auc
    is_positive, scores, _ = scored_cases(y_true, y_score, positive)
    positives, negatives = sorted_scores(scores, is_positive), sorted_scores(scores, ~is_positive)

    # A positive's position among the sorted negatives is the number that score below it.
    wins = negatives.searchsorted(positives, side="left").sum(dtype=np.int64)
    ties = negatives.searchsorted(positives, side="right").sum(dtype=np.int64) - wins
    return (int(wins) + int(ties) / 2) / (len(positives) * len(negatives))


def average_precision(
    y_true: ArrayLike, y_score: ArrayLike, positive: Any = None, weights: ArrayLike | None = None
) -> float:
    """Mean, over the positives, of the precision with the threshold at that positive's score.

    y_true: the true label of each case.
    y_score: the model's scores, where a higher score means more likely to be positive.
    positive: the positive label. Not needed for 0/1, −1/+1 or False/True.
    weights: how many cases each row stands for.

    >>> average_precision([1, 0, 0, 1], [0.9, 0.6, 0.4, 0.1])
    0.75
    """
    if weights is not None:  # the area under the curve's steps is the same number
        return precision_recall(y_true, y_score, positive, weights).average_precision
    is_positive, scores, _ = scored_cases(y_true, y_score, positive)
    positives, negatives = sorted_scores(scores, is_positive), sorted_scores(scores, ~is_positive)

    # searchsorted counts the scores below each threshold. The rest are flagged.
    has_ties = (positives[1:] == positives[:-1]).any()
    missed = positives.searchsorted(positives) if has_ties else np.arange(len(positives))
    tp = len(positives) - missed
    fp = len(negatives) - negatives.searchsorted(positives)
    precision = tp / (tp + fp)
    return float(precision.sum()) / len(positives)
