"""The task "labels": predicted labels of two classes, with no scores."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mlevalkit.support.inputs import Array
from mlevalkit_review.reporting.comparisons import MCNEMAR
from mlevalkit_review.reporting.estimates import Estimate
from mlevalkit_review.reporting.findings import FEWEST_TO_JUDGE, Finding, too_perfect
from mlevalkit_review.reporting.layout import Section
from mlevalkit_review.reporting.tasks.base import MeasuredModel, SliceResult, rule_by_rule
from mlevalkit_review.reporting.tasks.two_classes.decisions import (
    CHANCE_BAND,
    IF_INVERTED,
    Decisions,
    MeasuredMatrix,
    TwoClassTask,
    cost_row,
    matrix_section,
)


@dataclass(frozen=True, kw_only=True)
class LabelsModel(MeasuredModel):
    matrix: Decisions


@dataclass(frozen=True, kw_only=True)
class LabelsSliceResult(SliceResult):
    EXPECTED_SHARE = "share that is flagged"

    matrix: MeasuredMatrix

    @property
    def headline(self) -> Estimate:
        return _balanced_accuracy(self.matrix)

    @property
    def expected_share(self) -> float:
        return self.matrix.flagged_share

    @property
    def columns(self) -> list[Estimate]:
        names = ("accuracy", "recall", "specificity", "precision", "f1")
        return [self.matrix.measures[name] for name in names]


def _balanced_accuracy(matrix: MeasuredMatrix) -> Estimate:
    """With limits from those of its two rates, whose errors add as in `compare_groups`."""
    found = matrix.measures["balanced_accuracy"]
    rates = matrix.measures.only("recall", "specificity")
    below = math.hypot(*(rate.estimate - rate.low for rate in rates.values())) / 2
    above = math.hypot(*(rate.high - rate.estimate for rate in rates.values())) / 2
    return replace(found, low=found.estimate - below, high=found.estimate + above)


class LabelsTask(TwoClassTask[LabelsModel]):
    paired_test = MCNEMAR
    no_intervals = "Balanced accuracy, MCC and costs"

    def measure(self, name: str, predicted: Array) -> LabelsModel:
        left_out = "Curves, calibration and the choice of a threshold need scores, not labels."
        return LabelsModel(name=name, matrix=self.decide(name, predicted), left_out=(left_out,))

    def on_rows(self, model: LabelsModel, rows: Array) -> LabelsSliceResult:
        truth, predicted, subjects = self.part(model, rows)
        return LabelsSliceResult(
            name=model.name, matrix=MeasuredMatrix.of(truth, predicted, subjects)
        )

    def headline(self, model: LabelsModel) -> Estimate:
        return _balanced_accuracy(model.matrix)

    def decisions_of(self, model: LabelsModel) -> Decisions:
        return model.matrix

    def findings(self, models: Sequence[LabelsModel]) -> Iterator[Finding]:
        yield from self.few_cases()
        yield from rule_by_rule(
            models,
            self._inverted,
            self._too_perfect,
            self.not_more_accurate,
            self.not_cheaper,
            self.precision_falls,
        )

    def _inverted(self, model: LabelsModel) -> Iterator[Finding]:
        measures = model.matrix.measures
        balanced = measures["balanced_accuracy"]
        if (
            self.rarer_class >= FEWEST_TO_JUDGE
            and balanced.estimate < 0.5 - CHANCE_BAND
            and measures["recall"].high + measures["specificity"].high < 1
        ):
            title = "The predictions look inverted"
            evidence = f"Balanced accuracy is {balanced.text}. Guessing gives 0.5."
            yield Finding("inverted", model.name, title, evidence, IF_INVERTED, "01")

    def _too_perfect(self, model: LabelsModel) -> Iterator[Finding]:
        return too_perfect(model.name, model.matrix.measures["balanced_accuracy"], self.rarer_class)

    def sections(self, models: Sequence[LabelsModel]) -> Iterator[Section]:
        decided = [model.matrix for model in models]
        text = "This table compares the predicted labels with the true labels."
        yield matrix_section(decided, "The confusion matrix", text)
        yield from self.cost_section(row for made in decided for row in cost_row(made))
        yield from self.in_use_section(decided)
