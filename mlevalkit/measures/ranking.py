"""Labels and scores, checked and made ready for a measure that ranks them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.labels import choose_classes, is_label
from mlevalkit.support.inputs import Array, brief, numeric, weighted_columns
from mlevalkit.support.undefined import warn


class ScoredCases(NamedTuple):
    """Labels and scores that have passed the checks."""

    is_positive: Array
    scores: Array
    weights: Array | None = None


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
            f"y_true has no {missing} label is {brief(positive)})"
            f"{'' if weight is None else ' with a weight above 0'}. "
            "Ranking needs both classes. Use more data, or a stratified split."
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


def sorted_scores(scores: Array, rows: Array) -> Array:
    """The scores where `rows` is true, from lowest to highest."""
    # Both give scores[rows]. compress is quicker, unless nearly every row is kept.
    kept = scores[rows] if np.count_nonzero(rows) > 0.97 * len(rows) else scores.compress(rows)
    kept.sort()
    return kept
