"""The task "multiclass": predicted labels of many classes, with any probabilities behind them."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from matplotlib.axes import Axes

from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.labels import in_order
from mlevalkit.measures.multiclass import MulticlassConfusion, multiclass_confusion
from mlevalkit.support.inputs import Array
from mlevalkit_review.files.predictions import Predictions
from mlevalkit_review.reporting.comparisons import MCNEMAR
from mlevalkit_review.reporting.estimates import (
    CellsBySubject,
    Estimate,
    Estimates,
    confusion_estimates,
    estimates_of,
    share_of,
)
from mlevalkit_review.reporting.figures import SIZE, Picture
from mlevalkit_review.reporting.findings import (
    FEWEST_CASES,
    Finding,
    no_better_than_majority,
    too_few,
    too_perfect,
)
from mlevalkit_review.reporting.layout import Section, Table, measures_table
from mlevalkit_review.reporting.settings import Settings
from mlevalkit_review.reporting.storing import INLINE, UNSTORED
from mlevalkit_review.reporting.tasks.base import MeasuredModel, SliceResult, Task, rule_by_rule
from mlevalkit_review.reporting.tasks.class_probabilities import (
    MOST_LISTED,
    ClassProbabilities,
    OneClass,
    class_table,
    probabilities_section,
)
from mlevalkit_review.reporting.tasks.two_classes.probabilities import (
    CalibrationCheck,
    confidence_section,
)
from mlevalkit_review.reporting.wording import majority_sentence, short, short_names

MOST_CLASSES_DRAWN = 20


@dataclass(frozen=True)
class AlwaysTheCommonest:
    majority: object
    accuracy: float

    def section(self, data: Predictions) -> Section:
        text = majority_sentence(self.majority, self.accuracy)
        return Section("baseline", "The baseline", "01", text)


@dataclass(frozen=True, kw_only=True)
class ManyClassesModel(MeasuredModel):
    measures: Estimates = field(metadata=INLINE)
    p_against_majority: float
    classes: tuple[OneClass, ...]
    counts: Array
    probabilities: ClassProbabilities | None
    calibration: CalibrationCheck | None
    matrix: MulticlassConfusion = field(metadata=UNSTORED)


class ManyClassesTask(Task[ManyClassesModel]):
    paired_test = MCNEMAR
    no_intervals = "Macro averages, Brier scores, calibration and average precision"
    about_subgroups = " Macro recall is over the classes that occur in the subgroup."

    def __init__(self, data: Predictions, settings: Settings) -> None:
        super().__init__(data, settings)
        self.sizes = Counter(self.truth.tolist())
        self.chance = 1 / len(self.sizes)

    @cached_property
    def baseline(self) -> AlwaysTheCommonest:
        counts = self.sizes
        majority = max(in_order(set(counts)), key=counts.__getitem__)
        return AlwaysTheCommonest(majority, counts[majority] / len(self.truth))

    def measure(self, name: str, predicted: Array) -> ManyClassesModel:
        cm = multiclass_confusion(self.truth, predicted)
        data, subjects, is_right = self.data, self.subjects, self.truth == predicted
        measures = estimates_of(cm, accuracy=share_of(is_right, subjects))
        left_out, probabilities, calibration = [], None, None
        if name in data.probabilities:
            table = data.probabilities[name]
            probabilities = ClassProbabilities.of(self.truth, table, data.class_order, subjects)
        else:
            left_out.append(
                "Top-k accuracy, log loss and curves need a probability for each class. Give "
                "those columns with --probability."
            )
        if name in data.confidence:
            calibration = CalibrationCheck.of(is_right, data.confidence[name], subjects, "right")
        if any(math.isnan(each.estimate) for each in measures.values()):
            left_out.append(
                f"A macro average of “{name}” is undefined, because some class is never predicted "
                "or never occurs. The table of classes shows which."
            )
        return ManyClassesModel(
            name=name,
            measures=measures,
            p_against_majority=MCNEMAR.gap(
                self.truth, predicted, self.baseline.majority, 0.95, subjects
            ).p_value,
            classes=tuple(
                self._one_class(label, cm.one_vs_rest(label), predicted) for label in cm.labels
            ),
            counts=cm.counts,
            probabilities=probabilities,
            calibration=calibration,
            matrix=cm,
            left_out=tuple(left_out),
        )

    def on_rows(self, model: ManyClassesModel, rows: Array) -> SliceResult:
        truth, predicted, subjects = self.part(model, rows)
        cm = multiclass_confusion(truth, predicted)
        found = estimates_of(cm, accuracy=share_of(truth == predicted, subjects))
        of_those_present = float(np.nanmean(list(cm.per_class("recall").values())))
        recall = replace(found["macro_recall"], estimate=of_those_present)
        return SliceResult(name=model.name, measures=Estimates(found["accuracy"], recall))

    def _one_class(self, label: object, cm: Confusion, predicted: Array) -> OneClass:
        cells = None
        if self.subjects:
            cells = CellsBySubject(self.truth == label, predicted == label, self.subjects)
        measures = confusion_estimates(cm, cells).only("recall", "precision", "f1")
        return OneClass(label, int(cm.tp + cm.fn), measures)

    def headline(self, model: ManyClassesModel) -> Estimate:
        return model.measures["accuracy"]

    def findings(self, models: Sequence[ManyClassesModel]) -> Iterator[Finding]:
        classes = [each for each in models[0].classes if each.n]
        if small := [each for each in classes if each.n < FEWEST_CASES]:
            least = min(small, key=lambda each: each.n)
            evidence = (
                f"There are fewer than {FEWEST_CASES} cases in {len(small)} of the {len(classes)} "
                f"classes. The smallest, “{short(least.label)}”, has {least.n}."
            )
            yield too_few("case", "Some classes have too few cases for a precise result", evidence)
        yield from rule_by_rule(models, self._too_perfect, self._no_better_than_majority)
        for model in models:
            if model.calibration:
                yield from model.calibration.findings(model.name, rarer_share=1)

    def _too_perfect(self, model: ManyClassesModel) -> Iterator[Finding]:
        return too_perfect(model.name, model.measures["macro_recall"], len(self.truth) / 2)

    def _no_better_than_majority(self, model: ManyClassesModel) -> Iterator[Finding]:
        return no_better_than_majority(
            model.name, model.measures["accuracy"], self.baseline.accuracy, model.p_against_majority
        )

    def sections(self, models: Sequence[ManyClassesModel]) -> Iterator[Section]:
        overall = measures_table({model.name: model.measures for model in models})
        text = (
            "Accuracy gives every case the same weight. A macro average gives every class the "
            "same weight."
        )
        yield Section("overall", "Overall", "01", text, [overall])
        text, tables = (
            "Each class is compared with all the others together.",
            [_class_table(m) for m in models],
        )
        yield Section("classes", "Class by class", "01", text, tables)
        if given := {model.name: model.probabilities for model in models if model.probabilities}:
            shares = np.array(list(self.sizes.values())) / len(self.truth)
            yield probabilities_section(given, shares)
        if checks := {model.name: model.calibration for model in models if model.calibration}:
            yield confidence_section(checks)

    def pictures(self, models: Sequence[ManyClassesModel]) -> Iterator[Picture]:
        for model in models:
            if len(model.classes) <= MOST_CLASSES_DRAWN:
                title = f"Confusion matrix: {short(model.name)}"
                alt = (
                    f"Confusion matrix of {short(model.name)}: "
                    f"{model.measures['accuracy'].text} of the cases are on the diagonal."
                )
                side = max(SIZE[0], 1.6 + 0.42 * len(model.classes))
                yield Picture("classes", title, alt, partial(_draw, model.matrix), (side, side))
            if model.probabilities:
                yield from model.probabilities.pictures(model.name)
            if model.calibration:
                yield model.calibration.picture(model.name)

    def not_drawn(self, models: Sequence[ManyClassesModel]) -> Iterator[str]:
        if any(len(model.classes) > MOST_CLASSES_DRAWN for model in models):
            yield (
                f"A confusion matrix of over {MOST_CLASSES_DRAWN} classes is too large to draw. "
                "The JSON holds its counts."
            )


def _class_table(model: ManyClassesModel) -> Table:
    classes, caption = list(model.classes), short(model.name)
    if len(classes) > MOST_LISTED:
        caption += f": the {MOST_LISTED} largest of {len(classes):,}; all are in the JSON"
        classes = sorted(classes, key=lambda each: -each.n)[:MOST_LISTED]
    return class_table(classes, caption)


def _draw(cm: MulticlassConfusion, ax: Axes) -> None:
    replace(cm, labels=tuple(short_names(cm.labels, 14))).plot(ax)
    for text in ax.texts:
        text.set_fontsize(min(13, 48 / len(text.get_text())))
