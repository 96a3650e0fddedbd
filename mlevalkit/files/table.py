"""From rows to the wanted columns. Each row is kept, refused by its line, or noted as skipped."""

import re
from array import array
from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from mlevalkit.files.cells import (
    Column,
    Row,
    Sheet,
    all_blank,
    counted,
    quoted,
    refuse_too_many_rows,
    tidy,
)
from mlevalkit.files.header import HEAD_ROWS, Wanted, choose_columns, header_position

BATCH_ROWS = 100  # with many more alive at once, Python's garbage collector keeps waking
ROWS_PER_UPDATE = 50_000
SUMMARY_WORD = re.compile(r"(grand |sub)?(totals?|sum|mean|average|avg|median|count|overall):?")


class Table(NamedTuple):
    truth: Column
    scores: list[Column]
    groups: Column | None


def read_columns(
    sheet: Sheet, wanted: Wanted, notes: list[str], progress: Callable[[str], None]
) -> Table:
    """The wanted columns, as text. What was skipped is added to `notes`."""
    empty_lines: list[int] = []
    rows = _filled(sheet.rows, empty_lines)
    head = list(islice(rows, HEAD_ROWS))
    if not head:
        raise ValueError("the file is empty. It needs a header, then one row for each case.")
    at = header_position(head, wanted)
    titles, (_, header), body = head[:at], head[at], head[at + 1 :]
    names = [tidy(name) for name in header]
    while not names[-1]:
        names.pop()
    if has_row_names := _has_row_names(body, len(header), sheet.separator):
        names.insert(0, "")
        notes.append("The header is one name short, so the first column was taken as row names.")
    truth, scores, by = choose_columns(names, wanted)
    if not body:
        raise ValueError("there is a header, but no rows under it. Add one row for each case.")
    _refuse_cases_above_header(titles, body, truth, scores[0])

    places = (
        {truth, *scores} | ({0} if has_row_names else set()) | ({by} if by is not None else set())
    )
    columns, tail = _collect(chain(body, rows), names, places, sheet.separator, progress)
    if has_row_names and len(set(columns[0].cells)) < len(columns[0].cells):
        raise _ragged(body[0], len(header), sheet.separator)
    _refuse_second_header(columns[truth], columns[scores[0]])
    _refuse_summary_rows(tail, body, list(columns.values()))

    if titles:
        start = quoted(tidy(" ".join(titles[0][1])))
        notes.append(f"Skipped {counted(len(titles), 'line')} above the header, from {start}.")
    if empty_lines:
        skipped = counted(len(empty_lines), "empty row")
        notes.append(f"Skipped {skipped}, starting at line {empty_lines[0]}.")
    groups = None if by is None else columns[by]
    return Table(columns[truth], [columns[place] for place in scores], groups)


def _filled(rows: Iterator[Row], empty_lines: list[int]) -> Iterator[Row]:
    for row in rows:
        cells = row[1]
        if (cells and cells[-1][-1:].isalnum()) or not all_blank(cells):  # the first test is quick
            yield row
        else:
            empty_lines.append(row[0])


def _has_row_names(body: list[Row], width: int, separator: str | None) -> bool:
    """R's write.table gives each row a name, and the header no cell for it."""
    if separator is None or not body or any(len(cells) != width + 1 for _, cells in body):
        return False
    if not all(cells[-1].strip() for _, cells in body):
        return False
    # With commas, the extra cell could also be the second half of a number such as 0,5.
    numbered = [cells[0] for _, cells in body] == [str(row + 1) for row in range(len(body))]
    has_points = any(re.fullmatch(r"-?\d*\.\d+", cell) for _, cells in body for cell in cells)
    return separator != "," or numbered or has_points


def _collect(
    rows: Iterator[Row],
    names: list[str],
    places: set[int],
    separator: str | None,
    progress: Callable[[str], None],
) -> tuple[dict[int, Column], list[Row]]:
    """The columns at `places`, and the last few rows whole."""
    width, lines = len(names), array("q")
    columns = {place: Column(names[place], [], lines) for place in places}
    tail: deque[Row] = deque(maxlen=5)
    while batch := list(islice(rows, BATCH_ROWS)):
        for row in [row for row in batch if len(row[1]) != width]:
            cells = row[1]
            if separator is None:  # a workbook's cells cannot slip into the next column
                cells.extend([""] * (width - len(cells)))
            elif len(cells) < width or not all_blank(cells[width:]):
                raise _ragged(row, width, separator, names)
        lines.extend([line for line, _ in batch])
        for place, column in columns.items():
            column.cells.extend([cells[place] for _, cells in batch])
        tail.extend(batch[-5:])
        refuse_too_many_rows(len(lines))
        if len(lines) % ROWS_PER_UPDATE == 0:
            progress(f"Reading: {len(lines):,} rows")
    return columns, list(tail)


def _ragged(
    row: Row, width: int, separator: str | None, names: list[str] | None = None
) -> ValueError:
    line, cells = row
    if names and len(cells) < width:
        fix = (
            f"Nothing is under column {quoted(names[len(cells)])}: complete the row, or delete it."
        )
    elif separator == ",":
        fix = "Put quotes round any cell that holds a comma, such as a decimal comma."
    else:
        fix = "Give every column a name, and quote any cell that holds the separator."
    return ValueError(
        f"line {line} has {counted(len(cells), 'cell')}, but the header has {width}: "
        f"{quoted((separator or '').join(cells))}. {fix}"
    )


def _refuse_cases_above_header(titles: list[Row], body: list[Row], truth: int, score: int) -> None:
    def looks_like_data(cells: list[str], place: int) -> bool:
        cell = "".join(cells[place : place + 1]).strip()
        occurs_below = any([cell] == other[place : place + 1] for _, other in body)
        return bool(cell and (occurs_below or re.fullmatch(r"-?[\d.,]+%?", cell)))

    for line, cells in titles:
        if looks_like_data(cells, truth) and looks_like_data(cells, score):
            raise ValueError(f"line {line} looks like a case, but is above the header. Move it.")


def _refuse_second_header(truth: Column, score: Column) -> None:
    if truth.name in truth.cells:
        row = truth.cells.index(truth.name)
        if tidy(score.cells[row]) == score.name:
            raise truth.error(row, "the header is repeated here. Delete that line.")


def _refuse_summary_rows(tail: list[Row], head: list[Row], columns: list[Column]) -> None:
    """A row of totals can pass for a case, if its name is in a column that is not read."""
    for line, cells in tail:
        first = next(cell for cell in cells if tidy(cell))
        if SUMMARY_WORD.fullmatch(tidy(first).casefold()):
            elsewhere = any(first in other for at, other in head + tail if at != line)
            if not elsewhere and sum(column.cells.count(first) for column in columns) < 2:
                raise ValueError(
                    f"line {line} starts with {quoted(first)}, so it looks like a summary and "
                    "not a case. Delete that row, or rename it if it is a case."
                )
