"""How far the bootstrap's interval must reach at least, and when it can give none.

A resample holds no error that the sample lacks. So resampling alone is too narrow where errors are
rare, or where a few are much larger than the rest.
"""

import math
import warnings
from collections.abc import Callable
from itertools import chain
from operator import eq, ne

import numpy as np

from mlevalkit.measures.areas import average_precision
from mlevalkit.measures.intervals import wilson_interval
from mlevalkit.measures.labels import choose_classes, distinct
from mlevalkit.measures.subjects import FEWEST_FOR_A_MEAN, Subjects
from mlevalkit.support.inputs import Array

Function = Callable[..., float]
Limits = tuple[float, float]
JACKKNIFE_PARTS, JACKKNIFE_FACTOR = 200, 6
MOST_CODES = 20  # a column with more whole numbers than this holds amounts
FEWEST_OF_A_CLASS, FEWEST_TO_COMPARE, FEWEST_AMOUNTS = 20, 50, 100  # found by simulation


class TooFewError(Exception):
    """No interval would cover as often as it claims. The message says what is needed."""


def by_formula(
    function: Function, data: list[Array], subjects: Subjects, level: float
) -> Limits | None:
    """The limits of an average precision, a share or a mean error, if `function` is one."""
    if getattr(function, "func", function) is average_precision:
        # Boyd, Eng and Page: treat it as a share of the positives.
        positive = choose_classes(getattr(function, "keywords", {}).get("positive"), y_true=data[0])
        positives = subjects[data[0] == positive[0]].count
        found = wilson_interval(round(function(*data) * positives), positives, level)
        return found.low, found.high
    usual: list[tuple[Callable[..., Array], float]] = []  # each row's term, and the mean's power
    if len(data) == 2:
        usual += [(eq, 1), (ne, 1)]
    if len(data) <= 2 and all(column.dtype.kind in "biuf" for column in data):
        usual += [(_residual, 1), (lambda *c: abs(_residual(*c)), 1), (_square, 1), (_square, 0.5)]
    for term, power in usual:
        if _is_mean_of(term, power, function, data):
            terms = term(*data) * 1.0
            is_share = term in (eq, ne) or all(((c >= 0) & (c <= 1)).all() for c in data)
            if is_share and np.isin(terms, [0, 1]).all() and subjects.count > 1:
                found = subjects.share(terms, level)
            else:
                _require(subjects, FEWEST_FOR_A_MEAN)
                found = subjects.mean(terms, level, are_squares=term is _square)
            low = max(found.low, 0) if terms.min() >= 0 else found.low
            return low**power, (min(found.high, 1) if is_share else found.high) ** power
    return None


def by_jackknife(function: Function, data: list[Array], subjects: Subjects, level: float) -> Limits:
    """For any measure. Leaving out each case or group in turn shows which side has a long tail."""
    _require(subjects, FEWEST_FOR_A_MEAN)
    classes, kind = distinct(data[0]), data[-1].dtype.kind
    are_labels = len(data) > 1 and kind != "f" and (kind not in "iu" or len(classes) <= MOST_CODES)
    is_ranking = len(classes) == 2 and len(data) > 1
    for label in classes if is_ranking else ():
        fewest = FEWEST_OF_A_CLASS if len(data) == 2 else FEWEST_TO_COMPARE
        _require(subjects[data[0] == label], fewest, " of each class")
    parts = min(subjects.count, JACKKNIFE_PARTS)
    part = np.random.default_rng(0).permutation(subjects.count)[subjects.codes] % parts
    estimate = function(*(column.copy() for column in data))
    without = np.array([function(*(c[part != each] for c in data)) for each in range(parts)])
    influence = (estimate - without) * (1 - np.bincount(part) / len(part))
    if not is_ranking and abs(influence.sum()) > 1e-6 * abs(influence).sum():  # it is no mean
        for label in classes if are_labels else ():
            _require(subjects[data[0] == label], FEWEST_OF_A_CLASS, " of each class")
        _require(subjects, 0 if are_labels else FEWEST_AMOUNTS)
    if not np.ptp(influence) > 0:
        return estimate, estimate
    influence -= influence.mean()
    below, above = Subjects.one_each(parts).margins(influence, level, JACKKNIFE_FACTOR)
    return (estimate - below, estimate) if below > above else (estimate, estimate + above)


def _require(subjects: Subjects, fewest: int, whose: str = "") -> None:
    if subjects.count < fewest:
        what = "cases" if subjects.count == len(subjects.codes) else "groups"
        raise TooFewError(f"This measure needs {fewest} {what}{whose}, not {subjects.count}")


def _residual(truth: Array, predicted: Array | float = 0.0) -> Array:
    return np.asarray(truth.astype(float) - predicted)


def _square(*columns: Array) -> Array:
    return _residual(*columns) ** 2


def _is_mean_of(
    term: Callable[..., Array], power: float, function: Function, data: list[Array]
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
