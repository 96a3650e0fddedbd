"""How sure an AUROC is: DeLong's method, and a quick bootstrap."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.areas import auroc
from mlevalkit.measures.curves import RocCurve, roc
from mlevalkit.measures.intervals import (
    NO_WIDTH,
    Interval,
    bootstrap_interval,
    middle,
    rounds,
    z_value,
)
from mlevalkit.measures.ranking import ScoredCases, scored_cases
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
    """Interval for AUROC. It is too narrow when a class has few cases or the AUROC is near 1.

    y_true, y_score, positive: as for `auroc`.
    method: "delong", or "bootstrap", which redraws the rows within each class.
    level: the share of test sets in which the interval should hold the true value.
    resamples, seed: how many times the bootstrap redraws, and its random seed.
    groups: each row's subject, for a bootstrap that redraws whole subjects.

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
    if method == "bootstrap":
        return _redraw_counts(roc(y_true, y_score, positive), level, resamples, seed)

    # DeLong: AUROC is the mean of the cases' own shares of pairs in the right order. The more
    # those shares vary within a class, the more another sample of that class would move it.
    of_positives, of_negatives = pairs_in_order(scored_cases(y_true, y_score, positive))
    m, n = len(of_positives), len(of_negatives)
    estimate = float(of_positives.sum()) / (m * n)
    error = math.sqrt(variance_of_mean(of_positives, n) + variance_of_mean(of_negatives, m))
    if error == 0:
        warn(f"DeLong's variance is 0, as at an AUROC of 1, {NO_WIDTH}")
    low, high = np.clip([estimate - z * error, estimate + z * error], 0, 1).tolist()
    return Interval(estimate, low, high, level, "DeLong")


def pairs_in_order(cases: ScoredCases) -> tuple[Array, Array]:
    """For each positive and each negative: how many of its pairs are right, a tie being half."""

    def beaten(rivals: Array, scores: Array) -> Array:
        rivals = np.sort(rivals)
        return (rivals.searchsorted(scores, "left") + rivals.searchsorted(scores, "right")) / 2

    positives, negatives = cases.scores[cases.is_positive], cases.scores[~cases.is_positive]
    return beaten(negatives, positives), len(positives) - beaten(positives, negatives)


def variance_of_mean(in_order: Array, pairs_each: int) -> float:
    """The variance of the mean of one class's shares, `in_order / pairs_each`."""
    if len(in_order) < 2:
        return no_value("DeLong needs two cases of each class, but one class has only 1")
    return float(in_order.var(ddof=1)) / pairs_each**2 / len(in_order)


def _redraw_counts(curve: RocCurve, level: float, resamples: int, seed: int | None) -> Interval:
    # A resample changes how many cases have each score, but not the scores' order. So rank once,
    # merge the neighbouring scores that hold only the same class, and redraw just the counts.
    has_positives, has_negatives = np.diff(curve.tp) > 0, np.diff(curve.fp) > 0
    turns = (has_positives[:-1] & has_negatives[1:]) | (has_negatives[:-1] & has_positives[1:])
    corners = np.concatenate([[True], turns, [True]])
    rng = np.random.default_rng(seed)
    new_negatives, new_positives = (
        _redrawn(curve.fp[corners], rng),
        _redrawn(curve.tp[corners], rng),
    )
    pairs, values = int(curve.tp[-1]) * int(curve.fp[-1]), []
    for _ in rounds(resamples):
        negatives, positives = next(new_negatives), next(new_positives)
        wins = (negatives * (positives.cumsum() - positives / 2)).sum()
        values.append(wins / pairs)
    low, high = middle(values, level)
    return Interval(curve.auc, low, high, level, "bootstrap")


def _redrawn(running_count: Array, rng: np.random.Generator) -> Iterator[Array]:
    """How many cases of one class lie at each corner, in resample after resample."""
    counts, total = np.diff(running_count, prepend=0).astype(np.intp), int(running_count[-1])
    if total > CASES_PER_CORNER * len(counts):
        shares = counts / total
        while True:
            yield rng.multinomial(total, shares)
    corner_of_case = np.arange(len(counts)).repeat(counts)
    while True:
        yield np.bincount(corner_of_case[rng.integers(total, size=total)], minlength=len(counts))
