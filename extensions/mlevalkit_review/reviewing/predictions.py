"""Which of a model's predictions a measure was given, and what was done to them on the way."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from mlevalkit.support.inputs import Array
from mlevalkit_review.reviewing.columns import MOST_CLASSES
from mlevalkit_review.reviewing.trail import Fit, Part, Place


@dataclass(eq=False)
class Prediction:
    method: str
    values: Array
    place: Place
    folds: list[tuple[Fit, Part]]  # several, from cross_val_predict
    folded: Part | None = None
    was_scored: bool = False
    was_ranked: bool = False
    given: int = 0  # the id of what the user got, since two models can predict the same


def used_in(
    predictions: Iterable[Prediction], a: Any, b: Any
) -> tuple[Prediction, Callable[[Any], Any], Array, Array] | None:
    """The prediction, what was done to it, the truth and what was scored. Either may come first."""
    given, a, b = (id(a), id(b)), np.squeeze(np.asarray(a)), np.squeeze(np.asarray(b))
    recent = [each for each in predictions if each.values.shape[:1] == b.shape[:1]][::-1]
    recent.sort(key=lambda each: each.given not in given)
    for way, (truth, used), each in product((_as_given, _as_cut), ((a, b), (b, a)), recent):
        if adapt := way(each, used):
            return each, adapt, truth, used
    for each in recent:
        if (known := _as_renamed(each, b)) and {*(truth := _classes(a)).tolist()} <= {*known}:
            return each, np.squeeze, np.array([known[name] for name in truth.tolist()]), each.values
    return None


def last_column(values: Any) -> Any:
    return values[:, -1] if np.ndim(values) == 2 else values


def _cut(values: Any, threshold: float) -> Any:
    return last_column(values) >= threshold


def _as_given(prediction: Prediction, used: Array) -> Callable[[Any], Any] | None:
    ways: list[Callable[[Any], Any]] = [np.squeeze]
    if prediction.values.ndim == 2:
        ways += [last_column, lambda values: values[:, 0], partial(np.argmax, axis=1)]
    return next((way for way in ways if np.array_equal(way(prediction.values), used)), None)


def _as_cut(prediction: Prediction, used: Array) -> Callable[[Any], Any] | None:
    scores = last_column(prediction.values)
    if scores.dtype.kind != "f" or used.dtype.kind not in "bif" or used.ndim > 1:
        return None
    way = partial(_cut, threshold=scores[used == 1].min(initial=np.inf))
    return way if np.array_equal(way(scores), used) else None


def _classes(labels: Array) -> Array:
    return labels.argmax(axis=1) if labels.ndim == 2 else labels


def _as_renamed(prediction: Prediction, used: Array) -> dict[Any, Any] | None:
    """The model's class for each of the user's, which may be names or one-hot rows."""
    is_labels = prediction.method == "predict" and prediction.values.ndim == 1
    if not is_labels or len(pd.unique(used.ravel())) > (2 if used.ndim == 2 else MOST_CLASSES):
        return None
    pairs = {*zip(_classes(used).tolist(), prediction.values.tolist(), strict=True)}
    return dict(pairs) if len(pairs) == len(dict(pairs)) == len({b for _, b in pairs}) > 1 else None
