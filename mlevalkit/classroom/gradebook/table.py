"""The table of marks as a file: a stored format that a spreadsheet opens safely."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from mlevalkit.course.errors import CourseError
from mlevalkit.course.notebooks.notebook_format import refuse_newer
from mlevalkit.files.text import plain_rows, read_text

FORMAT_VERSION = 2
LEADING = ["student", "total", "out_of"]
SINCE_VERSION_2 = ["override", "final", "final_out_of", "name", "late", "as_graded"]
TRAILING = [*SINCE_VERSION_2[:-1], "file", "notes", "as_graded", "format_version"]
MARK_COLUMN = re.compile(r"(\d\d?|own)\.\d+")
WRITTEN_COLUMN = re.compile(rf"{MARK_COLUMN.pattern} (reason|comment)")

GradeRow = dict[str, str]

_REPEAT = "\0"  # joins a heading to its count, where several columns have that heading or none
_FORMULA = re.compile(r"\s*[=+\-@]|['\t\r]")
# Numbers and dates, which a spreadsheet rewrites. It leaves a short whole number as it is.
_REWRITTEN = re.compile(r"(?i)(?![1-9]\d{0,10}$)(\d[\d.,:/e%+ -]*|true|false)$")


def as_text(value: str) -> str:
    """Put an apostrophe before what a spreadsheet would run or rewrite.

    >>> [as_text(name) for name in ("=1+1", "007", "1234", "student_01")]
    ["'=1+1", "'007", '1234', 'student_01']
    """
    return f"'{value}" if _FORMULA.match(value) or _REWRITTEN.match(value) else value


def as_number(cell: str) -> float | None:
    """A mark as a spreadsheet saves it, with a decimal point or comma."""
    is_number = re.fullmatch(r"\d+[.,]?\d*|[.,]\d+", cell.strip())
    return float(cell.replace(",", ".")) if is_number else None


def as_cell(number: float) -> str:
    return f"{round(number, 4):.10g}"


def _is_text(column: str) -> bool:
    is_comment = WRITTEN_COLUMN.fullmatch(column) and column.endswith("comment")
    return column in ("student", "name", "file", "notes") or bool(is_comment)


def read_table(path: Path) -> list[GradeRow]:
    """Read a table of marks, even after a spreadsheet has saved it in its own way."""
    try:
        lines = [line for line in plain_rows(read_text(path.read_bytes())) if any(line)]
    except ValueError as error:
        raise CourseError(f"{path}: {error}") from None
    if not lines:
        return []
    at = next((at for at, line in enumerate(lines) if "format_version" in line), 0)
    header, body = lines[at], lines[at + 1 :]
    if not {*LEADING, "file", "notes", "format_version"} <= set(header):
        raise CourseError(
            f"{path} exists and is not a table of marks with all its columns. Name another file."
        )
    cells = [line[header.index("format_version") :][:1] for line in body]
    version = max((int(c[0]) for c in cells if c and c[0].isdecimal()), default=FORMAT_VERSION)
    refuse_newer(str(path), version, FORMAT_VERSION)
    if version == 1:  # such a column is the instructor's, and must not be taken for ours
        header = [
            f"{name} (yours)"
            if name in SINCE_VERSION_2 or re.search(r"\d comment$", name)
            else name
            for name in header
        ]
    width = max(map(len, lines[at:]))
    columns = _distinct(header + [""] * (width - len(header)))
    return [
        {
            column: cell.removeprefix("'") if _is_text(column) else cell
            for column, cell in zip(columns, line + [""] * width, strict=False)
        }
        for line in body
    ]


def _distinct(header: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    columns = []
    for name in header:
        # A spreadsheet saves the heading 01.3 as 1.3, and 01.10 as 1.1.
        if number := re.fullmatch(r"(\d\d?)[.,](\d+)", name):
            name = f"{number[1]:0>2}.{number[2]}"
            name += "0" * bool(seen[name])
        columns.append(f"{name}{_REPEAT}{seen[name]}" if seen[name] else name)
        seen[name] += 1
    return columns


def table_bytes(rows: list[GradeRow]) -> bytes:
    seen = dict.fromkeys(column for row in rows for column in row)
    marks = [column for column in seen if MARK_COLUMN.fullmatch(column)]
    marks.sort(key=lambda column: [part.zfill(3) for part in column.split(".")])
    written = [column for column in seen if WRITTEN_COLUMN.fullmatch(column)]
    theirs = [column for column in seen if column not in LEADING + marks + written + TRAILING]
    columns = LEADING + marks + written + theirs + TRAILING
    header = [column.partition(_REPEAT)[0] for column in columns]
    body = [
        [as_text(row.get(name, "")) if _is_text(name) else row.get(name, "") for name in columns]
        for row in rows
    ]
    return csv_bytes([header, *body])


def csv_bytes(rows: Iterable[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")  # the mark tells Excel: UTF-8
