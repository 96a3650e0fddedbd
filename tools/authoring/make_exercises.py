"""Write solutions/ and exercises/ from questions/, for the lessons named or for all."""

import sys
from pathlib import Path

from mlevalkit.support.writing import write_whole
from mlevalkit_course.notebooks.notebook_format import read_document
from mlevalkit_course.notebooks.worksheets import lesson_cells
from mlevalkit_course.questions.lessons import Lesson, lesson_numbers, lesson_of
from mlevalkit_teach.publishing.exercises import exercise_text
from mlevalkit_teach.publishing.refresh import refresh

ROOT = Path(__file__).parents[2]


def is_up_to_date(solution: Path, lesson: Lesson) -> bool:
    saved = read_document(solution).cells if solution.exists() else []
    return [cell.source for cell in saved] == [
        cell.source for cell in lesson_cells(lesson, worked=True)
    ]


def main(named: list[str]) -> None:
    """A solution is run again if it has changed, or if its lesson is named."""
    for lesson in map(lesson_of, named or lesson_numbers()):
        name = f"{lesson.notebook}.ipynb"
        write_whole(ROOT / "exercises" / name, exercise_text(lesson))
        solution = ROOT / "solutions" / name
        if named or not is_up_to_date(solution, lesson):
            write_whole(solution, exercise_text(lesson, worked=True))
            refresh(solution)
            print(f"wrote and ran solutions/{name}")


if __name__ == "__main__":
    main(sys.argv[1:])
