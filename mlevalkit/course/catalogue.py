"""Finding questions in the bank. A lesson's module is loaded when it is first needed."""

import importlib
import pkgutil
import re
from dataclasses import dataclass
from functools import cache

from mlevalkit.course import bank
from mlevalkit.course.errors import CourseError
from mlevalkit.course.exercise import Exercise


@dataclass(frozen=True)
class Lesson:
    number: str  # "04"
    notebook: str  # the file's name without .ipynb, in notebooks/, exercises/ and solutions/
    title: str
    exercises: list[Exercise]


@cache
def lesson_numbers() -> list[str]:
    """The lessons that have exercises: "01", "02" and so on."""
    names = (module.name for module in pkgutil.iter_modules(bank.__path__))
    return sorted(name[-2:] for name in names if re.fullmatch(r"lesson_\d\d", name))


def lesson_of(number: int | str) -> Lesson:
    """The lesson with this number, as in 4 or "04"."""
    padded, known = str(number).strip().zfill(2), lesson_numbers()
    if padded not in known:
        raise CourseError(f"Lesson {number} has no exercises. These do: {', '.join(known)}.")
    module = importlib.import_module(f"{bank.__name__}.lesson_{padded}")
    return Lesson(padded, module.NOTEBOOK, module.TITLE, list(module.EXERCISES))


def exercises_of(lesson: int | str) -> list[Exercise]:
    return lesson_of(lesson).exercises


def find(exercise_id: str) -> Exercise:
    parts = re.fullmatch(r"(\d\d?)\.(\d+)", str(exercise_id).strip())
    if not parts:
        raise CourseError('The first argument must be an exercise\'s id in quotes, such as "01.3".')
    lesson = parts[1].zfill(2)
    exercises = exercises_of(lesson)
    for exercise in exercises:
        if exercise.id == f"{lesson}.{parts[2]}":
            return exercise
    raise CourseError(
        f"There is no exercise {exercise_id}. "
        f"Lesson {lesson} has {exercises[0].id} to {exercises[-1].id}."
    )
