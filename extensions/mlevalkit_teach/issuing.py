"""Issuing an assignment: the class's notebook and page, a notebook for each student, the key."""

import secrets
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from mlevalkit.support.writing import write_whole
from mlevalkit_course.errors import CourseError
from mlevalkit_course.notebooks.coursework import digest_of
from mlevalkit_course.notebooks.notebook_format import (
    Cell,
    as_notebook,
    notebook_text,
    read_document,
)
from mlevalkit_course.questions import Variant
from mlevalkit_teach.answer_key import FILES_FOLDER, AnswerKey
from mlevalkit_teach.assignment import Assignment, bank_question, read_assignment
from mlevalkit_teach.browser_homework import FOLDER, write_page
from mlevalkit_teach.edited_lessons import blank, has_edited_choices, headings
from mlevalkit_teach.folders import new_folder
from mlevalkit_teach.handouts import class_cells, personal_cells, personal_lesson
from mlevalkit_teach.project import read_project
from mlevalkit_teach.roster import Roster


def issue_assignment(
    source: Path, roster: Roster, folder: Path, *, feedback: bool = True, install: str = ""
) -> AnswerKey:
    """`source` is an assignment file, a lesson's exercise notebook, or the project."""
    if source.suffix.lower() == ".toml":
        assignment, lesson, lesson_cells = read_assignment(source), None, None
    elif "own_rows(" in read_document(source).code:
        assignment, lesson, lesson_cells = read_project(source), None, None
    else:
        assignment, lesson, lesson_cells = _read_lesson(source)
    assignment = replace(assignment, install=install or assignment.install)
    is_fixed = lesson_cells and has_edited_choices(lesson_cells)
    code, digests = _draw_code(
        roster, Variant.code_letter(feedback=feedback, situations_vary=not is_fixed)
    )
    variants: dict[str, int] = {
        student: Variant.for_student(code, own[0]) for student, own in digests.items()
    }
    questions = [question.issued_for(variants.values()) for question in assignment.questions]
    assignment = replace(assignment, questions=questions)
    key = AnswerKey(
        assignment.title,
        assignment.questions,
        {student.id: student for student in roster.students},
        variants,
        lesson,
        code=code,
        export=roster.export,
        files=[file.name for file in assignment.files],
    )
    stamp: dict[str, Any] = {"assignment": code}
    stamp |= {"lesson": lesson, "questions": len(key.questions)} if lesson else {}

    def write(path: Path, cells: list[Cell], **more: str) -> None:
        path.write_text(notebook_text(as_notebook(cells, **stamp, **more)), encoding="utf-8")

    def issued(handouts: Path) -> Iterator[list[str]]:
        """Each student's digests, for the page. The bank keeps only its latest draws, so all that
        needs one student's numbers is done together."""
        handouts.mkdir()
        # Not in the roster's order, which on the page would tell who is who.
        for student in tqdm(sorted(digests, key=digests.__getitem__), "Issuing", disable=None):
            variant = variants[student]
            if lesson_cells:
                cells = personal_lesson(lesson_cells, variant, feedback, assignment.install)
            else:
                cells = personal_cells(assignment, variant, feedback)
            write(handouts / f"{student}.ipynb", cells, student=student)
            key.answers_to(variant)
            yield digests[student]

    with new_folder(folder) as staging:
        ids = issued(staging / "handouts")
        if assignment.opening_cells:  # the project, which is all work in a notebook
            list(ids)
        else:
            write_page(staging / FOLDER, assignment, ids, roster.id_columns, stamp, feedback)
        class_list = " ".join(sorted("-".join(own) for own in digests.values()))
        shared = class_cells(
            assignment, code, class_list, roster.id_columns, feedback, key.variants.values()
        )
        write(staging / f"{source.stem}.ipynb", shared)
        for file in assignment.files:
            (staging / FILES_FOLDER).mkdir(exist_ok=True)
            shutil.copyfile(file, staging / FILES_FOLDER / file.name)
        write_whole(staging / "key.json", key.text(), private=True)
    return key


def _read_lesson(notebook: Path) -> tuple[Assignment, str, list[Cell]]:
    document = read_document(notebook)
    lesson = document.lesson
    ids = document.question_ids(lesson) if lesson else []
    if not lesson or headings(document) != ids:
        raise CourseError(
            f"{notebook} does not hold a lesson's exercises. Pick one in exercises/, or list your "
            "choice of questions in a .toml file."
        )
    if "# BEGIN SOLUTION" not in document.code and "= ..." not in document.code:
        raise CourseError(f"{notebook} has been filled in. Pick an untouched one in exercises/.")
    return Assignment(f"Exercises {lesson}", list(map(bank_question, ids))), lesson, blank(document)


def _draw_code(roster: Roster, letter: str) -> tuple[str, dict[str, list[str]]]:
    """A random code under which no two students' ids have the same digest, and those digests."""
    while True:
        code = letter + secrets.token_hex(6)
        digests = {
            each.id: list(dict.fromkeys(digest_of(code, name) for name in (each.id, *each.aliases)))
            for each in roster.students
        }
        if len(set().union(*digests.values())) == sum(map(len, digests.values())):
            return code, digests
