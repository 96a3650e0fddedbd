"""From the chosen columns' text to arrays, by what the task and the options say that they mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlevalkit.measures.labels import distinct
from mlevalkit.support.inputs import Array
from mlevalkit_review.files import shapes
from mlevalkit_review.files.cells import Column, flag, listed, quoted, tidy
from mlevalkit_review.files.classes import Labels, read_ids, read_many_classes, read_two_classes
from mlevalkit_review.files.column_roles import Chosen, Place
from mlevalkit_review.files.header import Wanted
from mlevalkit_review.files.numerals import finite, read_numerals
from mlevalkit_review.files.predictions import Predictions
from mlevalkit_review.files.probabilities import add_up_rows, classes_of_columns
from mlevalkit_review.files.stray_rows import refuse_row_of_totals
from mlevalkit_review.files.table import Table
from mlevalkit_review.files.times import read_times

NO_NUMBERS = "For predicted labels, give --task labels or --task multiclass."
UNLABELLED = ("", "NA", "NaN", "nan")  # in a second truth, which often covers only some cases


@dataclass
class Interpreter:
    """`order` puts the rows of a file of labels in the order of the predictions."""

    wanted: Wanted
    chosen: Chosen
    order: list[int] | None
    positive: Any
    decimal: str | None
    keep_case: bool | None

    @cached_property
    def table(self) -> Table:
        return self.chosen.scores[0].table

    def predictions(self, classes: Sequence[str]) -> Predictions:
        others = self.chosen.others
        if self.wanted.probabilities:
            found = self._from_probabilities(classes)
        elif "confidence_in" in others:
            found = self._from_confidence(others["confidence_in"])
        else:
            found = self._from_scores()
        self._note_unread_scores()
        more: dict[str, Any] = {}
        if by := others.get("by"):
            labels = self._labels([self._text(by)])
            (groups,) = labels.translated({**labels.names, "": None}, object)
            more |= {"groups": groups, "group_name": by.name}
        if time := others.get("time"):
            more["times"] = read_times(self._text(time), lambda _: self._numbers(time))
        if subject := others.get("subject"):
            more["subjects"] = np.array(read_ids(self._text(subject)), dtype=object)
        names = found.columns | {option: at.name for option, at in others.items() if option != "by"}
        return replace(found, columns=names, notes=tuple(dict.fromkeys(self.table.notes)), **more)

    def _from_scores(self) -> Predictions:
        places, task = self.chosen.scores, self.wanted.task
        given = [place.at for place in places]
        if task in ("binary", "multiclass") and shapes.add_up_to_one(self.table, given):
            raise ValueError(shapes.about_class_columns(self.table, given))
        is_label = task == "binary" and shapes.sampled_numbers(self.table, given[0]) is None
        if (task == "multiclass" and set(given) & set(self._class_columns)) or (
            is_label and self._class_columns and given[0] not in self._class_columns
        ):
            raise ValueError(shapes.about_class_columns(self.table, self._class_columns))
        if task == "binary":
            found = self._with_truth({})
            found = replace(found, scores={place.name: self._numbers(place) for place in places})
            self._check_for_confidence(found)
            return found
        found = self._with_truth({place.name: place for place in places})
        if task != "labels" and found.y_true.dtype != object:
            column = self._text(self.chosen.truth)
            refuse_row_of_totals(column, found.y_true, found.y_score, means=task == "regression")
        return found

    def _check_for_confidence(self, found: Predictions) -> None:
        truth = self.chosen.truth.at if self.chosen.truth.table is self.table else None
        for place in self.chosen.scores:
            values = found.scores[place.name]
            shapes.refuse_confidence(self.table, place.at, values, truth, bool(self.wanted.truth))
            if len(values) >= 10 and 0.5 <= values.min() < values.max() <= 1:
                self.table.notes.append(
                    f"{quoted(place.name)} is never below 0.5. It was read as a score for the "
                    "positive class, not as the confidence in whichever class was predicted."
                )

    def _from_confidence(self, predicted: Place) -> Predictions:
        (score,) = self.chosen.scores
        found, confidence = self._with_truth({predicted.name: predicted}), self._shares(score)
        if found.task == "multiclass":
            names = {"confidence": score.name}
            return replace(found, confidence={predicted.name: confidence}, columns=names)
        if confidence.min() < 0.5:
            self.table.notes.append(
                f"{quoted(score.name)} is below 0.5 in places, so the model's own threshold was "
                "not 0.5. To get the confusion matrix of its labels, give its threshold with "
                f"{flag('threshold')}."
            )
        of_negatives = (1 - confidence).round(15)  # or 1 − 0.7 would not tie with 0.3
        of_negatives[of_negatives == 0.5] = np.nextafter(0.5, 0)  # to stay under a threshold of 0.5
        scores = np.where(found.y_score, confidence, of_negatives)
        return replace(found, scores={score.name: scores})

    def _from_probabilities(self, given: Sequence[str]) -> Predictions:
        places, notes = self.chosen.scores, self.table.notes
        names = [place.name for place in places]
        if self.wanted.task == "binary" and len(places) > 2:
            raise ValueError(f"there are {len(places)} classes' columns. Give --task multiclass.")
        found = replace(self._with_truth({}), columns={"probability": names})
        if found.classes and len(places) == 1 and not given:
            return replace(found, scores={names[0]: self._shares(places[0])})
        table = np.empty((len(found.y_true), len(places)), order="F")
        for at, place in enumerate(places):
            table[:, at] = self._shares(place)
        add_up_rows(table, self.table.lines, notes)
        labels = sorted(found.classes) if found.classes else list(map(str, distinct(found.y_true)))
        classes = classes_of_columns(names, labels, given)
        notes.append(f"The probabilities {listed(names)} are for {listed(classes)}, in that order.")
        if found.classes:
            at = classes.index(found.classes[0])
            return replace(found, scores={names[at]: table[:, at]})
        if found.y_true.dtype == object:
            order = np.array(classes, dtype=object)
        elif all(re.fullmatch(r"-?\d{1,18}", label) for label in classes):
            order = np.array(classes).astype(np.int64)
        else:
            raise ValueError(f"the classes would be {listed(classes)}. Give {flag('classes')}.")
        model = "likeliest class"
        return replace(
            found,
            scores={model: order[table.argmax(axis=1)]},
            probabilities={model: table},
            confidence={model: table.max(axis=1)},
            class_order=tuple(order.tolist()),
        )

    def _with_truth(self, predicted: dict[str, Place]) -> Predictions:
        """The truth, any second truth, and those predictions that are written as they are."""
        task, second = self.wanted.task, self.chosen.others.get("second_truth")
        places = [self.chosen.truth, *predicted.values(), *([second] if second else [])]
        columns, classes = [self._text(place) for place in places], None
        if "confidence_in" in self.chosen.others:
            columns[1] = _without_label_prefix(columns[1], columns[0])
        if second:
            rows = [at for at, cell in enumerate(columns[-1].cells) if tidy(cell) not in UNLABELLED]
            if not rows:
                raise columns[-1].empty_error()
            columns[-1] = columns[-1].take(rows)
        if task == "regression":
            arrays = [finite(c, self._numbers(p, c)) for c, p in zip(columns, places, strict=True)]
        elif task == "multiclass":
            arrays = read_many_classes(Labels(columns, self.keep_case, self.table.notes))
        else:
            arrays, classes = read_two_classes(self._labels(columns), self.positive)
        relabelled = None
        if second:
            relabelled = np.ma.masked_array(arrays[0].copy(), mask=True)
            relabelled[rows] = arrays.pop()
        scores, name = dict(zip(predicted, arrays[1:], strict=True)), self.chosen.truth.name
        return Predictions(
            arrays[0], scores, task, classes, truth_name=name, second_truth=relabelled
        )

    def _text(self, place: Place) -> Column:
        column = place.table.column(place.at)
        return (
            column if self.order is None or place.table is self.table else column.take(self.order)
        )

    def _labels(self, columns: list[Column]) -> Labels:
        return Labels(columns, bool(self.keep_case), self.table.notes)

    def _numbers(self, place: Place, column: Column | None = None) -> Array:
        column = column or self._text(place)
        return read_numerals(column, place.table.is_european, self.decimal, NO_NUMBERS)

    def _shares(self, place: Place) -> Array:
        values = self._numbers(place, column := self._text(place))
        fix = "Write it from 0 to 1, or with a % sign."
        column.refuse((values < 0) | (values > 1), f"is not a probability. {fix}")
        return values

    @cached_property
    def _class_columns(self) -> list[int]:
        truth = self.chosen.truth
        return shapes.class_columns(self.table, truth.table.sampled(truth.at))

    def _note_unread_scores(self) -> None:
        used, task = self.chosen.within(self.table), self.wanted.task
        if (
            self._class_columns
            and not set(self._class_columns) & set(used)
            and task != "regression"
        ):
            about = shapes.about_class_columns(self.table, self._class_columns)
            self.table.notes.append(about.replace("\n", " "))
        if names := shapes.scores_left_out(self.table, used + self._class_columns, task):
            self.table.notes.append(
                "These columns were not used, but may also hold predictions: "
                f"{listed(names, most=6)}. Choose models with {flag('score')}."
            )


def _without_label_prefix(predicted: Column, truth: Column) -> Column:
    """Hugging Face calls the classes 0 and 1 LABEL_0 and LABEL_1, unless the model names them."""
    if truth.cells[0].upper().startswith("LABEL_"):
        return predicted
    return replace(predicted, cells=[cell.removeprefix("LABEL_") for cell in predicted.cells])
