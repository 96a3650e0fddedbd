"""The lessons that have questions. Each is a folder in questions/, named as its notebook is.

An adapted course can add lessons in a questions/ of its own, but never replace one of ours.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mlevalkit_course.errors import CourseError
from mlevalkit_course.material import DROPPED, questions_folder
from mlevalkit_course.questions.question_file import source_of

BANK_ID = re.compile(r"(\d\d?)\.(\d+|[A-Z])")


@dataclass(frozen=True)
class Lesson:
    folder: Path

    @property
    def notebook(self) -> str:
        """The file's name without .ipynb, in notebooks/, exercises/ and solutions/."""
        return self.folder.name

    @property
    def number(self) -> str:
        return self.notebook[:2]

    @property
    def is_installed(self) -> bool:
        """Whether it comes with the package, so that the grader has it too."""
        return self.folder.parent == questions_folder()

    @cached_property
    def _settings(self) -> dict[str, Any]:
        return tomllib.loads(source_of(self.folder / "lesson.toml"))

    @property
    def title(self) -> str:
        return str(self._settings["title"])

    @property
    def first(self) -> list[str]:
        """The five exercises to do first."""
        return list(self._settings.get("first", self.exercise_ids[:5]))

    @cached_property
    def ids(self) -> list[str]:
        names = [path.stem for path in self.folder.glob(f"{self.number}.*.md")]
        return sorted(filter(BANK_ID.fullmatch, names), key=lambda name: (len(name), name))

    @property
    def exercise_ids(self) -> list[str]:
        return [name for name in self.ids if name[-1].isdigit()]

    @property
    def turn_ids(self) -> list[str]:
        """Of the short questions inside the lesson itself, "04.A" and so on."""
        return [name for name in self.ids if name[-1].isalpha()]


def _question_folders() -> tuple[Path, ...]:
    """The package's, then that of the course's folder which this notebook is in."""
    try:
        here = Path.cwd()
    except OSError:
        return (questions_folder(),)
    course = next((each for each in (here, *here.parents) if (each / "notebooks").is_dir()), None)
    return (questions_folder(), *([course / "questions"] if course else []))


@cache
def _lessons_in(*folders: Path) -> tuple[Lesson, ...]:
    found: dict[str, Lesson] = {}
    for folder in folders:
        for path in sorted(folder.glob("[0-9][0-9]*/lesson.toml")):
            found.setdefault(path.parent.name[:2], Lesson(path.parent))
    return tuple(found[number] for number in sorted(found))


def all_lessons() -> tuple[Lesson, ...]:
    """Without those that an adapted course has dropped. Their questions can still be asked for."""
    folders = _question_folders()
    lists = [folder / DROPPED for folder in folders if (folder / DROPPED).is_file()]
    dropped = " ".join(map(source_of, lists)).split()
    return tuple(lesson for lesson in _lessons_in(*folders) if lesson.notebook not in dropped)


def lesson_numbers() -> list[str]:
    """The lessons that have exercises: "01", "02" and so on."""
    return [lesson.number for lesson in all_lessons() if lesson.exercise_ids]


def lesson_of(number: int | str) -> Lesson:
    """The lesson with this number, as in 4 or "04"."""
    for lesson in _lessons_in(*_question_folders()):
        if lesson.number == str(number).strip().zfill(2):
            return lesson
    raise CourseError(f"Lesson {number} has no exercises. These do: {', '.join(lesson_numbers())}.")


@dataclass(frozen=True)
class LessonSection:
    lesson: str
    heading: str

    def __str__(self) -> str:
        return f"lesson {self.lesson}" + (self.heading and f", “{self.heading}”")

    @property
    def link(self) -> str:
        """In Markdown, for a notebook in any of the course's folders."""
        anchor = self.heading and "#" + quote(self.heading.replace(" ", "-"), safe="-:,?'")
        return f"[{self}](../notebooks/{lesson_of(self.lesson).notebook}.ipynb{anchor})"
