"""A measure's value with its interval: the unit that every table and finding is made of."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.definitions import Measure
from mlevalkit.measures.f1_interval import f1_interval
from mlevalkit.measures.intervals import Interval, bootstrap_interval, wilson_interval
from mlevalkit.measures.multiclass import MulticlassConfusion
from mlevalkit.measures.regression import RegressionErrors
from mlevalkit.reporting.storing import UNSTORED
from mlevalkit.reporting.wording import from_to, written
from mlevalkit.support.inputs import Array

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
    def text(self) -> str:
        return written(self.measure, self.estimate)

    @property
    def limits(self) -> str:
        return from_to(self.measure, self.low, self.high)

    @property
    def with_limits(self) -> str:
        return self.text + (f" (95% interval {self.limits})" if self.limits else "")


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
            found[name] = Estimate.within(measure, wilson_interval(int(part), int(whole)))
        else:
            found[name] = Estimate(measure, getattr(result, name))
    return Estimates(*found.values())


def confusion_estimates(cm: Confusion) -> Estimates:
    return estimates_of(cm, f1=f1_interval(cm))


def bootstrapped(measure: Callable[..., float], truth: Array, predicted: Array) -> Interval:
    order = np.lexsort((truth, predicted))  # so that the order of the rows cannot matter
    return bootstrap_interval(truth[order], predicted[order], measure=measure, resamples=RESAMPLES)
