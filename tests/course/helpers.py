import csv
from pathlib import Path

import pytest

from mlevalkit_course.notebooks.notebook_format import Cell, as_notebook, notebook_text
from mlevalkit_course.questions import exercises_of, turns_of
from mlevalkit_course.questions.lessons import all_lessons, lesson_numbers

ROOT = Path(__file__).parents[2]
FROZEN = Path(__file__).parent / "frozen"
VARIANTS = [*range(12), 10**12]
EXERCISES = [
    each
    for lesson in all_lessons()
    for each in (*exercises_of(lesson.number), *turns_of(lesson.number))
]
each_lesson = pytest.mark.parametrize("lesson", lesson_numbers())


def each(kind, but=()):
    chosen = [e for e in EXERCISES if isinstance(e, kind) and not isinstance(e, but)]
    return pytest.mark.parametrize("exercise", chosen, ids=lambda exercise: exercise.id)


def checked_in(lesson):
    """A lesson's exercises, but for those that only a person can mark."""
    return [exercise for exercise in exercises_of(lesson) if exercise.has_judge]


def notebook_of(folder, lesson):
    (path,) = (ROOT / folder).glob(f"{lesson}_*.ipynb")
    return path


def write_notebook(path, cells):
    """A string stands for a code cell."""
    cells = [Cell("code", cell, "") if isinstance(cell, str) else cell for cell in cells]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(notebook_text(as_notebook(cells)), encoding="utf-8")


def rows_by_student(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


GUIDE = (ROOT / "docs" / "writing-exercises.md").read_text(encoding="utf-8")
TRIAGE = GUIDE.split("````")[1].removeprefix("markdown\n")
