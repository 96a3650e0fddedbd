"""How sure an AUROC is: DeLong's method, and a quick bootstrap."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.areas import area_under, auroc
from mlevalkit.measures.intervals import (
    NO_WIDTH,
    Interval,
    bootstrap_interval,
    percentile_interval,
    rounds,
    z_value,
)
from mlevalkit.measures.ranking import ScoredCases, scored_cases, sort_by_class, sweep
from mlevalkit.support.inputs import Array
from mlevalkit.support.undefined import no_value, warn

CASES_PER_CORNER = 12  # above this, it is quicker to draw a count per corner than case by case


def auroc_interval(
    y_true: ArrayLike,
    y_score: ArrayLike,
    method: str = "delong",
    level: float = 0.95,
    resamples: int = 2000,
    seed: int | None = 0,
    *,
    positive: Any = None,
    groups: ArrayLike | None = None,
) -> Interval:
    """Interval for AUROC, by "delong" or by "bootstrap" within classes (or of whole `groups`).

    Both are too narrow when a class has few cases or the AUROC is near 1.

    >>> auroc_interval([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1])
    Interval(estimate=0.888889, low=0.58091, high=1, level=0.95, method='DeLong')
    """
    if method not in ("delong", "bootstrap"):
        raise ValueError(f"method must be 'delong' or 'bootstrap', not {method!r}.")
    z = z_value(level)
    if groups is not None:
        if method == "delong":
            raise ValueError("DeLong needs independent rows. With groups, use method='bootstrap'.")
        measure = partial(auroc, positive=positive)
        options: dict[str, Any] = {"level": level, "resamples": resamples, "seed": seed}
        return bootstrap_interval(y_true, y_score, measure=measure, groups=groups, **options)
    cases = scored_cases(y_true, y_score, positive)
    if method == "bootstrap":
        return _redraw_counts(cases, level, resamples, seed)
    estimate, error = mean_and_error(*pair_points(cases))
    if error == 0:
        warn(f"DeLong's variance is 0, as at an AUROC of 1, {NO_WIDTH}")
    low, high = np.clip([estimate - z * error, estimate + z * error], 0, 1).tolist()
    return Interval(estimate, low, high, level, "DeLong")


def pair_points(cases: ScoredCases) -> tuple[Array, Array]:
    """The points of each positive and each negative: 2 per pair in the right order, 1 per tie."""

    def against(rivals: Array, scores: Array) -> Array:
        return rivals.searchsorted(scores, "left") + rivals.searchsorted(scores, "right")

    positives, negatives = sort_by_class(cases)
    return (
        against(negatives, cases.scores[cases.is_positive]),
        2 * len(positives) - against(positives, cases.scores[~cases.is_positive]),
    )


def mean_and_error(of_positives: Array, of_negatives: Array) -> tuple[float, float]:
    """AUROC and its standard error, from points; or a difference and its, from differences."""
    m, n = len(of_positives), len(of_negatives)
    mean = int(of_positives.sum()) / (2 * m * n)
    if min(m, n) < 2:
        return mean, no_value(f"DeLong needs two cases of each class, but has {m} and {n}")
    # Dividing by the most points that a case can get turns points into shares of its pairs.
    variance = of_positives.var(ddof=1) / (2 * n) ** 2 / m
    variance += of_negatives.var(ddof=1) / (2 * m) ** 2 / n
    return mean, math.sqrt(variance)


def _redraw_counts(cases: ScoredCases, level: float, resamples: int, seed: int | None) -> Interval:
    # A resample changes how many cases have each score, but not the scores' order. So rank once,
    # merge the neighbouring scores that hold only the same class, and redraw just the counts.
    _, tp, fp = sweep(cases)
    has_positives, has_negatives = np.diff(tp) > 0, np.diff(fp) > 0
    turns = (has_positives[:-1] & has_negatives[1:]) | (has_negatives[:-1] & has_positives[1:])
    corners = np.concatenate([[True], turns, [True]])
    tp, fp = tp[corners], fp[corners]
    rng = np.random.default_rng(seed)
    new_fp, new_tp = _redrawn(fp, rng), _redrawn(tp, rng)
    values = [area_under(next(new_fp), next(new_tp)) for _ in rounds(resamples)]
    return percentile_interval(area_under(fp, tp), np.array(values), level)


def _redrawn(running_count: Array, rng: "np.random.Generator") -> Iterator[Array]:
    """One class's running count at each corner, in resample after resample."""
    counts, total = np.diff(running_count, prepend=0), running_count[-1]
    if total > CASES_PER_CORNER * len(counts):
        shares = counts / total
        while True:
            yield rng.multinomial(total, shares).cumsum()
    corner_of_case = np.arange(len(counts)).repeat(counts)
    while True:
        drawn = corner_of_case.take(rng.integers(total, size=total))
        yield np.bincount(drawn, minlength=len(counts)).cumsum()
