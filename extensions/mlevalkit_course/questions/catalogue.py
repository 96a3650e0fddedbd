"""Finding a question: in questions/, or by its file's path. A file is read when it is asked for."""

import copyreg
import os
import warnings
from functools import cache
from pathlib import Path

from mlevalkit_course.errors import CourseError
from mlevalkit_course.questions.code import FileLine, QuestionError
from mlevalkit_course.questions.computed import ENOUGH_TO_TELL
from mlevalkit_course.questions.fairness import stopping_endless_code
from mlevalkit_course.questions.lessons import BANK_ID, all_lessons, lesson_of
from mlevalkit_course.questions.loading import KINDS, parse_question
from mlevalkit_course.questions.question import OWN_ID, Question
from mlevalkit_course.questions.question_file import source_of


@cache
def _read(folder: Path, question_id: str) -> Question:
    file = f"questions/{folder.name}/{question_id}.md"
    return parse_question(source_of(folder / f"{question_id}.md"), file, question_id)


def exercises_of(number: int | str) -> list[Question]:
    """The questions of a lesson's exercise notebook."""
    lesson = lesson_of(number)
    return [_read(lesson.folder, name) for name in lesson.exercise_ids]


def turns_of(number: int | str) -> list[Question]:
    lesson = lesson_of(number)
    return [_read(lesson.folder, name) for name in lesson.turn_ids]


def marked_turns(number: int | str) -> list[str]:
    """Their ids. A guess is not among them."""
    return [turn.id for turn in turns_of(number) if turn.has_judge]


def find(question_id: str | os.PathLike[str]) -> Question:
    """A question, in its public variant."""
    name = str(question_id).strip()
    if name.lower().endswith(".md"):  # read each time, since its author may be at work on it
        return parse_question(source_of(Path(name)), name, name)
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


def _found_again(question_id: str, variant: int, shuffled: bool) -> Question:
    return find(question_id).in_variant(variant, shuffled)


for _kind in KINDS.values():  # compiled code cannot be pickled, and need not be
    copyreg.pickle(_kind, lambda each: (_found_again, (each.id, each.variant, each.shuffled)))


def faults_in_file(path: Path, variants: int = ENOUGH_TO_TELL) -> list[QuestionError]:
    """The first fault on each line, going by that many variants."""
    is_ours = BANK_ID.fullmatch(path.stem) and path.stem[:2] in {e.number for e in all_lessons()}
    found: dict[FileLine, QuestionError] = {}
    try:
        question = parse_question(source_of(path), str(path), path.stem if is_ours else str(path))
        with warnings.catch_warnings(action="ignore"), stopping_endless_code(str(path)):
            for fault in question.faults(variants):
                found.setdefault(fault.place, fault)
    except QuestionError as fault:
        found.setdefault(fault.place, fault)
    return sorted(found.values(), key=lambda fault: fault.place.line)
