"""What a fitted model hands back, as `Predictions`: `predict_proba`'s table, or folds."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mlevalkit.measures.folds import CrossValidation, Fold
from mlevalkit.measures.labels import choose_classes, is_label, listing
from mlevalkit.measures.probabilities import (
    class_probabilities,
    has_class_columns,
    rows_not_adding_up,
)
from mlevalkit.support.inputs import Array, column
from mlevalkit_review.files.predictions import Predictions


def tables_of_probabilities(
    y_true: Any, y_score: Any, classes: Any, task: str | None
) -> dict[str, Any]:
    """Each model's table, by name. None at all if these are single columns of predictions."""
    if isinstance(y_score, Mapping) and any(map(has_class_columns, y_score.values())):
        return {str(name): table for name, table in y_score.items()}
    if isinstance(y_score, Mapping) or not has_class_columns(y_score):
        if classes is not None:
            raise ValueError("classes names the columns of a table, as predict_proba(X) gives.")
        return {}
    if classes is None and hasattr(y_score, "columns"):  # otherwise, a column for each model
        values = np.asarray(y_score)
        if task in ("labels", "regression") or values.dtype.kind != "f":
            return {}
        if rows_not_adding_up(values).any():
            return {}
    return {"model": y_score}


def from_probabilities(
    y_true: Any, tables: dict[str, Any], classes: Any, positive: Any, task: str | None
) -> Predictions:
    given = None if classes is None else list(classes)
    checked = {name: class_probabilities(y_true, t, given)[1:] for name, t in tables.items()}
    truth, labels = column(y_true, "y_true"), next(iter(checked.values()))[1]
    if any(others != labels for _, others in checked.values()):
        raise ValueError(
            "The models' columns differ. Give every model the same classes, in the same order."
        )
    task = task or ("binary" if len(labels) == 2 else "multiclass")
    if task != "multiclass" and (task != "binary" or len(labels) > 2):
        raise ValueError(
            f"A table of {len(labels)} classes' probabilities does not fit the task {task!r}. "
            "Leave out task."
        )
    width = np.shape(next(iter(tables.values())))[1]
    notes: tuple[str, ...] = (
        f"The columns of probabilities are for {listing(labels[:width])}, in that order.",
    )
    if lacking := labels[width:]:
        notes += (f"There is no column for {listing(lacking)}, so the probability there is 0.",)
    order = np.array(labels, dtype=object if any(isinstance(x, str) for x in labels) else None)
    if task == "binary":
        positive, negative = choose_classes(positive, y_true=order)
        scores = {name: table[:, labels.index(positive)] for name, (table, _) in checked.items()}
        truth = is_label(truth, positive).astype(np.int64)
        return Predictions(truth, scores, task, (str(positive), str(negative)), notes=notes)
    if positive is not None:
        raise ValueError(
            "With more than two classes, no class is the positive one. Leave out positive."
        )
    found = Predictions(truth, {}, task, notes=notes, class_order=tuple(labels))
    return replace(
        found,
        scores={name: order[table.argmax(axis=1)] for name, (table, _) in checked.items()},
        confidence={name: table.max(axis=1) for name, (table, _) in checked.items()},
        probabilities={name: table for name, (table, _) in checked.items()},
    )


def folds_by_model(given: Any) -> dict[str, CrossValidation]:
    named = given if isinstance(given, Mapping) else {"model": given}
    are_folds = all(isinstance(each, CrossValidation) for each in named.values())
    return {str(name): each for name, each in named.items()} if are_folds else {}


def out_of_fold(
    results: dict[str, CrossValidation], task: str | None
) -> tuple[Array, dict[str, Array], str, tuple[str, ...]]:
    """The rows that were tested, each model's predictions for them, the task and some notes."""
    first = next(iter(results.values()))
    if task is None and first.folds[0].positive is None:
        task = "regression" if first.folds[0].predicts_numbers else "multiclass"
    has_scores = all(each.folds[0].y_score is not None for each in results.values())
    task = task or ("binary" if has_scores else "labels")
    if task == "binary" and not has_scores:
        raise ValueError("These folds hold no scores for two classes. Leave out task.")
    tests = np.concatenate([fold.test for fold in first.folds])
    # The mean of a row's repeats would be an ensemble's prediction, which is too optimistic.
    (rows, firsts), predicted = np.unique(tests, return_index=True), {}
    for name, result in results.items():
        same_folds = len(result.folds) == len(first.folds) and all(
            np.array_equal(a.test, b.test) for a, b in zip(result.folds, first.folds, strict=True)
        )
        if not (same_folds and np.array_equal(result.y_true, first.y_true)):
            raise ValueError(
                "These results tested different rows in their folds. Use the same data, cv, "
                "groups and seed for each."
            )
        values: list[Any] = [f.y_score if task == "binary" else f.y_pred for f in result.folds]
        predicted[name] = np.concatenate(values)[firsts]
    notes = [
        f"These are the predictions of {len(first.folds)} folds, and each fold has its own fitted "
        "model. Areas under curves are means over the folds, and models are compared fold by fold. "
        "A model's own confidence intervals leave out the variation between its fits."
    ]
    if len(tests) > len(rows):
        notes.append("For all else, only each row's first test is used.")
    if untested := len(first.y_true) - len(rows):
        notes.append(f"{untested:,} rows were never tested, and are left out.")
    return rows, predicted, task, tuple(notes)


def with_folds(data: Predictions, results: dict[str, CrossValidation], rows: Array) -> Predictions:
    """`data`, with the truth and each model's predictions in every fold, repeats included."""

    def coded(fold: Fold, labels: Array) -> Array:
        return is_label(labels, fold.positive).astype(np.int64) if data.classes else labels

    def predicted(fold: Fold) -> Any:
        return fold.y_score if data.task == "binary" else coded(fold, fold.y_pred)

    first = next(iter(results.values())).folds
    folds = tuple(
        Predictions(
            coded(fold, fold.y_true),
            {name: predicted(result.folds[at]) for name, result in results.items()},
            places=rows.searchsorted(fold.test),
        )
        for at, fold in enumerate(first)
    )
    share = float(np.mean([len(f.test) / (len(f.test) + len(f.train)) for f in first]))
    return replace(data, folds=folds, test_share=share) if len(folds) > 1 else data
