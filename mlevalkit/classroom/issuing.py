"""Issuing an assignment: one notebook per student, each with its own numbers, and a key."""

import re
import secrets
from pathlib import Path

from tqdm import tqdm

from mlevalkit.classroom.answer_key import AnswerKey, name_key
from mlevalkit.course.blanking import (
    GIVEN_NUMBER,
    as_notebook,
    blank,
    headings,
    notebook_text,
    without_course_links,
)
from mlevalkit.course.dice import FIRST_ISSUED
from mlevalkit.course.documents import Cell, read_document
from mlevalkit.course.errors import CourseError
from mlevalkit.course.variants import variant_of
from mlevalkit.support.writing import write_whole

UNSAFE_CHARACTER = r'[<>:"/\\|?*\x00-\x1f]'  # in a file's name
_UNSAFE_NAME = re.compile(UNSAFE_CHARACTER + r"|^\.|^(con|prn|aux|nul|com\d|lpt\d)$", re.I)
LONGEST_NAME = 200  # bytes


def read_roster(path: Path) -> list[str]:
    """One student a line. Each name becomes a file's name, so it must be fit for one."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise CourseError(f"{path} is not UTF-8 text. Save it as UTF-8, one name a line.") from None
    students: dict[str, str] = {}
    for number, name in enumerate(map(str.strip, lines), start=1):
        if _UNSAFE_NAME.search(name) or len(name.encode()) > LONGEST_NAME:
            raise CourseError(f"{path}, line {number}: {name!r} cannot be a file's name. Edit it.")
        if name_key(name) in students:
            raise CourseError(f"{path}, line {number}: {name!r} is there twice. Make them differ.")
        if name:
            students[name_key(name)] = name
    if not students:
        raise CourseError(f"{path} names no student. Write one name a line.")
    return list(students.values())


def issue_assignment(
    notebook: Path, students: list[str], folder: Path, *, feedback: bool = True
) -> AnswerKey:
    """Write `folder/handouts/STUDENT.ipynb` for each student, and `folder/key.json`."""
    if folder.exists() and any(folder.iterdir()):
        raise CourseError(f"{folder} is not empty, and may hold an earlier key. Name a new folder.")
    document = read_document(notebook)
    lesson = document.lesson
    ids = document.question_ids(lesson) if lesson else []
    if not lesson or headings(document) != ids:
        raise CourseError(f"{notebook} does not hold a lesson's exercises. Pick one in exercises/.")
    if "# BEGIN SOLUTION" not in document.code and "= ..." not in document.code:
        raise CourseError(f"{notebook} has been filled in. Pick an untouched one in exercises/.")

    cells = blank(document)
    variants, handouts = {}, {}
    for student in tqdm(students, desc="Issuing", unit="student", disable=None):
        variant = variants[student] = FIRST_ISSUED + secrets.randbelow(10**12)
        personal = _personalise(cells, variant, feedback)
        handouts[student] = notebook_text(
            as_notebook(personal, lesson=lesson, questions=len(ids), student=student)
        )
    key = AnswerKey(lesson, ids, variants)

    (folder / "handouts").mkdir(parents=True)
    write_whole(folder / "key.json", key.text())
    for student, text in handouts.items():
        write_whole(folder / "handouts" / f"{student}.ipynb", text)
    return key


def _personalise(cells: list[Cell], variant: int, feedback: bool) -> list[Cell]:
    personal = [
        Cell(cell.kind, without_course_links(fill_in(cell.source, variant)), cell.id)
        if cell.kind == "markdown"
        else cell
        for cell in cells
    ]
    set_up = (
        "# Run this cell first: your numbers differ from everyone else's.\n"
        "# Hand the notebook in under the file name that it came with.\n"
        "from mlevalkit.course import use_variant\n\n"
        f"use_variant({variant}{'' if feedback else ', feedback=False'})"
    )
    first_code = next(index for index, cell in enumerate(cells) if cell.kind == "code")
    personal.insert(first_code, Cell("code", set_up, ""))
    return personal


def fill_in(text: str, variant: int) -> str:
    """A question's prose, with one variant's numbers in it."""

    def number(found: re.Match[str]) -> str:
        written, exercise_id, name = found.groups()
        value = getattr(variant_of(exercise_id, variant).data, name)
        decimals = len(written.rstrip("%").partition(".")[2])
        return format(value, f",.{decimals}{'%' if written.endswith('%') else 'f'}")

    return GIVEN_NUMBER.sub(number, text)
