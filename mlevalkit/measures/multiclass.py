"""The confusion matrix for many classes: each class against the rest, then an average."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.binary import CELLS, Confusion, lay_out
from mlevalkit.measures.labels import distinct, in_order, listing, refuse_scores
from mlevalkit.measures.working import Working, measure_of
from mlevalkit.support.inputs import Array, weighted_columns
from mlevalkit.support.result import Result
from mlevalkit.support.undefined import no_value, quietly

MOST_CLASSES = 5000  # a table of 200 MB; more "classes" than this are usually ids or scores


@dataclass(frozen=True, eq=False, repr=False)
class MulticlassConfusion(Result):
    """`counts[i, j]` cases are actually `labels[i]` and were predicted to be `labels[j]`."""

    labels: tuple[Any, ...]
    counts: Array

    @property
    def accuracy(self) -> float:
        """Share of all cases that lie on the diagonal."""
        return float(self.counts.trace() / self.counts.sum())

    def one_vs_rest(self, label: Any) -> Confusion:
        """The four cells, when `label` is positive and every other class is negative."""
        if label not in self.labels:
            raise ValueError(f"{label!r} is not one of the labels {listing(list(self.labels))}.")
        this = np.arange(len(self.labels)) == self.labels.index(label)
        its_row, other_rows = self.counts[this].sum(axis=0), self.counts[~this].sum(axis=0)
        return Confusion(
            tp=its_row[this].sum(),
            fn=its_row[~this].sum(),
            fp=other_rows[this].sum(),
            tn=other_rows[~this].sum(),
            names=(str(label), "the rest"),
        )

    def per_class(self, measure: str, beta: float | None = None) -> dict[Any, float]:
        """A measure, such as "recall", for each class against the rest."""
        return self._for_classes(list(self.labels), measure, beta)

    def macro(self, measure: str, beta: float | None = None) -> float:
        """Mean over the classes: a rare class counts as much as a common one."""
        return sum(self.per_class(measure, beta).values()) / len(self.labels)

    def weighted(self, measure: str, beta: float | None = None) -> float:
        """Mean over the classes, each weighted by its share of the actual cases."""
        share = self._shares()
        values = self._for_classes(list(share), measure, beta)
        return sum(share[label] * values[label] for label in share)

    def micro(self, measure: str, beta: float | None = None) -> float:
        """The measure of one table, made by adding up every class's four cells."""
        return measure_of(self._pooled(), measure, beta)

    def matrix(self, truth: str = "rows") -> Array:
        """The counts, with the truth in "rows" (as in scikit-learn) or in "columns"."""
        return lay_out(self.counts, truth)

    def explain(self, measure: str, average: str = "macro", beta: float | None = None) -> Working:
        """Show the working for the accuracy, or for a "macro", "weighted" or "micro" average."""
        if measure == "accuracy":
            numbers = f"{self.counts.trace():.12g} / {self.counts.sum():.12g}"
            meaning = f"{self.accuracy:.1%} of all cases are classified correctly."
            return Working(measure, "diagonal / all cases", numbers, self.accuracy, meaning)
        if average == "micro":
            return self._pooled().explain(measure, beta)
        if average not in ("macro", "weighted"):
            raise ValueError(f"average must be 'macro', 'weighted' or 'micro', not {average!r}.")
        equal = dict.fromkeys(self.labels, 1 / len(self.labels))
        share = equal if average == "macro" else self._shares()
        values = self._for_classes(list(share), measure, beta)
        return Working(
            f"{average} {measure}",
            f"sum over the classes of weight × {measure}",
            " + ".join(f"{share[label]:.4g} × {values[label]:.4g}" for label in share),
            sum(share[label] * values[label] for label in share),
            "Every class weighs the same." if average == "macro" else "Big classes weigh more.",
        )

    def summary(self) -> dict[str, Any]:
        return {"classes": len(self.labels), "accuracy": self.accuracy}

    def _shares(self) -> dict[Any, float]:
        shares = (self.counts.sum(axis=1) / self.counts.sum()).tolist()
        return {label: share for label, share in zip(self.labels, shares, strict=True) if share}

    def _pooled(self) -> Confusion:
        tables = [self.one_vs_rest(label) for label in self.labels]
        return Confusion(**{cell: sum(getattr(t, cell) for t in tables) for cell in CELLS})  # type: ignore[arg-type]

    def _for_classes(self, labels: list[Any], measure: str, beta: float | None) -> dict[Any, float]:
        with quietly():
            values = {label: measure_of(self.one_vs_rest(label), measure, beta) for label in labels}
        if lacking := [label for label in labels if math.isnan(values[label])]:
            no_value(f"{measure} is 0/0 for {listing(lacking)} (never predicted, or never occurs)")
        return values


def multiclass_confusion(
    y_true: ArrayLike, y_pred: ArrayLike, weights: ArrayLike | None = None
) -> MulticlassConfusion:
    """Count the cases for every pair of an actual and a predicted class.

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
            "One side is text and the other numbers: write both in the same way."
        )
    if (size := len(labels)) > MOST_CLASSES:
        raise ValueError(f"{size} labels are too many for a table. Are these scores or ids?")
    place = {label: i for i, label in enumerate(labels)}
    rows, cols = (np.array([place[label] for label in side.tolist()]) for side in (truth, guess))
    counts = np.bincount(rows * size + cols, weight, size * size).reshape(size, size)
    return MulticlassConfusion(tuple(labels), counts)
