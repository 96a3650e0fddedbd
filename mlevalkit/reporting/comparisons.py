"""Is the difference real? The first model against each of the others, by the task's own test."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlevalkit.files.predictions import Predictions
from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.comparisons import McNemarTest, mcnemar
from mlevalkit.measures.definitions import Measure
from mlevalkit.measures.significance import bonferroni
from mlevalkit.reporting.findings import Finding
from mlevalkit.reporting.layout import Entry, PageTable, Section
from mlevalkit.reporting.storing import INLINE, UNSTORED
from mlevalkit.reporting.subjects import Linear, Subjects, linear_mean
from mlevalkit.reporting.wording import from_to, short, written
from mlevalkit.support.formats import p_equals
from mlevalkit.support.inputs import Array

SIGNIFICANCE = 0.05
TINY_DIFFERENCE = 0.002


@dataclass(frozen=True)
class Gap:
    """One model's measure minus another's, with its interval and a paired test."""

    difference: float
    low: float
    high: float
    p_value: float

    def __post_init__(self) -> None:
        if not self.low < self.high:  # an interval of no width shows too few cases
            object.__setattr__(self, "low", math.nan)
            object.__setattr__(self, "high", math.nan)


@dataclass(frozen=True)
class PairedTest:
    """`run` takes the truth, two models' predictions and the interval's level.

    Where subjects repeat, `linear` serves instead. It takes the truth and one model's predictions.
    """

    measure: Measure
    method: str
    run: Callable[[Array, Array, Array, float], Gap | McNemarTest]
    linear: Callable[[Array, Array], Linear]

    def gap(
        self, truth: Array, a: Array, b: Any, level: float, subjects: Subjects | None
    ) -> Gap | McNemarTest:
        if not subjects:
            return self.run(truth, a, b, level)
        of_a, of_b = self.linear(truth, a), self.linear(truth, b)
        difference = of_a[0] - of_b[0], of_a[1] - of_b[1]
        found = subjects.around(difference, level)
        return Gap(found.estimate, found.low, found.high, subjects.p_value(difference))


@dataclass(frozen=True)
class PairedModels:
    definition: Measure = field(metadata=UNSTORED)
    a: str
    b: str
    measure: str
    method: str
    gap: Gap | McNemarTest = field(metadata=INLINE)
    level: float
    beyond_noise: bool

    @property
    def difference(self) -> str:
        return written(self.definition, self.gap.difference)

    @property
    def limits(self) -> str:
        gap = self.gap
        return from_to(self.definition, gap.low, gap.high) if isinstance(gap, Gap) else ""


def who_was_right(truth: Array, a: Array, b: Any) -> McNemarTest:
    """McNemar's test, on labels of any kind. `b` may be one label, given for every case."""
    return mcnemar(np.ones(len(truth), dtype=bool), a == truth, b == truth)


MCNEMAR = PairedTest(
    Confusion.MEASURES["accuracy"],
    "McNemar",
    lambda truth, a, b, _: who_was_right(truth, a, b),
    lambda truth, labels: linear_mean(labels == truth),
)


def compare_with_first(
    data: Predictions, test: PairedTest, subjects: Subjects | None, progress: Callable[[str], None]
) -> Iterator[PairedModels]:
    first, *others = data.scores
    for other in others:
        progress(f"Comparing {first!r} with {other!r}")
        level = 1 - bonferroni(SIGNIFICANCE, len(others))
        gap = test.gap(data.y_true, data.y_score, data.scores[other], level, subjects)
        method = "by-subject t" if subjects else test.method
        measure, is_real = test.measure, bool(gap.p_value < 1 - level)
        yield PairedModels(measure, first, other, measure.attribute, method, gap, level, is_real)


def comparison_findings(pairs: Sequence[PairedModels]) -> Iterator[Finding]:
    for pair in pairs:
        if math.isnan(pair.gap.p_value):
            continue
        between = f"The difference between “{short(pair.a)}” and “{short(pair.b)}”"
        evidence = (
            f"{pair.definition.name} of the first minus the second is {pair.difference} "
            f"({f'interval {pair.limits}; ' if pair.limits else ''}{p_equals(pair.gap.p_value)})."
        )
        if not pair.beyond_noise:
            title = f"{between} is within noise"
            advice = (
                "Do not name a winner. Nor does this show that they are equal: more cases may tell."
            )
            yield Finding("within_noise", pair.b, title, evidence, advice, "10")
        elif pair.definition.unit != "target" and abs(pair.gap.difference) < TINY_DIFFERENCE:
            title = f"{between} is beyond noise, but tiny"
            advice = "Many cases make any gap significant. Work out what this one is worth in use."
            yield Finding("tiny_difference", pair.b, title, evidence, advice, "10")


def comparison_section(pairs: Sequence[PairedModels]) -> Iterator[Section]:
    if not pairs:
        return
    first = pairs[0]
    text = (
        f"The {first.definition.name} of “{short(first.a)}” minus that of each other "
        f"model, on the same cases ({first.method} test)."
    )
    if len(pairs) > 1:
        text += (
            f" To allow for {len(pairs)} comparisons, p must be under "
            f"{1 - first.level:.2g}, and any intervals are widened to match."
        )
    table = PageTable(["Against", "Difference", "Verdict"], [_row(pair) for pair in pairs])
    yield Section("comparison", "Is the difference real?", "10", text, [table])


def _row(pair: PairedModels) -> list[Entry]:
    gap, detail = pair.gap, pair.limits
    if isinstance(gap, McNemarTest):
        detail = f"wins {gap.only_a:,} cases, loses {gap.only_b:,}"
    verdict = "beyond noise" if pair.beyond_noise else "within noise"
    return [
        Entry(short(pair.b)),
        Entry(pair.difference, detail),
        Entry("unknown" if math.isnan(gap.p_value) else verdict, p_equals(gap.p_value)),
    ]
