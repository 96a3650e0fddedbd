"""Confidence intervals for when a subject has several rows, so that rows are not independent.

A measure's sampling error is close to a sum with one term for each row, the row's influence.
Adding up each subject's terms before squaring gives the cluster-robust variance.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlevalkit.measures.intervals import Interval, t_value, tail, z_value
from mlevalkit.support.inputs import Array

Linear = tuple[float, Array]  # an estimate, and each row's influence on it
# A small sample shows only part of a long tail's skew. With this factor, the mean of ten
# lognormal values is covered 93% of the time.
SKEW_FACTOR = 3


def linear_mean(values: Array) -> Linear:
    mean = float(values.mean())
    return mean, (values - mean) / len(values)


@dataclass(frozen=True, eq=False)
class Subjects:
    """Each row's subject, as a number from 0."""

    codes: Array

    @classmethod
    def named(cls, names: Array) -> "Subjects":
        numbers: dict[object, int] = {}
        return cls(np.array([numbers.setdefault(name, len(numbers)) for name in names.tolist()]))

    @classmethod
    def one_each(cls, rows: int) -> "Subjects":
        return cls(np.arange(rows))

    def __getitem__(self, rows: Array) -> "Subjects":
        return Subjects(self.codes[rows])

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(np.bincount(self.codes)))

    def design_effect(self, influence: Array) -> float:
        """How many times the variance is that of independent rows. It is at least 1."""
        if self.count < 2:
            return math.nan
        if not influence.any():  # no spread to go by, so a subject's rows count as one
            return float((np.bincount(self.codes).astype(float) ** 2).sum() / len(self.codes))
        # The jackknife: how far the estimate moves when each subject is left out in turn.
        moves = np.bincount(self.codes, influence / (1 - self.leverage()))
        by_subject = (moves**2).sum() * (self.count - 1) / self.count
        return max(1.0, float(by_subject / (influence**2).sum()))

    def leverage(self) -> Array:
        """For each row, the share of all rows that its subject has."""
        return np.asarray(np.bincount(self.codes)[self.codes] / len(self.codes))

    def error(self, influence: Array) -> float:
        return math.sqrt(self.design_effect(influence) * (influence**2).sum())

    def around(
        self, linear: Linear, level: float = 0.95, low: float = -math.inf, high: float = math.inf
    ) -> Interval:
        estimate, margin = linear[0], t_value(level, self.count) * self.error(linear[1])
        limits = np.clip([estimate - margin, estimate + margin], low, high).tolist()
        return Interval(estimate, limits[0], limits[1], level, "t, by subject")

    def mean(self, values: Array, level: float = 0.95) -> Interval:
        """Student's interval for a mean, stretched on the side where the values have a long tail.

        A sample that lacks the rare large values has both a low mean and a small spread.
        """
        estimate, influence = linear_mean(values)
        method = "skew-corrected t" + ", by subject" * (self.count < len(values))
        if self.count < 2 or values.min() == values.max():
            return Interval(estimate, math.nan, math.nan, level, method)
        t, error = t_value(level, self.count), self.error(influence)
        skew = float(((np.bincount(self.codes, influence) / error) ** 3).sum())
        skew *= self.count**2 / (self.count - 1) / max(1, self.count - 2)  # less its usual bias
        stretch = SKEW_FACTOR * skew * (2 * t**2 + 1) / 6  # the Cornish-Fisher term
        below, above = t + max(0, -stretch), t + max(0, stretch)
        return Interval(estimate, estimate - below * error, estimate + above * error, level, method)

    def p_value(self, linear: Linear) -> float:
        """For the test that the true value is 0."""
        from scipy.special import stdtr

        if not (error := self.error(linear[1])):
            return math.nan if linear[0] else 1.0
        return 2 * float(stdtr(self.count - 1, -abs(linear[0]) / error))

    def effective_counts(self, hits: Array, level: float) -> tuple[float, float]:
        """The numbers of independent hits and misses that would be as informative as these."""
        share, influence = linear_mean(hits)
        few_subjects = (t_value(level, self.count) / z_value(level)) ** 2
        cases = len(hits) / self.design_effect(influence) / few_subjects
        return cases * share, cases * (1 - share)

    def share(self, hits: Array, level: float = 0.95) -> Interval:
        """Korn and Graubard's interval: the exact binomial interval, for the effective counts."""
        from scipy.special import betaincinv

        method = "Korn-Graubard, by subject"
        if not len(hits):
            return Interval(math.nan, math.nan, math.nan, level, method)
        yes, no = self.effective_counts(hits, level)
        low = float(betaincinv(yes, no + 1, tail(level))) if yes else 0.0
        high = float(betaincinv(yes + 1, no, 1 - tail(level))) if no else 1.0
        return Interval(float(hits.mean()), low, high, level, method)


def among(subjects: Subjects | None, rows: Array) -> Subjects | None:
    return subjects[rows] if subjects else None
