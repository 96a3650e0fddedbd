"""Cross-validation: split, fit a fresh model on each training part, and predict the rest."""

import copy
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.folds import REMEDY, CrossValidation, Fold
from mlevalkit.measures.labels import choose_classes, distinct, is_label, refuse_scores
from mlevalkit.measures.resampling import Resampler, features_and_labels, take
from mlevalkit.support.inputs import Array, column, columns
from mlevalkit.support.progress_bar import progress
from mlevalkit.support.undefined import warn


def cross_validate(
    model: Any,
    X: Any,
    y: ArrayLike,
    cv: Any = 5,
    groups: ArrayLike | None = None,
    n_jobs: int | None = None,
    seed: int | None = 0,
    *,
    positive: Any = None,
    resampler: Any = None,
) -> CrossValidation:
    """Test a scikit-learn model on rows that it was not fitted on, fold by fold.

    `cv` is a splitter, a list of (train, test) rows, or a number of shuffled folds, which are
    stratified for a classifier and keep each of `groups` whole. `resampler` sees training rows
    only. `seed` fills each `random_state` left unset, so `n_jobs` never changes the result.
    """
    from joblib import Parallel, delayed
    from sklearn.base import is_regressor

    if isinstance(model, type) or not hasattr(model, "get_params"):
        raise ValueError(
            f"{model!r} is not a scikit-learn model. Give one such as LogisticRegression(), or "
            "let your own class inherit from sklearn.base.ClassifierMixin and BaseEstimator."
        )
    truth = features_and_labels(X, y)
    groups = None if groups is None else columns(y=y, groups=groups)[1]
    classes = [] if is_regressor(model) else distinct(truth)
    refuse_scores(classes, "y")
    if len(classes) == 1:
        raise ValueError(f"y holds only the label {classes[0]!r}. A classifier needs two classes.")
    if len(classes) == 2 or positive is not None:
        positive, _ = choose_classes(positive, y=truth)
    splits = split_rows(
        5 if cv is None else cv, X, truth, groups, stratify=bool(classes), seed=seed
    )
    if positive is not None:
        _check_both_classes(splits, is_label(truth, positive))
    model, resampler = _seeded(model, seed), _seeded_resampler(resampler, seed)
    jobs = (
        delayed(_run_fold)(number, model, X, truth, train, test, positive, resampler)
        for number, (train, test) in enumerate(splits, start=1)
    )
    folds = Parallel(n_jobs=n_jobs, return_as="generator")(jobs)
    return CrossValidation(tuple(progress(folds, "Folds", len(splits))), truth.copy())


def split_rows(
    cv: Any, X: Any, y: Array, groups: Array | None, stratify: bool, seed: int | None
) -> list[tuple[Array, Array]]:
    """The training rows and the test rows of each fold."""
    from sklearn import model_selection as ms

    if isinstance(cv, Integral):
        plain, grouped = (ms.KFold, ms.GroupKFold)
        if stratify:
            plain, grouped = (ms.StratifiedKFold, ms.StratifiedGroupKFold)
            y = np.unique(y, return_inverse=True)[1]
            if (rarest := np.bincount(y).min()) < cv and y.max() == 1:
                raise ValueError(
                    f"The rarer class has {rarest} cases, so some of {cv} folds would have no "
                    f"positives or no negatives. {REMEDY}"
                )
        cv = (plain if groups is None else grouped)(cv, shuffle=True)
    if hasattr(cv, "split"):
        if getattr(cv, "random_state", 0) is None and getattr(cv, "shuffle", True):
            cv = copy.copy(cv)
            cv.random_state = seed
        cv = cv.split(X, y, groups)
    rows = np.arange(len(y))
    splits = [(rows[train], rows[test]) for train, test in cv]
    if not splits:
        raise ValueError("cv gave no folds. If it is a used-up generator, pass the splitter.")
    return splits


def _check_both_classes(splits: list[tuple[Array, Array]], is_positive: Array) -> None:
    def lacking(rows: Array) -> str:
        count = is_positive[rows].sum()
        return "positives" if count == 0 else "negatives" if count == len(rows) else ""

    for number, (train, _) in enumerate(splits, start=1):
        if missing := lacking(train):
            raise ValueError(f"Fold {number} has no {missing} to train on. {REMEDY}")
    for number, (_, test) in enumerate(splits, start=1):
        if len(test) > 1 and (missing := lacking(test)):  # leave-one-out is meant to be pooled
            warn(f"Fold {number} has no {missing} to test on, so it has no curve. {REMEDY}")
            return


def _seeded(model: Any, seed: int | None) -> Any:
    from sklearn.base import clone

    model = clone(model)
    for name, value in model.get_params().items():
        if name.rpartition("__")[2] == "random_state" and value is None:
            model.set_params(**{name: seed})
    # A search or a calibrator may hold a splitter, whose seed get_params does not list.
    for value in model.get_params().values():
        if hasattr(value, "get_n_splits") and getattr(value, "random_state", 0) is None:
            value.random_state = seed
    return model


def _seeded_resampler(resampler: Any, seed: int | None) -> Any:
    if isinstance(resampler, Resampler) and resampler.seed is None:
        return replace(resampler, seed=seed)
    return _seeded(resampler, seed) if hasattr(resampler, "get_params") else resampler


def _run_fold(
    number: int,
    model: Any,
    X: Any,
    y: Array,
    train: Array,
    test: Array,
    positive: Any,
    resampler: Any,
) -> Fold:
    from sklearn.base import clone
    from sklearn.utils import get_tags

    X_train, y_train, X_test = take(X, train), y[train], take(X, test)
    if get_tags(model).input_tags.pairwise:  # X holds similarities, so its columns are cases too
        X_train, X_test = take(X_train.T, train).T, take(X_test.T, train).T
    if resampler is not None:
        X_train, y_train = copy.deepcopy(resampler).fit_resample(X_train, y_train)
    fitted = clone(model).fit(X_train, y_train)
    scores = None if positive is None else _positive_scores(fitted, X_test, positive)
    predictions = np.asarray(fitted.predict(X_test))
    return Fold(number, fitted, train, test, y[test], predictions, scores, positive)


def _positive_scores(model: Any, X: Any, positive: Any) -> Array | None:
    if hasattr(model, "predict_proba"):
        scores = model.predict_proba(X)[:, list(model.classes_).index(positive)]
    elif hasattr(model, "decision_function"):  # it scores the second class
        scores = model.decision_function(X) * (1 if model.classes_[1] == positive else -1)
    else:
        return None
    return column(scores, "The model's scores")
