"""Predicting positive or negative: the matrix, its cost and its precision in use.

Predicted labels are such decisions already, and scores become them at a threshold.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from mlevalkit.measures.binary import Confusion, confusion
from mlevalkit.measures.calibration import brier_score
from mlevalkit.measures.decisions import expected_cost, prices
from mlevalkit.measures.intervals import Interval, wilson_interval
from mlevalkit.measures.subjects import Subjects
from mlevalkit.support.formats import amount, every_digit, percent
from mlevalkit.support.inputs import Array
from mlevalkit_review.files.cells import counted
from mlevalkit_review.files.predictions import Predictions
from mlevalkit_review.reporting.comparisons import MCNEMAR
from mlevalkit_review.reporting.estimates import (
    CellsBySubject,
    Estimate,
    Estimates,
    confusion_estimates,
)
from mlevalkit_review.reporting.f1_interval import EACH_RATE, precision_interval_at
from mlevalkit_review.reporting.findings import (
    FEWEST_CASES,
    Finding,
    no_better_than_majority,
    too_few,
)
from mlevalkit_review.reporting.layout import Entry, Matrix, Section, Table, measures_table
from mlevalkit_review.reporting.storing import INLINE, UNSTORED
from mlevalkit_review.reporting.tasks.base import ModelT, Task
from mlevalkit_review.reporting.wording import majority_sentence, share, short

CHANCE_BAND = 0.05  # how far from 0.5 an AUROC or a balanced accuracy must be to matter
IF_INVERTED = (
    "Check which class is positive (--positive), and that this column is for that class. "
    "Find and correct the cause before you reverse any predictions."
)


@dataclass(frozen=True)
class CostsOfNoModel:
    cost_flag_everybody: float
    cost_flag_nobody: float


@dataclass(frozen=True)
class AlwaysOneClass:
    """`brier` is for always giving the prevalence as the probability."""

    prevalence: float
    majority: int
    accuracy: float
    brier: float
    costs: CostsOfNoModel | None = field(metadata=INLINE)
    ranked: bool = field(metadata=UNSTORED)  # whether the models give scores

    def section(self, data: Predictions) -> Section:
        label = data.classes[1 - self.majority] if data.classes else self.majority
        text = majority_sentence(label, self.accuracy)
        if self.ranked:
            text += (
                " Random scores have an AUROC of 0.5, and an average precision near the "
                f"prevalence, {amount(self.prevalence, digits=3)}."
            )
        return Section("baseline", "The baseline", "01", text)


@dataclass(frozen=True, kw_only=True)
class MeasuredMatrix:
    cells: Confusion = field(metadata=INLINE)
    measures: Estimates = field(metadata=INLINE)

    @classmethod
    def of(cls, truth: Array, flagged: Array, subjects: Subjects | None) -> Self:
        cm, cells = confusion(truth, flagged), CellsBySubject.of(truth, flagged, subjects)
        return cls(cells=cm, measures=confusion_estimates(cm, cells))

    @property
    def flagged_share(self) -> float:
        return (self.cells.tp + self.cells.fp) / self.cells.total


@dataclass(frozen=True, kw_only=True)
class Decisions(MeasuredMatrix):
    """One model's, on all the cases. Its cost and precision in use need the user's settings."""

    model: str = field(metadata=UNSTORED)
    threshold: float | None = field(metadata=UNSTORED)  # None for predicted labels
    cost: float | None
    precision_in_use: Estimate | None
    p_against_majority: float

    @property
    def at(self) -> str:
        return "" if self.threshold is None else f" at threshold {every_digit(self.threshold)}"


class TwoClassTask(Task[ModelT]):
    ranked = False
    chance = 0.5

    @abstractmethod
    def decisions_of(self, model: ModelT) -> Decisions | None: ...

    def positives(self, truth: Array) -> int:
        return int(truth.sum())

    @cached_property
    def rarer_class(self) -> int:
        """How many cases it has."""
        positives = self.positives(self.truth)
        return min(positives, len(self.truth) - positives)

    @cached_property
    def baseline(self) -> AlwaysOneClass:
        truth, costs = self.truth, None
        prevalence = float(truth.mean())
        majority = int(prevalence > 0.5)
        accuracy = confusion(truth, np.full(len(truth), majority)).accuracy
        brier = brier_score(truth, np.full(len(truth), prevalence))
        if self.settings.costs:
            in_use = self.settings.prevalence or prevalence
            costs = CostsOfNoModel(*prices(*self.settings.costs, in_use))
        return AlwaysOneClass(prevalence, majority, accuracy, brier, costs, self.ranked)

    def decide(self, model: str, flagged: Array, threshold: float | None = None) -> Decisions:
        cm, settings = confusion(self.truth, flagged), self.settings
        cells = CellsBySubject.of(self.truth, flagged, self.subjects)
        cost = in_use = None
        if settings.costs:
            cost = expected_cost(
                fpr=cm.fpr,
                tpr=cm.tpr,
                prevalence=settings.prevalence or cm.prevalence,
                cost_fp=settings.costs[0],
                cost_fn=settings.costs[1],
            )
        if settings.prevalence:
            interval = _precision_in_use(settings.prevalence, cm, cells)
            in_use = Estimate.within(Confusion.MEASURES["precision"], interval)
        return Decisions(
            model=model,
            threshold=threshold,
            cells=cm,
            measures=confusion_estimates(cm, cells),
            cost=cost,
            precision_in_use=in_use,
            p_against_majority=MCNEMAR.gap(
                self.truth, flagged, self.baseline.majority, 0.95, self.subjects
            ).p_value,
        )

    def few_cases(self) -> Iterator[Finding]:
        if (count := self.rarer_class) < FEWEST_CASES:
            positives = count == self.positives(self.truth)
            kind, rate = ("positive", "recall") if positives else ("negative", "specificity")
            example = wilson_interval(right := round(0.8 * count), count)
            evidence = (
                f"The data hold {counted(count, kind)}, so one case moves {rate} by "
                f"{100 / count:.0f} points. If the model gets {right} of them right, the 95% "
                f"confidence interval for its {rate} runs from {percent(example.low, places=0)} to "
                f"{percent(example.high, places=0)}."
            )
            yield too_few(kind, f"There are too few {kind}s for a precise result", evidence)

    def not_more_accurate(self, model: ModelT) -> Iterator[Finding]:
        if made := self.decisions_of(model):
            yield from no_better_than_majority(
                model.name,
                made.measures["accuracy"],
                self.baseline.accuracy,
                made.p_against_majority,
                where=made.at,
                unequal_costs=self.prices if self.settings.cost_fp != self.settings.cost_fn else "",
            )

    @property
    def prevalence_in_use(self) -> str:
        if not (given := self.settings.prevalence):
            return share(self.baseline.prevalence)
        return (
            f"{np.format_float_positional(100 * given, precision=6, fractional=False, trim='-')}%"
        )

    @property
    def prices(self) -> str:
        fp, fn = map(amount, self.settings.costs or (1, 1))
        return f"a cost of {fp} for a false positive and {fn} for a false negative"

    def cost_without_model(self) -> tuple[float, str]:
        """The lower cost of flagging nobody or everybody, and a sentence that says so."""
        costs = self.baseline.costs
        assert costs  # they were given
        no_model = {"nobody": costs.cost_flag_nobody, "everybody": costs.cost_flag_everybody}
        who = min(no_model, key=no_model.__getitem__)
        return no_model[who], (
            f"With {self.prices}, and a prevalence of {self.prevalence_in_use}, flagging {who} "
            f"costs {amount(no_model[who])} per case."
        )

    def not_cheaper(self, model: ModelT) -> Iterator[Finding]:
        made = self.decisions_of(model)
        if not made or made.cost is None:
            return
        to_beat, sentence = self.cost_without_model()
        if made.cost >= to_beat:
            yield Finding(
                "no_cheaper_than_no_model",
                model.name,
                f"The decisions{made.at} cost as much as having no model, or more",
                f"{sentence} The model's decisions cost {amount(made.cost)}.",
                "Choose the threshold for your costs, on validation data.",
                "03",
            )

    def precision_falls(self, model: ModelT) -> Iterator[Finding]:
        made = self.decisions_of(model)
        if not (made and made.precision_in_use):
            return
        here, in_use = made.measures["precision"], made.precision_in_use
        if in_use.estimate < here.estimate / 2:
            yield Finding(
                "precision_falls_in_use",
                model.name,
                f"In use, precision falls from {here.text} to {in_use.text}",
                f"Here {share(self.baseline.prevalence)} of the cases are positive. At a "
                f"prevalence of {self.prevalence_in_use}, precision{made.at} will be "
                f"{in_use.with_limits}. Most flagged cases will be false positives.",
                "Report the precision in use. Raise the threshold, or plan a second check of each "
                "flagged case.",
                "04",
            )

    def cost_section(self, rows: Iterable[list[Entry]], more: str = "") -> Iterator[Section]:
        """The models' `rows`, below what having no model costs."""
        costs, settings = self.baseline.costs, self.settings
        if not (costs and settings.costs):
            return
        whose = "your" if settings.prevalence else "these data's"
        text = (
            f"A false positive costs {amount(settings.costs[0])} and a false negative "
            f"{amount(settings.costs[1])}, at {whose} prevalence of "
            f"{self.prevalence_in_use}.{more}"
        )
        no_model = [
            [Entry("Flag nobody", "no model"), Entry(amount(costs.cost_flag_nobody))],
            [Entry("Flag everybody", "no model"), Entry(amount(costs.cost_flag_everybody))],
        ]
        table = Table(["Policy and threshold", "Cost per case"], [*no_model, *rows])
        yield Section("cost", "Cost", "03", text, [table])

    def in_use_section(self, decided: Sequence[Decisions]) -> Iterator[Section]:
        rows = [
            [Entry(short(made.model)), Entry.of(made.measures["precision"]), Entry.of(in_use)]
            for made in decided
            if (in_use := made.precision_in_use)
        ]
        if not (rows and self.settings.prevalence):
            return
        here, there = share(self.baseline.prevalence), self.prevalence_in_use
        header = ["Model", f"Here ({here} positive)", f"In use ({there} positive)"]
        text = (
            "This is the share of flagged cases that are positive, at the prevalence that you "
            "expect. It assumes that recall and specificity stay as they are above."
        )
        yield Section("in-use", "Precision in use", "04", text, [Table(header, rows)])


def _precision_in_use(prevalence: float, cm: Confusion, cells: CellsBySubject | None) -> Interval:
    if not cells:
        return precision_interval_at(prevalence, cm)
    rates = cells.share("TP", "TP + FN", EACH_RATE), cells.share("FP", "FP + TN", EACH_RATE)
    return precision_interval_at(prevalence, cm, rates)


def matrix_section(decided: Sequence[Decisions], title: str, text: str) -> Section:
    table = measures_table({made.model: made.measures for made in decided})
    matrices = [Matrix(short(made.model), made.cells) for made in decided]
    return Section("matrix", title, "01", text, [table], matrices)


def cost_row(made: Decisions | None) -> Iterator[list[Entry]]:
    if made and made.cost is not None:
        at = "" if made.threshold is None else f"at {every_digit(made.threshold)}"
        yield [Entry(short(made.model), at), Entry(amount(made.cost))]
