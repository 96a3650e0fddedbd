"""What cross-validation leaves: each fold's predictions, and ways to sum them up."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlevalkit.measures.binary import Confusion, confusion
from mlevalkit.measures.curves import RocCurve, roc_of
from mlevalkit.measures.labels import is_label
from mlevalkit.measures.ranking import ScoredCases
from mlevalkit.measures.working import measure_of
from mlevalkit.support.inputs import Array
from mlevalkit.support.result import Result

REMEDY = (
    "Use stratified folds (cv=5, StratifiedKFold or StratifiedGroupKFold), fewer folds, "
    "or more cases of the rare class."
)


@dataclass(frozen=True, eq=False, repr=False)
class Fold(Result):
    """A model fitted on the `train` rows, and its predictions for the `test` rows.

    `y_score` and `positive` are None unless the model scores one of two classes.
    """

    number: int
    model: Any
    train: Array
    test: Array
    y_true: Array
    y_pred: Array
    y_score: Array | None
    positive: Any

    def confusion(self) -> Confusion:
        """The four cells of this fold's predictions."""
        return confusion(self.y_true, self.y_pred, self.positive)

    def roc(self) -> RocCurve:
        """The ROC curve of this fold's scores."""
        return _roc([self], f"Fold {self.number}")

    def measure(self, measure: str | Callable[["Fold"], float]) -> float:
        """A measure by name, as in "auroc" or "recall", or any function of this fold."""
        if callable(measure):
            return float(measure(self))
        if measure == "accuracy":  # unlike the rest, it suits any number of classes
            return float(np.mean(self.y_true == self.y_pred))
        if measure == "auroc":
            return self.roc().auc
        if measure == "average_precision":
            return self.roc().precision_recall().average_precision
        return measure_of(self.confusion(), measure)

    def summary(self) -> dict[str, Any]:
        return {"number": self.number, "train": len(self.train), "test": len(self.test)}


@dataclass(frozen=True, eq=False, repr=False)
class AveragedRoc(Result):
    """Mean TPR at each FPR. `low` to `high` is the folds' range, not a confidence interval."""

    fpr: Array
    tpr: Array
    low: Array
    high: Array
    auc: float
    curves: tuple[RocCurve, ...]


def average_roc(curves: list[RocCurve]) -> AveragedRoc:
    """Average curves vertically. The area under the result is the mean of their areas."""
    if not curves:
        raise ValueError("There are no curves to average. Give a list of mk.roc results.")
    grid = np.unique(np.concatenate([curve.fpr for curve in curves]))
    # A curve can rise straight up, so read each FPR twice: on arriving, and on leaving.
    heights = np.array([_arriving_and_leaving(curve, grid) for curve in curves])
    auc = float(np.mean([curve.auc for curve in curves]))
    spread = heights.min(axis=0), heights.max(axis=0)
    return AveragedRoc(grid.repeat(2), heights.mean(axis=0), *spread, auc, tuple(curves))


def _arriving_and_leaving(curve: RocCurve, grid: Array) -> Array:
    first = curve.fpr.searchsorted(grid, side="left")
    leaving = np.interp(grid, curve.fpr, curve.tpr)
    arriving = np.where(curve.fpr[first] == grid, curve.tpr[first], leaving)
    return np.column_stack([arriving, leaving]).ravel()


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(Result):
    """Every fold, and the true value `y_true` of every row."""

    folds: tuple[Fold, ...]
    y_true: Array

    def per_fold(self, measure: str | Callable[[Fold], float] = "auroc") -> Array:
        """One value for each fold. See `Fold.measure`."""
        return np.array([fold.measure(measure) for fold in self.folds])

    def mean(self, measure: str | Callable[[Fold], float] = "auroc") -> float:
        """The mean over the folds."""
        return float(self.per_fold(measure).mean())

    def mean_roc(self) -> AveragedRoc:
        """The folds' ROC curves, averaged."""
        return average_roc([fold.roc() for fold in self.folds])

    def pooled_roc(self) -> RocCurve:
        """One curve from all folds' scores. It compares scores of different models: take care."""
        return _roc(list(self.folds), "The tested data")

    @property
    def y_score(self) -> Array:
        """Each row's out-of-fold score: `nan` if never tested, the mean if tested repeatedly."""
        rows = np.concatenate([fold.test for fold in self.folds])
        total = np.bincount(rows, _scores(list(self.folds)), len(self.y_true))
        with np.errstate(invalid="ignore"):
            return total / np.bincount(rows, minlength=len(self.y_true))

    @property
    def y_pred(self) -> Array:
        """Each row's out-of-fold prediction."""
        rows = np.concatenate([fold.test for fold in self.folds])
        if not np.array_equal(np.sort(rows), np.arange(len(self.y_true))):
            raise ValueError("These folds do not test every row once. Read each fold's y_pred.")
        return np.concatenate([fold.y_pred for fold in self.folds])[rows.argsort()]

    def summary(self) -> dict[str, Any]:
        return {"folds": len(self.folds), "rows": len(self.y_true)}


def _scores(folds: list[Fold]) -> Array:
    scores = [fold.y_score for fold in folds if fold.y_score is not None]
    if not scores:
        raise ValueError(
            "There are no scores: that takes two classes, and a model with predict_proba or "
            "decision_function. Use 'accuracy', or a function of fold.y_true and fold.y_pred."
        )
    return np.concatenate(scores)


def _roc(folds: list[Fold], name: str) -> RocCurve:
    scores = _scores(folds)
    is_positive = np.concatenate([is_label(fold.y_true, fold.positive) for fold in folds])
    if is_positive.all() or not is_positive.any():
        missing = "negatives" if is_positive.any() else "positives"
        raise ValueError(f"{name} has no {missing}, so it has no curve. {REMEDY}")
    return roc_of(ScoredCases(is_positive, scores))
