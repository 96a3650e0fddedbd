"""The bootstrap: a confidence interval for any measure, from resamples of the test set."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import chain, product
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.arguments import AnyMeasure
from mlevalkit.measures.by_name import function_of
from mlevalkit.measures.direct import Function, TooFewError, by_formula, by_jackknife
from mlevalkit.measures.intervals import NO_WIDTH, Interval, t_value, tail
from mlevalkit.measures.labels import distinct
from mlevalkit.measures.subjects import Subjects
from mlevalkit.support.inputs import Array, columns, whole
from mlevalkit.support.progress_bar import progress
from mlevalkit.support.undefined import UndefinedMeasureWarning, no_value, quietly, warn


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
    method: str = "adjusted",
) -> Interval:
    """A confidence interval for any measure, by drawing rows at random with replacement.

    y_true, predictions: the truth, then each further column that the measure needs.
    measure: a name, such as "f1", "auroc" or "rmse", or a function of those columns. To compare
        two models, give both models' predictions and a function that takes their difference.
    groups: each row's subject. Whole subjects are then drawn.
    stratify: keep each class's count. Use it only for measures that ignore prevalence.
    level: the confidence level: the share of test sets whose interval should hold the true value.
    resamples, seed: how many resamples to draw, and the random seed.
    positive: the positive label, for a measure that needs one.
    method: "percentile" takes the middle `level` of the resamples' values. "adjusted" is wider
        for a small sample, for rare errors and for a long tail. With too few cases for that,
        its limits are `nan`, and a warning says how many it needs.
    """
    if method not in ("adjusted", "percentile"):
        raise ValueError(f"method must be 'adjusted' or 'percentile', not {method!r}.")
    if stratify and groups is not None:
        raise ValueError("A group can hold both classes. Give groups or stratify, not both.")
    if not callable(measure) and len(predictions) != 1:
        raise ValueError(
            "A named measure takes y_true and one prediction. For other columns, give a function."
        )
    tail(level)
    named = {"y_true": y_true} | {f"prediction {at}": p for at, p in enumerate(predictions, 1)}
    data, function = columns(**named), function_of(measure, positive)
    estimate = float(function(*(column.copy() for column in data)))

    subjects = None if groups is None else Subjects.named(columns(**named, groups=groups)[-1])
    units, rng = subjects or Subjects.one_each(len(data[0])), np.random.default_rng(seed)

    def draws(truth: Array, codes: Array) -> Iterator[Array]:
        if subjects:
            return _redrawn_groups(codes, units.count, rng)
        return _redrawn_rows(truth, units.count, stratify, rng)

    drawn = draws(data[0], units.codes)
    if method == "percentile":
        values = _values(function, data, drawn, resamples)
        return Interval(estimate, *middle(values, tail(level)), level, "bootstrap")
    try:
        if not math.isfinite(estimate):
            raise TooFewError("The measure has no finite value")
        with quietly():
            are_labels = len(data) <= 3 and all(len(distinct(column)) <= 2 for column in data)
            known = by_formula(function, data, units, level) if subjects or not are_labels else None
            reach = known or (() if are_labels else by_jackknife(function, data, units, level))
        if not reach:
            # The added rows pull towards the middle, so only every second resample uses them.
            data, codes = _with_each_kind(data, units)
            drawn = chain.from_iterable(zip(drawn, draws(data[0], codes), strict=True))
        values = _values(function, data, drawn, resamples)
        if (lost := ~np.isfinite(values)).mean() > tail(level) and (not known or lost.all()):
            raise TooFewError(f"The measure has no finite value in {lost.sum()} of the resamples")
        values, left_out = values[~lost], _expanded_tail(level, units.count)
        limits = [*np.quantile(values, [left_out, 1 - left_out]), estimate, *reach]
        low, high = float(np.nanmin(limits)), float(np.nanmax(limits))
        if high - low <= 1e-12 * abs(estimate):
            raise TooFewError("Nearly all resamples give the same value, as when no error is seen")
    except TooFewError as why:
        instead = 'method="percentile" gives one that is too narrow'
        warn(f"{why}, so there is no confidence interval. {instead}.", UndefinedMeasureWarning)
        return Interval(estimate, math.nan, math.nan, level, "bootstrap")
    if len(data) <= 2 and values.min() >= 0:  # it is a size, and no difference
        low = max(low, 0.0)
    return Interval(estimate, low, high, level, "bootstrap")


def _values(function: Function, data: list[Array], drawn: Iterator[Array], resamples: int) -> Array:
    values = []
    with quietly():
        for _ in rounds(resamples):
            rows = next(drawn)  # some rows are drawn twice or more, and some not at all
            try:
                values.append(function(*(column[rows] for column in data)))
            except ValueError:
                if (data[0][rows] != data[0][rows[0]]).any():
                    raise
                values.append(math.nan)  # this resample lost a class
    return np.array(values, dtype=np.float64)


def _with_each_kind(data: list[Array], units: Subjects) -> tuple[list[Array], Array]:
    """Add a case or group for each combination of labels, so that an unseen error can be drawn."""
    labels = [[0, 1] if set(seen) <= {0, 1} else seen for seen in map(distinct, data)]
    kinds, rows = list(product(*labels)), round(len(data[0]) / units.count)
    added = zip(data, zip(*kinds, strict=True), strict=True)
    codes = np.append(units.codes, units.count + np.arange(len(kinds)).repeat(rows))
    return [np.append(c, np.array(kind, c.dtype).repeat(rows)) for c, kind in added], codes


def _expanded_tail(level: float, cases: int) -> float:
    """Hesterberg's expanded percentile: the tail that gives the width of a t interval."""
    if cases < 2:
        return 0.0
    return NormalDist().cdf(-t_value(level, cases) * math.sqrt(cases / (cases - 1)))


def rounds(resamples: int) -> Iterator[int]:
    """Count through the resamples, with a progress bar."""
    return iter(progress(range(whole(resamples, "resamples", least=2)), "Resamples"))


def _redrawn_rows(
    truth: Array, cases: int, stratify: bool, rng: np.random.Generator
) -> Iterator[Array]:
    """Only the first `cases` rows count towards the size of a resample."""
    strata = [np.arange(len(truth))]
    if stratify:
        strata = [np.flatnonzero(truth == label) for label in dict.fromkeys(truth.tolist())]
    wanted = [(rows, np.count_nonzero(rows < cases)) for rows in strata]
    while True:
        yield np.concatenate([rows[rng.integers(len(rows), size=size)] for rows, size in wanted])


def _redrawn_groups(codes: Array, drawn: int, rng: np.random.Generator) -> Iterator[Array]:
    by_group, sizes = codes.argsort(kind="stable"), np.bincount(codes)
    ends = sizes.cumsum()
    while True:
        chosen = rng.integers(len(sizes), size=drawn)
        lengths = sizes[chosen]
        # Lay the chosen groups end to end. Each lies at some shift from its place in by_group.
        shifts = (ends[chosen] - lengths.cumsum()).repeat(lengths)
        yield by_group[np.arange(len(shifts)) + shifts]


def middle(resampled: ArrayLike, left_out: float) -> tuple[float, float]:
    """The lowest and highest of the resamples' values, with a share `left_out` at each end."""
    values = np.array(resampled, dtype=np.float64)
    usable = values[np.isfinite(values)]
    if not len(usable):
        return no_value("The measure has no finite value in any resample"), math.nan
    if len(usable) < len(values):
        warn(
            f"The measure has no finite value in {len(values) - len(usable)} of {len(values)} "
            "resamples, which were left out. The confidence interval may be too narrow. "
            "Collect more cases if you can."
        )
    low, high = np.quantile(usable, [left_out, 1 - left_out]).tolist()
    if low == high:
        warn(f"Nearly all resamples give the same value, {NO_WIDTH}")
    return low, high
