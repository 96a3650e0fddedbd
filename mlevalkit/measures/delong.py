"""Confidence intervals for an AUROC: DeLong's method, its logit form, and a quick bootstrap."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.areas import auroc
from mlevalkit.measures.bootstrap import bootstrap_interval, middle, rounds
from mlevalkit.measures.curves import RocCurve, roc
from mlevalkit.measures.intervals import NO_WIDTH, Interval, t_value, tail, z_value
from mlevalkit.measures.ranking import ScoredCases, scored_cases
from mlevalkit.measures.subjects import Linear, Subjects
from mlevalkit.support.inputs import Array, columns
from mlevalkit.support.undefined import no_value, warn

TWO_OF_EACH = "A standard error needs two cases of each class, but one class has only 1"
CASES_PER_CORNER = 12  # above this, it is quicker to draw a count per corner than case by case


def auroc_interval(
    y_true: ArrayLike,
    y_score: ArrayLike,
    method: str = "logit",
    level: float = 0.95,
    resamples: int = 2000,
    seed: int | None = 0,
    *,
    positive: Any = None,
    groups: ArrayLike | None = None,
) -> Interval:
    """A confidence interval for an AUROC.

    y_true, y_score, positive: as for `auroc`.
    method: "logit" uses DeLong's standard error on the log-odds scale. "delong" is the AUROC ± z
        standard errors, and "bootstrap" resamples the rows within each class. Those two are too
        narrow when a class has few cases or the AUROC is near 1.
    level: the confidence level: the share of test sets whose interval should hold the true value.
    resamples, seed: how many resamples the bootstrap draws, and its random seed.
    groups: each row's subject, if a subject can have several rows.

    >>> auroc_interval([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1], method="delong")
    Interval(estimate=0.888889, low=0.58091, high=1, level=0.95, method='DeLong')
    """
    if method not in ("logit", "delong", "bootstrap"):
        raise ValueError(f"method must be 'logit', 'delong' or 'bootstrap', not {method!r}.")
    z = z_value(level)
    if method == "logit":
        cases = scored_cases(y_true, y_score, positive)
        subjects = None if groups is None else columns(y_true=y_true, groups=groups)[1]
        return logit_interval(cases, None if subjects is None else Subjects.named(subjects), level)
    if groups is not None:
        if method == "delong":
            raise ValueError("DeLong's method needs independent rows. With groups, omit method.")
        measure = partial(auroc, positive=positive)
        options: dict[str, Any] = {"level": level, "resamples": resamples, "seed": seed}
        return bootstrap_interval(
            y_true, y_score, measure=measure, groups=groups, method="percentile", **options
        )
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


def logit_interval(
    cases: ScoredCases, subjects: Subjects | None, level: float = 0.95, mean: Linear | None = None
) -> Interval:
    """A t interval for the log-odds of the AUROC. It reaches further towards 0.5 than away.

    mean: the mean AUROC over folds and each row's influence on it, if the cases come from folds.
    """
    (estimate, influence), sizes = mean or linear_auroc(cases), []
    method = "logit, by subject" if subjects else "logit"
    subjects = subjects or Subjects(np.arange(len(influence)))
    for in_class in (cases.is_positive, ~cases.is_positive):
        own = subjects[in_class]
        if own.count < 2:
            limit = no_value(TWO_OF_EACH)
            return Interval(estimate, limit, limit, level, method)
        sizes.append(own.count)
        # The jackknife, with each class as its own sample. For single rows it is DeLong's variance.
        influence[in_class] *= math.sqrt(1 - 1 / own.count) / (1 - own.leverage())
    error = math.sqrt(
        max((influence**2).sum(), (np.bincount(subjects.codes, influence) ** 2).sum())
    )

    # A perfect ranking has no variance to measure. It gets the limit that Hanley and McNeil's
    # variance gives near 1, and no worse ranking may get a higher limit than that.
    low = 1 / (1 + z_value(level) ** 2 * (1 / sizes[0] + 1 / sizes[1]) / 4)
    low, high = min(low, estimate), max(1 - low, estimate)
    if 0 < estimate < 1:
        odds = estimate / (1 - estimate)
        factor = math.exp(min(50, t_value(level, min(sizes)) * error / estimate / (1 - estimate)))
        low, high = min(low, odds / (odds + factor)), max(high, odds / (odds + 1 / factor))
    if low == high:
        warn(f"Every case has the same score, {NO_WIDTH}")
    return Interval(estimate, low, high, level, method)


def linear_auroc(cases: ScoredCases) -> Linear:
    """The AUROC, and each row's influence on it."""
    of_positives, of_negatives = pairs_in_order(cases)
    influence, pairs = np.empty(len(cases.scores)), len(of_positives) * len(of_negatives)
    influence[cases.is_positive] = (of_positives - of_positives.mean()) / pairs
    influence[~cases.is_positive] = (of_negatives - of_negatives.mean()) / pairs
    return float(of_positives.sum()) / pairs, influence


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
        return no_value(TWO_OF_EACH)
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
    low, high = middle(values, tail(level))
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
