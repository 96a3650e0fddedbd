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
# A small sample shows only part of a long tail's skew. These factors are the least that cover 93%
# of the time with lognormal errors, from the fewest cases on.
SKEW_FACTOR, SKEW_FACTOR_OF_SQUARES, FEWEST_FOR_A_MEAN = 3, 4, 10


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

    def mean(self, values: Array, level: float = 0.95, are_squares: bool = False) -> Interval:
        """Student's interval for a mean, stretched on the side where the values have a long tail.

        A sample that lacks the rare large values has both a low mean and a small spread. Squared
        errors have the longest tail, so their upper limit is stretched on the scale of logarithms.
        """
        mean, influence = linear_mean(values)
        method = "skew-corrected t" + ", by subject" * (self.count < len(values))
        if self.count < FEWEST_FOR_A_MEAN or values.min() == values.max():
            return Interval(mean, math.nan, math.nan, level, method)
        factor = SKEW_FACTOR_OF_SQUARES if are_squares else SKEW_FACTOR
        below, above = self.margins(influence, level, factor)
        high = mean * math.exp(above / mean) if are_squares else mean + above
        return Interval(mean, mean - below, high, level, method)

    def margins(self, influence: Array, level: float, factor: float) -> tuple[float, float]:
        """Student's margin below and above. One grows by `factor` times Cornish-Fisher's term."""
        t, error = t_value(level, self.count), self.error(influence)
        skew = float(((np.bincount(self.codes, influence) / error) ** 3).sum())
        skew *= self.count**2 / (self.count - 1) / (self.count - 2)  # less its usual bias
        stretch = factor * skew * (2 * t**2 + 1) / 6
        return (t + max(0, -stretch)) * error, (t + max(0, stretch)) * error

    def effective_counts(self, hits: Array, level: float) -> tuple[float, float]:
        """The numbers of independent hits and misses that would be as informative as these."""
        share, influence = linear_mean(hits)
        # With few misses, or hits, the sample may lack a subject who has many: lean to the worst.
        seen = min(self[hits < 1].count, self[hits > 0].count)
        effect, worst = self.design_effect(influence), self.design_effect(0 * influence)
        effect += max(0, worst - effect) / (1 + seen) ** 2
        cases = len(hits) / effect * (z_value(level) / t_value(level, self.count)) ** 2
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
