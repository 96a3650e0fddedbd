"""The bootstrap: a confidence interval for any measure, from resamples of the test set."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator
from itertools import chain, product
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.arguments import AnyMeasure
from mlevalkit.measures.by_name import function_of
from mlevalkit.measures.direct import direct_interval
from mlevalkit.measures.intervals import NO_WIDTH, Interval, t_value, tail
from mlevalkit.measures.labels import distinct
from mlevalkit.measures.subjects import Subjects
from mlevalkit.support.inputs import Array, columns, whole
from mlevalkit.support.progress_bar import progress
from mlevalkit.support.undefined import no_value, quietly, warn

FEWEST_GROUPS, FEWEST_ROWS, MOST_SKEW = 20, 30, 0.3  # beyond these, coverage falls short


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
        for a small sample, for rare errors and for a long tail.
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

    rng, cases = np.random.default_rng(seed), len(data[0])
    are_labels = len(data) <= 3 and all(len(distinct(column)) <= 2 for column in data)
    subjects = None if groups is None else Subjects.named(columns(**named, groups=groups)[-1])
    direct = None if method == "percentile" else direct_interval(function, data, subjects, level)
    adds_kinds = method == "adjusted" and are_labels and not direct
    if subjects:
        draws, cases = _redrawn_groups(subjects.codes, subjects.count, rng), subjects.count
    else:
        draws = _redrawn_rows(data[0], cases, stratify, rng)
    if adds_kinds:
        rows_each = round(len(data[0]) / cases)
        data = _with_each_kind(data, rows_each)
        if subjects:  # each kind is a further group, of the usual size
            added = cases + np.arange(len(data[0]) - len(subjects.codes)) // rows_each
            with_added = _redrawn_groups(np.append(subjects.codes, added), cases, rng)
        else:
            with_added = _redrawn_rows(data[0], cases, stratify, rng)
        # The added rows pull towards the middle, so only every second resample uses them.
        draws = chain.from_iterable(zip(draws, with_added, strict=True))

    values = []
    with quietly():
        for _ in rounds(resamples):
            rows = next(draws)  # some rows are drawn twice or more, and some not at all
            try:
                values.append(function(*(column[rows] for column in data)))
            except ValueError:
                if (data[0][rows] != data[0][rows[0]]).any():
                    raise
                values.append(math.nan)  # this resample lost a class
    if method == "percentile":
        return Interval(estimate, *middle(values, tail(level)), level, "bootstrap")

    if direct:  # resamples hold only what the sample does, so the formula may reach further
        with warnings.catch_warnings(action="ignore"):
            low, high = middle(values, _expanded_tail(level, cases))
        return Interval(estimate, min(low, direct.low), max(high, direct.high), level, "bootstrap")
    low, high = middle(values, _expanded_tail(level, cases))
    if low < high and not are_labels:
        _warn_if_too_narrow(np.array(values), data[0], None if groups is None else cases)
    return Interval(estimate, min(low, estimate), max(high, estimate), level, "bootstrap")


def _with_each_kind(data: list[Array], rows: int) -> list[Array]:
    """Add `rows` for each combination of labels, so that an error not yet seen can be drawn."""
    labels = [[0, 1] if set(seen) <= {0, 1} else seen for seen in map(distinct, data)]
    kinds = zip(data, zip(*product(*labels), strict=True), strict=True)
    return [np.append(c, np.array(kind, c.dtype).repeat(rows)) for c, kind in kinds]


def _expanded_tail(level: float, cases: int) -> float:
    """Hesterberg's expanded percentile: the tail that gives the width of a t interval."""
    if cases < 2:
        return 0.0
    return NormalDist().cdf(-t_value(level, cases) * math.sqrt(cases / (cases - 1)))


def _warn_if_too_narrow(values: Array, truth: Array, groups: int | None) -> None:
    sizes = _gathered(truth)[1]
    deviations = values[np.isfinite(values)] - values[np.isfinite(values)].mean()
    deviations /= deviations.std()
    if groups is not None and groups < FEWEST_GROUPS:
        why = f"There are only {groups} groups"
    elif groups is None and len(sizes) == 2 and sizes.min() < FEWEST_ROWS:
        why = f"The rarer class has only {sizes.min()} of the cases"
    elif groups is None and len(truth) < FEWEST_ROWS:
        why = f"There are only {len(truth)} cases"
    elif abs(np.mean(deviations**3)) > MOST_SKEW:
        why = "A few cases decide this measure (the resamples' values are skewed)"
    else:
        return
    warn(f"{why}, so the confidence interval may be too narrow. Collect more data if you can.")


def rounds(resamples: int) -> Iterator[int]:
    """Count through the resamples, with a progress bar."""
    return iter(progress(range(whole(resamples, "resamples", least=2)), "Resamples"))


def _redrawn_rows(
    truth: Array, cases: int, stratify: bool, rng: np.random.Generator
) -> Iterator[Array]:
    """Only the first `cases` rows count towards the size of a resample."""
    strata = [np.arange(len(truth))]
    if stratify:
        by_class, sizes = _gathered(truth)
        strata = np.split(by_class, sizes.cumsum()[:-1])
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


def _gathered(keys: Array) -> tuple[Array, Array]:
    """The row numbers with equal keys side by side, and how many rows each key has."""
    codes = Subjects.named(keys).codes
    return codes.argsort(kind="stable"), np.bincount(codes)


def middle(resampled: list[float], left_out: float) -> tuple[float, float]:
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
