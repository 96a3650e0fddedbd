"""Gathering a report's columns into `Predictions`, and refusing those that no task can measure."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mlevalkit.files.cells import flag, refuse_too_many_rows
from mlevalkit.files.predictions import Predictions, check_task
from mlevalkit.measures.labels import choose_classes, distinct, is_label, listing, refuse_scores
from mlevalkit.support.inputs import Array, check_same_order, columns, finite, numeric

MOST_MODELS = 12
MOST_CLASSES = 1000
LARGEST_VALUE = 1e70  # beyond this, the variance of squared errors overflows


def checked_predictions(
    y_true: Any, y_score: Any, positive: Any, task: str | None, by: Any
) -> Predictions:
    if not isinstance(y_true, Predictions):
        data = _from_columns(y_true, y_score, positive, task or "binary")
    elif y_score is not None or positive is not None or task not in (None, y_true.task):
        raise ValueError("Give the columns, the positive label and the task to read_predictions.")
    else:
        data = y_true
    if by is not None:
        check_same_order(y_true=y_true, by=by)
        name = getattr(by, "name", None)
        data = replace(data, groups=_groups(by, data), group_name=str(name or "subgroup"))
    _refuse_what_cannot_be_evaluated(data)
    return data


def _from_columns(y_true: Any, y_score: Any, positive: Any, task: str) -> Predictions:
    check_task(task, positive)
    if y_score is None:
        raise ValueError(
            "Give y_true and y_score. For a file, use mk.report(mk.read_predictions(path))."
        )
    if isinstance(y_score, Mapping) or hasattr(y_score, "columns"):
        keys = list(y_score.keys() if isinstance(y_score, Mapping) else y_score.columns)
        names = [str(key) for key in keys]
        if not names or len(set(names)) < len(names):
            raise ValueError("y_score needs one or more columns, each with a name of its own.")
        given = {f"y_score[{key!r}]": y_score[key] for key in keys}
    else:
        name = getattr(y_score, "name", None)
        names = [str(name or ("score" if task == "binary" else "prediction"))]
        given = {"y_score": y_score}
    truth, *arrays = columns(y_true=y_true, **given)
    refuse_too_many_rows(len(truth))
    named, classes = dict(zip(given, arrays, strict=True)), None
    if task == "regression":
        truth, arrays = finite(truth, "y_true"), [finite(a, name) for name, a in named.items()]
    elif task != "multiclass":
        sides = {"y_pred": np.concatenate(arrays)} if task == "labels" else {}
        if task == "binary" and len(labels := distinct(truth)) > 2:
            raise ValueError(
                f"y_true holds {listing(labels)}, not two labels. The true labels come first. "
                "For other kinds of prediction, give task='multiclass' or task='regression'."
            )
        positive, negative = choose_classes(positive, y_true=truth, **sides)
        classes = (str(positive), "negative" if negative is None else str(negative))
        truth = is_label(truth, positive).astype(np.int64)
        if task == "labels":
            arrays = [is_label(array, positive).astype(np.int64) for array in arrays]
        else:
            arrays = [numeric(array, name) for name, array in named.items()]
    truth_name = str(getattr(y_true, "name", None) or "y_true")
    scores = dict(zip(names, arrays, strict=True))
    return Predictions(truth, scores, task, classes, truth_name=truth_name)


def _groups(by: Any, data: Predictions) -> Array:
    if isinstance(by, str):
        raise ValueError(f"by must hold each case's subgroup, as in by=table[{by!r}].")
    groups = np.asarray(by, dtype=object)
    if groups.shape != data.y_true.shape:
        raise ValueError(
            f"by has the shape {groups.shape}, and y_true has {len(data.y_true)} rows. "
            "Give one subgroup for each case."
        )
    return groups


def _refuse_what_cannot_be_evaluated(data: Predictions) -> None:
    if len(data.scores) > MOST_MODELS:
        raise ValueError(f"{len(data.scores)} models are too many. Choose {MOST_MODELS} at most.")
    if data.classes and data.y_true.min() == data.y_true.max():
        present = data.classes[0 if data.y_true[0] else 1]
        missing = "negative" if data.y_true[0] else "positive"
        raise ValueError(
            f"Every label in {data.truth_name!r} is {present!r}, so there is no {missing} case. "
            "An evaluation needs both classes."
        )
    if data.task == "regression":
        largest = max(abs(values).max() for values in [data.y_true, *data.scores.values()])
        if largest > LARGEST_VALUE:
            raise ValueError(f"Some values are beyond {LARGEST_VALUE:g}. Correct or rescale them.")
    if data.task == "multiclass":
        actual = distinct(data.y_true)
        refuse_scores(actual, "y_true")
        for name, values in data.scores.items():
            predicted = distinct(values)
            refuse_scores(predicted, "y_pred")
            if (count := len({*actual, *predicted})) > MOST_CLASSES:
                raise ValueError(
                    f"There are {count:,} classes, and the limit is {MOST_CLASSES:,}. "
                    f"If they are amounts, choose regression with {flag('task')}."
                )
            if not set(actual) & set(predicted):
                raise ValueError(
                    f"The truth holds {listing(actual)}, but {name!r} holds {listing(predicted)}. "
                    "They share no label: write both in the same way."
                )
