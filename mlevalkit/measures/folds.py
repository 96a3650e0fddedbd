"""The result of cross-validation: each fold's predictions, and summaries of them."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from mlevalkit.measures.arguments import AnyMeasure, attribute_of, name_of, needed_arguments
from mlevalkit.measures.averaging import AveragedRoc, average_roc
from mlevalkit.measures.binary import Confusion, confusion
from mlevalkit.measures.by_name import OF_SCORES, function_of
from mlevalkit.measures.curves import RocCurve, roc
from mlevalkit.measures.labels import is_label
from mlevalkit.measures.regression import RegressionErrors, regression_errors
from mlevalkit.support.inputs import Array
from mlevalkit.support.result import Result

if TYPE_CHECKING:
    from pandas import DataFrame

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
    predicts_numbers: bool = False

    def confusion(self) -> Confusion:
        """The four cells of this fold's predictions."""
        return confusion(self.y_true, self.y_pred, self.positive)

    def roc(self) -> RocCurve:
        """The ROC curve of this fold's scores."""
        return _roc([self], f"Fold {self.number}")

    def errors(self) -> RegressionErrors:
        """The errors of this fold's predicted numbers. The baseline is the test rows' mean."""
        return regression_errors(self.y_true, self.y_pred)

    def measure(self, measure: AnyMeasure) -> float:
        """One measure of this fold.

        measure: a name, such as "auroc", "recall" or "rmse"; a function of (y_true, y_pred) or
            of (y_true, y_score), such as `mk.auroc`; or a function of this fold.
        """
        if callable(measure) and _takes_a_fold(measure):
            return float(measure(self))
        function = function_of(measure, self.positive)
        reads_scores = self._reads_scores(measure)
        of_numbers = attribute_of(RegressionErrors, measure) is not None
        if self.predicts_numbers and (reads_scores or not (of_numbers or callable(measure))):
            raise ValueError(
                f"This model predicts numbers, and {name_of(measure)!r} is for classes. "
                f"Name one of these, as in .mean('rmse'): {', '.join(RegressionErrors.MEASURES)}."
            )
        if of_numbers and not self.predicts_numbers:
            raise ValueError(
                f"This model predicts classes, and {name_of(measure)!r} is for numbers. "
                "Use a measure such as 'accuracy'."
            )
        if not reads_scores:
            return float(function(self.y_true, self.y_pred))
        if name_of(measure) in ("auroc", "average_precision"):
            _both_classes([self], f"Fold {self.number}")
        scores = _scores([self])
        knows_positive = getattr(function, "keywords", {}).keys() & {"positive", "pos_label"}
        truth = self.y_true if knows_positive else is_label(self.y_true, self.positive).astype(int)
        with _trusting_scores():
            return float(function(truth, scores))

    def _reads_scores(self, measure: AnyMeasure) -> bool:
        """Does `measure` take the scores, or the predictions? A function's arguments tell."""
        if name_of(measure) in OF_SCORES or not callable(measure):
            return name_of(measure) in OF_SCORES
        second = list(inspect.signature(measure).parameters)[1]
        if "score" in second or "prob" in second:
            return True
        if "pred" in second or self.y_score is None:
            return False
        raise ValueError(
            f"Should {name_of(measure)} get labels or scores? Its second argument is {second!r}: "
            "call it y_pred for the predicted labels, or y_score for the scores."
        )

    def summary(self) -> dict[str, Any]:
        return {"number": self.number, "train": len(self.train), "test": len(self.test)}


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(Result):
    """Every fold, and every row's true value `y_true` and, if they were given, `groups`."""

    folds: tuple[Fold, ...]
    y_true: Array
    groups: Array | None = None

    def per_fold(self, measure: AnyMeasure = "auroc") -> Array:
        """One value for each fold.

        measure: a name, such as "auroc", "recall" or "rmse"; a function of (y_true, y_pred) or
            of (y_true, y_score), such as `mk.auroc`; or a function of a `Fold`.
        """
        return np.array([fold.measure(measure) for fold in self.folds])

    def mean(self, measure: AnyMeasure = "auroc") -> float:
        """The mean over the folds of a `measure`, given as for `per_fold`."""
        return float(self.per_fold(measure).mean())

    def mean_roc(self) -> AveragedRoc:
        """The folds' ROC curves, averaged."""
        return average_roc([fold.roc() for fold in self.folds])

    def pooled_roc(self) -> RocCurve:
        """One curve from all folds' scores. It assumes that the folds' scores are comparable."""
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

    def table(self, measures: Sequence[AnyMeasure] | None = None) -> DataFrame:  # type: ignore[override]
        """A row for each fold.

        measures: its columns, each given as for `per_fold`. By default the AUROC where each
            fold has one, and the RMSE and MAE for a regressor.
        """
        return super().table(measures=measures)

    def summary(self) -> dict[str, Any]:
        return {"folds": len(self.folds), "rows": len(self.y_true)}


def _takes_a_fold(function: Callable[..., float]) -> bool:
    needed = needed_arguments(function)
    return len(needed) < 2 and needed != ["y_true"]  # scikit-learn's log_loss needs no second


def _scores(folds: list[Fold]) -> Array:
    scores = [fold.y_score for fold in folds if fold.y_score is not None]
    if folds[0].predicts_numbers:
        raise ValueError("This model predicts numbers, so it has no scores. Read y_pred instead.")
    if not scores:
        raise ValueError(
            "There are no scores. Scores need two classes, and a model with predict_proba or "
            "decision_function. Use a measure of labels, such as 'accuracy' or 'macro_f1'."
        )
    return np.concatenate(scores)


def _both_classes(folds: list[Fold], name: str) -> tuple[Array, Array]:
    scores = _scores(folds)
    is_positive = np.concatenate([is_label(fold.y_true, fold.positive) for fold in folds])
    if is_positive.all() or not is_positive.any():
        missing = "negatives" if is_positive.any() else "positives"
        raise ValueError(f"{name} has no {missing}, so it has no curve. {REMEDY}")
    return is_positive, scores


def _roc(folds: list[Fold], name: str) -> RocCurve:
    with _trusting_scores():
        return roc(*_both_classes(folds, name))


@contextmanager
def _trusting_scores() -> Iterator[None]:
    """A tree's probabilities can all be 0 or 1. Nobody has passed labels by mistake here."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "y_score holds hard predictions")
        yield
