"""Checks of labels: which labels there are, and which of them is the positive one."""

from typing import Any

import numpy as np

from mlevalkit.support.inputs import Array, brief


def plain(label: Any) -> Any:
    """A numpy scalar as the Python value that it stands for."""
    return label.item() if isinstance(label, np.generic) else label


def in_order(labels: set[Any]) -> list[Any]:
    """Sorted labels, numbers before text."""
    return sorted(map(plain, labels), key=lambda label: (isinstance(label, str), label))


def distinct(values: Array) -> list[Any]:
    """The labels in a column, sorted."""
    if values.dtype.kind != "O":
        # Two labels, the usual case, can be confirmed without sorting the column.
        is_first = values == values[0]
        other = values[is_first.argmin()]
        if np.count_nonzero(is_first | (values == other)) == len(values):
            return sorted({values[0].item(), other.item()})
        if _are_small_codes(values):
            return list(np.flatnonzero(np.bincount(values)).tolist())
        return list(np.unique(values).tolist())
    return in_order(set(values.tolist()))


def places(values: Array, labels: list[Any]) -> Array:
    """Where each row's label is in `labels`, which holds them all."""
    place = {label: at for at, label in enumerate(labels)}
    if _are_small_codes(values):  # a table to look them up in
        return np.array([place.get(code, 0) for code in range(int(values.max()) + 1)])[values]
    return np.fromiter(map(place.__getitem__, values.tolist()), np.intp, len(values))


def _are_small_codes(values: Array) -> bool:
    return bool(values.dtype == np.intp and values.min() >= 0 and values.max() < len(values))


def listing(labels: list[Any]) -> str:
    """Labels as they read in a message."""
    shown = [brief(label) for label in labels[:6]]
    if len(labels) > 6:
        shown.append(f"{len(labels) - 6} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def refuse_scores(labels: list[Any], name: str, shown: str = "") -> None:
    """Raise if what should be labels looks like scores. `shown` replaces `name` in the message."""
    if any(isinstance(label, float) and not label.is_integer() for label in labels):
        fix = "Turn scores into labels with a threshold, as in scores >= 0.5, or use mk.roc."
        if name != "y_pred":
            fix = "Are the arguments swapped? The true labels come first."
        raise ValueError(f"{shown or name} looks like scores, not labels: {listing(labels)}. {fix}")


def choose_classes(positive: Any, **named: Array) -> tuple[Any, Any]:
    """The positive label of these columns, and the negative one (None if it never occurs)."""
    sides = {name: distinct(values) for name, values in named.items()}
    seen = set().union(*sides.values())
    if positive is None and (seen <= {0, 1} or seen <= {-1, 1}):
        # Keep the labels' own type, so that the classes are True and False, not 1 and False.
        positive = next((label for label in seen if label == 1), None) or type(min(seen))(1)
    elif positive is None or len(seen | {positive}) > 2:
        raise ValueError(_what_is_wrong(sides, seen, plain(positive)))
    return plain(positive), next(iter(seen - {positive}), None)


def _what_is_wrong(sides: dict[str, list[Any]], seen: set[Any], positive: Any) -> str:
    for name, labels in sides.items():
        refuse_scores(labels, name)
    holds = "; ".join(f"{name} holds {listing(labels)}" for name, labels in sides.items())
    if len(seen) <= 2 and positive is None:
        return f"{holds}. Say which label is positive, as in positive={brief(in_order(seen)[-1])}."
    if len(seen) <= 2:
        return f"positive={brief(positive)} is not a label here: {holds}. Choose one of those."
    if len(sides) == 1:
        fix = "Compare one class with all the others, as in y_true == label."
    elif set.intersection(*map(set, sides.values())):
        fix = "For many classes, use mk.multiclass_confusion."
    else:
        fix = "The two sides share no label. Write both in the same way."
    if any(len(side) > 2 and not isinstance(side[0], str) for side in sides.values()):
        fix += " If these are scores, not labels, are the arguments swapped or a threshold missing?"
    return f"There are {len(seen)} labels, not two: {holds}. {fix}"


def is_label(values: Array, label: Any) -> Array:
    """Which rows hold `label`."""
    return np.asarray(values == label)
