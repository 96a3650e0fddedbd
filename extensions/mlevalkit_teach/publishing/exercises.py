"""A lesson's notebook of exercises, for the repository and for an instructor's added lessons."""

from mlevalkit_course.notebooks.notebook_format import as_notebook, notebook_text
from mlevalkit_course.notebooks.worksheets import lesson_cells
from mlevalkit_course.questions import Lesson


def exercise_text(lesson: Lesson, *, worked: bool = False) -> str:
    cells = lesson_cells(lesson, worked=worked)
    return notebook_text(
        as_notebook(cells, lesson=lesson.number, questions=len(lesson.exercise_ids))
    )
