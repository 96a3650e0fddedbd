"""The instructor's key: which variant each student was given, and its answers."""

import json
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlevalkit import __version__
from mlevalkit.course.catalogue import exercises_of
from mlevalkit.course.documents import refuse_newer
from mlevalkit.course.errors import CourseError
from mlevalkit.course.exercise import Calculation, Choice
from mlevalkit.course.values import ROUNDING_ERROR, matches, read_numbers
from mlevalkit.course.variants import variant_of

FORMAT_VERSION = 1


def name_key(name: str) -> str:
    """File systems change a name's case and the encoding of its accents; ignore both."""
    return unicodedata.normalize("NFC", name).casefold().strip()


@dataclass(frozen=True)
class AnswerKey:
    lesson: str
    exercise_ids: list[str]
    variants: dict[str, int]  # by student

    def student_called(self, name: str) -> str | None:
        return next((each for each in self.variants if name_key(each) == name_key(name)), None)

    def text(self) -> str:
        students = {
            student: {"variant": variant, "answers": _answers(self.lesson, variant)}
            for student, variant in self.variants.items()
        }
        content = {
            "format_version": FORMAT_VERSION,
            "mlevalkit_version": __version__,
            "lesson": self.lesson,
            "exercises": self.exercise_ids,
            "students": students,
        }
        return json.dumps(content, indent=1, ensure_ascii=False) + "\n"


def _answers(lesson: str, variant: int) -> dict[str, Any]:
    answers: dict[str, Any] = {}
    for exercise in exercises_of(lesson):
        if isinstance(exercise, Calculation):
            answers[exercise.id] = variant_of(exercise.id, variant).right.tolist()
        elif isinstance(exercise, Choice):
            answers[exercise.id] = exercise.answer
    return answers


def read_key(path: Path) -> AnswerKey:
    """Read a key, and make sure that this installation works out the same answers."""
    try:
        content = json.loads(path.read_bytes())
        refuse_newer(str(path), content["format_version"], FORMAT_VERSION)
        students, lesson = content["students"], content["lesson"]
        for student, entry in students.items():
            current = _answers(lesson, entry["variant"])
            for exercise_id, answer in entry["answers"].items():
                if not _same(answer, current[exercise_id]):
                    raise CourseError(
                        f"The key's answer to {exercise_id} for {student} is not the one that "
                        "this mlevalkit works out. Use the unedited key, and the version that "
                        f"issued it, {content['mlevalkit_version']}."
                    )
        variants = {student: int(entry["variant"]) for student, entry in students.items()}
        return AnswerKey(lesson, list(content["exercises"]), variants)
    except CourseError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError):
        raise CourseError(
            f"{path} is not an answer key. Give the key.json that `mlevalkit issue` wrote."
        ) from None


def _same(stored: Any, current: Any) -> bool:
    if isinstance(current, str):
        return bool(stored == current)
    return matches(read_numbers(stored), read_numbers(current), ROUNDING_ERROR)
