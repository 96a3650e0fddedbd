"""A probability for each of many classes: one row for a case, one column for a class."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.labels import distinct, listing, plain, refuse_scores
from mlevalkit.support.inputs import Array, check_same_order, columns, finite, refuse

ROW_SUM_SLACK = 0.0005  # for each column: what rounding to three decimals can lose


def has_class_columns(probabilities: Any) -> bool:
    """Whether these are a table with a column for each class, not a single column."""
    try:
        shape = np.shape(probabilities)
    except ValueError:  # ragged rows, which the check of a single column explains
        return False
    return len(shape) == 2 and shape[1] > 1


def class_probabilities(
    y_true: ArrayLike, probabilities: Any, classes: Iterable[Any] | None
) -> tuple[Array, Array, list[Any]]:
    """Check labels and probabilities. Where each true class is, the table, and the classes."""
    if not has_class_columns(probabilities):
        raise ValueError(
            "The probabilities need a row for each case and a column for each class, "
            "as predict_proba(X) gives."
        )
    check_same_order(y_true=y_true, probabilities=probabilities)
    named = {f"probability column {at}": p for at, p in enumerate(np.asarray(probabilities).T)}
    truth, *given = columns(y_true=y_true, **named)
    table = np.column_stack([finite(p, name) for name, p in zip(named, given, strict=True)])
    fix = "A probability lies from 0 to 1: use predict_proba(X), not decision_function(X)."
    refuse((table.min(axis=1) < 0) | (table.max(axis=1) > 1), "The table", "out-of-range", fix)
    fix = "Each row must add up to 1. If a case can have several labels, score each column alone."
    gaps = abs(table.sum(axis=1) - 1)
    refuse(gaps > ROW_SUM_SLACK * len(given) + 1e-9, "The sum of each row", "wrong", fix)

    names = _column_classes(distinct(truth), classes, getattr(probabilities, "columns", []))
    if len(names) != len(given):
        raise ValueError(
            f"There are {len(given)} columns of probabilities, but {len(names)} classes: "
            f"{listing(names)}. Name each column's class, as in classes=model.classes_."
        )
    return np.column_stack([truth == name for name in names]), table, names


def _column_classes(seen: list[Any], classes: Iterable[Any] | None, headings: Any) -> list[Any]:
    refuse_scores(seen, "y_true")
    if classes is None:
        return list(headings) if set(seen) <= set(headings) else seen
    names = [plain(name) for name in classes]
    if len(set(names)) < len(names):
        raise ValueError(f"classes repeats a label: {listing(names)}. Name each column once.")
    if unknown := [label for label in seen if label not in names]:
        raise ValueError(f"y_true holds {listing(unknown)}, which classes lacks. Give every class.")
    return names
