"""`read_predictions`: from a file to checked arrays."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from mlevalkit.files import cells
from mlevalkit.files.classes import read_groups, read_many_classes, read_two_classes
from mlevalkit.files.excel import OLD_EXCEL, OLD_EXCEL_START, ZIP_START, excel_sheet
from mlevalkit.files.header import Wanted
from mlevalkit.files.numerals import read_numerals
from mlevalkit.files.table import Table, read_columns
from mlevalkit.files.text import text_sheet
from mlevalkit.support.inputs import Array
from mlevalkit.support.progress_bar import OnStep

PathOrFile = str | os.PathLike[str] | BinaryIO
OneOrMore = str | Sequence[str]
ByModel = dict[str, Array]

TASKS = ("binary", "labels", "multiclass", "regression")


@dataclass(frozen=True, eq=False, repr=False)
class Predictions:
    """The truth and each model's predictions. With two classes, 1 is positive and 0 negative.

    `scores` holds the models' columns by name, and `y_score` is the first. `classes` has the
    positive and the negative class as the file spelled them. `notes` says what was skipped.
    """

    y_true: Array
    scores: ByModel
    task: str = "binary"
    classes: tuple[str, str] | None = None
    groups: Array | None = None
    truth_name: str = "y_true"
    group_name: str | None = None
    file_name: str | None = None
    path: Path | None = None
    notes: tuple[str, ...] = field(default=())

    @property
    def y_score(self) -> Array:
        """The first model's predictions."""
        return next(iter(self.scores.values()))

    y_pred = y_score

    def __iter__(self) -> Iterator[Array]:
        """`y_true`, then `y_score`, so that `mk.auroc(*predictions)` works."""
        return iter((self.y_true, self.y_score))

    def __repr__(self) -> str:
        parts = [f"{len(self.y_true):,} rows", f"truth={self.truth_name!r}"]
        parts += [f"positive={self.classes[0]!r}"] if self.classes else []
        parts += [f"scores={list(self.scores)}"]
        parts += [f"by={self.group_name!r}"] if self.group_name else []
        return "\n".join([f"Predictions({', '.join(parts)})", *self.notes])


def read_predictions(
    path: PathOrFile,
    truth: str | None = None,
    score: OneOrMore | None = None,
    positive: Any = None,
    *,
    task: str = "binary",
    by: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    progress: OnStep = lambda step: None,
) -> Predictions:
    """Read a CSV, TSV or .xlsx file that has a header and one row for each case.

    `truth`, `score` (one or several) and `by` name columns; obvious names are found unaided.
    A cell that is missing, bad or ambiguous raises a ValueError with its line and column.

    >>> read_predictions(io.BytesIO(b"Actual;Prob\\nyes;0,9\\nno;0,25")).y_score.tolist()
    [0.9, 0.25]
    """
    check_task(task, positive)
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    scores = [] if score is None else [score] if np.ndim(score) == 0 else score
    truth, by = (None if name is None else str(name) for name in (truth, by))
    wanted = Wanted(truth, tuple(map(str, scores)), by, task)
    notes: list[str] = []
    with _opened(path) as (file, name, source):
        start = file.read(4)
        file.seek(0)
        if start == OLD_EXCEL_START:
            raise ValueError(OLD_EXCEL)
        if start == ZIP_START:
            rows = excel_sheet(file, wanted, sheet, notes)
        elif sheet is not None:
            raise ValueError("this is a text file, which has no sheets. Leave out --sheet.")
        else:
            rows = text_sheet(file, wanted)
        table = read_columns(rows, wanted, notes, progress)
        progress("Checking the cells")
        arrays, classes = _interpret(table, task, positive, rows.separator, decimal, notes)
        return Predictions(
            y_true=arrays[0],
            scores={c.name: array for c, array in zip(table.scores, arrays[1:], strict=True)},
            task=task,
            classes=classes,
            groups=read_groups(table.groups) if table.groups else None,
            truth_name=table.truth.name,
            group_name=table.groups.name if table.groups else None,
            file_name=name,
            path=source,
            notes=tuple(notes),
        )


def check_task(task: str, positive: Any) -> None:
    if task not in TASKS:
        raise ValueError(f"task must be one of {cells.listed(TASKS)}, not {task!r}.")
    if positive is not None and task in ("multiclass", "regression"):
        raise ValueError(
            f"The task {task!r} has no positive class. Leave out {cells.flag('positive')}."
        )


@contextmanager
def _opened(path: Any) -> Iterator[tuple[BinaryIO, str | None, Path | None]]:
    """A file that can be rewound, its name and its path. Errors about it start with its name."""
    source = Path(path).expanduser() if isinstance(path, str | os.PathLike) else None
    if source is None and not isinstance(path, io.BufferedIOBase):
        raise ValueError(
            f"path is a {type(path).__name__}. Give a file's path, or a file opened with 'rb'. "
            "Columns that are already in memory go straight to mk.report."
        )
    name = Path(str(getattr(source or path, "name", ""))).name or None
    try:
        if source and source.is_file():
            cells.refuse_too_many_bytes(source.stat().st_size)
        with source.open("rb") if source else _in_memory(path) as file:
            rewindable = file if file.seekable() else _in_memory(file)
            yield rewindable, name, source and source.resolve()
    except ValueError as error:
        raise ValueError(f"{name or 'The file'}: {error}") from None


def _in_memory(stream: BinaryIO) -> BinaryIO:
    copy = io.BytesIO()
    while chunk := stream.read(2**20):
        copy.write(chunk)
        cells.refuse_too_many_bytes(copy.tell())
    copy.seek(0)
    return copy


def _interpret(
    table: Table,
    task: str,
    positive: Any,
    separator: str | None,
    decimal: str | None,
    notes: list[str],
) -> tuple[list[Array], tuple[str, str] | None]:
    """The truth, then each model's predictions; and the names of two classes."""
    every_column = [table.truth, *table.scores]
    hint = "For predicted labels, give --task labels or --task multiclass."
    if task == "labels":
        return read_two_classes(every_column, positive, notes)
    if task == "multiclass":
        return read_many_classes(every_column, notes), None
    if task == "binary":
        truth, classes = read_two_classes([table.truth], positive, notes)
        return truth + [read_numerals(c, separator, decimal, hint) for c in table.scores], classes
    arrays = [read_numerals(column, separator, decimal, hint) for column in every_column]
    for column, values in zip(every_column, arrays, strict=True):
        if np.isinf(values).any():
            raise column.error(int(np.isinf(values).argmax()), "it is infinite. Correct it.")
    return arrays, None
