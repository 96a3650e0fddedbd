"""The parts of a page, as plain text. The template escapes all of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from mlevalkit.measures.binary import Confusion
from mlevalkit_review.reporting.estimates import Estimate, Estimates
from mlevalkit_review.reporting.wording import short_names

# A few words under a measure's name. One that has none here shows its formula.
GLOSSES = {
    "auroc": "positive-negative pairs in the right order",
    "average_precision": "area under the precision-recall curve",
    "accuracy": "all cases classified correctly",
    "recall": "positives that are found",
    "specificity": "negatives that are predicted negative",
    "precision": "predicted positives that are positive",
    "npv": "predicted negatives that are negative",
    "f1": "harmonic mean of precision and recall",
    "balanced_accuracy": "mean of recall and specificity",
    "mcc": "correlation of prediction with truth",
    "macro_recall": "mean over the classes",
    "macro_precision": "mean over the classes",
    "macro_f1": "mean over the classes",
    "rmse": "large errors count more",
    "mae": "mean size of an error",
    "mean_residual": "above 0: predictions are too low",
    "r2": "0 for the mean, 1 for no error",
    "rae": "1 for the mean, 0 for no error",
    "correlation": "ignores a constant error or a wrong scale",
}


class Entry(NamedTuple):
    """What stands in one place of a table."""

    text: str
    detail: str = ""  # smaller, underneath: an interval, or what a measure means

    @classmethod
    def of(cls, estimate: Estimate) -> Self:
        return cls(estimate.text, estimate.limits)


@dataclass(frozen=True)
class Table:
    """Each row starts with its own heading."""

    header: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    caption: str = ""


class Matrix(NamedTuple):
    caption: str
    cells: Confusion


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    lesson: str
    text: str
    tables: Sequence[Table] = ()
    matrices: Sequence[Matrix] = ()


def measures_table(models: Mapping[str, Estimates]) -> Table:
    """A row for each measure, and a column for each model."""
    rows = [
        [
            Entry(first.measure.name, GLOSSES.get(name, first.measure.formula)),
            *(Entry.of(estimates[name]) for estimates in models.values()),
        ]
        for name, first in next(iter(models.values())).items()
    ]
    return Table(["Measure", *short_names(list(models), 60)], rows)
