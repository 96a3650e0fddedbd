"""The open project as an assignment: its cells, and then one written answer."""

import re
from pathlib import Path

from mlevalkit_course.assigned import from_stored
from mlevalkit_course.errors import CourseError
from mlevalkit_course.notebooks.notebook_format import read_document
from mlevalkit_teach.assignment import Assignment

_RUBRIC_ROW = re.compile(r"(?m)^\| (.+?) \| (\d+) \| (.+) \|$")
_ANSWER = re.compile(r"write_up = |## \d+\. Your answer")


def read_project(notebook: Path) -> Assignment:
    first, *cells = read_document(notebook).cells
    rows = [row for cell in cells for row in _RUBRIC_ROW.findall(cell.source)]
    if not rows:
        raise CourseError(f"{notebook} has no rubric. Keep its table of parts and marks.")
    rubric = [f"{part} ({marks}): {words}" for part, marks, words in rows]
    points = sum(int(marks) for _, marks, _ in rows)
    words = {"title": "Your answer", "text": "Write your one-page answer below.", "rubric": rubric}
    question = from_stored({"id": "own.1", "points": 0, "written_points": points, **words})
    title, _, instructions = first.source.partition("\n")
    kept = [cell for cell in cells if not _ANSWER.match(cell.source)]
    return Assignment(title.lstrip("# "), [question], instructions.strip(), opening_cells=kept)
