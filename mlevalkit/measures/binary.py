"""The confusion matrix for two classes, and every measure that its four cells give."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.labels import choose_classes, is_label
from mlevalkit.measures.working import Working, show_working
from mlevalkit.support.inputs import Array, number, weighted_columns
from mlevalkit.support.result import Result
from mlevalkit.support.undefined import no_value, ratio

CELLS = ("tp", "fn", "fp", "tn")
NO_CASES = "The table has no cases"
NO_POSITIVES = "No case is actually positive"
NO_NEGATIVES = "No case is actually negative"


@dataclass(frozen=True, kw_only=True, repr=False)
class Confusion(Result):
    """True positives, false negatives, false positives and true negatives, as counts or shares.

    >>> Confusion(tp=30, fn=20, fp=10, tn=140).precision
    0.75
    """

    tp: float
    fn: float
    fp: float
    tn: float
    names: tuple[str, str] = field(default=("positive", "negative"), compare=False)

    def __post_init__(self) -> None:
        for cell in CELLS:  # Python's own numbers cannot overflow as numpy's do
            object.__setattr__(self, cell, number(getattr(self, cell), cell))

    @property
    def total(self) -> float:
        """All cases."""
        return self.tp + self.fn + self.fp + self.tn

    @property
    def prevalence(self) -> float:
        """Share of all cases that are positive."""
        return ratio(self.tp + self.fn, self.total, undefined=NO_CASES)

    @property
    def accuracy(self) -> float:
        """Share of all cases that are classified correctly."""
        return ratio(self.tp + self.tn, self.total, undefined=NO_CASES)

    @property
    def error(self) -> float:
        """Share of all cases that are classified wrongly."""
        return ratio(self.fp + self.fn, self.total, undefined=NO_CASES)

    @property
    def recall(self) -> float:
        """Share of actual positives that are found. Also `sensitivity` and `tpr`."""
        return ratio(self.tp, self.tp + self.fn, undefined=NO_POSITIVES)

    sensitivity = tpr = recall

    @property
    def fnr(self) -> float:
        """Share of actual positives that are missed."""
        return ratio(self.fn, self.tp + self.fn, undefined=NO_POSITIVES)

    @property
    def specificity(self) -> float:
        """Share of actual negatives that are cleared."""
        return ratio(self.tn, self.tn + self.fp, undefined=NO_NEGATIVES)

    @property
    def fpr(self) -> float:
        """Share of actual negatives that are flagged."""
        return ratio(self.fp, self.tn + self.fp, undefined=NO_NEGATIVES)

    @property
    def precision(self) -> float:
        """Share of predicted positives that are positive."""
        return ratio(self.tp, self.tp + self.fp, undefined="Nothing was predicted positive")

    @property
    def npv(self) -> float:
        """Share of predicted negatives that are negative."""
        return ratio(self.tn, self.tn + self.fn, undefined="Nothing was predicted negative")

    @property
    def balanced_accuracy(self) -> float:
        """Mean of recall and specificity."""
        return (self.recall + self.specificity) / 2 if self.total else no_value(NO_CASES)

    @property
    def f1(self) -> float:
        """Harmonic mean of precision and recall: 2TP / (2TP + FP + FN)."""
        return self.fbeta(1)

    def fbeta(self, beta: float) -> float:
        """Like F1, but a false negative weighs beta² times as much as a false positive."""
        weight = number(beta, "beta") ** 2
        hits = (1 + weight) * self.tp
        why = "Nothing was predicted positive" + " or is actually positive" * (beta > 0)
        return ratio(hits, hits + weight * self.fn + self.fp, undefined=why)

    @property
    def mcc(self) -> float:
        """Matthews correlation between truth and prediction, from −1 to 1."""
        tp, fn, fp, tn = self._exact_shares()
        margins = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
        if not margins:
            return no_value("All cases have the same prediction, or the same actual class")
        agreement = tp * tn - fp * fn
        return math.copysign(math.sqrt(agreement**2 / margins), agreement)

    @property
    def mutual_information(self) -> float:
        """Bits that a prediction tells about the truth."""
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
        """Cost per case, when each kind of error has a price and right answers are free."""
        bill = number(cost_fp, "cost_fp") * self.fp + number(cost_fn, "cost_fn") * self.fn
        return ratio(bill, self.total, undefined=NO_CASES)

    def swapped(self) -> "Confusion":
        """The same predictions, with the other class called positive."""
        names = self.names if self.names == Confusion.names else (self.names[1], self.names[0])
        return Confusion(tp=self.tn, fn=self.fp, fp=self.fn, tn=self.tp, names=names)

    def matrix(self, truth: str = "rows", positive_first: bool = True) -> Array:
        """The cells in any of the four layouts. scikit-learn's is `positive_first=False`."""
        return lay_out([[self.tp, self.fn], [self.fp, self.tn]], truth, not positive_first)

    def explain(self, measure: str, beta: float | None = None) -> Working:
        """Show the formula for `measure`, this table's numbers in it, and what the result means."""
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
