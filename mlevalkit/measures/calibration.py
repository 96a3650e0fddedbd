"""Calibration: do predicted probabilities match the observed shares of positives?"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.intervals import wilson_interval
from mlevalkit.measures.labels import choose_classes, is_label
from mlevalkit.measures.probabilities import (
    class_probabilities,
    has_class_columns,
    in_columns,
    row_sums,
)
from mlevalkit.support.inputs import Array, columns, number, numeric, refuse, shares, whole
from mlevalkit.support.result import Result
from mlevalkit.support.undefined import warn


@dataclass(frozen=True, eq=False, repr=False)
class Reliability(Result):
    """For each bin that holds cases: their number, mean probability and share of positives.

    `low` to `high` is Wilson's interval for `observed`, one bin at a time.
    """

    counts: Array
    predicted: Array
    observed: Array
    low: Array
    high: Array
    level: float

    @property
    def calibration_error(self) -> float:
        """The expected calibration error (ECE). Sampling error and the choice of bins affect it."""
        return float(np.average(abs(self.observed - self.predicted), weights=self.counts))

    def summary(self) -> dict[str, Any]:
        sizes = {"cases": int(self.counts.sum()), "bins": len(self.counts)}
        return {**sizes, "calibration_error": self.calibration_error}


def reliability(
    y_true: ArrayLike,
    y_prob: ArrayLike,
    bins: int = 10,
    strategy: str = "uniform",
    positive: Any = None,
    level: float = 0.95,
) -> Reliability:
    """Bin the cases by probability, and compare each bin's prediction with its outcomes.

    y_true: the true label of each case.
    y_prob: the probability that the model gives each case of being positive.
    positive: the positive label. Not needed for 0/1, −1/+1 or False/True.
    bins: how many bins to make. Empty ones are left out.
    strategy: "uniform" for equal widths, where a probability on an edge goes to the lower bin,
        or "quantile" for about equal counts, which is better for rare positives.
    level: the confidence level of each bin's interval.

    >>> reliability([0, 0, 1, 0], [0.2, 0.2, 0.9, 0.9], bins=2).observed.tolist()
    [0.0, 0.5]
    """
    if strategy not in ("uniform", "quantile"):
        raise ValueError(f"strategy must be 'uniform' or 'quantile', not {strategy!r}.")
    is_positive, probability = _forecasts(y_true, y_prob, positive)
    bins = whole(bins, "bins", least=1)
    if strategy == "uniform":
        edges = np.linspace(0, 1, bins + 1)[1:-1]
    else:
        edges = _equal_count_edges(probability, bins)
    bin_of = edges.searchsorted(probability)
    totals = [np.bincount(bin_of, weights) for weights in (None, is_positive, probability)]
    counts, positives, promised = (each[totals[0] > 0] for each in totals)
    intervals = [wilson_interval(k, n, level) for k, n in zip(positives, counts, strict=True)]
    low, high = np.array([(interval.low, interval.high) for interval in intervals]).T
    return Reliability(counts, promised / counts, positives / counts, low, high, level)


def brier_score(
    y_true: ArrayLike, y_prob: ArrayLike, positive: Any = None, classes: Iterable[Any] | None = None
) -> float:
    """Mean squared gap between the probability and the outcome, 0 or 1. Lower is better.

    With three or more classes a case's gaps are added up, so the worst score is 2.

    y_true: the true label of each case.
    y_prob: each case's probability of being positive, or a table with a column for each class.
    positive: for one column, the positive label. Not needed for 0/1, −1/+1 or False/True.
    classes: for a table, each column's label. By default its headings, or the sorted labels.

    >>> brier_score([1, 0], [0.5, 0.0])
    0.125
    """
    if classes is not None or has_class_columns(y_prob):
        true_class, table, names = class_probabilities(y_true, y_prob, classes)
        gaps = row_sums((table - (true_class[:, None] == np.arange(len(names)))) ** 2)
        return float(np.mean(gaps if len(names) > 2 else gaps / 2))  # two columns say one thing
    is_positive, probability = _forecasts(y_true, y_prob, positive)
    return float(np.mean((probability - is_positive) ** 2))


def log_loss(
    y_true: ArrayLike, y_prob: ArrayLike, positive: Any = None, classes: Iterable[Any] | None = None
) -> float:
    """Mean of −ln(the probability given to the true class). Lower is better.

    It is infinite if a true class has probability 0. scikit-learn clips that probability.

    y_true: the true label of each case.
    y_prob: each case's probability of being positive, or a table with a column for each class.
    positive: for one column, the positive label. Not needed for 0/1, −1/+1 or False/True.
    classes: for a table, each column's label. By default its headings, or the sorted labels.

    >>> round(log_loss([1, 0], [0.5, 0.5]), 3)
    0.693
    """
    if classes is not None or has_class_columns(y_prob):
        true_class, table, _ = class_probabilities(y_true, y_prob, classes)
        given_to_outcome = in_columns(table, true_class)
    else:
        is_positive, probability = _forecasts(y_true, y_prob, positive)
        given_to_outcome = np.where(is_positive, probability, 1 - probability)
    if ruled_out := np.count_nonzero(given_to_outcome == 0):
        warn(
            f"In {ruled_out} of {len(given_to_outcome)} cases the true class had probability 0, so "
            "the log loss is infinite. Calibrate or clip the probabilities, or use mk.brier_score."
        )
        return math.inf
    return float(np.mean(-np.log(given_to_outcome)))


def adjust_prevalence(y_prob: ArrayLike, *, old: float, new: float) -> Any:
    """Adjust probabilities that are calibrated at prevalence `old` to the prevalence `new`.

    y_prob: one probability, which gives a float, or an array of them.

    This assumes label shift: the cases within each class have the same distribution as before.

    >>> round(adjust_prevalence(0.9, old=0.5, new=0.1), 3)
    0.5
    """
    for name, prevalence in {"old": old, "new": new}.items():
        if number(prevalence, name, high=1) in (0, 1):
            raise ValueError(f"{name}={prevalence} leaves one class. Give a share between 0 and 1.")
    probability = shares(y_prob, "y_prob")
    if probability.ndim > 1:
        probability = columns(y_prob=probability)[0]
    for_positive = probability * new / old
    for_negative = (1 - probability) * (1 - new) / (1 - old)
    adjusted = for_positive / (for_positive + for_negative)
    return adjusted if adjusted.ndim else float(adjusted)


def cost_threshold(*, cost_fp: float = 1, cost_fn: float = 1) -> float:
    """The calibrated probability above which predicting positive has the lower expected cost.

    cost_fp, cost_fn: the costs of one false positive and of one false negative.

    >>> cost_threshold(cost_fp=1, cost_fn=4)
    0.2
    """
    total = number(cost_fp, "cost_fp") + number(cost_fn, "cost_fn")
    if not total:
        raise ValueError("Neither error costs anything. Give a cost above 0.")
    return float(cost_fp / total)


def _forecasts(y_true: ArrayLike, y_prob: ArrayLike, positive: Any) -> tuple[Array, Array]:
    """Check labels and probabilities. Which cases are positive, and their probabilities."""
    truth, given = columns(y_true=y_true, y_prob=y_prob)
    positive, _ = choose_classes(positive, y_true=truth)
    probability = numeric(given, "y_prob").astype(np.float64)
    fix = "A probability lies from 0 to 1: use predict_proba(X)[:, 1], or calibrate the scores."
    refuse((probability < 0) | (probability > 1), "y_prob", "out-of-range", fix)
    return is_label(truth, positive), probability


def _equal_count_edges(probability: Array, bins: int) -> Array:
    """The highest probability in each bin but the last, for bins of about equal counts."""
    # Equal probabilities go together, to the bin of their mean rank. So a large tie gets a bin
    # of its own, at whichever end it lies.
    levels, counts = np.unique(probability, return_counts=True)
    mean_rank = counts.cumsum() - (counts + 1) / 2
    place, cuts = mean_rank * bins / max(1, len(probability) - 1), np.arange(1, bins)
    lower, upper = cuts.searchsorted(place, "left"), cuts.searchsorted(place, "right")
    # Exactly on a cut, go away from 0.5: then it does not matter which class is called positive.
    bin_of = np.select([levels < 0.5, levels > 0.5], [lower, upper], (lower + upper) / 2)
    return np.asarray(levels[:-1][np.diff(bin_of) > 0])
