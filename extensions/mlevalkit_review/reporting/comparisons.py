"""Is the difference real? The first model against each of the others, by the task's own test."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from statistics import NormalDist
from typing import Any

import numpy as np

from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.comparisons import corrected_t_test, mcnemar
from mlevalkit.measures.definitions import Measure
from mlevalkit.measures.intervals import paired_interval, t_value, z_value
from mlevalkit.measures.planning import MOST_CASES, comparison_size
from mlevalkit.measures.subjects import SKEW_FACTOR, Linear, Subjects, among, linear_mean
from mlevalkit.support.formats import p_equals
from mlevalkit.support.inputs import Array
from mlevalkit_review.files.predictions import Predictions
from mlevalkit_review.reporting.estimates import Estimate
from mlevalkit_review.reporting.findings import Finding
from mlevalkit_review.reporting.layout import Entry, Section, Table
from mlevalkit_review.reporting.storing import INLINE, UNSTORED
from mlevalkit_review.reporting.wording import short

SIGNIFICANCE = 0.05
POWER = 0.8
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
class CountedGap(Gap):
    """With the numbers of cases that only the first model gets right, and only the second."""

    only_a: int
    only_b: int


@dataclass(frozen=True)
class PairedTest:
    """`run` takes the truth, two models' predictions and the interval's level.

    Without it, or where subjects repeat, Student's test is made from `linear`. That takes the
    truth and one model's predictions.
    """

    measure: Measure
    method: str
    run: Callable[[Array, Array, Array, float], Gap] | None
    linear: Callable[[Array, Array], Linear]
    usable_folds: Callable[[Predictions], Sequence[Predictions]] = attrgetter("folds")

    def gap_over_folds(self, data: Predictions, a: str, b: str, level: float) -> Gap:
        """Folds share training rows, so their errors are not those of independent cases."""
        folds = [fold for fold in self.usable_folds(data) if len(fold.y_true)]
        if len(folds) < 2:
            return Gap(math.nan, math.nan, math.nan, math.nan)
        of_a, of_b = ([self.linear(f.y_true, f.scores[name])[0] for f in folds] for name in (a, b))
        test = corrected_t_test(of_a, of_b, test_share=data.test_share, level=level)
        return Gap(test.difference, test.low, test.high, test.p_value)

    def gap(self, truth: Array, a: Array, b: Any, level: float, subjects: Subjects | None) -> Gap:
        if self.run and not subjects:
            return self.run(truth, a, b, level)
        of_a, of_b = self.linear(truth, a), self.linear(truth, b)
        subjects = subjects or Subjects.one_each(len(truth))
        difference = 0.0 if math.isclose(of_a[0], of_b[0], rel_tol=1e-12) else of_a[0] - of_b[0]
        return _t_test(difference, of_a[1] - of_b[1], subjects, level)


def _t_test(difference: float, influence: Array, subjects: Subjects, level: float) -> Gap:
    """The limit that is further from 0 allows for a long tail. The nearer one is the test's."""
    from scipy.special import stdtr

    if not (error := subjects.error(influence)) > 0:
        return Gap(difference, math.nan, math.nan, math.nan if difference or error else 1.0)
    below = above = t_value(level, subjects.count) * error
    if subjects.count > 2:
        stretched = subjects.margins(influence, level, SKEW_FACTOR)
        below, above = (below, stretched[1]) if difference > 0 else (stretched[0], above)
    p_value = 2 * float(stdtr(subjects.count - 1, -abs(difference) / error))
    return Gap(difference, difference - below, difference + above, p_value)


@dataclass(frozen=True)
class PairedModels:
    """`more_cases` would give a difference of this size 80% power. It is None if none would."""

    definition: Measure = field(metadata=UNSTORED)
    a: str
    b: str
    measure: str
    method: str
    gap: Gap = field(metadata=INLINE)
    level: float
    beyond_noise: bool
    more_cases: int | None

    @property
    def as_difference(self) -> tuple[str, str]:
        gap = self.gap
        return Estimate(self.definition, gap.difference, gap.low, gap.high).as_difference


def who_was_right(truth: Array, a: Array, b: Any, level: float) -> CountedGap:
    """McNemar's test, on labels of any kind. `b` may be one label, given for every case."""
    test = mcnemar(np.ones(len(truth), dtype=bool), a == truth, b == truth)
    found = paired_interval(test.only_a, test.only_b, len(truth), level)
    return CountedGap(
        test.difference, found.low, found.high, test.p_value, test.only_a, test.only_b
    )


MCNEMAR = PairedTest(
    Confusion.MEASURES["accuracy"],
    "McNemar",
    who_was_right,
    lambda truth, labels: linear_mean(labels == truth),
)


def compare_with_first(
    data: Predictions, test: PairedTest, subjects: Subjects | None, families: int = 1
) -> Iterator[PairedModels]:
    """`families` counts the measures that are tested together, for Bonferroni's correction."""
    first, *others = data.scores
    for other in others:
        level = 1 - SIGNIFICANCE / (len(others) * families)
        if data.folds:
            gap, method = test.gap_over_folds(data, first, other, level), "corrected t"
        else:
            gap = test.gap(data.y_true, data.y_score, data.scores[other], level, subjects)
            method = "by-subject t" if subjects else test.method
        measure, is_real = test.measure, bool(gap.p_value < 1 - level)
        more = None if is_real else _more_cases(gap, len(data.y_true), level)
        yield PairedModels(
            measure, first, other, measure.attribute, method, gap, level, is_real, more
        )


def compare_decisions(
    data: Predictions, threshold: float, subjects: Subjects | None
) -> Iterator[PairedModels]:
    """Recall is the accuracy on the positives, and specificity that on the negatives."""

    def decided(cases: Predictions, classes: tuple[int, ...]) -> Predictions:
        flagged = {name: scores >= threshold for name, scores in cases.scores.items()}
        folds = tuple(decided(fold, classes) for fold in cases.folds)
        return replace(cases, scores=flagged, folds=folds).take(np.isin(cases.y_true, classes))

    parts = {"accuracy": (0, 1), "recall": (1,), "specificity": (0,)}
    for name, classes in parts.items():
        test = replace(MCNEMAR, measure=Confusion.MEASURES[name])
        theirs = among(subjects, np.isin(data.y_true, classes))
        yield from compare_with_first(decided(data, classes), test, theirs, len(parts))


def _more_cases(gap: Gap, cases: int, level: float) -> int | None:
    """To two digits, if the true difference is the one that was measured."""
    if not gap.difference or not gap.p_value <= 1:
        return None
    if isinstance(gap, CountedGap):
        gain, disagreement = min(abs(gap.difference), 0.99), (gap.only_a + gap.only_b) / cases
        try:
            needed: float = comparison_size(gain, disagreement, POWER, level)
        except ValueError:  # it is beyond any study
            return None
    else:  # the standard error falls with the square root of the number of cases
        seen, wanted = (
            -NormalDist().inv_cdf(gap.p_value / 2),
            z_value(level) + NormalDist().inv_cdf(POWER),
        )
        needed = cases * (wanted / seen) ** 2 if seen else math.inf
    return int(float(f"{max(1, needed - cases):.2g}")) if needed < MOST_CASES else None


def comparison_findings(pairs: Sequence[PairedModels], at: str = "") -> Iterator[Finding]:
    for pair in pairs:
        if math.isnan(pair.gap.p_value):
            continue
        name, (difference, limits) = pair.definition.name, pair.as_difference
        between = (
            f"The difference in {name.lower() if name.istitle() else name}{at} between "
            f"“{short(pair.a)}” and “{short(pair.b)}”"
        )
        interval = f"{100 * pair.level:.3g}% confidence interval {limits}; " if limits else ""
        evidence = (
            f"{name} of the first minus the second is {difference} "
            f"({interval}{p_equals(pair.gap.p_value)})."
        )
        if not pair.beyond_noise:
            if pair.gap.p_value < SIGNIFICANCE:
                evidence += (
                    " Several comparisons were made, so a p-value must be below "
                    f"{1 - pair.level:.2g} to be significant."
                )
            if pair.more_cases:
                evidence += (
                    f" If the true difference is this large, about {pair.more_cases:,} more cases "
                    f"would give the test a power of {POWER:.0%}. If it is half as large, the "
                    "total number of cases must be four times as large."
                )
            else:
                evidence += " It is too close to 0 to say how many more cases are needed."
            advice = (
                "Do not say that one model is better, or that they are equal. If you label more "
                "cases, fix their number first and then test once."
            )
            title = f"{between} is not significant"
            yield Finding("within_noise", pair.b, title, evidence, advice, "10")
        elif pair.definition.unit != "target" and abs(pair.gap.difference) < TINY_DIFFERENCE:
            title = f"{between} is significant, but very small"
            advice = (
                "With many cases, even a very small difference is significant. Work out whether "
                "this one matters in use."
            )
            yield Finding("tiny_difference", pair.b, title, evidence, advice, "10")


def comparison_section(pairs: Sequence[PairedModels], at: str = "") -> Iterator[Section]:
    """`at` names the threshold, if these are comparisons of decisions."""
    if not pairs:
        return
    first = pairs[0]
    text = (
        f"Each row shows “{short(first.a)}” minus another model, on the same cases "
        f"({first.method} test)."
    )
    if len(pairs) > 1:
        text += (
            f" There are {len(pairs)} comparisons, so a p-value must be below "
            f"{1 - first.level:.2g} to be significant (Bonferroni's correction). The confidence "
            "intervals are wider too."
        )
    table = Table(["Against", "Difference", "Test"], [_row(pair) for pair in pairs])
    if at:
        yield Section("decisions", f"Do the decisions{at} differ?", "10", text, [table])
    else:
        yield Section("comparison", "Is the difference real?", "10", text, [table])


def _row(pair: PairedModels) -> list[Entry]:
    gap, detail = pair.gap, pair.definition.name
    if isinstance(gap, CountedGap):
        detail += f": the first wins {gap.only_a:,} cases, loses {gap.only_b:,}"
    verdict = "significant" if pair.beyond_noise else "not significant"
    return [
        Entry(short(pair.b), detail),
        Entry(*pair.as_difference),
        Entry("unknown" if math.isnan(gap.p_value) else verdict, p_equals(gap.p_value)),
    ]
