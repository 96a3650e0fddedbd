"""The working behind each measure of a confusion matrix, as `explain()` shows it."""

import math
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mlevalkit.support.result import Result

if TYPE_CHECKING:
    from mlevalkit.measures.binary import Confusion

ALL = "(TP + FN + FP + TN)"
FORMULAS = {
    "prevalence": (f"(TP + FN) / {ALL}", "{:.1%} of all cases are actually positive."),
    "accuracy": (f"(TP + TN) / {ALL}", "{:.1%} of all cases are classified correctly."),
    "error": (f"(FP + FN) / {ALL}", "{:.1%} of all cases are classified wrongly."),
    "recall": ("TP / (TP + FN)", "{:.1%} of the actual positives are found."),
    "fnr": ("FN / (TP + FN)", "{:.1%} of the actual positives are missed."),
    "specificity": ("TN / (TN + FP)", "{:.1%} of the actual negatives are cleared."),
    "fpr": ("FP / (TN + FP)", "{:.1%} of the actual negatives raise a false alarm."),
    "precision": ("TP / (TP + FP)", "{:.1%} of the predicted positives are actually positive."),
    "npv": ("TN / (TN + FN)", "{:.1%} of the predicted negatives are actually negative."),
    "balanced_accuracy": (
        "(TP / (TP + FN) + TN / (TN + FP)) / 2",
        "Accuracy would be {:.1%} if the two classes were equally common.",
    ),
    "f1": (
        "2 × TP / (2 × TP + FP + FN)",
        "The harmonic mean of precision and recall is {:.3f}; true negatives play no part.",
    ),
    "fbeta": (
        "(1 + β²) × TP / ((1 + β²) × TP + β² × FN + FP)",
        "With a miss weighing β² false alarms, precision and recall combine to {:.3f}.",
    ),
    "mcc": (
        "(TP × TN − FP × FN) / √((TP + FP) × (TP + FN) × (TN + FP) × (TN + FN))",
        "Truth and prediction correlate at {:.3f}: 1 is perfect, 0 is chance, −1 is always wrong.",
    ),
    "mutual_information": (
        "H(TP + FN, FP + TN) + H(TP + FP, FN + TN) − H(TP, FN, FP, TN)",
        "A prediction tells {:.3f} bits about the truth, where H is the entropy of the shares "
        "that its counts make: the sum of −share × log2(share).",
    ),
}
FORMULAS["sensitivity"] = FORMULAS["tpr"] = FORMULAS["recall"]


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


def measure_of(cm: "Confusion", measure: str, beta: float | None = None) -> float:
    """The value of a measure, given its name."""
    if measure not in FORMULAS:
        raise ValueError(f"There is no measure {measure!r}. Choose from: {', '.join(FORMULAS)}.")
    if (measure == "fbeta") != (beta is not None):
        raise ValueError("'fbeta' needs a beta, as in beta=2, and no other measure takes one.")
    return float(getattr(cm, measure)) if beta is None else cm.fbeta(beta)


def show_working(cm: "Confusion", measure: str, beta: float | None) -> Working:
    """Put the cells of `cm` into the formula for `measure`."""
    value = measure_of(cm, measure, beta)
    formula, meaning = FORMULAS[measure]
    symbols = {"TP": cm.tp, "FN": cm.fn, "FP": cm.fp, "TN": cm.tn, "β": beta}
    numbers = re.sub("|".join(symbols), lambda found: f"{symbols[found[0]]:.12g}", formula)
    if math.isnan(value):
        meaning = "The formula divides 0 by 0, so this table gives the measure no value."
    return Working(measure, formula, numbers, value, meaning.format(value))
