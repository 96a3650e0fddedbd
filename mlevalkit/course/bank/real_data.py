"""The bundled data as record arrays, read with numpy alone."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from mlevalkit.course.dice import Dice

DATA_FOLDER = Path(__file__).parents[2] / "datasets" / "data"
PARTS = ("validation", "test")


@cache
def bundled(stem: str) -> Any:
    """A whole file. A missing number is nan, and missing text is empty."""
    path = DATA_FOLDER / f"{stem}.csv"
    rows = np.genfromtxt(path, delimiter=",", names=True, dtype=None, encoding="utf-8")
    return rows.view(np.recarray)


def table_of(**columns: Any) -> Any:
    layout = [(name, values.dtype) for name, values in columns.items()]
    return np.rec.fromarrays(list(columns.values()), dtype=layout)


def half_of(dice: Dice, data_set: str, part: str) -> Any:
    """A student's rows of the validation or test half of a bundled data set's scores."""
    scores = bundled(f"{data_set}_scores")
    return dice.rows(scores[scores.part == part])


def scored_rows(dice: Dice, data_set: str, model: str, part: str) -> Any:
    """The same, with only `label` and one model's `score`."""
    rows = half_of(dice, data_set, part)
    return table_of(label=rows.label, score=rows[model])
