"""Numbers as the report writes them."""

import math
from collections.abc import Callable

from mlevalkit.reporting.estimates import Numbers
from mlevalkit.support.formats import amount, decimals, every_digit, percent

Format = Callable[[float], str]


def cut(point: Numbers) -> str:
    """The threshold of an operating point, which may be to flag nobody."""
    return every_digit(point["threshold"]) if point["tp"] + point["fp"] else "flag nobody"


def limits(measure: Numbers, form: Format = decimals) -> str:
    """An interval, or nothing if there is none."""
    if math.isnan(measure.get("low", math.nan)):
        return ""
    return f"{form(measure['low'])} to {form(measure['high'])}"


def with_limits(measure: Numbers, form: Format = decimals) -> str:
    interval = limits(measure, form)
    return form(measure["estimate"]) + (f" (95% interval {interval})" if interval else "")


def short(name: object, most: int = 60) -> str:
    """A user's text, on one line and of a length that fits."""
    text = str(name)
    if len(text) > most:  # both ends are kept, since names often differ only at the end
        text = f"{text[: most // 2]}…{text[1 - most // 2 :]}"
    return "".join(char if char.isprintable() else " " for char in text)


MEASURE_NAMES = {
    "auroc": "AUROC",
    "average_precision": "Average precision",
    "accuracy": "Accuracy",
    "recall": "Recall",
    "specificity": "Specificity",
    "precision": "Precision",
    "npv": "NPV",
    "f1": "F1",
    "balanced_accuracy": "Balanced accuracy",
    "mcc": "MCC",
    "macro_recall": "Macro recall",
    "macro_precision": "Macro precision",
    "macro_f1": "Macro F1",
    "rmse": "RMSE",
    "mae": "MAE",
    "mean_residual": "Mean residual",
    "r2": "R²",
    "rae": "Relative absolute error",
    "correlation": "Correlation",
}
FORMATS: dict[str, Format] = {
    **dict.fromkeys(MEASURE_NAMES, decimals),
    **dict.fromkeys(["accuracy", "recall", "specificity", "precision", "npv"], percent),
    **dict.fromkeys(["macro_recall", "macro_precision"], percent),
    **dict.fromkeys(["rmse", "mae", "mean_residual"], amount),
}
