"""Finding a question: in questions/, in this notebook's assignment, or by its file's path.

A lesson is a folder there, named as its notebook is. A file is read when it is first asked for.
An adapted course can add lessons in a questions/ of its own, but never replace one of ours.
"""

import os
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from mlevalkit_course.errors import CourseError
from mlevalkit_course.kernel_state import state
from mlevalkit_course.material import DROPPED, questions_folder
from mlevalkit_course.questions.kinds import BANK_ID, OWN_ID, Exercise
from mlevalkit_course.questions.loading import parse_question, source_of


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
    def title(self) -> str:
        return str(tomllib.loads(source_of(self.folder / "lesson.toml"))["title"])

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

    @property
    def exercises(self) -> list[Exercise]:
        return [_read(self.folder, name) for name in self.exercise_ids]

    @property
    def turns(self) -> list[Exercise]:
        return [_read(self.folder, name) for name in self.turn_ids]


@cache
def _read(folder: Path, exercise_id: str) -> Exercise:
    file = f"questions/{folder.name}/{exercise_id}.md"
    return parse_question(source_of(folder / f"{exercise_id}.md"), file, exercise_id)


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


def exercises_of(lesson: int | str) -> list[Exercise]:
    return lesson_of(lesson).exercises


def find(exercise_id: str | os.PathLike[str]) -> Exercise:
    name = str(exercise_id).strip()
    if name.lower().endswith(".md"):  # read each time, since its author may be at work on it
        return parse_question(source_of(Path(name)), name, name)
    if name in state.own:
        return state.own[name]
    if OWN_ID.fullmatch(name):
        raise CourseError(f"{name} is your instructor's, and this notebook has no more of it.")
    if not (parts := BANK_ID.fullmatch(name.upper())):
        raise CourseError(
            'The first argument must be an exercise\'s id in quotes, such as "01.3", or the path '
            'of a question\'s file, such as "mine/triage.md".'
        )
    lesson = lesson_of(parts[1])
    if (padded := f"{lesson.number}.{parts[2]}") in lesson.ids:
        return _read(lesson.folder, padded)
    known = lesson.exercise_ids or lesson.turn_ids
    raise CourseError(
        f"There is no exercise {name}. Lesson {lesson.number} has {known[0]} to {known[-1]}."
    )
