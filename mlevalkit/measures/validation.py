"""Cross-validation: split, fit a fresh model on each training part, and predict the rest."""

from __future__ import annotations

import copy
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.folds import CrossValidation, Fold
from mlevalkit.measures.labels import choose_classes, distinct, is_label, refuse_scores
from mlevalkit.measures.resampling import Resampler, features_and_labels, take
from mlevalkit.measures.splits import check_both_classes, split_inside, split_rows
from mlevalkit.support.inputs import Array, brief, check_same_order, column, columns
from mlevalkit.support.progress_bar import progress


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

    model: a classifier, a regressor, a pipeline or a search. It is copied, never changed.
    X, y: a row of features for each case, and its true label or number.
    cv: a number of shuffled folds, stratified for a classifier; a splitter; a column with each
        row's fold; or a list of (train, test) rows.
    groups: each row's subject. Folds keep subjects whole, as do those inside a search.
    n_jobs: how many folds to run at once. It never changes the result.
    seed: fills each `random_state` left unset.
    positive: the positive label. Not needed for 0/1, −1/+1 or False/True.
    resampler: such as `mk.Smote()`. It sees the training rows only.
    """
    from sklearn.base import clone, is_regressor
    from sklearn.utils.parallel import Parallel, delayed

    truth, positive = _checked(model, X, y, positive)
    subjects = None if groups is None else columns(y=y, groups=groups)[1]
    check_same_order(y=y, cv=cv)
    predicts_numbers = is_regressor(model)
    splits = split_rows(5 if cv is None else cv, X, truth, subjects, not predicts_numbers, seed)
    if positive is not None:
        check_both_classes(splits, is_label(truth, positive))
    model, resampler = _seeded(model, seed), _seeded_resampler(resampler, seed)

    def run_fold(number: int, train: Array, test: Array) -> Fold:
        X_train, X_test = _features(model, X, train, test)
        y_train, y_test = truth[train], truth[test]
        fresh = clone(model)  # it has learnt nothing from any other fold
        if subjects is not None:
            split_inside(fresh, X_train, y_train, subjects[train], resampler is not None)
        if resampler is not None:
            X_train, y_train = copy.deepcopy(resampler).fit_resample(X_train, y_train)

        fresh.fit(X_train, y_train)
        y_pred = np.asarray(fresh.predict(X_test))
        y_score = None if positive is None else _positive_scores(fresh, X_test, positive)
        return Fold(number, fresh, train, test, y_test, y_pred, y_score, positive, predicts_numbers)

    jobs = (delayed(run_fold)(number, *rows) for number, rows in enumerate(splits, start=1))
    folds = Parallel(n_jobs=n_jobs, return_as="generator")(jobs)
    kept = None if subjects is None else subjects.copy()
    return CrossValidation(tuple(progress(folds, "Folds", len(splits))), truth.copy(), kept)


def _checked(model: Any, X: Any, y: ArrayLike, positive: Any) -> tuple[Array, Any]:
    """The truth as an array, and its positive label: None unless there are two classes."""
    from sklearn.base import is_regressor

    if isinstance(model, type) or not hasattr(model, "get_params"):
        raise ValueError(
            f"{brief(model)} is not a scikit-learn model. Give one such as LogisticRegression(), "
            "or let your own class inherit from sklearn.base.ClassifierMixin and BaseEstimator."
        )
    truth = features_and_labels(X, y)
    classes = [] if is_regressor(model) else distinct(truth)
    refuse_scores(classes, "y")
    if len(classes) == 1:
        raise ValueError(
            f"y holds only the label {brief(classes[0])}. A classifier needs two classes."
        )
    if len(classes) == 2 or positive is not None:
        positive, _ = choose_classes(positive, y=truth)
    return truth, positive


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


def _features(model: Any, X: Any, train: Array, test: Array) -> tuple[Any, Any]:
    from sklearn.utils import get_tags

    if get_tags(model).input_tags.pairwise:  # X holds similarities, so its columns are cases too
        X = take(X.T if hasattr(X, "T") else np.transpose(X), train).T
    return take(X, train), take(X, test)


def _positive_scores(model: Any, X: Any, positive: Any) -> Array | None:
    if hasattr(model, "predict_proba"):
        scores = model.predict_proba(X)[:, list(model.classes_).index(positive)]
    elif hasattr(model, "decision_function"):  # it scores the second class
        scores = model.decision_function(X) * (1 if model.classes_[1] == positive else -1)
    else:
        return None
    return column(scores, "The model's scores")
