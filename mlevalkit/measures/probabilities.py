"""A probability for each of many classes: one row for a case, one column for a class."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.labels import distinct, listing, places, plain, refuse_scores
from mlevalkit.support.inputs import Array, check_same_order, column, columns, finite, refuse
from mlevalkit.support.undefined import warn

ROUNDING = 0.005  # what one probability can lose, written with two decimals
WHY_NOT_ONE = (
    "If the probabilities were rounded, save more decimals. If a class has no column, add it. "
    "If a case can have several labels, evaluate each column separately."
)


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
    """Check labels and probabilities. Each true class's column, the table, and the classes."""
    if not has_class_columns(probabilities):
        raise ValueError(
            "The probabilities need a row for each case and a column for each class, "
            "as predict_proba(X) gives."
        )
    check_same_order(y_true=y_true, probabilities=probabilities)
    truth, table = column(y_true, "y_true"), np.asarray(probabilities)
    is_sound = table.dtype.kind == "f" and len(table) == len(truth)
    if not (is_sound and table.min() >= 0 and table.max() <= 1):
        table = _checked_by_column(truth, table)
    table = table.astype(np.float64, copy=False)
    if (wrong := rows_not_adding_up(table)).any():
        raise ValueError(
            f"Each row must add up to 1, but the row at position {wrong.argmax()} adds up to "
            f"{table[wrong.argmax()].sum():.4g}. {WHY_NOT_ONE}"
        )

    seen = distinct(truth)
    refuse_scores(seen, "y_true")
    names = _column_classes(seen, classes, getattr(probabilities, "columns", []))
    if len(names) != table.shape[1]:
        raise ValueError(
            f"There are {table.shape[1]} columns of probabilities, but {len(names)} classes: "
            f"{listing(names)}. Name each column's class, as in classes=model.classes_."
        )
    if lacking := [label for label in seen if label not in names]:
        if len(lacking) == len(seen):
            raise ValueError(
                f"y_true holds {listing(seen)}, but the columns are for {listing(names)}. Give "
                "each column's class as y_true writes it, as in classes=model.classes_."
            )
        warn(
            f"y_true holds {listing(lacking)}, but the columns are for {listing(names)}. A class "
            "without a column gets the probability 0. Check that the labels are spelled alike."
        )
        table, names = np.pad(table, [(0, 0), (0, len(lacking))]), names + lacking
    return places(truth, names), table, names


def _checked_by_column(truth: Array, given: Array) -> Array:
    """The slow way, which converts what it can and says where a fault is."""
    named = {f"probability column {at}": p for at, p in enumerate(given.T)}
    checked = columns(y_true=truth, **named)[1:]
    table = np.column_stack([finite(p, name) for name, p in zip(named, checked, strict=True)])
    fix = "A probability lies from 0 to 1: use predict_proba(X), not decision_function(X)."
    refuse((table.min(axis=1) < 0) | (table.max(axis=1) > 1), "The table", "out-of-range", fix)
    return table


def in_columns(table: Array, chosen: Array) -> Array:
    """Each row's value in its own `chosen` column."""
    return np.asarray(table[np.arange(len(table)), chosen])


def row_sums(table: Array) -> Array:
    """As `table.sum(axis=1)`, which is several times slower on short rows."""
    return np.asarray(np.einsum("ij->i", table, dtype=np.result_type(table, np.int32)))


def rows_not_adding_up(table: Array) -> Array:
    """Which rows are further from a sum of 1 than rounding to two decimals explains."""
    return np.asarray(abs(row_sums(table) - 1) > min(0.05, ROUNDING * table.shape[1]) + 1e-9)


def _column_classes(seen: list[Any], classes: Iterable[Any] | None, headings: Any) -> list[Any]:
    headed = _classes_in_headings(seen, [plain(heading) for heading in headings])
    if type(headings).__name__ == "RangeIndex":  # pandas numbered the columns, not the user
        headed = headed if classes is None and set(seen) <= set(headed) else []
    names = (headed or seen) if classes is None else [plain(name) for name in classes]
    if len(set(names)) < len(names):
        raise ValueError(f"The list of classes repeats a label: {listing(names)}. Name each once.")
    if names != headed and set(names) == set(headed):
        raise ValueError(
            f"classes is {listing(names)}, but the table's headings are {listing(headed)}, in "
            "another order. Leave out classes to use the headings."
        )
    return names


def _classes_in_headings(seen: list[Any], headings: list[Any]) -> list[Any]:
    """The class that each heading names, as "p_Cat" names "cat". Empty if they are positions."""
    if set(seen) <= set(headings):
        return headings
    label_of = {str(label).casefold(): label for label in seen}
    texts = [str(heading) for heading in headings]
    # A prefix ends with a separator, as "p_" does, or comes before a number, as "class" does.
    first = texts[0] if texts else ""
    prefixes = [first[: end.end()] for end in re.finditer(r"[\W_]|\D(?=\d+$)", first)]
    shared = [prefix for prefix in prefixes if all(text.startswith(prefix) for text in texts)]
    parts = [text.removeprefix(max(shared, default="")) for text in texts]
    if parts == [str(at) for at in range(len(parts))]:
        numbered = list(range(len(parts)))
        return numbered if set(seen) & set(numbered) else []
    return [
        label_of.get(text.casefold(), label_of.get(part.casefold(), heading))
        for heading, text, part in zip(headings, texts, parts, strict=True)
    ]
