"""ROC and precision-recall curves: two readings of the same sweep."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures import decisions
from mlevalkit.measures.areas import area_of_steps, area_under
from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.decisions import OperatingPoint
from mlevalkit.measures.hulls import Hull, joint_hull
from mlevalkit.measures.ranking import ScoredCases, Sweep, scored_cases, sweep
from mlevalkit.support.inputs import Array
from mlevalkit.support.result import Result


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
            raise ValueError(f"The threshold must be one number, not {threshold!r}.")
        with np.errstate(over="ignore"):  # a threshold may lie beyond the range of a float16
            return self.after(int(np.count_nonzero(self.scores >= threshold)))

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
        """Area under the curve."""
        return area_under(self.fp, self.tp)

    def costs(
        self, cost_fp: float = 1, cost_fn: float = 1, prevalence: float | None = None
    ) -> Array:
        """Expected cost per case at every point, by default at these data's own prevalence."""
        prevalence = self.prevalence if prevalence is None else prevalence
        per_fpr, per_fnr = decisions.prices(cost_fp, cost_fn, prevalence)
        return np.asarray(per_fpr * self.fpr + per_fnr * ((self.tp[-1] - self.tp) / self.tp[-1]))

    def best(
        self, cost_fp: float = 1, cost_fn: float = 1, prevalence: float | None = None
    ) -> OperatingPoint:
        """The cheapest point. Among equally cheap ones, that with the highest threshold."""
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

        With `min_recall` alone, the point with the fewest false alarms that reaches it.
        """
        limits = (min_precision, min_recall, max_fpr, max_alerts)
        return self.point(decisions.best_within(self.tp, self.fp, *limits))

    def point(self, index: int, cost: float | None = None) -> OperatingPoint:
        """Point number `index` of the curve."""
        cm = self.after(index)
        return OperatingPoint(float(self.thresholds[index]), cm.fpr, cm.tpr, cost, cm)

    def hull(self) -> Hull:
        """The upper convex hull: what random mixtures of these thresholds can reach."""
        return joint_hull({"": self})

    def precision_recall(self) -> "PrecisionRecallCurve":
        """The precision-recall curve of the same scores."""
        return _precision_recall(Sweep(self.scores, self.tp, self.fp))

    def summary(self) -> dict[str, Any]:
        return {"points": len(self.fpr), "auc": self.auc}


@dataclass(frozen=True, eq=False, repr=False)
class PrecisionRecallCurve(Curve):
    """One point for each distinct score, highest first. Flagging nobody has no precision."""

    precision: Array
    recall: Array

    @property
    def average_precision(self) -> float:
        """Area under the curve's steps."""
        return area_of_steps(self.fp, self.tp)

    def summary(self) -> dict[str, Any]:
        return {"points": len(self.recall), "average_precision": self.average_precision}


def roc(
    y_true: ArrayLike, y_score: ArrayLike, positive: Any = None, weights: ArrayLike | None = None
) -> RocCurve:
    """The true positive rate against the false positive rate, at every threshold.

    >>> curve = roc([1, 0, 1, 0], [0.9, 0.6, 0.6, 0.1])
    >>> curve.fpr.tolist(), curve.tpr.tolist()
    ([0.0, 0.0, 0.5, 1.0], [0.0, 0.5, 1.0, 1.0])
    """
    return roc_of(scored_cases(y_true, y_score, positive, weights))


def roc_of(cases: ScoredCases) -> RocCurve:
    """`roc`, for cases that are already checked."""
    scores, tp, fp = sweep(cases)
    thresholds = np.append(np.inf, scores.astype(np.float64, copy=False))
    return RocCurve(scores, tp, fp, thresholds, fpr=fp / fp[-1], tpr=tp / tp[-1])


def precision_recall(
    y_true: ArrayLike, y_score: ArrayLike, positive: Any = None, weights: ArrayLike | None = None
) -> PrecisionRecallCurve:
    """Precision against recall, at every threshold.

    >>> precision_recall([1, 0, 0, 1], [0.9, 0.6, 0.6, 0.1]).recall.tolist()
    [0.5, 0.5, 1.0]
    """
    return _precision_recall(sweep(scored_cases(y_true, y_score, positive, weights)))


def _precision_recall(counts: Sweep) -> PrecisionRecallCurve:
    scores, tp, fp = counts
    thresholds = scores.astype(np.float64)
    precision, recall = tp[1:] / (tp[1:] + fp[1:]), tp[1:] / tp[-1]
    return PrecisionRecallCurve(scores, tp, fp, thresholds, precision, recall)
