"""The file of marks that Canvas or Moodle imports, made from its own export."""

import re
from dataclasses import dataclass

from mlevalkit.classroom.gradebook.table import GradeRow, as_cell, as_number, csv_bytes
from mlevalkit.classroom.grading.results import Batch
from mlevalkit.classroom.roster import Export
from mlevalkit.course.notebooks.coursework import name_key

CANVAS_IDENTITY = (
    *("student", "id", "sis user id", "sis login id"),
    *("integration id", "root account", "section"),
)


@dataclass(frozen=True)
class LmsFile:
    content: bytes
    caution: str


def lms_upload(batch: Batch, export: Export, rows: list[GradeRow]) -> LmsFile:
    """A row with no final mark is left out, so that the LMS keeps whatever it has."""
    out_of = sum(item.points + item.written_points for item in batch.items.values())
    names = list(map(name_key, export.header))
    if export.system == "canvas":
        titles = [re.fullmatch(r"(.*) \(\d+\)", name) for name in names]
        place = next((at for at, t in enumerate(titles) if t and t[1] == name_key(batch.title)), -1)
        stated = export.points_possible[place:][:1] if place >= 0 else []
    else:
        place, first = names.index("grade"), next(iter(export.rows.values()))
        stated = [cell for name, cell in zip(names, first, strict=True) if name == "maximum grade"]
    maximum = as_number("".join(stated)) or out_of
    factor = maximum / out_of if batch.scale and out_of else 1
    marks = {
        row["student"]: as_cell(round(final * factor, 2))
        for row in rows
        if row["student"] in export.rows and (final := as_number(row["final"])) is not None
    }
    caution = ""
    if maximum != out_of and not batch.scale:
        caution = (
            f"{export.system.title()} has this assignment out of {maximum:g}, and these marks are "
            f"out of {out_of:g}. Change it there, or add --scale."
        )
    if export.system == "moodle":
        body = [
            [*export.rows[s][:place], m, *export.rows[s][place + 1 :]] for s, m in marks.items()
        ]
        return LmsFile(_as_csv([export.header, *body]), caution)

    kept = [at for at, name in enumerate(names) if name in CANVAS_IDENTITY]
    if place < 0:
        caution = f"Canvas's export has no assignment called {batch.title!r}: it will ask for one."
    lines = [
        [*(export.header[at] for at in kept), export.header[place] if place >= 0 else batch.title],
        ["    Points Possible", *[""] * (len(kept) - 1), as_cell(maximum)],
        *([*(export.rows[student][at] for at in kept), mark] for student, mark in marks.items()),
    ]
    return LmsFile(_as_csv(lines), caution)


def _as_csv(lines: list[list[str]]) -> bytes:
    """Students can choose their own names, and this file may be opened in a spreadsheet."""
    return csv_bytes([re.sub(r"^(?=\s*[=+@-].)", "'", cell) for cell in line] for line in lines)
