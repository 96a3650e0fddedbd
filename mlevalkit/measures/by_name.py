"""Wherever a measure is an argument, it may be given by its name or as a function."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from mlevalkit.measures.areas import auroc, average_precision
from mlevalkit.measures.arguments import AnyMeasure, attribute_of, measure_of
from mlevalkit.measures.binary import Confusion, confusion
from mlevalkit.measures.calibration import brier_score, log_loss
from mlevalkit.measures.multiclass import MulticlassConfusion, multiclass_confusion
from mlevalkit.measures.regression import RegressionErrors, regression_errors

OF_SCORES: dict[str, Callable[..., float]] = {
    function.__name__: function for function in (auroc, average_precision, brier_score, log_loss)
}
ALREADY_CHOSEN = {"positive", "pos_label", "average"}  # keywords with which a partial picks a class


def function_of(measure: AnyMeasure, positive: Any = None) -> Callable[..., float]:
    """`measure` as a function of the truth and a prediction."""
    # Many classes come first, since their accuracy needs no positive label.
    if average := attribute_of(MulticlassConfusion, measure):
        return lambda y_true, y_pred: getattr(multiclass_confusion(y_true, y_pred), average)
    if attribute_of(Confusion, measure):
        return lambda y_true, y_pred: measure_of(confusion(y_true, y_pred, positive), measure)
    if name := attribute_of(RegressionErrors, measure):
        return lambda y_true, y_pred: getattr(regression_errors(y_true, y_pred), name)
    function = OF_SCORES.get(measure) if isinstance(measure, str) else measure
    if not callable(function):
        tables = Confusion.MEASURES | MulticlassConfusion.MEASURES | RegressionErrors.MEASURES
        known = ", ".join([*OF_SCORES, *tables])
        raise ValueError(f"There is no measure {measure!r}. Give a function, or one of: {known}.")
    if positive is not None and not getattr(function, "keywords", {}).keys() & ALREADY_CHOSEN:
        for keyword in inspect.signature(function).parameters.keys() & {"positive", "pos_label"}:
            return partial(function, **{keyword: positive})
    return function
