"""Values, intervals and users' names as the report writes them."""

import math
from collections.abc import Callable

from mlevalkit.measures.definitions import Measure
from mlevalkit.support.formats import amount, decimals, percent

FORMAT_OF_UNIT: dict[str, Callable[[float], str]] = {
    "share": percent,
    "number": decimals,
    "target": amount,
}


def written(measure: Measure, value: float) -> str:
    return FORMAT_OF_UNIT[measure.unit](value)


def from_to(measure: Measure, low: float, high: float) -> str:
    """An interval, or nothing if there is none."""
    return "" if math.isnan(low) else f"{written(measure, low)} to {written(measure, high)}"


def short(name: object, most: int = 60) -> str:
    """A user's text, on one line and of a length that fits."""
    text = str(name)
    if len(text) > most:  # both ends are kept, since names often differ only at the end
        text = f"{text[: most // 2]}…{text[1 - most // 2 :]}"
    return "".join(char if char.isprintable() else " " for char in text)


def majority_sentence(label: object, accuracy: float) -> str:
    return (
        f"With no model, always answering “{short(label)}” is right in "
        f"{percent(accuracy)} of these cases."
    )
