"""The working behind each measure of a confusion matrix, as `explain()` shows it."""

import math
import re
from dataclasses import dataclass
from typing import Any

from mlevalkit.measures.arguments import AnyMeasure, attribute_of, measure_of, name_of
from mlevalkit.support.result import Result


@dataclass(frozen=True, repr=False)
class Working(Result):
    """A formula, the same with numbers put in, its value, and what that means."""

    measure: str
    formula: str
    numbers: str
    value: float
    meaning: str

    def __repr__(self) -> str:
        result = "undefined" if math.isnan(self.value) else f"{self.value:.4g}"
        steps = f"\n{' ' * len(self.measure)} = ".join([self.formula, self.numbers, result])
        return f"{self.measure} = {steps}\n{self.meaning}"


def show_working(cm: Any, measure: AnyMeasure, beta: float | None) -> Working:
    """Put the cells of `cm`, a `Confusion`, into the formula for `measure`."""
    attribute = attribute_of(type(cm), measure)
    if attribute is None and callable(measure):
        known = ", ".join(cm.MEASURES)
        raise ValueError(f"The formula of {name_of(measure)} is not known. Choose from: {known}.")
    value, entry = measure_of(cm, measure, beta), cm.MEASURES[str(attribute)]
    symbols = {"TP": cm.tp, "FN": cm.fn, "FP": cm.fp, "TN": cm.tn, "β": beta}
    numbers = re.sub("|".join(symbols), lambda found: f"{symbols[found[0]]:.12g}", entry.formula)
    meaning = entry.meaning.format(value)
    if math.isnan(value):
        meaning = "The formula divides 0 by 0, so this table gives the measure no value."
    return Working(name_of(measure), entry.formula, numbers, value, meaning)
