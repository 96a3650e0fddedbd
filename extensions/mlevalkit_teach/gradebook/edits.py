"""Reading back what was typed into the table.

The store keeps each row as it was written, under the stamp that the row carries. A cell that
differs from that is an edit, and is for the answer that the row showed then. So another person's
copy undoes nothing, and no mark moves to another student or answer. Only the copy in which an edit
was made can take it back.
"""

import re
from collections import Counter
from dataclasses import dataclass, field

from mlevalkit_course.errors import CourseError
from mlevalkit_teach.gradebook.marks import StudentMarks, without
from mlevalkit_teach.gradebook.store import Gradebook, Store, student_key
from mlevalkit_teach.gradebook.table import (
    LEADING,
    STAMP,
    TRAILING,
    GradeRow,
    GradeTable,
    as_cell,
    as_number,
    question_columns,
)
from mlevalkit_teach.gradebook.written import mark_value
from mlevalkit_teach.grading.results import answer_digest

WORKED_OUT = ("student", "out_of", "final_out_of", "penalty", "file", STAMP, "format_version")


@dataclass
class WrittenRow:
    student: str  # their key
    cells: GradeRow
    answers: dict[str, str]  # by column, as are the next three
    entries: dict[str, list[str]] = field(default_factory=dict)  # the ids behind each cell
    reused: dict[str, dict[str, float]] = field(default_factory=dict)  # comments, with points
    read: GradeRow = field(default_factory=dict)  # edits that are in the store already
    notes: list[str] = field(default_factory=list)


def stamped_rows(store: Store, marks: list[StudentMarks]) -> list[GradeRow]:
    rows, columns = [], question_columns(store.book)
    for each in marks:
        written = WrittenRow(
            each.key,
            each.row,
            {column: each.work.answer_under(column) for column in columns},
            {column: [e.id for e in entries] for column, entries in each.current.items()},
            {
                f"{name} reason": {comment.id: comment.points for comment in mark.reused}
                for name, mark in each.written.items()
                if not mark.is_in_conflict
            },
            notes=each.notes,
        )
        if not store.get("row", stamp := f"#{answer_digest(written)}"):
            store.put("row", stamp, written)
        rows.append(each.row | {STAMP: stamp})
    return rows


def read_edits(store: Store, table: GradeTable, author: str, saved_at: int) -> list[str]:
    """Enter the table's edits. Says which earlier ones it lacks, and what became of them."""
    if not table.rows:
        return []
    book, found = store.editing(), []
    ours = LEADING + question_columns(book) + TRAILING
    added = [column for column in table.columns if column not in ours]
    lacking = [column for column in question_columns(book) if column not in table.columns]
    stamps, book.own_rows = Counter(row.get(STAMP, "").strip() for row in table.rows), []
    known = {stamp: store.get("row", stamp) for stamp in stamps}
    rowless = book.works.keys() - {each["student"] for each in known.values() if each}
    for row in table.rows:
        stamp = row.get(STAMP, "").strip()
        if not (stored := known[stamp]):
            if stamp[1:].isalnum() or student_key(row["student"]) in rowless:
                raise CourseError(
                    f"the row of {row['student']} does not have the {STAMP} cell that "
                    f"{store.path.name} gave it. Put back that cell or that file"
                )
            book.own_rows.append(row)
            continue
        written = WrittenRow(**stored)
        named = row["student"] != written.cells["student"] and student_key(row["student"])
        if stamps[stamp] > 1 or (named in book.works and named != written.student):
            raise CourseError(
                f"the row of {row['student']} has the {STAMP} cell of another row. Undo the "
                "copy, or the sort that left some columns behind"
            )
        gone = [column for column in lacking if column in written.answers]
        if gone and (new := [column for column in added if column not in book.own_columns]):
            raise CourseError(
                f"it has no column `{gone[0]}`, and a new one, `{new[0]}`. Put the heading back"
            )
        found.append((stamp, written, *_changes(book, written, row)))
    undone = [(written, column) for _, written, _, back in found for column in back]
    # Someone else's copy, or an old one, lacks the edits too. The copy that had them still has
    # some, or else was saved since, and differs in one row and in nothing new.
    last_read = store.get("book", "table saved at") or 0
    store.put("book", "table saved at", max(saved_at, last_read))
    keeps_some = any(written.read.keys() - {*edits, *back} for _, written, edits, back in found)
    is_one_step = len({w.student for w, _ in undone}) == 1 and not any(e for *_, e, _ in found)
    is_same_copy = keeps_some or (is_one_step and saved_at >= last_read)
    for stamp, written, edits, back in found:
        if edits := edits | (back if is_same_copy else {}):
            _enter(store, written, edits, author)
            store.put("row", stamp, written)
    # An old copy of the table lacks the columns that were added since.
    used = {e.heading for each in store.entries.standing.values() for e in each if e.value}
    book.own_columns = added + [c for c in book.own_columns if c in used and c not in added]
    lacked = ", ".join(f"{column} of {written.cells['student']}" for written, column in undone)
    said = f"This copy of the table lacks earlier edits, which stand: {lacked}."
    return [f"Taken back: {lacked}." if is_same_copy else said] if lacked else []


def _changes(book: Gradebook, written: WrittenRow, row: GradeRow) -> tuple[GradeRow, GradeRow]:
    """Its new edits, and the cells that are as they were written, though an edit was read there."""
    deleted = [c for c in book.own_columns if c not in row and c in written.cells]
    edits, back = GradeRow(), GradeRow()
    for column, cell in (row | dict.fromkeys(deleted, "")).items():
        was = written.cells.get(column, "")
        if column not in WORKED_OUT and not _is_same(cell, written.read.get(column, was)):
            (back if _is_same(cell, was) else edits)[column] = cell
    return edits, back


def _enter(store: Store, written: WrittenRow, changes: GradeRow, author: str) -> None:
    values: GradeRow = {}
    for column, cell in changes.items():
        heading = "override" if column == "final" else column
        if _is_same(cell, written.cells.get(column, "")):  # it is taken back
            del written.read[column]
            is_ours = column.endswith(("score", "total")) and not any(
                note == f"You set {column} by hand." for note in written.notes
            )
            cell = "" if is_ours else written.cells.get(heading, "")
        elif column == "final" and not cell.strip():
            continue
        else:
            written.read[column] = cell
        if cell.strip() or heading not in values:  # `final` and `override` are one place
            values[heading] = _value(column, cell, written, store.book)
    cells = written.cells | written.read
    scores = sum(as_number(cells.get(c, "")) or 0 for c in written.answers if c.endswith("score"))
    if _is_same(values.get("total", ""), as_cell(scores)):
        values["total"] = ""  # it only follows the scores
    student = store.get("moved", written.student) or written.student
    for heading, value in values.items():
        place = student, heading, written.answers.get(heading, "")
        seen = written.entries.get(heading, [])
        written.entries[heading] = [*seen, store.entries.add(place, value, author, seen).id]


def _is_same(cell: str, was: str) -> bool:
    """A spreadsheet may respell a number or a line break, or put ? for a letter that it lacks."""
    if cell == was or cell.split() == was.split():
        return True
    if (number := as_number(cell)) is not None:
        return as_cell(number) == as_cell(as_number(was))
    return not was.isascii() and bool(re.fullmatch("".join(map(_spellings, was)), cell))


def _spellings(letter: str) -> str:
    """A Mac's plain CSV comes back as other letters."""
    if letter.isascii():
        return r"\r?\n" if letter == "\n" else re.escape(letter)
    from_a_mac = letter.encode("mac_roman", "replace").decode("cp1252", "replace")
    marks = r"\?\?|" * (ord(letter) > 0xFFFF)
    return f"(?:{marks}[?{re.escape(letter + from_a_mac)}])"


def _value(column: str, cell: str, written: WrittenRow, book: Gradebook) -> str:
    cell, number = cell.replace("\r\n", "\n").strip(), as_number(cell)
    if column == "notes":
        return without(cell, written.notes)
    if column == "late" and not cell and column not in written.entries:
        return "0"  # the grader's own finding was cleared
    if number is None or not column.endswith((" score", " reason", "total", "final", "override")):
        return cell
    reused = written.reused.get(column, {})
    if reused and number > book.questions[column.split()[0]].written_points:
        return cell  # to be queried, where a sum with comments would be cut to the maximum
    return mark_value(as_cell(number - sum(reused.values())), list(reused))
