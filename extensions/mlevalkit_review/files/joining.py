"""Truth and predictions in two files: which row of one belongs to which row of the other."""

import re

from mlevalkit_review.files.cells import Column, counted, flag, listed, quoted
from mlevalkit_review.files.classes import read_ids
from mlevalkit_review.files.table import Table

LIKE_AN_ID = re.compile(r"(?i).*id|index|idx|key|row|(file|image|img)?(name)?")


def joined_rows(predicted: Column, labelled: Column) -> list[int]:
    """For each row of the predictions, the row of the labels that has its id."""
    ours, theirs = _rows_by_id(predicted), _rows_by_id(labelled)
    problems = [
        f"{counted(len(alone), 'id')} only in {column.file}: {listed(alone, most=5)}"
        for column, ids, other in [(predicted, ours, theirs), (labelled, theirs, ours)]
        if (alone := [each for each in ids if each not in other])
    ]
    if problems:
        raise ValueError(
            f"under {quoted(predicted.name)} the files differ, with {', and '.join(problems)}.\n"
            "Give every case a row in both, or delete it from both."
        )
    return [theirs[each] for each in ours]


def _rows_by_id(column: Column) -> dict[str, int]:
    rows: dict[str, int] = {}
    for row, each in enumerate(read_ids(column)):
        if rows.setdefault(each, row) != row:
            first = column.lines[rows[each]]
            raise column.error(row, f"the id {quoted(each)} is on line {first} too. Keep one row.")
    return rows


def shared_ids(table: Table, labels: Table) -> list[tuple[int, int]]:
    """The places in both files of the columns that they share, and that are named like ids."""
    theirs = {name: at for at, name in enumerate(labels.names.plain)}
    ours = enumerate(table.names.plain)
    return [(at, theirs[n]) for at, n in ours if n and n in theirs and LIKE_AN_ID.fullmatch(n)]


def check_line_by_line(table: Table, labels: Table) -> None:
    for ours, theirs in shared_ids(table, labels):
        a, b = table.column(ours), labels.column(theirs)
        if a.cells != b.cells and read_ids(a) != read_ids(b):
            raise ValueError(
                f"it and {labels.file} both have a column {quoted(a.name)}, but not with the same "
                f"values in the same order. To join on it, give {flag('on', a.name)}."
            )
    if len(table.lines) != len(labels.lines):
        raise ValueError(
            f"it has {counted(len(table.lines), 'row')} under its header, and {labels.file} has "
            f"{len(labels.lines):,}. Give both the same rows, or join on an id with {flag('on')}."
        )
