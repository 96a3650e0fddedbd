"""Finding the handed-in files, and deciding whose each is and what it is graded against."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from mlevalkit.classroom.answer_key import AnswerKey, name_key
from mlevalkit.course.catalogue import find
from mlevalkit.course.dice import PUBLIC
from mlevalkit.course.documents import Document, read_document
from mlevalkit.course.errors import CourseError
from mlevalkit.course.exercise import Exercise

_VARIANT_CALL = re.compile(r"use_variant\((\d{1,20})")
_CHECKER_INSIDES = re.compile(
    r"\bcourse(\.|\s+import\s.*)(catalogue|lessons|bank|working|variants|judging|checking|answer_key|grading)"
)


@dataclass
class Submission:
    file: str  # relative to the folder
    student: str
    document: Document | None = None  # None when it cannot be graded; the notes say why
    variant: int = PUBLIC
    exercises: list[Exercise] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def find_submissions(
    folder: Path,
    *,
    key: AnswerKey | None = None,
    lesson: str | None = None,
    student_pattern: str | None = None,
    ignore: Callable[[Path], bool] = lambda path: False,
) -> list[Submission]:
    """One submission for every file in the folder and its subfolders, except hidden ones."""
    if not folder.is_dir():
        raise CourseError(f"{folder} is not a folder. Give the folder that holds the notebooks.")
    if key and lesson and lesson != key.lesson:
        raise CourseError(f"The key is for lesson {key.lesson}, not {lesson}. Leave out --lesson.")
    pattern = _compile(student_pattern) if student_pattern else None
    submissions = [
        _read(path, path.relative_to(folder).as_posix(), pattern)
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "__")) for part in path.relative_to(folder).parts[:-1])
        and not path.name.startswith(".")
        and not ignore(path)
    ]
    if not submissions:
        raise CourseError(f"{folder} holds no files. Give the folder that holds the notebooks.")
    _set_exercises(submissions, key.lesson if key else lesson)
    for submission in submissions:
        _set_variant(submission, key)
    files_of = Counter(name_key(submission.student) for submission in submissions)
    for submission in submissions:
        if files_of[name_key(submission.student)] > 1:
            submission.notes.append("This student has more than one file.")
    return submissions


def _compile(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except re.error as error:
        raise CourseError(f"--student-pattern is not a regular expression: {error}.") from None


def _read(path: Path, file: str, pattern: re.Pattern[str] | None) -> Submission:
    file = file.encode("utf-8", "replace").decode("utf-8")  # a name in a foreign encoding
    submission = Submission(file, student=re.sub(r"(?i)\.ipynb$", "", file))
    if pattern:
        found = pattern.search(submission.student)
        if name := found and found[1 if pattern.groups else 0]:
            submission.student = name
        else:
            submission.notes.append("The file's name does not match --student-pattern.")
    try:
        submission.document = read_document(path)
    except CourseError as error:
        submission.notes.append(str(error))
    else:
        if _CHECKER_INSIDES.search(submission.document.code):
            submission.notes.append("The code reaches into the checker, where the answers are.")
    return submission


def _set_exercises(submissions: list[Submission], set_lesson: str | None) -> None:
    """The lesson that was set; failing that a notebook's own, or the folder's most common."""
    own_lessons = [each.document.lesson if each.document else None for each in submissions]
    readable = [each.document for each in submissions]
    counts = Counter(filter(None, own_lessons))
    usual = set_lesson or max(counts, key=counts.__getitem__, default=None)
    for submission, own in zip(submissions, own_lessons, strict=True):
        lesson = set_lesson or own or usual
        document = submission.document or next(filter(None, readable), Document([], {}))
        submission.exercises = (
            [find(each) for each in document.question_ids(lesson)] if lesson else []
        )
        if submission.document and not own:
            submission.notes.append("The notebook checks no exercise of this course.")
        elif own and usual and own != usual and (set_lesson or counts[usual] > counts.total() / 2):
            submission.notes.append(f"The notebook is for lesson {own}, not lesson {usual}.")


def _set_variant(submission: Submission, key: AnswerKey | None) -> None:
    """The key decides. What the notebook says about itself only ever leads to a note."""
    document = submission.document
    claims = {int(found) for found in _VARIANT_CALL.findall(document.code)} if document else set()
    if key is None:
        if claims - {PUBLIC}:
            submission.notes.append(
                "The notebook was issued with its own numbers, but was graded against the public "
                "ones. Grade again with --key."
            )
        return

    submission.exercises = [find(exercise_id) for exercise_id in key.exercise_ids]
    student = key.student_called(submission.student)
    if student is None:
        submission.document = None
        submission.notes.append("The key has no student of this name. Rename the file.")
    else:
        submission.student, submission.variant = student, key.variants[student]
    stamped = document.stamp.get("student") if document else None
    for other, variant in key.variants.items():
        if other != student and (variant in claims or other == stamped):
            submission.notes.append(f"The notebook was issued to {other}.")
