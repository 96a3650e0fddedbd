"""The parts of a page, as plain text. The template escapes all of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from mlevalkit.reporting import wording
from mlevalkit.reporting.estimates import Numbers


class Cell(NamedTuple):
    text: str
    detail: str = ""  # smaller, underneath: an interval, or what a measure means


@dataclass(frozen=True)
class Table:
    """Each row starts with its own heading."""

    header: list[str]
    rows: list[list[Cell]]
    caption: str = ""


class Matrix(NamedTuple):
    caption: str
    cells: Numbers


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    lesson: str
    text: str
    tables: list[Table] = field(default_factory=list)
    matrices: list[Matrix] = field(default_factory=list)


MEANINGS = {
    "auroc": "positive-negative pairs in the right order",
    "average_precision": "area under the precision-recall curve",
    "accuracy": "all cases classified correctly",
    "recall": "positives that are found",
    "specificity": "negatives that are cleared",
    "precision": "flagged cases that are positive",
    "npv": "cleared cases that are negative",
    "f1": "harmonic mean of precision and recall",
    "balanced_accuracy": "mean of recall and specificity",
    "mcc": "correlation of prediction with truth",
    "macro_recall": "mean over the classes",
    "rmse": "large errors weigh more",
    "mae": "mean size of an error",
    "mean_residual": "above 0: predictions are too low",
    "r2": "0 for the mean, 1 for no error",
    "rae": "1 for the mean, 0 for no error",
    "correlation": "blind to a shift or a wrong scale",
}


def measure_cell(measures: Numbers, name: str) -> Cell:
    form = wording.FORMATS[name]
    return Cell(form(measures[name]["estimate"]), wording.limits(measures[name], form))


def measures_table(models: dict[str, Numbers], names: Iterable[str]) -> Table:
    """A row for each measure, and a column for each model."""
    rows = [
        [
            Cell(wording.MEASURE_NAMES[name], MEANINGS.get(name, "")),
            *(measure_cell(measures, name) for measures in models.values()),
        ]
        for name in names
    ]
    return Table(["Measure", *map(wording.short, models)], rows)
