"""ROC and precision-recall curves: both come from the counts at every threshold."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures import decisions
from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.decisions import OperatingPoint
from mlevalkit.measures.hulls import Hull, joint_hull
from mlevalkit.measures.ranking import scored_cases
from mlevalkit.support.inputs import Array, brief
from mlevalkit.support.result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Curve(Result):
    """The counts behind either curve: `tp` and `fp` for "flag nobody", then for each score."""

    scores: Array
    tp: Array
    fp: Array
    thresholds: Array

    @property
    def prevalence(self) -> float:
        """Share of the cases that are positive."""
        return float(self.tp[-1] / (self.tp[-1] + self.fp[-1]))

    def at(self, threshold: float) -> Confusion:
        """The confusion matrix when `score >= threshold` means positive."""
        if np.ndim(threshold) or isinstance(threshold, str | None) or threshold != threshold:
            raise ValueError(f"The threshold must be one number, not {brief(threshold)}.")
        with np.errstate(over="ignore"):  # a threshold may lie beyond the range of a float16
            return self.after(int(np.count_nonzero(self.scores >= threshold)))

    def plot(
        self, ax: Axes | None = None, label: str | None = None, shade: bool = False, **look: Any
    ) -> Axes:
        """Draw the curve on `ax`, or on a new figure.

        label: its name in the legend.
        shade: whether to fill the area under it.
        look: matplotlib's options for the line, such as color= or linestyle=.
        """
        return self._draw(ax, label=label, shade=shade, **look)

    def after(self, steps: int) -> Confusion:
        """The confusion matrix when the highest `steps` distinct scores are flagged."""
        tp, fp = self.tp[steps], self.fp[steps]
        return Confusion(tp=tp, fn=self.tp[-1] - tp, fp=fp, tn=self.fp[-1] - fp)


@dataclass(frozen=True, eq=False, repr=False)
class RocCurve(Curve):
    """(0, 0), whose threshold is named `inf`, then one point for each distinct score."""

    fpr: Array
    tpr: Array

    @property
    def auc(self) -> float:
        """Area under the curve: a trapezoid for each step to the right."""
        # Whole counts stay exact until the last division. Weights could overflow, so use rates.
        x, y = (self.fpr, self.tpr) if self.tp.dtype.kind == "f" else (self.fp, self.tp)
        widths, heights = np.diff(x), (y[:-1] + y[1:]) / 2
        return min(1.0, float((widths * heights).sum() / (float(x[-1]) * float(y[-1]))))

    def costs(
        self, cost_fp: float = 1, cost_fn: float = 1, prevalence: float | None = None
    ) -> Array:
        """Expected cost per case at every point.

        cost_fp, cost_fn: the costs of one false positive and of one false negative.
        prevalence: the share of positives in use. By default, that of these data.
        """
        prevalence = self.prevalence if prevalence is None else prevalence
        per_fpr, per_fnr = decisions.prices(cost_fp, cost_fn, prevalence)
        return np.asarray(per_fpr * self.fpr + per_fnr * ((self.tp[-1] - self.tp) / self.tp[-1]))

    def best(
        self, cost_fp: float = 1, cost_fn: float = 1, prevalence: float | None = None
    ) -> OperatingPoint:
        """The cheapest point. Among equally cheap ones, that with the highest threshold.

        `cost_fp`, `cost_fn` and `prevalence` are as for `costs`.
        """
        costs = self.costs(cost_fp, cost_fn, prevalence)
        first = int(np.argmax(costs <= costs.min() * (1 + decisions.ROUNDING)))
        return self.point(first, float(costs[first]))

    def constrained(
        self,
        *,
        min_precision: float | None = None,
        min_recall: float | None = None,
        max_fpr: float | None = None,
        max_alerts: float | None = None,
    ) -> OperatingPoint:
        """The point that finds the most positives within all the limits given.

        min_precision, min_recall, max_fpr: limits on those rates, each from 0 to 1.
        max_alerts: the most cases that may be flagged.

        With `min_recall` alone, the point with the fewest false positives that reaches it.
        """
        limits = (min_precision, min_recall, max_fpr, max_alerts)
        return self.point(decisions.best_within(self.tp, self.fp, *limits))

    def point(self, index: int, cost: float | None = None) -> OperatingPoint:
        """Point number `index` of the curve, with `cost` noted on it if given."""
        cm = self.after(index)
        return OperatingPoint(float(self.thresholds[index]), cm.fpr, cm.tpr, cost, cm)

    def hull(self) -> Hull:
        """The upper convex hull: what random mixtures of these thresholds can reach."""
        return joint_hull({"": self})

    def precision_recall(self) -> PrecisionRecallCurve:
        """The precision-recall curve: the same running counts, read another way."""
        tp, fp = self.tp[1:], self.fp[1:]  # flagging nobody has no precision
        precision, recall = tp / (tp + fp), tp / tp[-1]
        counts = self.scores, self.tp, self.fp
        return PrecisionRecallCurve(*counts, self.thresholds[1:], precision, recall)

    def summary(self) -> dict[str, Any]:
        return {"points": len(self.fpr), "auc": self.auc}


@dataclass(frozen=True, eq=False, repr=False)
class PrecisionRecallCurve(Curve):
    """One point for each distinct score, highest first. Flagging nobody has no precision."""

    precision: Array
    recall: Array

    @property
    def average_precision(self) -> float:
        """Area under the curve's steps: each gain in recall, times the precision there."""
        return min(1.0, float((np.diff(self.tp) * self.precision).sum() / self.tp[-1]))

    def summary(self) -> dict[str, Any]:
        return {"points": len(self.recall), "average_precision": self.average_precision}


def roc(
    y_true: ArrayLike, y_score: ArrayLike, positive: Any = None, weights: ArrayLike | None = None
) -> RocCurve:
    """The true positive rate against the false positive rate, at every threshold.

    y_true: the true label of each case.
    y_score: the model's scores, where a higher score means more likely to be positive.
    positive: the positive label. Not needed for 0/1, −1/+1 or False/True.
    weights: how many cases each row stands for.

    >>> curve = roc([1, 0, 1, 0], [0.9, 0.6, 0.6, 0.1])
    >>> curve.fpr.tolist(), curve.tpr.tolist()
    ([0.0, 0.0, 0.5, 1.0], [0.0, 0.5, 1.0, 1.0])
    """
    is_positive, scores, weight = scored_cases(y_true, y_score, positive, weights)

    # Sort the cases from the highest score down.
    order = np.argsort(scores)[::-1]
    scores, is_positive = scores[order], is_positive[order]
    copies = np.int64(1) if weight is None else weight[order]

    # Start with nobody flagged, and count each class as the threshold falls past each case.
    tp = np.append(0, copies * is_positive).cumsum()
    fp = np.append(0, copies * ~is_positive).cumsum()

    # A threshold cannot separate equal scores, so a tie keeps only the counts after its last case.
    if (ties := np.flatnonzero(scores[:-1] == scores[1:])).size:
        scores, tp, fp = np.delete(scores, ties), np.delete(tp, ties + 1), np.delete(fp, ties + 1)

    thresholds = np.append([np.inf], scores).astype(float, copy=False)
    negatives, positives = fp[-1], tp[-1]
    return RocCurve(scores, tp, fp, thresholds, fpr=fp / negatives, tpr=tp / positives)


def precision_recall(
    y_true: ArrayLike, y_score: ArrayLike, positive: Any = None, weights: ArrayLike | None = None
) -> PrecisionRecallCurve:
    """Precision against recall, at every threshold.

    y_true: the true label of each case.
    y_score: the model's scores, where a higher score means more likely to be positive.
    positive: the positive label. Not needed for 0/1, −1/+1 or False/True.
    weights: how many cases each row stands for.

    >>> precision_recall([1, 0, 0, 1], [0.9, 0.6, 0.6, 0.1]).recall.tolist()
    [0.5, 0.5, 1.0]
    """
    return roc(y_true, y_score, positive, weights).precision_recall()
