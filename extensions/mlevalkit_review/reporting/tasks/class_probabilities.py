"""A probability for each of many classes: top-k accuracy, log loss, and each class's ranking."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Self

import numpy as np
from matplotlib.axes import Axes

from mlevalkit.measures.calibration import brier_score, log_loss, reliability
from mlevalkit.measures.curves import RocCurve, roc
from mlevalkit.measures.definitions import Measure
from mlevalkit.measures.subjects import Subjects, among
from mlevalkit.plots.curves import roc_axes
from mlevalkit.support.formats import decimals
from mlevalkit.support.inputs import Array
from mlevalkit_review.reporting.estimates import Estimate, Estimates, mean_of, share_of
from mlevalkit_review.reporting.figures import Picture
from mlevalkit_review.reporting.layout import Entry, Section, Table, measures_table
from mlevalkit_review.reporting.storing import INLINE, UNSTORED
from mlevalkit_review.reporting.tasks.two_classes.ranking import areas_on_rows, thinned
from mlevalkit_review.reporting.wording import short, short_names

MOST_NAMED, MOST_CURVES, MOST_LISTED = 4, 20, 50
TOP_K = {
    k: Measure(
        f"top_{k}_accuracy",
        f"Top-{k} accuracy",
        f"the truth is among the {k} most probable",
        "",
        unit="share",
    )
    for k in (2, 3, 5)
}
LOG_LOSS = Measure("log_loss", "Log loss", "infinite if a true class had probability 0", "", False)
BRIER = Measure("brier", "Brier score", "mean squared error; lower is better", "", False)
MACRO_AUROC = Measure("macro_auroc", "Macro AUROC", "mean over the classes that occur", "")
MEAN_GAP = Measure(
    "calibration_error", "Calibration error", "mean distance from the diagonal", "", False
)


@dataclass(frozen=True)
class OneClass:
    """A class against the rest."""

    label: object
    n: int
    measures: Estimates = field(metadata=INLINE)


def class_table(classes: Sequence[OneClass], caption: str) -> Table:
    header = ["Class", *(each.measure.name for each in classes[0].measures.values())]
    rows = [
        [Entry(short(each.label), f"n = {each.n:,}"), *map(Entry.of, each.measures.values())]
        for each in classes
    ]
    return Table(header, rows, caption)


@dataclass(frozen=True)
class AgainstTheRest(OneClass):
    """One class's probability, as a score for that class. `curve` is None if it never occurs."""

    curve: RocCurve | None = field(metadata=UNSTORED)

    @classmethod
    def of(cls, label: object, is_it: Array, scores: Array, subjects: Subjects | None) -> Self:
        order = scores.argsort()  # each of the searches below is quicker on sorted rows
        truth, scores = is_it[order].astype(np.int64), scores[order]
        gap = Estimate(MEAN_GAP, reliability(truth, scores, strategy="quantile").calibration_error)
        areas = areas_on_rows(truth, scores, among(subjects, order))
        curve = thinned(roc(truth, scores)) if 0 < truth.sum() < len(truth) else None
        return cls(label, int(truth.sum()), Estimates(*areas.values(), gap), curve)


@dataclass(frozen=True)
class ClassProbabilities:
    measures: Estimates = field(metadata=INLINE)
    classes: tuple[AgainstTheRest, ...]

    @classmethod
    def of(
        cls, truth: Array, table: Array, labels: Sequence[object], subjects: Subjects | None
    ) -> Self:
        place = {label: at for at, label in enumerate(labels)}
        codes, columns = np.array([place[label] for label in truth.tolist()]), range(len(labels))
        of_truth = table[np.arange(len(codes)), codes]
        above, tied = (
            (table > of_truth[:, None]).sum(axis=1),
            (table == of_truth[:, None]).sum(axis=1),
        )
        found = [  # case by case, for the interval; as in top_k_accuracy, ties share the places
            Estimate.within(measure, share_of(np.clip((k - above) / tied, 0, 1), subjects))
            for k, measure in TOP_K.items()
            if k < len(labels)
        ]
        if of_truth.all():
            found.append(Estimate.within(LOG_LOSS, mean_of(-np.log(of_truth), subjects, low=0)))
        else:
            found.append(Estimate(LOG_LOSS, log_loss(codes, table, classes=columns)))
        found.append(Estimate(BRIER, brier_score(codes, table, classes=columns)))
        classes = [AgainstTheRest.of(labels[c], codes == c, table[:, c], subjects) for c in columns]
        areas = [each.measures["auroc"].estimate for each in classes if each.curve]
        found.append(Estimate(MACRO_AUROC, sum(areas) / len(areas) if areas else math.nan))
        return cls(Estimates(*found), tuple(classes))

    def pictures(self, model: str) -> Iterator[Picture]:
        if weakest := self._weakest_first():
            lowest = f"“{short(weakest[0].label)}”, {weakest[0].measures['auroc'].text}"
            alt = f"A ROC curve for each class against the rest. The lowest area is for {lowest}."
            title = f"Each class against the rest: {short(model)}"
            yield Picture("probabilities", title, alt, partial(_draw, weakest[:MOST_CURVES]))

    def _weakest_first(self) -> list[AgainstTheRest]:
        present = [each for each in self.classes if each.curve]
        return sorted(present, key=lambda each: each.measures["auroc"].estimate)

    def table(self, model: str) -> Table:
        classes, caption = list(self.classes), f"{short(model)}: each class against the rest"
        if len(classes) > MOST_LISTED:
            caption += f"; the {MOST_LISTED} weakest of {len(classes):,}, with all in the JSON"
            classes = self._weakest_first()[:MOST_LISTED]
        return class_table(classes, caption)


def probabilities_section(models: Mapping[str, ClassProbabilities], shares: Array) -> Section:
    text = (
        "A baseline that always predicts each class's share of these cases has a log loss of "
        f"{decimals(float(-shares @ np.log(shares)))}. A useful model has a lower one."
    )
    if (count := len(shares)) > MOST_NAMED:
        others = "the others" if count <= MOST_CURVES else f"the next {MOST_CURVES - MOST_NAMED}"
        text += f" The figure names the {MOST_NAMED} weakest classes, and shows {others} faintly."
    tables = [measures_table({name: each.measures for name, each in models.items()})]
    tables += [each.table(name) for name, each in models.items()]
    return Section("probabilities", "Class probabilities", "13", text, tables)


def _draw(classes: list[AgainstTheRest], ax: Axes) -> None:
    roc_axes(ax)
    names = short_names([each.label for each in classes[:MOST_NAMED]], 14)
    for at, each in enumerate(classes):
        assert each.curve  # the class occurs
        if at < MOST_NAMED:
            each.curve.plot(ax, label=f"{names[at]} ({each.measures['auroc'].text})")
        else:
            ax.plot(each.curve.fpr, each.curve.tpr, "-", color="#C4C4C4", linewidth=1, zorder=1)
