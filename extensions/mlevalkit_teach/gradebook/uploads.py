"""The file of marks that Canvas or Moodle imports, made from its own export."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from mlevalkit_course.errors import CourseError
from mlevalkit_course.notebooks.coursework import name_key
from mlevalkit_teach.gradebook.marks import StudentMarks, class_marks
from mlevalkit_teach.gradebook.store import Gradebook, Store
from mlevalkit_teach.gradebook.table import as_cell, as_number, csv_bytes
from mlevalkit_teach.roster import Export, read_roster

CANVAS_IDENTITY = (
    *("student", "lastname", "firstname", "id", "sis user id", "sis login id"),
    *("integration id", "root account", "section"),
)
CANVAS_EXCUSED = "EX"
MOODLE_TIMES = ("%A, %d %B %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p", "%A, %d %B %Y, %H:%M")
SECOND_UPLOAD = (
    "Moodle skips a mark that it has had before, unless the worksheet is newer. For a second "
    "upload, download the worksheet again, and add --worksheet FILE."
)


@dataclass(frozen=True)
class LmsFile:
    system: str
    content: bytes
    marks: dict[str, float]
    cautions: list[str]


def lms_upload(book: Gradebook, export: Export, everyone: list[StudentMarks]) -> LmsFile:
    """A student with no final mark is left out, so that the LMS keeps whatever it has."""
    out_of = sum(question.points + question.written_points for question in book.questions.values())
    names = list(map(name_key, export.header))
    if export.system == "canvas":
        titles = [re.fullmatch(r"(.*) \(\d+\)", name) for name in names]
        place = next((at for at, t in enumerate(titles) if t and t[1] == name_key(book.title)), -1)
        stated = export.points_possible[place:][:1] if place >= 0 else []
    else:
        place, first = names.index("grade"), next(iter(export.rows.values()))
        stated = [cell for name, cell in zip(names, first, strict=True) if name == "maximum grade"]
    maximum = as_number("".join(stated)) or out_of
    factor = maximum / out_of if book.scale and out_of else 1
    listed = {each.work.student: each for each in everyone if each.work.student in export.rows}
    marks = {
        s: round(m.final * factor, 2)
        for s, m in listed.items()
        if m.is_settled and m.final is not None
    }
    cautions = []
    if maximum != out_of and not book.scale:
        cautions.append(
            f"{export.system.title()} has this assignment out of {maximum:g}, and these marks are "
            f"out of {out_of:g}. Change it there, or add --scale."
        )
    elif maximum != out_of:
        cautions.append(
            f"The marks are scaled from {out_of:g} to {export.system.title()}'s {maximum:g}. "
            "If you have changed its maximum since, add --no-scale."
        )
    if waiting := sum(s not in marks and not m.is_excused for s, m in listed.items()):
        cautions.append(f"{waiting} student(s) are left out of it until their marks are final.")
    left_out = (
        s
        for s, m in listed.items()
        if s not in marks and not (m.is_excused and export.system == "canvas")
    )
    if dropped := [student for student in left_out if student in book.exported]:
        cautions.append(
            f"Left out now, but in an earlier file: {', '.join(dropped)}. If you uploaded that, "
            f"clear their marks in {export.system.title()}."
        )
    if export.system == "moodle":
        for student, override in book.changed_in_lms.items():
            theirs, ours = as_number(export.rows[student][place]), marks.get(student)
            if ours not in (None, theirs) and listed[student].entered("override") == override:
                del marks[student]
                cautions.append(
                    f"{student} has {theirs:g} in Moodle, which did not come from here, and keeps "
                    f"it. Ours is {ours:g}. To settle it, type the right mark under override."
                )
        # Moodle leaves the comments alone if their column is absent. A blank would erase one.
        kept = [at for at, name in enumerate(names) if name != "feedback comments"]
        rows = [
            [*export.rows[s][:place], as_cell(mark), *export.rows[s][place + 1 :]]
            for s, mark in marks.items()
        ]
        lines = [[row[at] for at in kept] for row in (export.header, *rows)]
        return LmsFile("moodle", _as_csv(lines), marks, [*cautions, SECOND_UPLOAD])

    kept = [at for at, name in enumerate(names) if name in CANVAS_IDENTITY]
    if place < 0:
        cautions.append(
            f"Canvas's export has no assignment called {book.title!r}: it will ask for one."
        )
    cells = {
        s: CANVAS_EXCUSED if m.is_excused else as_cell(marks.get(s)) for s, m in listed.items()
    }
    lines = [
        [*(export.header[at] for at in kept), export.header[place] if place >= 0 else book.title],
        ["    Points Possible", *[""] * (len(kept) - 1), as_cell(out_of * factor)],
        *([*(export.rows[s][at] for at in kept), cell] for s, cell in cells.items() if cell),
    ]
    return LmsFile("canvas", _as_csv(lines), marks, cautions)


def remember_upload(book: Gradebook, upload: LmsFile) -> None:
    for student, mark in upload.marks.items():
        book.exported[student] = sorted({*book.exported.get(student, []), mark})


def take_worksheet(store: Store, path: Path) -> None:
    """Moodle's worksheet as it is now: its dates, the times of handing in, and its own marks."""
    book, roster = store.editing(), read_roster(path)
    if not roster.export or roster.export.system != "moodle":
        raise CourseError(f"{path} is not Moodle's grading worksheet. Download that, in English.")
    names, rows = list(map(name_key, roster.export.header)), {}
    was_moodle = book.export and book.export.system == "moodle"
    overrides = {each.key: each.entered("override") for each in class_marks(store)}
    book.changed_in_lms = {}
    for student in roster.students:
        # Participant numbers are each assignment's own, so they tell a wrong worksheet.
        ids = [student.id] if was_moodle else student.aliases
        if key := next(filter(None, map(book.find, ids)), None):
            work = book.works[key]
            rows[work.student] = roster.export.rows[student.id]
            row = dict(zip(names, rows[work.student], strict=True))
            if as_number(row["grade"]) not in (None, *book.exported.get(work.student, [])):
                book.changed_in_lms[work.student] = overrides[key]
            if received := work.file and _moodle_time(row.get("last modified (submission)", "")):
                book.works[key] = replace(work, received=work.received or received)
    if not rows:
        raise CourseError(f"{path} lists none of these students. Is it another assignment's?")
    book.export = replace(roster.export, rows=rows)


def _moodle_time(cell: str) -> str:
    for layout in MOODLE_TIMES:
        with suppress(ValueError):
            return str(datetime.strptime(cell, layout))
    return ""


def _as_csv(lines: list[list[str]]) -> bytes:
    """Students can choose their own names, and this file may be opened in a spreadsheet."""
    return csv_bytes([re.sub(r"^(?=\s*[=+@-].)", "'", cell) for cell in line] for line in lines)
