"""An assignment: questions from the bank and the instructor's own, each with its points."""

import math
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from mlevalkit_course.assigned import from_stored
from mlevalkit_course.audits.question import Audit
from mlevalkit_course.errors import CourseError
from mlevalkit_course.notebooks.notebook_format import Cell
from mlevalkit_course.questions import (
    OWN_ID,
    Question,
    faults_in_file,
    find,
    lesson_of,
    read_numbers,
    source_of,
)
from mlevalkit_course.settings import Setting, read_settings
from mlevalkit_review.files.text import read_text

FORMAT_VERSION = 1
SETTINGS = {
    "title": Setting(str, '"Homework 1"', ""),
    "instructions": Setting(str, '"Work alone."', ""),
    "install": Setting(str, '"git+https://..."', ""),
    "files": Setting(list, '["loans.csv"]', []),
    "question": Setting(object, '[{ id = "01.1" }]', None),
}
QUESTION_SETTINGS = {
    "id": Setting(str, '"01.1"', ""),
    "points": Setting(float, "2", None),
    "reason_points": Setting(float, "3", None),
    "file": Setting(str, '"mine/triage.md"', ""),
    "lesson": Setting(object, "8", None),
    "setting": Setting(str, '"loans"', ""),
    "hard": Setting(bool, "true", False),
    "title": Setting(str, '"Alarms"', ""),
    "text": Setting(str, '"What is the recall?"'),
    "answer": Setting(object, "0.75", None),
    "tolerance": Setting(float, "0.01", None),
    "options": Setting(list, '["Recall", "Precision"]', None),
    "rubric": Setting(list, '["Names the base rate."]', []),
}
Entry = dict[str, Any]  # one [[question]]


@dataclass(frozen=True)
class Assignment:
    title: str
    questions: list[Question]
    instructions: str = ""
    install: str = ""  # where pip finds mlevalkit
    files: list[Path] = field(default_factory=list)
    opening_cells: list[Cell] = field(default_factory=list)  # before its questions


def bank_question(question_id: str) -> Question:
    """With the usual points: one for the answer, and one for each line of a rubric."""
    question = from_stored({"id": question_id})
    if not (lesson := lesson_of(question.id[:2])).is_installed:
        file = f"questions/{lesson.notebook}/{question.id}.md"
        raise CourseError(f'{question.id} is your own. Set it in a .toml file, as file = "{file}".')
    return question


def read_assignment(path: Path) -> Assignment:
    if path.suffix.lower() in (".ipynb", ".md"):
        raise CourseError(
            f"{path} is not an assignment file. List the questions in a .toml file, each as "
            '[[question]] and then id = "01.1", or file = "mine/triage.md".'
        )
    try:
        content = tomllib.loads(read_text(path.read_bytes()))
        return _assignment(content, path)
    except tomllib.TOMLDecodeError as error:
        advice = "Text with a backslash, such as a formula, goes in 'single quotes'."
        raise CourseError(f"{path} is not valid TOML: {error}. {advice}") from None
    except ValueError as error:
        raise CourseError(f"{path}: {error}") from None


def _assignment(content: dict[str, Any], path: Path) -> Assignment:
    settings = read_settings(content, SETTINGS, FORMAT_VERSION)
    entries = settings["question"]
    if not (entries and isinstance(entries, list) and all(isinstance(e, dict) for e in entries)):
        raise CourseError('it has no questions. Start each with [[question]], then id = "01.1".')
    questions: dict[str, Question] = {}
    taken = [entry.get("id") for entry in entries]
    free_ids = (name for number in count(1) if (name := f"own.{number}") not in taken)
    for number, entry in enumerate(entries, start=1):
        try:
            if "file" in entry:
                question = _from_file(entry, entry.get("id") or next(free_ids), path.parent)
            elif entry.get("id") == "audit":
                question = _audit(entry, next(free_ids), path.parent)
            elif OWN_ID.fullmatch(str(entry.get("id"))):
                question = _spelt_out(entry)
            else:
                question = _from_bank(entry)
            if question.id in questions:
                raise CourseError("`id` is used twice. Remove one.")
        except CourseError as error:
            name = entry.get("id") or entry.get("file") or "no id"
            raise CourseError(f"question {number} ({name}): {error}") from None
        questions[question.id] = question
    files = [path.parent / name for name in settings["files"]]
    files += dict.fromkeys(e for each in questions.values() for e in each.files if e not in files)
    if missing := [str(file) for file in files if not file.is_file()]:
        raise CourseError(f"`files` names {missing[0]}, which is not a file.")
    if len({file.name for file in files}) < len(files):
        raise CourseError("two of `files` have the same name. Rename one.")
    words = settings["instructions"], settings["install"]
    return Assignment(settings["title"] or path.stem, list(questions.values()), *words, files)


def _read(entry: Entry, *allowed: str) -> Entry:
    return read_settings(entry, {e: QUESTION_SETTINGS[e] for e in ("id", "points", *allowed)})


def _with_points(question: Question, entry: Entry, *allowed: str) -> Question:
    has_reason = question.has_judge and question.rubric
    given = _read(entry, *allowed, *(["reason_points"] if has_reason else []))
    points, written = given["points"], given.get("reason_points")
    if not question.has_judge:
        return replace(question, points=0, written_points=points or len(question.rubric))
    written = len(question.rubric) if written is None else written
    return replace(question, points=1 if points is None else points, written_points=written)


def _from_bank(entry: Entry) -> Question:
    name = entry.get("id")
    if not isinstance(name, str):
        raise CourseError('`id` must be in quotes, such as "01.1", or "own.1" for your own.')
    try:
        question = find(name)
    except CourseError as error:
        known = str(error) if name[:1].isdigit() else 'Yours are "own.1", "own.2" and so on.'
        raise CourseError(f"`id` is not in the bank. {known}") from None
    if question.is_turn:
        raise CourseError("`id` is a your-turn cell, which has no variants. Pick an exercise.")
    return _with_points(bank_question(question.id), entry)


def _from_file(entry: Entry, name: Any, folder: Path) -> Question:
    if not OWN_ID.fullmatch(str(name)):
        raise CourseError('beside `file`, leave `id` out, or give one such as "own.1".')
    path = folder / _read(entry, "file", "reason_points")["file"].replace("\\", "/")
    if faults := faults_in_file(path):
        raise faults[0]
    question = from_stored({"id": name, "file": path.name, "source": source_of(path)})
    return _with_points(question, entry, "file")


def _audit(entry: Entry, name: str, folder: Path) -> Question:
    given = _read(entry, "reason_points", "lesson", "setting", "hard")
    setting = given["setting"]
    setting = str(folder / setting) if setting.endswith(".md") else setting
    question = Audit.asked_for(name, given["lesson"], setting or None, given["hard"])
    return _with_points(question, entry, "lesson", "setting", "hard")


def _spelt_out(entry: Entry) -> Question:
    marked_by = ("rubric",) if entry.get("rubric") else ("answer", "tolerance", "options", "rubric")
    given = _read(entry, "title", "text", *marked_by)
    points = 1 if given["points"] is None else given["points"]
    stored = {name: given[name] for name in ("id", "title", "text", "rubric")}
    if not given["text"]:
        raise CourseError("`text` is missing. Write the question there.")
    if given["rubric"]:
        if not points:
            raise CourseError("`points` must be above 0 for a written answer.")
        return from_stored(stored | {"points": 0, "written_points": points})
    if given["answer"] is None:
        raise CourseError("`answer` is missing. Give one, or a `rubric` for a written answer.")
    if (options := given["options"]) is None:
        stored |= {"answer": _numbers(given["answer"]), "tolerance": given["tolerance"]}
    else:
        stored |= {"answer": _right_option(given["answer"], options), "options": options}
    return from_stored(stored | {"points": points})


def _right_option(answer: Any, options: list[str]) -> str | None:
    if not 2 <= len(set(options)) == len(options) <= len(ascii_lowercase):
        raise CourseError("`options` must be a list of 2 to 26 different texts.")
    by_letter = dict(zip(ascii_lowercase, options, strict=False))
    readings = {by_letter.get(str(answer).lower()), answer if answer in options else None}
    if not isinstance(answer, str) or len(right := readings - {None}) != 1:
        raise CourseError('`answer` must name one option, by its letter ("a") or its text.')
    return right.pop()


def _numbers(answer: Any) -> Any:
    with suppress(ValueError):
        numbers = read_numbers(answer)
        if numbers.size and not isinstance(answer, bool) and all(map(math.isfinite, numbers.flat)):
            return numbers.tolist()
    raise CourseError("`answer` must be a number or a list. A choice needs `options`.")
