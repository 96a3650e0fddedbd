"""The confusion matrix for many classes: each class against the rest, then an average."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.arguments import AnyMeasure, measure_of, name_of
from mlevalkit.measures.binary import CELLS, Confusion, lay_out
from mlevalkit.measures.definitions import Measures
from mlevalkit.measures.explanations import Working
from mlevalkit.measures.labels import distinct, in_order, listing, places, refuse_scores
from mlevalkit.support.inputs import Array, brief, weighted_columns
from mlevalkit.support.result import Result
from mlevalkit.support.undefined import no_value, quietly

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

MOST_CLASSES = 5000  # a table of 200 MB; more "classes" than this are usually ids or scores


@dataclass(frozen=True, eq=False, repr=False)
class MulticlassConfusion(Result):
    """`counts[i, j]` cases are actually `labels[i]` and were predicted to be `labels[j]`."""

    MEASURES: ClassVar[Measures] = Measures()

    labels: tuple[Any, ...]
    counts: Array

    @property
    @MEASURES.share(
        "Accuracy",
        "diagonal",
        "total",
        "{:.1%} of all cases are classified correctly.",
        headline=True,
    )
    def accuracy(self) -> float:
        """Share of all cases that lie on the diagonal."""
        return self.diagonal / self.total

    @property
    @MEASURES.define(
        "Macro recall",
        "mean over the classes of recall",
        "{:.1%} of a class is found, on average over the classes.",
        headline=True,
        unit="share",
    )
    def macro_recall(self) -> float:
        """Mean of the classes' recalls."""
        return self.macro("recall")

    @property
    @MEASURES.define(
        "Macro precision",
        "mean over the classes of precision",
        "{:.1%} of the predictions of a class are right, on average over the classes.",
        headline=True,
        unit="share",
    )
    def macro_precision(self) -> float:
        """Mean of the classes' precisions."""
        return self.macro("precision")

    @property
    @MEASURES.define(
        "Macro F1",
        "mean over the classes of F1",
        "F1 is {:.3f}, on average over the classes.",
        headline=True,
    )
    def macro_f1(self) -> float:
        """Mean of the classes' F1."""
        return self.macro("f1")

    @property
    def diagonal(self) -> float:
        """The cases that are classified correctly."""
        return float(self.counts.trace())

    @property
    def total(self) -> float:
        """All cases."""
        return float(self.counts.sum())

    def one_vs_rest(self, label: Any) -> Confusion:
        """The four cells, when `label` is positive and every other class is negative."""
        if label not in self.labels:
            raise ValueError(
                f"{brief(label)} is not one of the labels {listing(list(self.labels))}."
            )
        return self._tables[label]

    @cached_property
    def _tables(self) -> dict[Any, Confusion]:
        if self.counts.dtype.kind == "f":
            tp, fn, fp, tn = _weighted_cells(self.counts)
        else:
            tp = self.counts.diagonal()
            fn, fp = self.counts.sum(axis=1) - tp, self.counts.sum(axis=0) - tp
            tn = (tp + fn).sum() - tp - fn - fp
        cells = zip(self.labels, np.column_stack([tp, fn, fp, tn]).tolist(), strict=True)
        return {
            label: Confusion(tp=tp, fn=fn, fp=fp, tn=tn, names=(str(label), "the rest"))
            for label, (tp, fn, fp, tn) in cells
        }

    def per_class(self, measure: AnyMeasure, beta: float | None = None) -> dict[Any, float]:
        """A measure for each class against the rest.

        measure: a name such as "recall", `Confusion.recall`, or any function of a `Confusion`.
        beta: for "fbeta" only.
        """
        return self._for_classes(list(self.labels), measure, beta)

    def macro(self, measure: AnyMeasure, beta: float | None = None) -> float:
        """Mean over the classes: a rare class counts as much as a common one.

        `measure` and `beta` are as for `per_class`.
        """
        return sum(self.per_class(measure, beta).values()) / len(self.labels)

    def weighted(self, measure: AnyMeasure, beta: float | None = None) -> float:
        """Mean over the classes, each weighted by its share of the actual cases.

        `measure` and `beta` are as for `per_class`.
        """
        share = self._shares()
        values = self._for_classes(list(share), measure, beta)
        return sum(share[label] * values[label] for label in share)

    def micro(self, measure: AnyMeasure, beta: float | None = None) -> float:
        """The measure of one table, made by adding up every class's four cells.

        `measure` and `beta` are as for `per_class`.
        """
        return measure_of(self._pooled(), measure, beta)

    def matrix(self, truth: str = "rows") -> Array:
        """The counts, with the truth in "rows" (as in scikit-learn) or in "columns"."""
        return lay_out(self.counts, truth)

    def plot(self, ax: Axes | None = None, truth: str = "rows") -> Axes:
        """Draw the counts on `ax`, or on a new figure.

        truth: whether the actual classes are the "rows" or the "columns".
        """
        return self._draw(ax, truth=truth)

    def table(self, truth: str = "rows") -> DataFrame:  # type: ignore[override]
        """The counts as a pandas table.

        truth: whether the actual classes are the "rows" or the "columns".
        """
        return super().table(truth=truth)

    def explain(
        self, measure: AnyMeasure, average: str = "macro", beta: float | None = None
    ) -> Working:
        """Show the working for the accuracy, or for a "macro", "weighted" or "micro" average.

        `measure` and `beta` are as for `per_class`.
        """
        if (name := name_of(measure)) == "accuracy":
            numbers = f"{self.counts.trace():.12g} / {self.counts.sum():.12g}"
            meaning = f"{self.accuracy:.1%} of all cases are classified correctly."
            return Working(name, "diagonal / all cases", numbers, self.accuracy, meaning)
        if average == "micro":
            return self._pooled().explain(measure, beta)
        if average not in ("macro", "weighted"):
            raise ValueError(f"average must be 'macro', 'weighted' or 'micro', not {average!r}.")
        equal = dict.fromkeys(self.labels, 1 / len(self.labels))
        share = equal if average == "macro" else self._shares()
        values = self._for_classes(list(share), measure, beta)
        return Working(
            f"{average} {name}",
            f"sum over the classes of weight × {name}",
            " + ".join(f"{share[label]:.4g} × {values[label]:.4g}" for label in share),
            sum(share[label] * values[label] for label in share),
            "Every class has the same weight."
            if average == "macro"
            else "Larger classes have more weight.",
        )

    def summary(self) -> dict[str, Any]:
        return {"classes": len(self.labels), "accuracy": self.accuracy}

    def _shares(self) -> dict[Any, float]:
        shares = (self.counts.sum(axis=1) / self.counts.sum()).tolist()
        return {label: share for label, share in zip(self.labels, shares, strict=True) if share}

    def _pooled(self) -> Confusion:
        tables = self._tables.values()
        return Confusion(**{cell: sum(getattr(t, cell) for t in tables) for cell in CELLS})  # type: ignore[arg-type]

    def _for_classes(
        self, labels: list[Any], measure: AnyMeasure, beta: float | None
    ) -> dict[Any, float]:
        with quietly():
            values = {label: measure_of(self._tables[label], measure, beta) for label in labels}
        if lacking := [label for label in labels if math.isnan(values[label])]:
            why = "never predicted, or never occurs"
            no_value(f"{name_of(measure)} is 0/0 for {listing(lacking)} ({why})")
        return values


def _weighted_cells(counts: Array) -> tuple[Array, Array, Array, Array]:
    """Each class's TP, FN, FP and TN, added up. Subtraction would leave rounding in place of 0."""
    errors = counts.copy()
    np.fill_diagonal(errors, 0)
    outside_column = np.zeros_like(counts)  # [i, j]: all of row i but its column j
    outside_column[:, 1:] += counts[:, :-1].cumsum(axis=1)
    outside_column[:, :-1] += counts[:, :0:-1].cumsum(axis=1)[:, ::-1]
    np.fill_diagonal(outside_column, 0)
    return counts.diagonal(), errors.sum(axis=1), errors.sum(axis=0), outside_column.sum(axis=0)


def multiclass_confusion(
    y_true: ArrayLike, y_pred: ArrayLike, weights: ArrayLike | None = None
) -> MulticlassConfusion:
    """Count the cases for every pair of an actual and a predicted class.

    y_true: the true label of each case.
    y_pred: the predicted label of each case.
    weights: how many cases each row stands for.

    >>> multiclass_confusion(["a", "a", "b", "c"], ["a", "b", "b", "c"]).per_class("recall")
    {'a': 0.5, 'b': 1.0, 'c': 1.0}
    """
    (truth, guess), weight = weighted_columns(weights, y_true=y_true, y_pred=y_pred)
    actual, predicted = distinct(truth), distinct(guess)
    refuse_scores(actual, "y_true")
    refuse_scores(predicted, "y_pred")
    labels = in_order({*actual, *predicted})
    if isinstance(actual[0], str) != isinstance(predicted[0], str):
        raise ValueError(
            f"y_true holds {listing(actual)}; y_pred holds {listing(predicted)}. "
            "One side is text and the other is numbers. Write both in the same way."
        )
    if (size := len(labels)) > MOST_CLASSES:
        raise ValueError(f"{size} labels are too many for a table. Are these scores or ids?")
    rows, cols = places(truth, labels), places(guess, labels)
    counts = np.bincount(rows * size + cols, weight, size * size).reshape(size, size)
    return MulticlassConfusion(tuple(labels), counts)
