"""A report's inputs as `Predictions`. Those that no task can measure are refused."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mlevalkit.measures.labels import choose_classes, distinct, is_label, listing, refuse_scores
from mlevalkit.support.inputs import (
    Array,
    brief,
    check_same_order,
    column,
    columns,
    finite,
    numeric,
    refuse,
)
from mlevalkit_review.files.cells import Column, flag, refuse_too_many
from mlevalkit_review.files.classes import key_of, merge_yes_and_no
from mlevalkit_review.files.numerals import read_numerals
from mlevalkit_review.files.predictions import Predictions, check_task
from mlevalkit_review.files.repeats import names_a_case, with_repeats_as_subjects
from mlevalkit_review.files.times import read_times
from mlevalkit_review.reporting.models import (
    folds_by_model,
    from_probabilities,
    out_of_fold,
    tables_of_probabilities,
    with_folds,
)

MOST_MODELS = 12
MOST_CLASSES = 1000
LARGEST_VALUE = 1e70  # beyond this, the variance of squared errors overflows


def checked_predictions(
    y_true: Any, y_score: Any, positive: Any, task: str | None, classes: Any, **further: Any
) -> Predictions:
    """`further` holds `by`, `time`, `subject` and `second_truth`: a value for each row, or None."""
    rows, total = None, None
    if isinstance(y_true, Predictions):
        has_options = any(each is not None for each in (y_score, positive, classes))
        if has_options or task not in (None, y_true.task):
            raise ValueError(
                "Give the columns, the positive label and the task to read_predictions."
            )
        data = y_true
    elif results := folds_by_model(y_true):
        if y_score is not None:
            raise ValueError("To compare results, give a dict of them: {'a': first, 'b': second}.")
        first = next(iter(results.values()))
        (rows, predicted, task, notes), total = out_of_fold(results, task), len(first.y_true)
        if positive not in (None, first.folds[0].positive):
            raise ValueError("Give the positive label to cross_validate, which made the scores.")
        positive = first.folds[0].positive if task in ("binary", "labels") else None
        data = replace(_from_columns(first.y_true[rows], predicted, positive, task), notes=notes)
        data = with_folds(data, results, rows)
        if further.get("subject") is None and first.groups is not None:
            further["subject"] = pd.Series(first.groups, name="groups")
    elif tables := tables_of_probabilities(y_true, y_score, classes, task):
        data = from_probabilities(y_true, tables, classes, positive, task)
    else:
        data = _from_columns(y_true, y_score, positive, task or "binary")
    data = replace(data, truth_name=str(getattr(y_true, "name", None) or data.truth_name))
    index: Any = getattr(y_true, "index", None)
    if further.get("subject") is None and names_a_case(name := str(getattr(index, "name", ""))):
        data = with_repeats_as_subjects(data, {name: list(map(str, index))})
    for option, given in further.items():
        if given is not None:
            check_same_order(y_true=y_true, **{option: given})
            values = _one_for_each(option, given, total or len(data.y_true))
            name = str(getattr(given, "name", None) or {"by": "subgroup"}.get(option, option))
            data = _with(data, option, values if rows is None else values.iloc[rows], name)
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
    refuse_too_many("rows", len(truth))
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
    scores = dict(zip(names, arrays, strict=True))
    return Predictions(truth, scores, task, classes)


def _one_for_each(option: str, given: Any, cases: int) -> "pd.Series[Any]":
    what = {"by": "subgroup", "second_truth": "second label"}.get(option, option)
    if isinstance(given, str):
        raise ValueError(
            f"{option} must hold each case's {what}, as in {option}=table[{given!r}]. "
            "For a file, give the column's name to read_predictions."
        )
    if np.shape(given) != (cases,):
        raise ValueError(
            f"{option} has the shape {np.shape(given)}, and y_true has {cases} rows. "
            f"Give one {what} for each case."
        )
    values = pd.Series(given, dtype=object if option == "by" else None)
    if values.dtype.kind == "O":  # a blank is missing, as None is
        is_blank = np.array([isinstance(value, str) and not value.strip() for value in values])
        values = values.astype(object).mask(is_blank)
    return values


def _with(data: Predictions, option: str, values: "pd.Series[Any]", name: str) -> Predictions:
    if option == "by":
        return replace(data, groups=values.to_numpy(dtype=object), group_name=name)
    data = replace(data, columns={**data.columns, option: name})
    if option == "second_truth":
        return replace(data, second_truth=_second_truth(data, values))
    refuse(values.isna().to_numpy(), option, "missing", "Fill or drop those rows.")
    if option == "subject":
        return replace(data, subjects=values.to_numpy())
    if values.dtype.kind in "iuf":
        return replace(data, times=finite(values.to_numpy(), option))
    if values.dtype.kind == "M":
        return replace(data, times=pd.DatetimeIndex(values).tz_localize(None).to_numpy())
    text = Column(name, list(map(str, values)), range(1, len(values) + 1), option)
    return replace(data, times=read_times(text, lambda c: read_numerals(c, False, None, "")))


def _second_truth(data: Predictions, values: "pd.Series[Any]") -> Array:
    """In the truth's own terms, and masked where a case has none."""
    given = column(values.dropna().tolist(), "second_truth")
    if data.task == "regression":
        given = finite(given, "second_truth")
    elif data.classes:
        labels = distinct(given)
        class_of = merge_yes_and_no({key_of(str(each)) for each in (*labels, *data.classes)})
        codes = {class_of[key_of(name)]: 1 - at for at, name in enumerate(data.classes)}
        if len(class_of.values() - codes.keys()):
            raise ValueError(
                f"second_truth holds {listing(labels)}. Write it as y_true is written."
            )
        code_of = {label: codes[class_of[key_of(str(label))]] for label in labels}
        given = np.array([code_of[label] for label in given.tolist()])
    elif not set(distinct(given)) & set(distinct(data.y_true)):
        raise ValueError("second_truth shares no label with y_true. Write both in the same way.")
    second = np.ma.masked_array(
        data.y_true.astype(given.dtype if data.classes else object), mask=True
    )
    second[values.notna().to_numpy()] = given
    return second.astype(float) if data.task == "regression" else second


def _refuse_what_cannot_be_evaluated(data: Predictions) -> None:
    if len(data.scores) > MOST_MODELS:
        raise ValueError(f"{len(data.scores)} models are too many. Choose {MOST_MODELS} at most.")
    if data.classes and data.y_true.min() == data.y_true.max():
        present = data.classes[0 if data.y_true[0] else 1]
        missing = "negative" if data.y_true[0] else "positive"
        raise ValueError(
            f"Every label in {brief(data.truth_name)} is {brief(present)}, so there is no "
            f"{missing} case. An evaluation needs both classes."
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
                    f"The truth holds {listing(actual)}, but {brief(name)} holds "
                    f"{listing(predicted)}. They share no label: write both in the same way."
                )
