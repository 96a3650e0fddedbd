"""Significance tests: Student's t for a mean over cases, and the G-test of calibration."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.calibration import Reliability
from mlevalkit.measures.comparisons import PairedTTest
from mlevalkit.measures.intervals import Interval, t_value
from mlevalkit.support.inputs import Array, column, columns, finite
from mlevalkit.support.result import Result
from mlevalkit.support.undefined import no_value


@dataclass(frozen=True, repr=False)
class GTest(Result):
    """A test of the null hypothesis that the predicted probabilities are calibrated."""

    g: float
    degrees_of_freedom: int
    p_value: float


def mean_interval(values: ArrayLike, level: float = 0.95) -> Interval:
    """Student's interval for the mean of `values`, one for each independent case.

    >>> mean_interval([1, 2, 3])
    Interval(estimate=2, low=-0.484138, high=4.48414, level=0.95, method='t')
    """
    sample = finite(column(values, "values"), "values")
    mean = float(sample.mean())
    margin = t_value(level, len(sample)) * _standard_error(sample)
    return Interval(mean, mean - margin, mean + margin, level, "t")


def paired_t_test(a: ArrayLike, b: ArrayLike, level: float = 0.95) -> PairedTTest:
    """Do `a` and `b`, such as two models' errors on the same cases, differ on average?

    The cases must be independent. Folds are not: use `corrected_t_test` for those.

    >>> round(paired_t_test([3, 5, 7], [2, 3, 4]).p_value, 3)
    0.074
    """
    from scipy.special import stdtr  # Student's distribution function

    first, second = columns(a=a, b=b)
    differences = finite(first, "a") - finite(second, "b")
    mean = mean_interval(differences, level)
    if not differences.any():
        return PairedTTest(0.0, mean.low, mean.high, t=0.0, p_value=1.0)
    error = _standard_error(differences)
    t = mean.estimate / error if error else math.copysign(math.inf, mean.estimate)
    p_value = 2 * float(stdtr(len(differences) - 1, -abs(t)))
    return PairedTTest(mean.estimate, mean.low, mean.high, t, p_value)


def g_test(bins: Reliability) -> GTest:
    """The likelihood-ratio test that each bin's share of positives is what was predicted.

    `bins` comes from `reliability`, on cases that the model never saw: so no degree of freedom
    is lost to fitting. G is twice the sum of count × ln(count / expected count).
    """
    from scipy.special import chdtrc, rel_entr  # chi-squared's upper tail; x × ln(x / y)

    of_positives = rel_entr(bins.observed, bins.predicted)
    of_negatives = rel_entr(1 - bins.observed, 1 - bins.predicted)
    g = max(0.0, 2 * float(np.sum(bins.counts * (of_positives + of_negatives))))
    return GTest(g, len(bins.counts), p_value=float(chdtrc(len(bins.counts), g)))


def bonferroni(alpha: float, tests: int) -> float:
    """The significance level for each of several `tests`, for a family-wise error of `alpha`.

    >>> bonferroni(0.05, tests=5)
    0.01
    """
    return alpha / tests


def _standard_error(sample: Array) -> float:
    if len(sample) < 2:
        return no_value("One case has no standard deviation")
    if sample.min() == sample.max():  # rounding in the mean would pass for a spread
        return 0.0
    return math.sqrt(sample.var(ddof=1) / len(sample))
