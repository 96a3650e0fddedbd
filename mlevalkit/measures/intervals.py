"""A score is an estimate. These intervals say how far off it may be."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.support.inputs import Array, columns, number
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
    if number(level, "level", high=1) in (0, 1):
        raise ValueError(f"level must lie between 0 and 1, as in level=0.95, not {level}.")
    return (1 - float(level)) / 2


def z_value(level: float) -> float:
    """How many standard errors to allow on each side: 1.96 for a level of 0.95."""
    return -NormalDist().inv_cdf(tail(level))


def whole(value: Any, name: str, least: int = 0) -> int:
    """A single whole number, of `least` or more."""
    if number(value, name, low=least) % 1:
        raise ValueError(f"{name} must be a count, not {value}. Give a whole number.")
    return int(value)


def wilson_interval(successes: int, trials: int, level: float = 0.95) -> Interval:
    """Interval for a share of independent cases. For recall, that is TP out of TP + FN.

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


def bootstrap_interval(
    y_true: ArrayLike,
    *predictions: ArrayLike,
    measure: Callable[..., float],
    groups: ArrayLike | None = None,
    stratify: bool = False,
    level: float = 0.95,
    resamples: int = 2000,
    seed: int | None = 0,
) -> Interval:
    """Interval for `measure(y_true, *predictions)`, by redrawing the rows with replacement.

    With `groups`, whole groups are redrawn: use it when a subject has several rows. `stratify`
    keeps each class's count, which suits only measures that ignore prevalence (AUROC, TPR, FPR).
    Give two models' predictions, and a measure of their difference, to compare them.
    """
    if not callable(measure):
        raise ValueError(f"measure must be a function, such as mk.auroc, not {measure!r}.")
    if stratify and groups is not None:
        raise ValueError("A group can hold both classes. Give groups or stratify, not both.")
    tail(level)
    named = {"y_true": y_true} | {f"prediction {at}": p for at, p in enumerate(predictions, 1)}
    data = columns(**named)
    subjects = None if groups is None else columns(**named, groups=groups)[-1]
    estimate = float(measure(*(values.copy() for values in data)))

    def measure_of(rows: Array) -> float:
        try:
            return measure(*(values[rows] for values in data))
        except ValueError:
            if (data[0][rows] == data[0][rows[0]]).all():  # this resample lost a class
                return math.nan
            raise

    draws = _redraw(data[0], subjects, stratify, np.random.default_rng(seed))
    with quietly():
        values = [measure_of(next(draws)) for _ in rounds(resamples)]
    return percentile_interval(estimate, np.array(values, dtype=np.float64), level)


def rounds(resamples: int) -> Iterator[int]:
    """Count through the resamples, with a progress bar."""
    return iter(progress(range(whole(resamples, "resamples", least=2)), "Resamples"))


def _redraw(
    truth: Array, groups: Array | None, stratify: bool, rng: "np.random.Generator"
) -> Iterator[Array]:
    if groups is not None:
        members = _rows_of_each(groups)
        while True:
            chosen = rng.integers(len(members), size=len(members))
            yield np.concatenate([members[group] for group in chosen])
    strata = _rows_of_each(truth) if stratify else [np.arange(len(truth))]
    while True:
        yield np.concatenate([rows[rng.integers(len(rows), size=len(rows))] for rows in strata])


def _rows_of_each(keys: Array) -> list[Array]:
    rows: dict[Any, list[int]] = {}
    for row, key in enumerate(keys.tolist()):
        rows.setdefault(key, []).append(row)
    return [np.array(members) for members in rows.values()]


def percentile_interval(estimate: float, values: Array, level: float) -> Interval:
    """The middle `level` of the resamples' values."""
    usable = values[np.isfinite(values)]
    if not len(usable):
        limit = no_value("The measure has no finite value in any resample")
        return Interval(estimate, limit, limit, level, "bootstrap")
    if len(usable) < len(values):
        warn(
            f"The measure has no finite value in {len(values) - len(usable)} of {len(values)} "
            "resamples, which were left out. The interval may be too narrow: get more cases."
        )
    low, high = np.quantile(usable, [tail(level), 1 - tail(level)]).tolist()
    if low == high:
        warn(f"The resamples all but agree, {NO_WIDTH}")
    return Interval(estimate, low, high, level, "bootstrap")
