"""Which rows each fold trains on and tests on, with scikit-learn's splitters."""

import copy
from numbers import Integral
from typing import Any

import numpy as np

from mlevalkit.measures.folds import REMEDY
from mlevalkit.measures.labels import distinct
from mlevalkit.support.inputs import Array, columns
from mlevalkit.support.undefined import warn


def split_rows(
    cv: Any, X: Any, y: Array, groups: Array | None, stratify: bool, seed: int | None
) -> list[tuple[Array, Array]]:
    """The training rows and the test rows of each fold."""
    from sklearn import model_selection as ms

    if not isinstance(cv, Integral) and _names_each_rows_fold(cv):
        cv = _folds_named(columns(y=y, cv=cv)[1], groups)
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
        cv = _split(cv, X, y, groups)
    rows = np.arange(len(y))
    splits = [(rows[train], rows[test]) for train, test in cv]
    if not splits:
        raise ValueError(
            "cv gave no folds. A generator can be used only once, so pass the splitter itself."
        )
    return splits


def _names_each_rows_fold(cv: Any) -> bool:
    if isinstance(cv, str):
        raise ValueError(f"cv must hold each row's fold, as in cv=table[{cv!r}].")
    is_sequence = hasattr(cv, "__len__") and not hasattr(cv, "split")
    return is_sequence and len(cv) > 0 and not isinstance(next(iter(cv)), tuple | list | np.ndarray)


def _folds_named(names: Array, groups: Array | None) -> list[tuple[Array, Array]]:
    """Each name is a fold's test rows. As in scikit-learn, rows with −1 are only trained on."""
    tests = [names == name for name in distinct(names) if name != -1]
    if not tests or tests[0].all():
        raise ValueError("cv puts every row in the same fold. Give two or more folds.")
    if groups is not None and any(set(groups[t]) & set(groups[~t]) for t in tests):
        raise ValueError(
            "The folds in cv split some of the groups. Give a number of folds, or leave out groups."
        )
    return [(np.flatnonzero(~test), np.flatnonzero(test)) for test in tests]


def check_both_classes(splits: list[tuple[Array, Array]], is_positive: Array) -> None:
    """Refuse a fold that cannot learn both classes, and warn of one that cannot test both."""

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


def _split(splitter: Any, X: Any, y: Array, groups: Array | None) -> Any:
    from sklearn.model_selection import StratifiedGroupKFold
    from sklearn.utils import check_random_state

    if type(splitter) is StratifiedGroupKFold and splitter.shuffle and groups is not None:
        # scikit-learn 1.7 shuffles the groups' class counts but not the groups, and so loses the
        # stratification. Renumbering the groups at random gives the folds of later versions.
        names, codes = np.unique(groups, return_inverse=True)
        groups = check_random_state(splitter.random_state).permutation(len(names)).argsort()[codes]
        splitter = StratifiedGroupKFold(splitter.n_splits)
    return splitter.split(X, y, groups)


def split_inside(model: Any, X: Any, y: Array, groups: Array, is_resampled: bool) -> None:
    """Give its folds to a search or the like, alone or in a pipeline, with subjects kept whole.

    Handing over the folds works for every such model. Few of them accept `groups` in `fit`.
    """
    from sklearn.pipeline import Pipeline

    if isinstance(model, Pipeline):
        for _, step in model.steps:
            split_inside(step, X, y, groups, is_resampled)
            is_resampled = is_resampled or hasattr(step, "fit_resample")
    elif _needs_groups(splitter := _inner_splitter(model, groups)):
        if is_resampled:
            raise ValueError(
                "Resampled rows have no groups for the model's own cv to split by. Resample "
                "inside the search, with imbalanced-learn's Pipeline, or use class_weight."
            )
        model.cv = list(_split(splitter, X, y, groups))


def _inner_splitter(model: Any, groups: Array) -> Any:
    """The model's own splitter. Where it has only a number of folds, one that splits by group."""
    from sklearn.base import is_classifier
    from sklearn.model_selection import GroupKFold, StratifiedGroupKFold
    from sklearn.preprocessing import TargetEncoder

    cv = getattr(model, "cv", "none")
    if isinstance(model, TargetEncoder) or not (cv is None or isinstance(cv, Integral)):
        return cv  # an encoder takes no list of folds, and chooses nothing
    folds = min(cv or 5, len(distinct(groups)))
    return (StratifiedGroupKFold if is_classifier(model) else GroupKFold)(folds)


def _needs_groups(cv: Any) -> bool:
    if hasattr(cv, "get_metadata_routing"):
        return bool(cv.get_metadata_routing().consumes("split", ["groups"]))
    return hasattr(cv, "get_n_splits")  # a user's own splitter may
