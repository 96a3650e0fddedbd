"""A score is an estimate. These intervals say how far off it may be."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.arguments import AnyMeasure
from mlevalkit.support.inputs import Array, columns, proper_share, whole
from mlevalkit.support.progress_bar import progress
from mlevalkit.support.result import Result
from mlevalkit.support.undefined import no_value, quietly, warn

NO_WIDTH = "so the interval has no width. That shows too few cases or errors, not certainty."


@dataclass(frozen=True, repr=False)
class Interval(Result):
    """An estimate, with limits that should hold the true value in a share `level` of test sets."""

    estimate: float
    low: float
    high: float
    level: float
    method: str

    def __contains__(self, value: float) -> bool:
        return bool(self.low <= value <= self.high)


def tail(level: float) -> float:
    """The share left out on each side: 0.025 for a level of 0.95."""
    return (1 - proper_share(level, "level")) / 2


def z_value(level: float) -> float:
    """How many standard errors to allow on each side: 1.96 for a level of 0.95."""
    return -NormalDist().inv_cdf(tail(level))


def wilson_interval(successes: int, trials: int, level: float = 0.95) -> Interval:
    """Interval for a share of independent cases. For recall, that is TP out of TP + FN.

    successes, trials: the share's numerator and denominator, as whole numbers.
    level: the share of test sets in which the interval should hold the true value.

    >>> wilson_interval(9, 10)
    Interval(estimate=0.9, low=0.59585, high=0.982124, level=0.95, method='Wilson')
    """
    k, n, z = whole(successes, "successes"), whole(trials, "trials"), z_value(level)
    if k > n:
        raise ValueError(f"There cannot be {k} successes in {n} trials. Successes come first.")
    if n == 0:
        return Interval(no_value("There are no trials"), math.nan, math.nan, level, "Wilson")
    centre = (k + z**2 / 2) / (n + z**2)
    margin = z * math.sqrt(k * (n - k) / n + z**2 / 4) / (n + z**2)
    low, high = (0.0 if k == 0 else centre - margin), (1.0 if k == n else centre + margin)
    return Interval(k / n, low, high, level, "Wilson")


def paired_interval(
    only_a: int, only_b: int, cases: int, level: float = 0.95, added: float = 1
) -> Interval:
    """Bonett and Price's confidence interval for A's share of successes minus B's.

    only_a, only_b: in how many of the same `cases` only A succeeds, and only B.
    added: how many cases are added to each of those counts, so that a count of 0 has a margin.
    """
    total = cases + 2 * added
    a, b, difference = (only_a + added) / total, (only_b + added) / total, (only_a - only_b) / cases
    margin = z_value(level) * math.sqrt((a + b - (a - b) ** 2) / total)
    low, high = min(difference, a - b - margin), max(difference, a - b + margin)
    return Interval(difference, max(-1.0, low), min(1.0, high), level, "Bonett-Price")


def bootstrap_interval(
    y_true: ArrayLike,
    *predictions: ArrayLike,
    measure: AnyMeasure,
    groups: ArrayLike | None = None,
    stratify: bool = False,
    level: float = 0.95,
    resamples: int = 2000,
    seed: int | None = 0,
    positive: Any = None,
) -> Interval:
    """Interval for any measure, by redrawing the rows with replacement.

    y_true, predictions: the truth, then each further column that the measure needs.
    measure: a name, such as "f1", "auroc" or "rmse", or a function of those columns. To compare
        two models, give both models' predictions and a function that takes their difference.
    groups: each row's subject. Whole subjects are then redrawn.
    stratify: keep each class's count. It suits only measures that ignore prevalence.
    level: the share of test sets in which the interval should hold the true value.
    resamples, seed: how many times to redraw, and the random seed.
    positive: the positive label, for a measure that needs one.
    """
    from mlevalkit.measures.by_name import function_of  # it lists measures that need this module

    if stratify and groups is not None:
        raise ValueError("A group can hold both classes. Give groups or stratify, not both.")
    if not callable(measure) and len(predictions) != 1:
        raise ValueError("A named measure takes y_true and one prediction. Else give a function.")
    tail(level)
    named = {"y_true": y_true} | {f"prediction {at}": p for at, p in enumerate(predictions, 1)}
    data, function = columns(**named), function_of(measure, positive)
    rng = np.random.default_rng(seed)
    if groups is None:
        draws = _redrawn_rows(data[0], stratify, rng)
    else:
        draws = _redrawn_groups(columns(**named, groups=groups)[-1], rng)

    estimate = float(function(*(column.copy() for column in data)))
    values = []
    with quietly():
        for _ in rounds(resamples):
            rows = next(draws)  # some rows come up twice or more, and some not at all
            try:
                values.append(function(*(column[rows] for column in data)))
            except ValueError:
                if (data[0][rows] != data[0][rows[0]]).any():
                    raise
                values.append(math.nan)  # this resample lost a class
    low, high = middle(values, level)
    return Interval(estimate, low, high, level, "bootstrap")


def rounds(resamples: int) -> Iterator[int]:
    """Count through the resamples, with a progress bar."""
    return iter(progress(range(whole(resamples, "resamples", least=2)), "Resamples"))


def _redrawn_rows(truth: Array, stratify: bool, rng: np.random.Generator) -> Iterator[Array]:
    strata = [np.arange(len(truth))]
    if stratify:
        by_class, sizes = _gathered(truth)
        strata = np.split(by_class, sizes.cumsum()[:-1])
    while True:
        yield np.concatenate([rows[rng.integers(len(rows), size=len(rows))] for rows in strata])


def _redrawn_groups(groups: Array, rng: np.random.Generator) -> Iterator[Array]:
    by_group, sizes = _gathered(groups)
    ends = sizes.cumsum()
    while True:
        chosen = rng.integers(len(sizes), size=len(sizes))
        lengths = sizes[chosen]
        # Lay the chosen groups end to end. Each lies at some shift from its place in by_group.
        shifts = (ends[chosen] - lengths.cumsum()).repeat(lengths)
        yield by_group[np.arange(len(shifts)) + shifts]


def _gathered(keys: Array) -> tuple[Array, Array]:
    """The row numbers with equal keys side by side, and how many rows each key has."""
    numbers: dict[Any, int] = {}
    codes = np.array([numbers.setdefault(key, len(numbers)) for key in keys.tolist()])
    return codes.argsort(kind="stable"), np.bincount(codes)


def middle(resampled: list[float], level: float) -> tuple[float, float]:
    """The limits of the middle `level` of the resamples' values."""
    values = np.array(resampled, dtype=np.float64)
    usable = values[np.isfinite(values)]
    if not len(usable):
        return no_value("The measure has no finite value in any resample"), math.nan
    if len(usable) < len(values):
        warn(
            f"The measure has no finite value in {len(values) - len(usable)} of {len(values)} "
            "resamples, which were left out. The interval may be too narrow: get more cases."
        )
    low, high = np.quantile(usable, [tail(level), 1 - tail(level)]).tolist()
    if low == high:
        warn(f"The resamples all but agree, {NO_WIDTH}")
    return low, high
