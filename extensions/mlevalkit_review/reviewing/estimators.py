"""What the review needs to know of estimators, splitters and measures."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from sklearn import metrics
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.model_selection import check_cv

from mlevalkit.support.inputs import Array
from mlevalkit_review.reviewing.trail import Measure

FOLDS_KEPT = 10
# These learn nothing from the rows, or only which categories there are.
HARMLESS = (
    *("Normalizer", "PolynomialFeatures", "FunctionTransformer", "Binarizer", "HashingVectorizer"),
    *("LabelEncoder", "LabelBinarizer", "MultiLabelBinarizer", "OneHotEncoder", "OrdinalEncoder"),
    *("Pipeline", "ColumnTransformer", "FeatureUnion", "DictVectorizer", "FeatureHasher"),
)
RANKING = ("roc", "auroc", "average_precision", "precision_recall_curve", "Roc", "PrecisionRecall")


def unfitted(estimator: Any) -> Any:
    try:
        return clone(estimator)
    except Exception:  # it only has the methods of one
        return None


def predicts_amounts(estimator: Any) -> bool:
    return hasattr(estimator, "__sklearn_tags__") and is_regressor(estimator)


def settings_of(estimator: Any) -> str:
    if hasattr(estimator, "get_params"):
        settings = estimator.get_params()
    else:
        names = inspect.signature(type(estimator).__init__).parameters
        settings = {name: getattr(estimator, name, None) for name in names}
    plain = {name: each for name, each in settings.items() if not hasattr(each, "fit")}
    return f"{type(estimator)} {plain}"


def members(estimator: Any) -> list[Any]:
    inner = estimator.get_params().values() if hasattr(estimator, "get_params") else ()
    return [estimator, *(each for each in inner if hasattr(each, "fit"))]


def is_harmless(estimator: Any) -> bool:
    return all(
        type(each).__name__ in HARMLESS
        or getattr(each, "strategy", "") == "constant"
        or _counts_every_word(each)
        for each in members(estimator)
    )


def _counts_every_word(step: Any) -> bool:
    is_counter = type(step).__name__ == "CountVectorizer"
    return is_counter and (step.min_df, repr(step.max_df), step.max_features) == (1, "1.0", None)


def uses_labels(estimator: Any) -> bool:
    return any(
        hasattr(each, "get_support") or hasattr(each, "fit_resample") or "Target" in str(type(each))
        for each in members(estimator)
    )


class RecordingSplitter:
    """Hands out the same folds at the same moments, so that random numbers are drawn as before."""

    def __init__(self, cv: Any, estimator: Any, truth: Any) -> None:
        self.inner = check_cv(cv, truth, classifier=is_classifier(estimator))
        self.folds: list[tuple[Array, Array]] = []

    def split(self, *args: Any, **options: Any) -> Iterator[Any]:
        for fold in self.inner.split(*args, **options):
            if len(self.folds) < FOLDS_KEPT:
                self.folds.append(fold)
            yield fold

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "inner"), name)


def measure_by(estimator: Any, scoring: Any = None) -> Measure:
    """The first of scikit-learn's `scoring`, or the estimator's own `score`."""
    if isinstance(scoring, dict | list | tuple | set):
        scoring = next(iter(scoring.values() if isinstance(scoring, dict) else scoring))
    if scoring is None:
        scoring = "r2" if predicts_amounts(estimator) else "accuracy"
    plain = {"accuracy": metrics.accuracy_score, "r2": metrics.r2_score}
    name = scoring if isinstance(scoring, str) else "score"
    return Measure(name, metrics.get_scorer(scoring), plain.get(name))


def scores_of(model: Any, features: Any) -> Any:
    scores = (getattr(model, "predict_proba", None) or model.decision_function)(features)
    return scores[:, 1] if np.shape(scores)[1:] == (2,) else scores


AUROC = Measure(
    "roc_auc",
    lambda model, features, truth: metrics.roc_auc_score(truth, scores_of(model, features)),
    metrics.roc_auc_score,
)


def measure_from(
    function: Callable[..., Any], options: dict[str, Any], method: str, adapt: Callable[[Any], Any]
) -> Measure:
    """`function` was given `adapt` of what the model's `method` gave."""
    options = {name: value for name, value in options.items() if name != "sample_weight"}

    def of_predictions(truth: Any, predicted: Any) -> float:
        return float(function(truth, predicted, **options))

    def score(model: Any, features: Any, truth: Any) -> float:
        return of_predictions(truth, adapt(getattr(model, method)(features)))

    return Measure(function.__name__.removesuffix("_score"), score, of_predictions)
