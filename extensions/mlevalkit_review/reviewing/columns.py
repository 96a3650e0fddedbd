"""Columns that hold the label, found by their values alone."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from mlevalkit.support.inputs import Array
from mlevalkit_review.reviewing.trail import Part

GIVEAWAY, AHEAD_OF_THE_REST = 0.9, 0.2  # in the share of chance errors that a column removes
MOST_CLASSES = 20


def _sample(part: Part) -> tuple[Array, Array]:
    """Values and labels, or none where there is too little to tell by."""
    if part.table.is_sparse or len(part.rows) < 40 or np.ndim(part.truth) != 1:  # type: ignore[arg-type]
        return np.empty((0, 0)), np.empty(0)
    some = part.only(np.random.default_rng(0).permutation(len(part.rows))[:2000])
    return part.table.codes(some.rows).view(np.float32), np.asarray(some.truth)


def giveaway(train: Part) -> int | None:
    """Sort the rows by a column, and see how often neighbours differ in their label."""
    values, truth = _sample(train)
    if values.shape[1] < 2:
        return None
    classes, order = pd.factorize(truth)[0], np.argsort(values, axis=0, kind="stable")
    if truth.dtype.kind in "fi" and classes.max() >= MOST_CLASSES:
        steps = np.diff(truth[order].astype(float), axis=0)
        if (is_in_step := (steps >= 0).all(axis=0) | (steps <= 0).all(axis=0)).any():
            return int(is_in_step.argmax())
        needed, errors = 0.99, steps**2 / (2 * truth.var())
    else:
        by_chance = 1 - np.sum((np.bincount(classes) / len(classes)) ** 2)
        needed, errors = GIVEAWAY, (np.diff(classes[order], axis=0) != 0) / by_chance
    skill = 1 - errors.mean(axis=0)
    second, best = np.argsort(skill)[-2:]
    return int(best) if skill[best] >= max(needed, skill[second] + AHEAD_OF_THE_REST) else None


def filled_by_label(train: Part, test: Part) -> Iterator[tuple[int, Callable[[Array], Array]]]:
    """Each column in which classes have a value of their own, with a way to fill it soundly."""
    values, truth = _sample(train)
    classes = [truth == each for each in pd.unique(truth)[:MOST_CLASSES]]
    for at, column in enumerate(values.T[:200]):
        marks = [value for rows in classes if (value := _own_value(column, rows)) is not None]
        if len(marks) > 1 and np.isin(test.table.codes(test.rows)[:, at].view("f4"), marks).any():
            yield at, partial(_refilled, marks, np.nanmean(column[~np.isin(column, marks)]))


def _own_value(column: Array, is_in_class: Array) -> float | None:
    """One that stands out among the class's many values, and that other classes seldom have."""
    values, counts = np.unique(column[is_in_class], return_counts=True)
    value, most = values[counts.argmax()], counts.max()
    stands_out = len(values) >= 10 and most >= max(5, 3 * np.sort(counts)[-2])
    return value if stands_out and most >= 0.8 * np.sum(column == value) > 0 else None


def _refilled(marks: list[float], usual: float, column: Array) -> Array:
    return np.where(np.isin(column.astype(np.float32), marks), usual, column)
