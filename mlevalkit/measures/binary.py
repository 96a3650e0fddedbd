"""The confusion matrix for two classes, and every measure that its four cells give."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.arguments import AnyMeasure
from mlevalkit.measures.definitions import Measures
from mlevalkit.measures.explanations import Working, show_working
from mlevalkit.measures.labels import choose_classes, is_label
from mlevalkit.support.inputs import Array, number, weighted_columns
from mlevalkit.support.result import Result
from mlevalkit.support.undefined import no_value, ratio

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

CELLS = ("tp", "fn", "fp", "tn")
ALL = "TP + FN + FP + TN"
NO_CASES = "The table has no cases"
NO_POSITIVES = "No case is actually positive"
NO_NEGATIVES = "No case is actually negative"


@dataclass(frozen=True, kw_only=True, repr=False)
class Confusion(Result):
    """True positives, false negatives, false positives and true negatives, as counts or shares.

    >>> Confusion(tp=30, fn=20, fp=10, tn=140).precision
    0.75
    """

    MEASURES: ClassVar[Measures] = Measures()

    tp: float
    fn: float
    fp: float
    tn: float
    names: tuple[str, str] = field(default=("positive", "negative"), compare=False)

    def __post_init__(self) -> None:
        for cell in CELLS:  # Python's own numbers cannot overflow as numpy's do
            if type(count := getattr(self, cell)) is not int or count < 0:
                object.__setattr__(self, cell, number(count, cell))

    @property
    def total(self) -> float:
        """All cases."""
        return self.tp + self.fn + self.fp + self.tn

    @property
    @MEASURES.share(
        "Prevalence",
        "TP + FN",
        ALL,
        "{:.1%} of all cases are actually positive.",
        higher_is_better=None,
    )
    def prevalence(self) -> float:
        """Share of all cases that are positive."""
        return ratio(self.tp + self.fn, self.total, undefined=NO_CASES)

    @property
    @MEASURES.share(
        "Accuracy", "TP + TN", ALL, "{:.1%} of all cases are classified correctly.", headline=True
    )
    def accuracy(self) -> float:
        """Share of all cases that are classified correctly."""
        return ratio(self.tp + self.tn, self.total, undefined=NO_CASES)

    @property
    @MEASURES.share(
        "Error rate",
        "FP + FN",
        ALL,
        "{:.1%} of all cases are classified wrongly.",
        higher_is_better=False,
    )
    def error(self) -> float:
        """Share of all cases that are classified wrongly."""
        return ratio(self.fp + self.fn, self.total, undefined=NO_CASES)

    @property
    @MEASURES.share(
        "Recall", "TP", "TP + FN", "{:.1%} of the actual positives are found.", headline=True
    )
    def recall(self) -> float:
        """Share of actual positives that are found. Also `sensitivity` and `tpr`."""
        return ratio(self.tp, self.tp + self.fn, undefined=NO_POSITIVES)

    sensitivity = tpr = recall

    @property
    @MEASURES.share(
        "False negative rate",
        "FN",
        "TP + FN",
        "{:.1%} of the actual positives are missed.",
        higher_is_better=False,
    )
    def fnr(self) -> float:
        """Share of actual positives that are missed."""
        return ratio(self.fn, self.tp + self.fn, undefined=NO_POSITIVES)

    @property
    @MEASURES.share(
        "Specificity",
        "TN",
        "TN + FP",
        "{:.1%} of the actual negatives are predicted negative.",
        headline=True,
    )
    def specificity(self) -> float:
        """Share of actual negatives that are predicted negative."""
        return ratio(self.tn, self.tn + self.fp, undefined=NO_NEGATIVES)

    @property
    @MEASURES.share(
        "False positive rate",
        "FP",
        "TN + FP",
        "{:.1%} of the actual negatives are predicted positive.",
        higher_is_better=False,
    )
    def fpr(self) -> float:
        """Share of actual negatives that are flagged."""
        return ratio(self.fp, self.tn + self.fp, undefined=NO_NEGATIVES)

    @property
    @MEASURES.share(
        "Precision",
        "TP",
        "TP + FP",
        "{:.1%} of the predicted positives are actually positive.",
        headline=True,
    )
    def precision(self) -> float:
        """Share of predicted positives that are positive."""
        return ratio(self.tp, self.tp + self.fp, undefined="Nothing was predicted positive")

    @property
    @MEASURES.share(
        "NPV",
        "TN",
        "TN + FN",
        "{:.1%} of the predicted negatives are actually negative.",
        headline=True,
    )
    def npv(self) -> float:
        """Share of predicted negatives that are negative."""
        return ratio(self.tn, self.tn + self.fn, undefined="Nothing was predicted negative")

    @property
    @MEASURES.define(
        "F1",
        "2 × TP / (2 × TP + FP + FN)",
        "The harmonic mean of precision and recall is {:.3f}; true negatives are not used.",
        headline=True,
    )
    def f1(self) -> float:
        """Harmonic mean of precision and recall: 2TP / (2TP + FP + FN)."""
        why = "Nothing was predicted positive or is actually positive"
        return ratio(2 * self.tp, 2 * self.tp + self.fn + self.fp, undefined=why)

    @MEASURES.define(
        "F-beta",
        "(1 + β²) × TP / ((1 + β²) × TP + β² × FN + FP)",
        "Precision and recall, with recall given β² times the weight, combine to {:.3f}.",
    )
    def fbeta(self, beta: float) -> float:
        """Like F1, but recall has `beta`² times the weight of precision. `beta` is not a cost."""
        weight = number(beta, "beta") ** 2
        hits = (1 + weight) * self.tp
        why = "Nothing was predicted positive" + (" or is actually positive" if beta > 0 else "")
        return ratio(hits, hits + weight * self.fn + self.fp, undefined=why)

    @property
    @MEASURES.define(
        "Balanced accuracy",
        "(TP / (TP + FN) + TN / (TN + FP)) / 2",
        "Accuracy would be {:.1%} if the two classes were equally common.",
        headline=True,
    )
    def balanced_accuracy(self) -> float:
        """Mean of recall and specificity."""
        return (self.recall + self.specificity) / 2 if self.total else no_value(NO_CASES)

    @property
    @MEASURES.define(
        "MCC",
        "(TP × TN − FP × FN) / √((TP + FP) × (TP + FN) × (TN + FP) × (TN + FN))",
        "Truth and prediction correlate at {:.3f}: 1 is perfect, 0 is chance, −1 is always wrong.",
        headline=True,
    )
    def mcc(self) -> float:
        """Matthews correlation between truth and prediction, from −1 to 1."""
        tp, fn, fp, tn = self._exact_shares()
        margins = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
        if not margins:
            return no_value("All cases have the same prediction, or the same actual class")
        agreement = tp * tn - fp * fn
        return math.copysign(math.sqrt(agreement**2 / margins), agreement)

    @property
    @MEASURES.define(
        "Mutual information",
        "H(TP + FN, FP + TN) + H(TP + FP, FN + TN) − H(TP, FN, FP, TN)",
        "A prediction gives {:.3f} bits of information about the truth. H is the entropy of the "
        "counts' shares: the sum of −share × log2(share).",
    )
    def mutual_information(self) -> float:
        """The information, in bits, that a prediction gives about the truth."""
        if not self.total:
            return no_value(NO_CASES)
        tp, fn, fp, tn = self._exact_shares()
        seen_and_by_chance = [
            (tp, (tp + fn) * (tp + fp)),
            (fn, (tp + fn) * (tn + fn)),
            (fp, (tn + fp) * (tp + fp)),
            (tn, (tn + fp) * (tn + fn)),
        ]
        bits = sum(seen * math.log2(seen / chance) for seen, chance in seen_and_by_chance if seen)
        return max(0.0, float(bits))

    def _exact_shares(self) -> list[Fraction]:
        cells = [Fraction(getattr(self, cell)) for cell in CELLS]
        return [cell / (sum(cells) or 1) for cell in cells]

    def cost(self, cost_fp: float = 1, cost_fn: float = 1) -> float:
        """Cost per case, when a false positive costs `cost_fp` and a false negative `cost_fn`."""
        bill = number(cost_fp, "cost_fp") * self.fp + number(cost_fn, "cost_fn") * self.fn
        return ratio(bill, self.total, undefined=NO_CASES)

    def swapped(self) -> Confusion:
        """The same predictions, with the other class called positive."""
        names = self.names if self.names == Confusion.names else (self.names[1], self.names[0])
        return Confusion(tp=self.tn, fn=self.fp, fp=self.fn, tn=self.tp, names=names)

    def matrix(self, truth: str = "rows", positive_first: bool = True) -> Array:
        """The cells in any of the four layouts. scikit-learn's is `positive_first=False`.

        truth: whether the actual classes are the "rows" or the "columns".
        positive_first: whether the positive class comes before the negative one.
        """
        return lay_out([[self.tp, self.fn], [self.fp, self.tn]], truth, not positive_first)

    def plot(
        self,
        ax: Axes | None = None,
        truth: str = "rows",
        positive_first: bool = True,
        caption: str = "",
        to_scale: bool = False,
    ) -> Axes:
        """Draw the four cells on `ax`, or on a new figure.

        truth: whether the actual classes are the "rows" or the "columns".
        positive_first: whether the positive class comes before the negative one.
        caption: a line of text below the cells.
        to_scale: whether each cell is filled by its share of all the cases.
        """
        return self._draw(
            ax, truth=truth, positive_first=positive_first, caption=caption, to_scale=to_scale
        )

    def table(self, truth: str = "rows", positive_first: bool = True) -> DataFrame:  # type: ignore[override]
        """The four cells as a pandas table.

        truth: whether the actual classes are the "rows" or the "columns".
        positive_first: whether the positive class comes before the negative one.
        """
        return super().table(truth=truth, positive_first=positive_first)

    def explain(self, measure: AnyMeasure, beta: float | None = None) -> Working:
        """Show a measure's formula, this table's numbers in it, and what the result means.

        measure: a name such as "recall", or the measure itself, `Confusion.recall`.
        beta: for "fbeta" only.
        """
        return show_working(self, measure, beta)


def lay_out(truth_in_rows: ArrayLike, truth: str, reverse: bool = False) -> Array:
    """Turn a matrix so that the truth is in its "rows" or its "columns"."""
    if truth not in ("rows", "columns"):
        raise ValueError(f"truth must be 'rows' or 'columns', not {truth!r}.")
    cells = np.array(truth_in_rows)
    cells = cells[::-1, ::-1] if reverse else cells
    return cells if truth == "rows" else cells.T


def confusion(
    y_true: ArrayLike, y_pred: ArrayLike, positive: Any = None, weights: ArrayLike | None = None
) -> Confusion:
    """Count the four cells.

    y_true: the true label of each case.
    y_pred: the predicted label of each case.
    positive: the positive label. Not needed for 0/1, −1/+1 or False/True.
    weights: how many cases each row stands for.

    >>> confusion(["spam", "spam", "ham"], ["spam", "ham", "ham"], positive="spam")
    Confusion(tp=1, fn=1, fp=0, tn=1)
    """
    (truth, guess), weight = weighted_columns(weights, y_true=y_true, y_pred=y_pred)
    positive, negative = choose_classes(positive, y_true=truth, y_pred=guess)
    actual, flagged = is_label(truth, positive), is_label(guess, positive)

    def count(rows: Array) -> float:
        return int(np.count_nonzero(rows)) if weight is None else float((weight * rows).sum())

    names = (str(positive), f"not {positive}" if negative is None else str(negative))
    return Confusion(
        tp=count(actual & flagged),
        fn=count(actual & ~flagged),
        fp=count(~actual & flagged),
        tn=count(~actual & ~flagged),
        names=Confusion.names if positive == 1 else names,
    )
