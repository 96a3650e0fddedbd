"""Intervals by formula, for the measures on which resampling alone is too narrow.

A resample holds no error that the sample lacks. That matters most for a share near 0 or 1 in
groups, for a mean with a long tail, and for an average precision near 1.
"""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from mlevalkit.measures.areas import average_precision
from mlevalkit.measures.intervals import Interval, wilson_interval
from mlevalkit.measures.labels import choose_classes, is_label
from mlevalkit.measures.subjects import Subjects
from mlevalkit.support.inputs import Array

Term = Callable[..., Array]  # from the columns, a value for each row


def direct_interval(
    function: Callable[..., float], data: list[Array], subjects: Subjects | None, level: float
) -> Interval | None:
    """The interval of `function` on these columns, if it is one of those measures."""
    if getattr(function, "func", function) is average_precision:
        # Boyd, Eng and Page: treat it as a share of the positives.
        positive = choose_classes(getattr(function, "keywords", {}).get("positive"), y_true=data[0])
        positives = int(is_label(data[0], positive[0]).sum())
        found = function(*data) * positives
        return wilson_interval(round(found), positives, level) if math.isfinite(found) else None
    for term, power in _usual_terms(data):
        if not _is_mean_of(term, power, function, data):
            continue
        terms = term(*data)
        if power == 1 and np.isin(terms, [0, 1]).all():
            return subjects.share(terms, level) if subjects and subjects.count > 1 else None
        mean = (subjects or Subjects.one_each(len(terms))).mean(terms, level)
        low = max(mean.low, 0.0) if terms.min() >= 0 else mean.low
        high = min(mean.high, 1.0) if terms.min() >= 0 and terms.max() == 1 else mean.high
        return replace(mean, low=low**power, high=high**power) if low < high else None
    return None


def _usual_terms(data: list[Array]) -> Iterator[tuple[Term, float]]:
    """What the usual measures average, and the power that they take of that mean."""
    if len(data) == 2:
        yield from ((lambda a, b: (a == b) * 1.0, 1), (lambda a, b: (a != b) * 1.0, 1))
    if len(data) <= 2 and all(column.dtype.kind in "biuf" for column in data):
        yield _residual, 1
        yield lambda *columns: abs(_residual(*columns)), 1
        for power in (1, 0.5):
            yield lambda *columns: _residual(*columns) ** 2, power


def _residual(truth: Array, predicted: Array | float = 0.0) -> Array:
    return np.asarray(truth.astype(float) - predicted)


def _is_mean_of(
    term: Term, power: float, function: Callable[..., float], data: list[Array]
) -> bool:
    """A function is known by its values, so that a user's own MAE is treated as ours is."""
    # The columns are drawn apart, or a perfect recall could not be told from a perfect accuracy.
    rng, rows = np.random.default_rng(0), min(len(data[0]), 1000)
    trials = ([rng.choice(column, rows) for column in data] for _ in range(4))
    try:
        with warnings.catch_warnings(action="ignore"):
            return all(
                math.isclose(function(*(c.copy() for c in trial)), term(*trial).mean() ** power)
                for trial in chain(trials, [data])
            )
    except (ValueError, ArithmeticError):  # a trial lost a class, which no mean would mind
        return False
