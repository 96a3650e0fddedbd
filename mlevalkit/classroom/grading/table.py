"""The table of marks: a stored format that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from mlevalkit.classroom.grading.marking import Graded
from mlevalkit.course.documents import refuse_newer
from mlevalkit.course.errors import CourseError
from mlevalkit.course.exercise import Decision
from mlevalkit.support.writing import write_new, write_whole

FORMAT_VERSION = 1
LEADING = ["student", "total", "out_of"]
TRAILING = ["file", "notes", "format_version"]
TEXT_COLUMNS = ("student", "file", "notes")

GradeRow = dict[str, str]

_EXERCISE_COLUMN = re.compile(r"\d\d?\.\d+")
_FORMULA = re.compile(r"\s*[=+\-@]|['\t\r]")
# Numbers and dates, which a spreadsheet rewrites. It leaves a short whole number as it is.
_REWRITTEN = re.compile(r"(?i)(?![1-9]\d{0,10}$)(\d[\d.,:/e%+ -]*|true|false)$")


def as_text(value: str) -> str:
    """Put an apostrophe before what a spreadsheet would run or rewrite.

    >>> [as_text(name) for name in ("=1+1", "007", "1234", "student_01")]
    ["'=1+1", "'007", '1234', 'student_01']
    """
    return f"'{value}" if _FORMULA.match(value) or _REWRITTEN.match(value) else value


@dataclass(frozen=True)
class Saved:
    backup: Path | None = None  # the earlier table, if there was one and it differed
    changed_marks: int = 0
    lost_rows: int = 0


def read_table(path: Path) -> list[GradeRow]:
    """Read a table of marks, even after a spreadsheet has saved it in its own way."""
    content = path.read_bytes()
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("cp1252", errors="replace")
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    reader = csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter, restval="")
    try:
        rows = [_read_row(row) for row in reader]
        if text.strip() and not {*LEADING, *TRAILING} <= set(reader.fieldnames or ()):
            raise csv.Error
    except csv.Error:
        raise CourseError(
            f"{path} exists and is not a table of marks with all its columns. Name another file."
        ) from None
    for row in rows:
        if row["format_version"].isdecimal():
            refuse_newer(str(path), int(row["format_version"]), FORMAT_VERSION)
    return rows


def _read_row(row: GradeRow) -> GradeRow:
    cleaned = {}
    for column, value in row.items():
        if column and _EXERCISE_COLUMN.fullmatch(column) and column[1] == ".":
            column = f"0{column}"  # a spreadsheet saves the heading 01.3 as 1.3
        if column:
            cleaned[column] = value.removeprefix("'") if column in TEXT_COLUMNS else value
    return cleaned


def write_table(results: list[Graded], path: Path) -> Saved:
    """Write the marks. Hand-filled columns carry over, and an earlier table is kept beside it."""
    rows = [_row(result) for result in results]
    earlier = read_table(path) if path.exists() else []
    changed_marks = lost_rows = 0
    for old in earlier:
        if new := _same_submission(old, rows, earlier):
            changed_marks += _carry_over(old, new)
        else:
            lost_rows += 1

    content = _as_csv(rows).encode("utf-8-sig", errors="replace")  # the mark tells Excel: UTF-8
    backup = None
    if earlier and path.read_bytes() != content:
        names = (path.with_name(f"{path.stem}-backup-{n}{path.suffix}") for n in count(1))
        backup = next(name for name in names if write_new(name, path.read_bytes()))
    write_whole(path, content)
    return Saved(backup, changed_marks, lost_rows)


def _row(result: Graded) -> GradeRow:
    submission = result.submission
    problems = [problem.splitlines()[0].rstrip(".") + "." for problem in result.problems]
    return {
        "student": submission.student,
        "total": str(result.total),
        "out_of": str(len(result.verdicts)),
        **{name: str(int(verdict.correct)) for name, verdict in result.verdicts.items()},
        **{f"{each.id} reason": "" for each in submission.exercises if isinstance(each, Decision)},
        "file": submission.file,
        "notes": " ".join([*submission.notes, *problems[:3]]),
        "format_version": str(FORMAT_VERSION),
    }


def _same_submission(
    old: GradeRow, rows: list[GradeRow], earlier: list[GradeRow]
) -> GradeRow | None:
    """The new row for the same file or, if the file was replaced, for the same student."""
    for column in ("file", "student"):
        found = [row for row in rows if row[column] == old[column]]
        if len(found) == 1 and sum(row[column] == old[column] for row in earlier) == 1:
            return found[0]
    return None


def _carry_over(old: GradeRow, new: GradeRow) -> int:
    """Copy the instructor's own columns, and count the automatic marks that now differ."""
    changed = 0
    for column, value in old.items():
        if _EXERCISE_COLUMN.fullmatch(column):
            changed += value != new.get(column, "")
        elif column not in LEADING + TRAILING:
            new[column] = value
    return changed


def _columns(rows: Iterable[GradeRow]) -> list[str]:
    seen = dict.fromkeys(column for row in rows for column in row)
    marks = [column for column in seen if _EXERCISE_COLUMN.fullmatch(column)]
    marks.sort(key=lambda column: [int(part) for part in column.split(".")])
    by_hand = [column for column in seen if column not in LEADING + marks + TRAILING]
    return LEADING + marks + by_hand + TRAILING


def _as_csv(rows: list[GradeRow]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, _columns(rows))
    writer.writeheader()
    for row in rows:
        writer.writerow(row | {column: as_text(row[column]) for column in TEXT_COLUMNS})
    return text.getvalue()
