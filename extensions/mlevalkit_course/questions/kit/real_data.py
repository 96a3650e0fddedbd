"""The bundled data as record arrays, read with numpy alone."""

import csv
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

import mlevalkit
from mlevalkit_course.questions.dice import Dice

DATA_FOLDER = Path(mlevalkit.__file__).parent / "datasets" / "data"


@cache
def bundled(stem: str) -> Any:
    """A whole file. A missing number is nan, and missing text is empty."""
    with (DATA_FOLDER / f"{stem}.csv").open(encoding="utf-8", newline="") as file:
        columns = zip(*csv.reader(file), strict=True)
        return table_of(**{name: _typed(cells) for name, *cells in columns})


def _typed(cells: list[str]) -> Any:
    for kind in (int, float):
        with suppress(ValueError):
            return np.array([kind(cell or "nan") for cell in cells])
    return np.array(cells)


def table_of(**columns: Any) -> Any:
    arrays = {name: np.asarray(values) for name, values in columns.items()}
    layout = [(name, values.dtype) for name, values in arrays.items()]
    return np.rec.fromarrays(list(arrays.values()), dtype=layout)


def half_of(dice: Dice, data_set: str, part: str) -> Any:
    """A student's rows of the validation or test half of a bundled data set's scores."""
    scores = bundled(f"{data_set}_scores")
    return dice.rows(scores[scores.part == part])


def scored_rows(dice: Dice, data_set: str, model: str, part: str) -> Any:
    """The same, with only `label` and one model's `score`."""
    rows = half_of(dice, data_set, part)
    return table_of(label=rows.label, score=rows[model])


def loans_in_halves(dice: Dice, *columns: str) -> tuple[Any, Any]:
    """These columns of the German credit data, as a student's training rows and test rows."""
    loans, parts = bundled("german_credit"), bundled("german_credit_scores").part
    table = table_of(**{name: loans[name] for name in columns})
    return dice.rows(table[parts == "validation"]), dice.rows(table[parts == "test"])


def matrix_of(table: Any, columns: Iterable[str]) -> Any:
    return np.column_stack([table[name] for name in columns]).astype(float)
