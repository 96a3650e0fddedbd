"""Printable exams: versions with their own numbers and orders of options, and their keys."""

import random
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase

from mlevalkit.support.writing import write_whole
from mlevalkit_course.errors import CourseError
from mlevalkit_course.questions import Question
from mlevalkit_teach.answer_key import AnswerKey
from mlevalkit_teach.assignment import Assignment
from mlevalkit_teach.exams.typed_answers import blank_sheet
from mlevalkit_teach.folders import new_folder
from mlevalkit_teach.handouts import in_points
from mlevalkit_teach.pages import render
from mlevalkit_teach.roster import Roster
from mlevalkit_teach.versions import unlike_variants

ROOM_TO_WORK, ROOM_TO_WRITE = 42, 62  # millimetres


def write_exam(
    assignment: Assignment,
    versions: int,
    folder: Path,
    seed: str,
    roster: Roster | None = None,
) -> AnswerKey:
    if not 1 <= versions <= len(ascii_uppercase):
        raise CourseError(f"--versions must be from 1 to {len(ascii_uppercase)}.")
    questions = [
        _for_paper(question, number)
        for number, question in enumerate(assignment.questions, start=1)
    ]
    rng = random.Random(seed)
    drawn = {question.id: unlike_variants(question, versions, rng) for question in questions}
    questions = [question.issued_for(drawn[question.id]) for question in questions]
    students = roster.students if roster else []
    key = AnswerKey(
        assignment.title,
        questions,
        {student.id: student for student in students},
        {student.id: at % versions for at, student in enumerate(students)},
        export=roster.export if roster else None,
        versions=[{name: each[at] for name, each in drawn.items()} for at in range(versions)],
    )
    papers = {ascii_uppercase[at]: key.posed_in(at) for at in range(versions)}
    helpers = {
        "room_to_write": ROOM_TO_WRITE,
        "in_points": in_points,
        "room_for": _room_for,
        "in_css": _in_css,
    }
    with new_folder(folder) as staging:

        def write(name: str, page: str, **values: object) -> None:
            text = render(page, assignment=assignment, papers=papers, **helpers, **values)
            write_whole(staging / name, text, private=True)

        for letter in papers:
            write(f"version-{letter}.html", "exam.html", copies=[(letter, None)])
            write(f"answers-{letter}.html", "exam_answers.html", version=letter)
        if students:
            copies = [(ascii_uppercase[key.variants[each.id]], each) for each in students]
            write("papers.html", "exam.html", copies=copies)
        write("key.html", "exam_key.html")
        write_whole(staging / "answers.csv", blank_sheet(key), private=True)
        write_whole(staging / "key.json", key.text(), private=True)
    return key


def _for_paper(question: Question, number: int) -> Question:
    """Of a decision on data, the computer's part is printed, and only the reason is marked."""
    if question.tables and question.written_points:
        return replace(question, points=0, reason_only=True)
    if not question.fits_on_paper:
        raise CourseError(
            f"question {number} ({question.id}) needs a computer. "
            "Pick one on paper, a choice, a function or a decision with its reason."
        )
    return question


def _room_for(question: Question) -> int:
    """To work in. A reason that goes with an answer has room of its own."""
    if question.reason_only or question.outline or not question.is_automatic:
        return ROOM_TO_WRITE
    return ROOM_TO_WORK if question.is_typed and not question.options else 0


def _in_css(text: str) -> str:
    return "".join(f"\\{ord(letter):06x}" for letter in text)
