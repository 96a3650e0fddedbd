"""The table of marks as a file: a stored format that a spreadsheet opens safely."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from mlevalkit_course.errors import CourseError, refuse_newer
from mlevalkit_review.files.text import plain_rows, read_text
from mlevalkit_teach.gradebook.store import Gradebook

FORMAT_VERSION = 4
FIRST_WITH_STORE = 3
STAMP = "as_graded"
LEADING = ["student", "final", "final_out_of"]
TRAILING = [
    *("total", "out_of", "override", "name", "roster_id", "email"),
    *("late", "extension", "excused", "penalty", "file", "notes", STAMP, "format_version"),
]
REPEAT = "\x1f"  # joins a heading to its count, where several columns have that heading or none

GradeRow = dict[str, str]

_TEXT_COLUMN = re.compile(r"student|name|roster_id|email|extension|file|notes|\w+\.\d+ comment")
_FORMULA = re.compile(r"\s*[=+\-@]|['\t\r]")
# Numbers and dates, which a spreadsheet rewrites. It leaves a short whole number as it is.
_REWRITTEN = re.compile(r"(?i)(?![1-9]\d{0,10}$)(\d[\d.,:/e%+ -]*|true|false)$")


@dataclass(frozen=True)
class GradeTable:
    columns: list[str] = field(default_factory=list)
    rows: list[GradeRow] = field(default_factory=list)
    version: int = FORMAT_VERSION


def as_text(value: str) -> str:
    """Put an apostrophe before what a spreadsheet would run or rewrite.

    >>> [as_text(name) for name in ("=1+1", "007", "1234", "student_01")]
    ["'=1+1", "'007", '1234', 'student_01']
    """
    return f"'{value}" if _FORMULA.match(value) or _REWRITTEN.match(value) else value


def as_number(cell: str) -> float | None:
    """A mark as a spreadsheet saves it, with a decimal point or comma."""
    is_number = re.fullmatch(r"\d{1,15}([.,]\d*)?|[.,]\d+", cell.strip())
    return float(cell.replace(",", ".")) if is_number else None


def as_cell(number: float | None) -> str:
    return "" if number is None else f"{round(number, 4) + 0:.10g}"


def read_sheet(path: Path, needed: set[str], what: str) -> GradeTable:
    """A CSV file of ours after a spreadsheet has had it. Sorting may have moved its header."""
    try:
        text = read_text(path.read_bytes())
        lines = [line for line in plain_rows(text) if any(map(str.strip, line))]
    except ValueError as error:
        raise CourseError(f"{path}: {error}") from None
    if not lines:
        return GradeTable()
    header = max(lines, key=lambda line: len(needed & set(map(str.strip, line))))
    if missing := needed - set(map(str.strip, header)):
        raise CourseError(
            f"{path} exists and is not {what}: it has no column `{min(missing)}`. Put that back, "
            "or name another file. Nothing was changed."
        )
    width, seen, columns = max(map(len, lines)), Counter[str](), []
    for name in [*map(str.strip, header), *[""] * (width - len(header))]:
        columns.append(f"{name}{REPEAT}{seen[name]}" if seen[name] else name)
        seen[name] += 1
    body = (line + [""] * width for line in lines if line != header)
    rows = [
        {
            column: cell.removeprefix("'") if _TEXT_COLUMN.fullmatch(column) else cell
            for column, cell in zip(columns, line, strict=False)
        }
        for line in body
    ]
    return GradeTable(columns, rows)


def read_table(path: Path) -> GradeTable:
    if not path.exists():
        return GradeTable()
    table = read_sheet(path, {"student", "file", "notes", "format_version"}, "a table of marks")
    stated = (as_number(row["format_version"]) for row in table.rows if row["student"])
    # The commonest, since a row of the instructor's own may hold a total there.
    version = int(next(iter(Counter(filter(None, stated)).most_common()), [FORMAT_VERSION])[0])
    refuse_newer(str(path), version, FORMAT_VERSION)
    return GradeTable(table.columns, table.rows, version)


def question_columns(book: Gradebook) -> list[str]:
    scored = sorted(
        (name for name, question in book.questions.items() if question.is_automatic),
        key=in_column_order,
    )
    written = [name for name, question in book.questions.items() if question.written_points]
    # A heading such as 02.10 would be saved as the number 2.1, or as a date.
    columns = [f"{name} score" for name in scored]
    return columns + [f"{name} {part}" for name in written for part in ("reason", "comment")]


def in_column_order(question_id: str) -> list[str]:
    return [part.zfill(3) for part in question_id.split(".")]


def table_bytes(book: Gradebook, rows: list[GradeRow]) -> bytes:
    columns = LEADING + question_columns(book) + book.own_columns + TRAILING
    is_text = {name: _TEXT_COLUMN.fullmatch(name) for name in columns}
    body = (
        [as_text(row.get(name, "")) if is_text[name] else row.get(name, "") for name in columns]
        for row in rows + book.own_rows
    )
    return csv_bytes([[column.partition(REPEAT)[0] for column in columns], *body])


def csv_bytes(rows: Iterable[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")  # the mark tells Excel: UTF-8
