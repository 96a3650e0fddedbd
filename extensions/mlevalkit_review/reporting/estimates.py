"""A measure's value with its interval: the unit that every table and finding is made of."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.bootstrap import bootstrap_interval
from mlevalkit.measures.definitions import Measure
from mlevalkit.measures.intervals import Interval, wilson_interval
from mlevalkit.measures.multiclass import MulticlassConfusion
from mlevalkit.measures.regression import RegressionErrors
from mlevalkit.measures.subjects import Subjects
from mlevalkit.support.formats import percent
from mlevalkit.support.inputs import Array
from mlevalkit_review.reporting.f1_interval import f1_interval
from mlevalkit_review.reporting.storing import UNSTORED
from mlevalkit_review.reporting.wording import from_to, written

RESAMPLES = 1000
BOOTSTRAP_ROWS = 20_000  # rows times models; this many take a second or two


@dataclass(frozen=True)
class Estimate:
    """`method` is None where there is no interval."""

    measure: Measure = field(metadata=UNSTORED)
    estimate: float
    low: float = math.nan
    high: float = math.nan
    method: str | None = None

    @classmethod
    def within(cls, measure: Measure, interval: Interval) -> Self:
        """An interval of no width shows too few cases, so it is not given."""
        if not interval.low < interval.high:
            return cls(measure, interval.estimate)
        return cls(measure, interval.estimate, interval.low, interval.high, interval.method)

    @property
    def interval(self) -> Interval:
        return Interval(self.estimate, self.low, self.high, 0.95, self.method or "")

    @property
    def text(self) -> str:
        return written(self.measure, self.estimate)

    @property
    def limits(self) -> str:
        return from_to(self.measure, self.low, self.high)

    @property
    def with_limits(self) -> str:
        return self.text + (f" (95% confidence interval {self.limits})" if self.limits else "")

    @property
    def as_difference(self) -> tuple[str, str]:
        """The text and the limits of a gap. One between shares is in points, not in per cent."""
        if self.measure.unit != "share":
            return self.text, self.limits
        value, low, high = (
            percent(each).removesuffix("%") for each in (self.estimate, self.low, self.high)
        )
        text = f"{value} points" if value[-1].isdigit() else value
        return text, f"{low} to {high}" if self.limits else ""


class Estimates(Mapping[str, Estimate]):
    """Estimates in order, by their measure's attribute. They cannot be changed."""

    def __init__(self, *estimates: Estimate) -> None:
        self._named = {each.measure.attribute: each for each in estimates}

    def __getitem__(self, attribute: str) -> Estimate:
        return self._named[attribute]

    def __iter__(self) -> Iterator[str]:
        return iter(self._named)

    def __len__(self) -> int:
        return len(self._named)

    def only(self, *attributes: str) -> Self:
        return type(self)(*(self[attribute] for attribute in attributes))


def estimates_of(
    result: Confusion | MulticlassConfusion | RegressionErrors, **intervals: Interval
) -> Estimates:
    """A result's headline measures. A plain share that has none of `intervals` gets Wilson's."""
    found = {}
    for measure in result.MEASURES.headlines():
        name = measure.attribute
        if name in intervals:
            found[name] = Estimate.within(measure, intervals[name])
        elif measure.denominator:
            part, whole = measure.counts(result)
            found[name] = Estimate.within(measure, wilson_interval(part, whole))
        else:
            found[name] = Estimate(measure, getattr(result, name))
    return Estimates(*found.values())


def mean_of(
    values: Array, subjects: Subjects | None, low: float = -math.inf, are_squares: bool = False
) -> Interval:
    found = (subjects or Subjects.one_each(len(values))).mean(values, are_squares=are_squares)
    return replace(found, low=max(found.low, low))


def share_of(hits: Array, subjects: Subjects | None) -> Interval:
    """Each of `hits` is 0 or 1, or a part of 1 for a tie."""
    if subjects:
        return subjects.share(hits)
    return replace(wilson_interval(round(hits.sum()), len(hits)), estimate=float(hits.mean()))


@dataclass(frozen=True)
class CellsBySubject:
    """Each row's truth, decision and subject, for the intervals of a confusion matrix."""

    truth: Array
    flagged: Array
    subjects: Subjects

    @classmethod
    def of(cls, truth: Array, flagged: Array, subjects: Subjects | None) -> Self | None:
        return cls(truth, flagged, subjects) if subjects else None

    def share(self, part: str, whole: str, level: float = 0.95) -> Interval:
        """`part` and `whole` are sums of cells, such as "TP + FN"."""
        cell = 2 * self.truth.astype(np.int8) + self.flagged.astype(np.int8)
        hits, rows = (
            np.array([name in cells for name in ("TN", "FP", "FN", "TP")])[cell]
            for cells in (part, whole)
        )
        return self.subjects[rows].share(hits[rows], level)


def confusion_estimates(cm: Confusion, cells: CellsBySubject | None = None) -> Estimates:
    if not cells:
        return estimates_of(cm, f1=f1_interval(cm))
    shares = [measure for measure in cm.MEASURES.headlines() if measure.denominator]
    intervals = {m.attribute: cells.share(m.numerator, m.denominator) for m in shares}
    return estimates_of(cm, **intervals, f1=f1_interval(cm, cells.share("TP", "TP + FP + FN")))


def bootstrapped(
    measure: Callable[..., float], truth: Array, predicted: Array, subjects: Subjects | None = None
) -> Interval:
    order = np.lexsort((truth, predicted))  # so that the order of the rows cannot matter
    groups = subjects.codes[order] if subjects else None
    found = bootstrap_interval(
        truth[order], predicted[order], measure=measure, groups=groups, resamples=RESAMPLES
    )
    return replace(found, method="bootstrap, by subject") if subjects else found
