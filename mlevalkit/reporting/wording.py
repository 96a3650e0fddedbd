"""Numbers as the report writes them."""

import math
from collections.abc import Callable

from mlevalkit.reporting.estimates import Numbers

Format = Callable[[float], str]


def three_places(value: float) -> str:
    """Three decimals, and more where rounding would make a value look like exactly 0 or 1."""
    if not math.isfinite(value):
        return amount(value)
    places = 3
    while places < 8 and round(value, places) in (0, 1) and value not in (0, 1):
        places += 1
    return f"{value:.{places}f}".replace("-", "−")


def percent(value: float) -> str:
    if math.isnan(value):
        return "undefined"
    places = 1
    while places < 6 and round(100 * value, places) in (0, 100) and value not in (0, 1):
        places += 1
    return f"{value:.{places}%}".replace("-", "−")


def amount(value: float) -> str:
    """A cost or an error, in the user's own units."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "infinite"
    return (f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.4g}").replace("-", "−")


def threshold(value: float) -> str:
    """Every digit, since a rounded threshold may flag other cases."""
    return repr(float(value)).removesuffix(".0")


def cut(point: Numbers) -> str:
    """The threshold of an operating point, which may be to flag nobody."""
    return threshold(point["threshold"]) if point["tp"] + point["fp"] else "flag nobody"


def p_value(value: float) -> str:
    if math.isnan(value):
        return "no test is possible"
    return "p < 0.001" if value < 0.001 else f"p = {value:.2g}"


def limits(measure: Numbers, form: Format = three_places) -> str:
    """An interval, or nothing if there is none."""
    if math.isnan(measure.get("low", math.nan)):
        return ""
    return f"{form(measure['low'])} to {form(measure['high'])}"


def with_limits(measure: Numbers, form: Format = three_places) -> str:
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
    **dict.fromkeys(MEASURE_NAMES, three_places),
    **dict.fromkeys(["accuracy", "recall", "specificity", "precision", "npv"], percent),
    **dict.fromkeys(["macro_recall", "macro_precision"], percent),
    **dict.fromkeys(["rmse", "mae", "mean_residual"], amount),
}
