"""Deciding whose each handed-in file is, which one counts, and what it is graded against."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PurePosixPath

from mlevalkit_course.errors import CourseError
from mlevalkit_course.notebooks.coursework import ID_PLACEHOLDER, name_key
from mlevalkit_course.notebooks.notebook_format import Document, ids_checked_in, read_document
from mlevalkit_course.questions import PUBLIC, Question, lesson_of
from mlevalkit_teach.answer_key import AnswerKey
from mlevalkit_teach.assignment import bank_question
from mlevalkit_teach.grading.copying import PASSED_ON, signs_of_copying
from mlevalkit_teach.grading.naming import Sender, sender_of
from mlevalkit_teach.grading.reading import read_answers
from mlevalkit_teach.grading.results import answer_digest
from mlevalkit_teach.grading.unpacking import HandedIn

_VARIANT_CALL = re.compile(r"use_variant\((\d{1,20})")
_STUDENT_CALL = re.compile(r"""^[^#\n]*\bstudent\(\s*(?:(["'])(.*?)\1|(\d+))\s*\)""", re.MULTILINE)
_ASSIGNMENT_CALL = re.compile(r"""use_assignment\(\s*["'](\w+)""")
_COPY_NUMBER = re.compile(r" ?\((\d{1,3})\)(?=(\.\w+)?$)")  # as a browser names a second download
_bank_question = cache(bank_question)


@dataclass
class Submission:
    student: str
    file: str = ""  # empty if they handed in nothing
    path: Path | None = None  # None when it cannot be graded; the notes say why
    name: str = ""
    variant: int = PUBLIC
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    sender: Sender | None = None
    is_named: bool = False  # whether the file's name is that of a student in the key
    is_stranger: bool = False
    is_guess: bool = False  # only the notebook itself says whose it is
    has_other_numbers: bool = False  # than those that it is graded against
    aliases: list[str] = field(default_factory=list)
    content: str = ""  # a digest of its cells
    modified: float = 0
    received: str = ""  # if the instructor says when


def find_submissions(
    files: list[HandedIn],
    *,
    key: AnswerKey | None = None,
    lesson: str | None = None,
    student_pattern: str | None = None,
) -> tuple[list[Submission], list[str]]:
    """One submission for each student, and the names of the files that are nobody's."""
    if key and lesson and lesson != key.lesson:
        raise CourseError(f"The key is for {key.title}, not lesson {lesson}. Leave out --lesson.")
    pattern = _compile(student_pattern) if student_pattern else None
    sent: defaultdict[str, list[tuple[HandedIn, Submission]]] = defaultdict(list)
    for file in files:
        submission = _by_name(file, key, pattern)
        sent[name_key(submission.student)].append((file, submission))
    chosen = {student: _choose(own, key) for student, own in sent.items()}
    passed_over = [file.name for s, own in sent.items() if not chosen[s] for file, _ in own]
    submissions = [each for each in chosen.values() if each]
    if not submissions:
        raise CourseError("None of the files is a notebook. Give the folder or zip that has them.")
    if key:
        return _match_to_key(submissions, key), passed_over
    _set_lessons(submissions, lesson)
    return submissions, passed_over


def _compile(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except re.error as error:
        raise CourseError(f"--student-pattern is not a regular expression: {error}.") from None


def _by_name(file: HandedIn, key: AnswerKey | None, pattern: re.Pattern[str] | None) -> Submission:
    plain, sender = re.sub(r"(?i)\.(ipynb|zip)$", "", file.outer), sender_of(file.outer)
    first = _COPY_NUMBER.sub("", plain)  # several students may each have sent a homework.ipynb
    if (key.student_called(first) and not key.student_called(plain)) if key else first.isdecimal():
        plain = first
    submission = Submission(plain, file.name, file.path, sender=sender, modified=file.modified)
    ids = [plain, *(PurePosixPath(part).stem for part in PurePosixPath(file.outer).parts)]
    if pattern:
        found = pattern.search(plain)
        if name := found and found[1 if pattern.groups else 0]:
            submission.student, ids = name, [name]
        else:
            submission.notes.append("The file's name does not match --student-pattern.")
    elif sender:
        submission.student, submission.name = sender.ids[0], sender.name
        ids = [plain, *sender.ids]
    if key:
        student = next(filter(None, map(key.student_called, ids)), None)
        has_same_ids = key.export and key.export.system == "canvas"  # Moodle's change every week
        if not student and not has_same_ids:
            student = key.student_named(submission.name)
        submission.student, submission.is_named = student or submission.student, bool(student)
    return submission


def _choose(own: list[tuple[HandedIn, Submission]], key: AnswerKey | None) -> Submission | None:
    """Of one sender's files, the latest notebook that holds any of the questions."""
    wanted = {question.id for question in key.questions} if key else set()
    notebooks = []
    for file, submission in own:
        attempt = submission.sender.attempt if submission.sender else 0
        try:
            if file.problem:
                raise CourseError(file.problem)
            document = read_document(file.path)
            submission.content = answer_digest([(c.kind, c.source) for c in document.cells])
            checked = set(ids_checked_in(document.code))
            fitness = 1 + bool(checked & wanted if key else checked)
        except CourseError as error:
            submission.path, fitness = None, 0
            if not (file.problem or file.name.lower().endswith(".ipynb")):
                continue
            submission.notes.append(str(error))
        copy = _COPY_NUMBER.search(file.name)
        notebooks.append(
            ((fitness, attempt, int(copy[1]) if copy else 0, file.modified), submission)
        )
    if not notebooks:
        first = own[0][1]
        names = ", ".join(PurePosixPath(file.name).name for file, _ in own[:5])
        first.notes.append(f"No notebook was handed in, only: {names}.")
        return first if first.sender or first.is_named else None
    notebooks.sort(key=lambda pair: pair[0], reverse=True)
    (fitness, *_), best = notebooks[0]
    if others := [each for _, each in notebooks[1:]]:
        alike = [each for rank, each in notebooks if rank[0] == fitness]
        if _answered_and_blank(best, key)[0] == 0:  # it may be the handout again
            best = min(alike, key=lambda each: _answered_and_blank(each, key)[1])
            others = [each for _, each in notebooks if each is not best]
        names = ", ".join(each.file for each in others[:5])
        best.notes.append(f"The latest usable notebook was graded, and not: {names}.")
    return best


def _answered_and_blank(submission: Submission, key: AnswerKey | None) -> tuple[int, int]:
    """How many answers it states outright, and how many it leaves as they were handed out."""
    document = _read(submission) or Document([], {})
    questions = key.questions if key else []
    if not key and document.lesson and lesson_of(document.lesson).is_installed:
        questions = list(map(_bank_question, document.question_ids(document.lesson)))
    seen = read_answers(document, [each for each in questions if each.is_automatic])
    written = sum(bool(document.reason(each.id)) for each in questions if each.written_points)
    answered = sum(map(bool, seen.values()))
    return answered + written, len(seen) - answered


def _read(submission: Submission) -> Document | None:
    """Notebooks are read again whenever they are needed, so a large class takes no more memory."""
    return read_document(submission.path) if submission.path else None


def _typed_ids(document: Document) -> list[str]:
    typed = [quoted or bare for _, quoted, bare in _STUDENT_CALL.findall(document.code)]
    return [each for each in typed if each.strip() not in ("", ID_PLACEHOLDER)]


def _set_lessons(submissions: list[Submission], set_lesson: str | None) -> None:
    """With no key: the lesson that was set, or a notebook's own, or the most common one."""
    own_lessons = [each.lesson if each else None for each in map(_read, submissions)]
    own_lessons = [own if own and lesson_of(own).is_installed else None for own in own_lessons]
    counts = Counter(filter(None, own_lessons))
    usual = set_lesson or max(counts, key=counts.__getitem__, default=None)
    typical = next(
        (s for s, own in zip(submissions, own_lessons, strict=True) if own == usual), None
    )
    stand_in = (typical and _read(typical)) or Document([], {})
    for submission, own in zip(submissions, own_lessons, strict=True):
        document, lesson = _read(submission), set_lesson or own or usual
        if lesson:
            posing = document if document and own == lesson else stand_in
            submission.questions = list(map(_bank_question, posing.question_ids(lesson)))
        if not document:
            continue
        notes = submission.notes
        if not own:
            notes.append("The notebook checks no exercise of this course.")
        elif usual and own != usual and (set_lesson or counts[usual] > counts.total() / 2):
            notes.append(f"The notebook is for lesson {own}, not lesson {usual}.")
        variants = set(map(int, _VARIANT_CALL.findall(document.code))) - {PUBLIC}
        if variants or _ASSIGNMENT_CALL.search(document.code):
            submission.has_other_numbers = True
            notes.append(
                "No final mark: the notebook was issued with its own numbers. Grade it with --key."
            )
        notes += signs_of_copying(document.code, submission.questions)


def _match_to_key(submissions: list[Submission], key: AnswerKey) -> list[Submission]:
    """A file's name decides. What the notebook says counts only where the name says nothing."""
    taken = {each.student: each for each in submissions if each.is_named}
    by_variant = {variant: student for student, variant in key.variants.items()}
    strangers = []
    for each in submissions:
        document, each.questions = _read(each), key.questions
        owners = _issued_to(document, key, by_variant, each) if document else []
        if not each.is_named and len(owners) == 1 and owners[0] not in taken:
            each.student, taken[owners[0]], each.is_guess = owners[0], each, True
            each.notes.append("The file's name is not in the key, so the notebook's id was used.")
        elif not each.is_named:
            each.path, each.is_stranger = None, True
            each.notes.append("The key has no student of this name. Rename the file.")
            strangers.append(each)
            for owner in set(owners) & set(taken):
                taken[owner].notes.append(f"{PASSED_ON} {each.file}.")
        each.notes += [f"The notebook was issued to {o}." for o in owners if o != each.student]
        each.notes += signs_of_copying(document.code, key.questions) if document else []
    for student in key.students.values():
        nothing = Submission(student.id, questions=key.questions, notes=["Nothing was handed in."])
        own = taken.setdefault(student.id, nothing)
        own.name, own.variant = student.name or own.name, key.variants[student.id]
        own.aliases = student.aliases
    return [taken[student] for student in key.students] + strangers


def _issued_to(
    document: Document, key: AnswerKey, by_variant: dict[int, str], submission: Submission
) -> list[str]:
    notes = submission.notes
    variants = set(map(int, _VARIANT_CALL.findall(document.code))) - {PUBLIC}
    codes = {*_ASSIGNMENT_CALL.findall(document.code), str(document.stamp.get("assignment", ""))}
    typed = _typed_ids(document)[-1:]
    found = [by_variant.get(variant) for variant in sorted(variants)]
    found += map(key.student_called, [*typed, str(document.stamp.get("student", ""))])
    owners = list(dict.fromkeys(filter(None, found)))
    if codes - {"", key.code} or variants - set(by_variant):
        submission.has_other_numbers = True
        notes.append("No final mark: the notebook was issued with another key, and other numbers.")
    elif not owners and (typed or key.code in codes - {""}):
        notes.append("The notebook gives no id from the class list in student(...).")
    elif not owners:
        notes.append("The notebook was never issued: it has nobody's numbers.")
    if key.lesson and document.lesson not in (None, key.lesson):
        notes.append(f"The notebook is for lesson {document.lesson}, not lesson {key.lesson}.")
    return owners
