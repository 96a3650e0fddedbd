"""Finding questions in the bank. A lesson's modules are loaded when they are first needed.

`lesson_NN` holds its exercises, `applied_NN` any that follow them, and `turns_NN` its your-turn
cells. Each has a list, `EXERCISES`.
"""

import importlib
import pkgutil
import re
from dataclasses import dataclass
from functools import cache

from mlevalkit.course import bank
from mlevalkit.course.bank.kinds import Exercise
from mlevalkit.course.errors import CourseError

TOUR = "00"  # the one lesson that has no exercises


@dataclass(frozen=True)
class Lesson:
    number: str  # "04"
    notebook: str  # the file's name without .ipynb, in notebooks/, exercises/ and solutions/
    title: str
    exercises: list[Exercise]
    turns: list[Exercise]  # the short questions inside the lesson itself, "04.A" and so on


@cache
def _numbers_of(kind: str) -> list[str]:
    names = (module.name for module in pkgutil.iter_modules(bank.__path__))
    return sorted(name[-2:] for name in names if re.fullmatch(rf"{kind}_\d\d", name))


def _listed(kind: str, number: str) -> list[Exercise]:
    if number not in _numbers_of(kind):
        return []
    return list(importlib.import_module(f"{bank.__name__}.{kind}_{number}").EXERCISES)


def lesson_numbers() -> list[str]:
    """The lessons that have exercises: "01", "02" and so on."""
    return [number for number in _numbers_of("lesson") if number != TOUR]


def all_lessons() -> list[Lesson]:
    return [lesson_of(number) for number in _numbers_of("lesson")]


def lesson_of(number: int | str) -> Lesson:
    """The lesson with this number, as in 4 or "04"."""
    padded, known = str(number).strip().zfill(2), lesson_numbers()
    if padded not in (TOUR, *known):
        raise CourseError(f"Lesson {number} has no exercises. These do: {', '.join(known)}.")
    module = importlib.import_module(f"{bank.__name__}.lesson_{padded}")
    exercises = _listed("lesson", padded) + _listed("applied", padded)
    return Lesson(padded, module.NOTEBOOK, module.TITLE, exercises, _listed("turns", padded))


def exercises_of(lesson: int | str) -> list[Exercise]:
    return lesson_of(lesson).exercises


def find(exercise_id: str) -> Exercise:
    parts = re.fullmatch(r"(\d\d?)\.(\d+|[A-Z])", str(exercise_id).strip().upper())
    if not parts:
        raise CourseError('The first argument must be an exercise\'s id in quotes, such as "01.3".')
    lesson = lesson_of(parts[1])
    for exercise in (*lesson.exercises, *lesson.turns):
        if exercise.id == f"{lesson.number}.{parts[2]}":
            return exercise
    known = lesson.exercises or lesson.turns
    raise CourseError(
        f"There is no exercise {exercise_id}. "
        f"Lesson {lesson.number} has {known[0].id} to {known[-1].id}."
    )
