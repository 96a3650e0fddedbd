"""The two ways in which scores get ranked: one sweep for curves, one sort per class for areas."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.labels import choose_classes, is_label
from mlevalkit.support.inputs import Array, numeric, weighted_columns
from mlevalkit.support.undefined import warn


class ScoredCases(NamedTuple):
    """Labels and scores that have passed the checks."""

    is_positive: Array
    scores: Array
    weights: Array | None = None


class Sweep(NamedTuple):
    """The distinct scores, highest first, and the counts as the threshold drops past each.

    `tp` and `fp` start with 0, for "flag nobody", so they are one longer than `scores`.
    """

    scores: Array
    tp: Array
    fp: Array


def scored_cases(
    y_true: ArrayLike, y_score: ArrayLike, positive: Any = None, weights: ArrayLike | None = None
) -> ScoredCases:
    """Check labels and scores for a measure that needs both classes."""
    (truth, scores), weight = weighted_columns(weights, y_true=y_true, y_score=y_score)
    positive, negative = choose_classes(positive, y_true=truth)
    is_positive, scores = is_label(truth, positive), numeric(scores, "y_score")
    if negative is None or not np.count_nonzero(is_positive):
        missing = "negative case (every" if negative is None else "positive case (no"
        raise ValueError(
            f"y_true has no {missing} label is {positive!r})"
            f"{'' if weight is None else ' with a weight above 0'}. "
            "Ranking needs both classes: use more data, or a stratified split."
        )
    if _are_hard_predictions(scores):
        warn(
            "y_score holds hard predictions, not scores, so the curve has one point between "
            "its ends at most. Use predict_proba(X)[:, 1] or decision_function(X)."
        )
    return ScoredCases(is_positive, scores, weight)


def _are_hard_predictions(scores: Array) -> bool:
    if scores[0] not in (0, 1, -1) or scores[-1] not in (0, 1, -1):  # usually settles it at once
        return False
    return any(((scores == 1) | (scores == negative)).all() for negative in (0, -1))


def sort_by_class(cases: ScoredCases) -> tuple[Array, Array]:
    """The positives' scores and the negatives' scores, each from lowest to highest."""
    scores, is_positive = _sortable(cases.scores), cases.is_positive
    # scores.compress(mask) is scores[mask], but is quicker unless the mask keeps nearly every row.
    positives = scores.compress(is_positive)
    is_rare = len(positives) < 0.03 * len(scores)
    negatives = scores[~is_positive] if is_rare else scores.compress(~is_positive)
    positives.sort()
    negatives.sort()
    return positives, negatives


def sweep(cases: ScoredCases) -> Sweep:
    """Lower a threshold through every distinct score, and count what lies at or above it."""
    scores = _sortable(cases.scores)
    if cases.weights is None:
        rising = np.sort(scores)
        starts = _start_of_each_tie(rising)
        levels = rising[starts]
        level_of_each_positive = levels.searchsorted(np.sort(scores.compress(cases.is_positive)))
        tp = _from_the_top(np.bincount(level_of_each_positive, minlength=len(levels)))
        fp = np.append(0, len(scores) - starts[::-1]) - tp
    else:  # weights have to follow their rows, which takes the slower argsort
        order = scores.argsort()
        rising, weights, is_positive = scores[order], cases.weights[order], cases.is_positive[order]
        starts = _start_of_each_tie(rising)
        levels = rising[starts]
        tp = _from_the_top(np.add.reduceat(weights * is_positive, starts))
        fp = _from_the_top(np.add.reduceat(weights * ~is_positive, starts))
    return Sweep(levels[::-1].astype(cases.scores.dtype, copy=False), tp, fp)


def _sortable(scores: Array) -> Array:
    # Every float16 fits a float32, which numpy sorts much faster.
    return scores.astype(np.float32) if scores.dtype.char == "e" else scores


def _start_of_each_tie(rising: Array) -> Array:
    """In sorted scores, the position at which each distinct score first appears."""
    return np.concatenate([[True], rising[1:] != rising[:-1]]).nonzero()[0]


def _from_the_top(counts: Array) -> Array:
    running = np.zeros(len(counts) + 1, counts.dtype)
    np.cumsum(counts[::-1], out=running[1:])
    return running
