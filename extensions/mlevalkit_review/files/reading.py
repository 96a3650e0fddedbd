"""`read_predictions`: from one file, or two, to checked arrays."""

import io
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from mlevalkit.support.progress_bar import OnStep
from mlevalkit_review.files import cells
from mlevalkit_review.files.cells import flag, naming
from mlevalkit_review.files.column_roles import Chosen, choose_columns, only_column
from mlevalkit_review.files.header import Wanted
from mlevalkit_review.files.interpreting import Interpreter
from mlevalkit_review.files.joining import check_line_by_line, joined_rows, shared_ids
from mlevalkit_review.files.predictions import Predictions, check_task
from mlevalkit_review.files.records import STARTS_AS_JSON, json_sheet
from mlevalkit_review.files.repeats import (
    OF_A_FOLD,
    id_columns,
    part_columns,
    refuse_pooling,
    with_folds,
    with_repeats_as_subjects,
)
from mlevalkit_review.files.stray_rows import refuse_stray_rows
from mlevalkit_review.files.table import Table
from mlevalkit_review.files.text import read_text, text_sheet
from mlevalkit_review.files.workbooks import OLD_EXCEL_START, ZIP_START, workbook_sheet

PathOrFile = str | os.PathLike[str] | BinaryIO
OneOrMore = str | Sequence[str]


def read_predictions(
    path: PathOrFile,
    truth: str | None = None,
    score: OneOrMore | None = None,
    positive: Any = None,
    *,
    task: str = "binary",
    probability: OneOrMore | None = None,
    classes: Sequence[Any] | None = None,
    confidence_in: str | None = None,
    labels: PathOrFile | None = None,
    on: str | None = None,
    by: str | None = None,
    time: str | None = None,
    subject: str | None = None,
    second_truth: str | None = None,
    where: OneOrMore | Mapping[str, Any] | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    keep_case: bool | None = None,
    progress: OnStep | None = None,
) -> Predictions:
    """Read a CSV, TSV or JSON Lines file, or a workbook, that has one row for each case.

    A cell that is missing, bad or ambiguous raises a ValueError with its line and column.

    truth, score: columns, found automatically if they have usual names. Give a list to compare.
    probability, classes: a column for each class, and their classes if the names do not say.
    confidence_in: the predicted label's column, if the score is the confidence in that label.
    labels, on: a second file that holds the truth, and the id to join on, if not line by line.
    by, time, subject, second_truth: the columns for those parts of `mk.report`.
    where: the rows to keep, as in "split=test" or {"split": "test"}. Give a list for several.
    sheet, decimal, keep_case: a workbook's sheet; "." or ","; whether `A` and `a` are two labels.

    >>> read_predictions(io.BytesIO(b"Actual;Prob\\nyes;0,9\\nno;0,25")).y_score.tolist()
    [0.9, 0.25]
    """
    progress = progress or (lambda step: None)
    check_task(task, positive)
    named = {"confidence_in": confidence_in, "on": on, "by": by, "time": time, "subject": subject}
    named["second_truth"] = second_truth
    others = {option: str(name) for option, name in named.items() if name is not None}
    truth = None if truth is None else str(truth)
    wanted = Wanted(task, truth, _several(score), _several(probability), others)
    _refuse_options_that_clash(wanted, labels is not None, classes is not None, decimal)

    if labels is None:
        table = labelled = _table(path, wanted, sheet, "The file")
    else:
        table = _table(path, replace(wanted, needs=("score",)), sheet, "The file")
        labelled = _table(labels, replace(wanted, needs=("truth",)), None, "The file of labels")
    with naming(table.file):
        chosen = choose_columns(wanted, table, labelled)
        order, folds = _read_rows(chosen, table, labelled, _conditions(where), progress)
        progress("Checking the cells")
        found = Interpreter(wanted, chosen, order, positive, decimal, keep_case).predictions(
            _several(classes)
        )
    ids = [each.column(at) for each in dict.fromkeys([table, labelled]) for at in id_columns(each)]
    ids = [c if order is None or c.lines is table.lines else c.take(order) for c in ids]
    found = with_repeats_as_subjects(found, {column.name: column.cells for column in ids})
    found = with_folds(found, table.column(folds[0])) if folds else found
    if labels is not None:
        notes = (*found.notes, *(f"{labelled.file}: {note}" for note in labelled.notes))
        joined = {"labels": labelled.file, "on": chosen.ids[0].name if chosen.ids else None}
        found = replace(found, notes=notes, columns=found.columns | joined)
    return replace(found, file_name=_name(path), path=_path(path), labels_path=_path(labels))


# `read_predictions?` then shows names and defaults alone. A type checker reads the source.
read_predictions.__annotations__.clear()


def _several(names: Any) -> tuple[str, ...]:
    return () if names is None else tuple(map(str, [names] if np.ndim(names) == 0 else names))


def _conditions(where: Any) -> list[tuple[str, str]]:
    if isinstance(where, Mapping):
        return [(str(name), value) for name in where for value in _several(where[name])]
    if not all("=" in each for each in _several(where)):
        raise ValueError(f"Give a column and a value, as in {flag('where', 'split=test')}.")
    return [each.partition("=")[::2] for each in _several(where)]


def _refuse_options_that_clash(
    wanted: Wanted, has_labels: bool, has_classes: bool, decimal: str | None
) -> None:
    is_confidence, are_classes = "confidence_in" in wanted.others, bool(wanted.probabilities)
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    if "on" in wanted.others and not has_labels:
        raise ValueError(f"{flag('on')} joins two files. Give the other with {flag('labels')}.")
    if has_classes and not are_classes:
        raise ValueError(f"{flag('classes')} is for the columns given with {flag('probability')}.")
    if are_classes and (wanted.scores or is_confidence):
        other = flag("score" if wanted.scores else "confidence_in")
        raise ValueError(f"Give {flag('probability')} or {other}, not both.")
    if is_confidence and len(wanted.scores) > 1:
        raise ValueError(f"{flag('confidence_in')} is for one model. Give one score column.")
    if (are_classes or is_confidence) and wanted.task in ("labels", "regression"):
        option = flag("probability" if are_classes else "confidence_in")
        raise ValueError(f"{option} needs --task binary or --task multiclass.")


def _path(source: Any) -> Path | None:
    return Path(source).expanduser().resolve() if isinstance(source, str | os.PathLike) else None


def _name(source: Any) -> str | None:
    return Path(source if _path(source) else str(getattr(source, "name", ""))).name or None


def _table(source: Any, wanted: Wanted, sheet: str | None, unnamed: str) -> Table:
    if not (_path(source) or isinstance(source, io.BufferedIOBase)):
        raise ValueError(
            f"path is a {type(source).__name__}. Give a file's path, or a file opened with 'rb'. "
            "Columns that are already in memory go straight to mk.report."
        )
    name, notes = _name(source) or unnamed, list[str]()
    with naming(name):
        content = _content(source)
        if content.startswith((ZIP_START, OLD_EXCEL_START)):
            return Table(workbook_sheet(content, wanted, sheet, notes), wanted, name, notes)
        if sheet is not None:
            raise ValueError(
                f"this is a text file, which has no sheets. Leave out {flag('sheet')}."
            )
        text = read_text(content)
        del content
        rows = (
            json_sheet(text, notes)
            if STARTS_AS_JSON.match(text)
            else text_sheet(text, wanted, notes)
        )
        return Table(rows, wanted, name, notes)


def _content(source: Any) -> bytes:
    if _path(source):
        with Path(source).expanduser().open("rb") as file:
            cells.refuse_too_many("bytes", os.fstat(file.fileno()).st_size)
            return _content(file)
    content: bytes = source.read(cells.LIMITS["bytes"] + 1)  # a pipe has no size to ask for
    cells.refuse_too_many("bytes", len(content))
    return content


def _read_rows(
    chosen: Chosen, table: Table, labelled: Table, where: list[tuple[str, str]], progress: OnStep
) -> tuple[list[int] | None, list[int]]:
    """Read both files. The labels' rows in the predictions' order, and any columns of folds."""
    is_line_by_line = labelled is not table and not chosen.ids
    shared = shared_ids(table, labelled) if is_line_by_line else []
    for name, _ in where:
        only_column(labelled if labelled.names.called(name) else table, name, "where")
    for side, each in enumerate(dict.fromkeys([table, labelled])):
        with naming(each.file):
            asked = each.keep_only(where)
            parts = [at for at in part_columns(each) if at not in asked + chosen.within(each)]
            extra = [*(pair[side] for pair in shared), *id_columns(each), *parts]
            each.read([*chosen.within(each), *extra], progress)
            refuse_stray_rows(each, chosen.within(each))
            refuse_pooling(each, parts)
        if each is table:
            folds = [at for at in parts if OF_A_FOLD.fullmatch(table.names.plain[at])]
    if is_line_by_line:
        check_line_by_line(table, labelled)
    ids = [place.table.column(place.at) for place in chosen.ids]
    return joined_rows(*ids) if ids else None, folds
