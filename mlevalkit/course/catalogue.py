"""Finding exercises by id. A lesson's module is loaded when it is first needed."""

import importlib
import pkgutil
import re

from mlevalkit.course import lessons
from mlevalkit.course.errors import CourseError
from mlevalkit.course.exercise import Exercise


def lesson_numbers() -> list[str]:
    """The lessons that have exercises: "01", "02" and so on."""
    names = (module.name for module in pkgutil.iter_modules(lessons.__path__))
    return sorted(name[-2:] for name in names if re.fullmatch(r"lesson_\d\d", name))


def exercises_of(lesson: str) -> list[Exercise]:
    known = lesson_numbers()
    if lesson not in known:
        raise CourseError(f"Lesson {lesson} has no exercises. These do: {', '.join(known)}.")
    return list(importlib.import_module(f"{lessons.__name__}.lesson_{lesson}").EXERCISES)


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
