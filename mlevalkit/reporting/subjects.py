"""Intervals for rows that come several to a subject, and so are not independent.

To first order a measure's error is a sum over the rows, of each one's influence. Adding up each
subject's rows before squaring gives the cluster-robust variance. For AUROC that is Obuchowski's.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlevalkit.measures.delong import pairs_in_order
from mlevalkit.measures.intervals import Interval, tail
from mlevalkit.measures.ranking import scored_cases
from mlevalkit.support.inputs import Array

Linear = tuple[float, Array]  # an estimate, and each row's influence on it


def linear_mean(values: Array) -> Linear:
    mean = float(values.mean())
    return mean, (values - mean) / len(values)


def linear_auroc(truth: Array, scores: Array) -> Linear:
    of_positives, of_negatives = pairs_in_order(scored_cases(truth, scores, None))
    influence, pairs = np.empty(len(truth)), len(of_positives) * len(of_negatives)
    influence[truth == 1] = (of_positives - of_positives.mean()) / pairs
    influence[truth != 1] = (of_negatives - of_negatives.mean()) / pairs
    return float(of_positives.sum()) / pairs, influence


@dataclass(frozen=True, eq=False)
class Subjects:
    """Each row's subject, as a number from 0."""

    codes: Array

    def __getitem__(self, rows: Array) -> "Subjects":
        return Subjects(self.codes[rows])

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(np.bincount(self.codes)))

    def design_effect(self, influence: Array) -> float:
        """How many times the variance is that of independent rows. It is never taken as under 1."""
        if self.count < 2:
            return math.nan
        if not influence.any():  # no spread to go by, so a subject's rows count as one
            return float((np.bincount(self.codes).astype(float) ** 2).sum() / len(self.codes))
        by_subject = (np.bincount(self.codes, influence) ** 2).sum() * self.count / (self.count - 1)
        return max(1.0, float(by_subject / (influence**2).sum()))

    def error(self, influence: Array) -> float:
        return math.sqrt(self.design_effect(influence) * (influence**2).sum())

    def around(
        self, linear: Linear, level: float = 0.95, low: float = -math.inf, high: float = math.inf
    ) -> Interval:
        estimate, margin = linear[0], self._t(level) * self.error(linear[1])
        limits = np.clip([estimate - margin, estimate + margin], low, high).tolist()
        return Interval(estimate, limits[0], limits[1], level, "t, by subject")

    def p_value(self, linear: Linear) -> float:
        """For the test that the true value is 0."""
        from scipy.special import stdtr

        if not (error := self.error(linear[1])):
            return math.nan if linear[0] else 1.0
        return 2 * float(stdtr(self.count - 1, -abs(linear[0]) / error))

    def share(self, hits: Array, level: float = 0.95) -> Interval:
        """Wilson's interval, for the number of independent rows that these are worth."""
        if not len(hits):
            return Interval(math.nan, math.nan, math.nan, level, "Wilson, by subject")
        share, influence = linear_mean(hits)
        pull = self._t(level) ** 2 * self.design_effect(influence) / len(hits)
        centre, margin = share + pull / 2, math.sqrt(pull * share * (1 - share) + pull**2 / 4)
        low, high = np.clip(
            np.array([centre - margin, centre + margin]) / (1 + pull), 0, 1
        ).tolist()
        return Interval(share, low, high, level, "Wilson, by subject")

    def _t(self, level: float) -> float:
        from scipy.special import stdtrit

        return -float(stdtrit(self.count - 1, tail(level)))


def among(subjects: Subjects | None, rows: Array) -> Subjects | None:
    return subjects[rows] if subjects else None
