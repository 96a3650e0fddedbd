"""An assignment: questions from the bank and the instructor's own, each with its points."""

import math
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from tqdm import tqdm

from mlevalkit_course.audits.assigned import AssignedAudit
from mlevalkit_course.audits.cases import LAST_LESSON, lesson_number
from mlevalkit_course.audits.library import setting_called, shared
from mlevalkit_course.errors import CourseError, refuse_newer
from mlevalkit_course.notebooks.notebook_format import Cell
from mlevalkit_course.questions.catalogue import find, lesson_of
from mlevalkit_course.questions.code import FileLine
from mlevalkit_course.questions.kinds import OWN_ID, Exercise
from mlevalkit_course.questions.loading import fixed_question, parse_question, source_of
from mlevalkit_course.questions.question import Question, pose
from mlevalkit_course.questions.review import ENOUGH_TO_TELL, faults_in_file
from mlevalkit_course.questions.templates import NO_WORDS
from mlevalkit_course.questions.values import read_numbers
from mlevalkit_review.files.text import read_text

FORMAT_VERSION = 1
TOP_FIELDS = ("title", "instructions", "install", "files", "question", "format_version")
FILE_FIELDS = ("file", "id", "points")
OWN_FIELDS = ("id", "points", "title", "text", "answer", "tolerance", "options", "rubric")


@dataclass(frozen=True)
class Item:
    """One question as it was set. The fields from `text` on are for the instructor's own."""

    id: str
    title: str
    points: float = 1  # for the automatic mark
    written_points: float = 0
    rubric: list[str] = field(default_factory=list)
    text: str = ""
    answer: Any = None  # numbers, or the right option's text
    tolerance: float | None = None
    options: list[str] = field(default_factory=list)
    file: str = ""  # the name of its file, if it has one
    source: str = ""  # and all that the file held, so that a later edit changes no mark
    reason_only: bool = False  # a decision on an exam paper, where its number is printed
    audit: dict[str, Any] = field(default_factory=dict, repr=False)  # an AssignedAudit's fields

    @property
    def is_own(self) -> bool:
        return bool(OWN_ID.fullmatch(self.id))

    @property
    def is_automatic(self) -> bool:
        return self.exercise.kind != "written" and not self.reason_only

    @cached_property
    def exercise(self) -> Exercise:
        if self.audit:
            names: dict[str, Any] = dict.fromkeys(("id", "seed"), self.id) | self.audit
            return AssignedAudit(**names, place=FileLine(self.id), title=self.title, text=NO_WORDS)
        if self.source:
            return parse_question(self.source, self.file, self.id)
        if not self.is_own:
            return find(self.id)
        words = self.id, self.title, self.text
        return fixed_question(*words, self.answer, self.tolerance, self.options, self.rubric)

    def posed(self, variant: int, shuffled: bool = True) -> Question:
        return pose(self.exercise, variant, shuffled)

    def issued_for(self, variants: Iterable[int]) -> "Item":
        """An audit's cases go into the key, since each takes a moment to work out."""
        if not isinstance(audit := self.exercise, AssignedAudit):
            return self
        making = tqdm(list(variants), "Making audits", disable=None)
        stored = {str(variant): audit.case_for(variant) for variant in making}
        return replace(self, audit=self.audit | {"stored": stored})


@dataclass(frozen=True)
class Assignment:
    title: str
    items: list[Item]
    instructions: str = ""
    install: str = ""  # where pip finds mlevalkit
    files: list[Path] = field(default_factory=list)
    opening_cells: list[Cell] = field(default_factory=list)  # before its questions


def bank_item(exercise_id: str, points: float = 1, written_points: float | None = None) -> Item:
    exercise = find(exercise_id)
    if not (lesson := lesson_of(exercise.id[:2])).is_installed:
        file = f"questions/{lesson.notebook}/{exercise.id}.md"
        raise CourseError(f'{exercise.id} is your own. Set it in a .toml file, as file = "{file}".')
    rubric = list(exercise.rubric)
    written = len(rubric) if written_points is None else written_points
    return Item(exercise.id, exercise.title, points, written, rubric)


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
    refuse_newer("it", int(_number(content, "format_version", FORMAT_VERSION)), FORMAT_VERSION)
    _refuse_unknown(content, TOP_FIELDS)
    entries = content.get("question")
    if not (entries and isinstance(entries, list) and all(isinstance(e, dict) for e in entries)):
        raise CourseError('it has no questions. Start each with [[question]], then id = "01.1".')
    items: dict[str, Item] = {}
    taken = [entry.get("id") for entry in entries]
    free_ids = (name for number in count(1) if (name := f"own.{number}") not in taken)
    for number, entry in enumerate(entries, start=1):
        try:
            if "file" in entry:
                item = _file_item(entry, entry.get("id") or next(free_ids), path.parent)
            elif entry.get("id") == "audit":
                item = _audit_item(entry, next(free_ids), path.parent)
            else:
                item = _item(entry)
            if item.id in items:
                raise CourseError("`id` is used twice. Remove one.")
        except CourseError as error:
            name = entry.get("id") or entry.get("file") or "no id"
            raise CourseError(f"question {number} ({name}): {error}") from None
        items[item.id] = item
    files = [path.parent / name for name in _texts(content, "files")]
    settings = (Path(item.audit.get("setting") or "") for item in items.values())
    files += dict.fromkeys(each for each in settings if each.suffix and each not in files)
    if missing := [str(file) for file in files if not file.is_file()]:
        raise CourseError(f"`files` names {missing[0]}, which is not a file.")
    if len({file.name for file in files}) < len(files):
        raise CourseError("two of `files` have the same name. Rename one.")
    title = _text(content, "title") or path.stem
    words = _text(content, "instructions"), _text(content, "install")
    return Assignment(title, list(items.values()), *words, files)


def _item(entry: dict[str, Any]) -> Item:
    name = entry.get("id")
    if not isinstance(name, str):
        raise CourseError('`id` must be in quotes, such as "01.1", or "own.1" for your own.')
    points = _number(entry, "points", 1)
    if OWN_ID.fullmatch(name):
        return _own_item(entry, points)
    try:
        exercise = find(name)
    except CourseError as error:
        known = str(error) if name[:1].isdigit() else 'Yours are "own.1", "own.2" and so on.'
        raise CourseError(f"`id` is not in the bank. {known}") from None
    if exercise.is_turn:
        raise CourseError("`id` is a your-turn cell, which has no variants. Pick an exercise.")
    return bank_item(exercise.id, points, _reason_points(entry, exercise, ("id", "points")))


def _reason_points(entry: dict[str, Any], exercise: Exercise, others: tuple[str, ...]) -> float:
    _refuse_unknown(entry, (*others, "reason_points") if exercise.kind == "decision" else others)
    return _number(entry, "reason_points", len(exercise.rubric))


def _file_item(entry: dict[str, Any], name: Any, folder: Path) -> Item:
    if not OWN_ID.fullmatch(str(name)):
        raise CourseError('beside `file`, leave `id` out, or give one such as "own.1".')
    path = folder / _text(entry, "file").replace("\\", "/")
    if faults := faults_in_file(path, ENOUGH_TO_TELL):
        raise faults[0]
    source = source_of(path)
    exercise = parse_question(source, path.name, name)
    points, written = _number(entry, "points", 1), _reason_points(entry, exercise, FILE_FIELDS)
    if exercise.kind == "written":
        points, written = 0, _number(entry, "points", 0) or written
    rubric = list(exercise.rubric)
    return Item(name, exercise.title, points, written, rubric, file=path.name, source=source)


def _audit_item(entry: dict[str, Any], name: str, folder: Path) -> Item:
    _refuse_unknown(entry, ("id", "points", "reason_points", "lesson", "setting"))
    setting, rubric = _text(entry, "setting"), shared()["coursework"]["rubric"]
    setting = str(folder / setting) if setting.endswith(".md") else setting
    if setting:
        setting_called(setting)
    taught = lesson_number(entry.get("lesson", LAST_LESSON))
    points = _number(entry, "points", 1), _number(entry, "reason_points", len(rubric))
    audit: dict[str, Any] = {"taught": taught, "setting": setting or None, "stored": {}}
    return Item(name, "Audit", *points, rubric, audit=audit)


def _own_item(entry: dict[str, Any], points: float) -> Item:
    _refuse_unknown(entry, OWN_FIELDS)
    name, title, text = entry["id"], _text(entry, "title"), _text(entry, "text")
    answer, options, rubric = entry.get("answer"), _texts(entry, "options"), _texts(entry, "rubric")
    if not text:
        raise CourseError("`text` is missing. Write the question there.")
    if rubric:
        _refuse_unknown(entry, ("id", "points", "title", "text", "rubric"))
        if not points:
            raise CourseError("`points` must be above 0 for a written answer.")
        return Item(name, title, 0, points, rubric, text)
    if answer is None:
        raise CourseError("`answer` is missing. Give one, or a `rubric` for a written answer.")
    if "options" in entry:
        if not 2 <= len(set(options)) == len(options) <= len(ascii_lowercase):
            raise CourseError("`options` must be a list of 2 to 26 different texts.")
        by_letter = dict(zip(ascii_lowercase, options, strict=False))
        readings = {by_letter.get(str(answer).lower()), answer if answer in options else None}
        if not isinstance(answer, str) or len(right := readings - {None}) != 1:
            raise CourseError('`answer` must name one option, by its letter ("a") or its text.')
        return Item(name, title, points, text=text, answer=right.pop(), options=options)
    try:
        numbers = read_numbers(answer)
        if (
            isinstance(answer, bool)
            or not numbers.size
            or not all(map(math.isfinite, numbers.flat))
        ):
            raise ValueError
    except ValueError:
        raise CourseError(
            "`answer` must be a number or a list. A choice needs `options`."
        ) from None
    tolerance = _number(entry, "tolerance", 0) if "tolerance" in entry else None
    return Item(name, title, points, text=text, answer=numbers.tolist(), tolerance=tolerance)


def _refuse_unknown(entry: dict[str, Any], known: tuple[str, ...]) -> None:
    if unknown := [name for name in entry if name not in known]:
        raise CourseError(f"`{unknown[0]}` is not a field here. These are: {', '.join(known)}.")


def _number(entry: dict[str, Any], name: str, default: float) -> float:
    value = entry.get(name, default)
    if type(value) not in (int, float) or not 0 <= value < math.inf:
        raise CourseError(f"`{name}` is {value!r}. Give a number from 0 up, with no quotes.")
    return float(value)


def _text(entry: dict[str, Any], name: str) -> str:
    value = entry.get(name, "")
    if not isinstance(value, str):
        raise CourseError(f"`{name}` must be text, in quotes.")
    if set(value) & set("\b\f"):  # TOML has read \beta or \frac as a control character
        raise CourseError(f"`{name}` has a backslash in double quotes. Use 'single quotes'.")
    return value.strip()


def _texts(entry: dict[str, Any], name: str) -> list[str]:
    value = entry.get(name, [])
    return [_text({name: each}, name) for each in (value if isinstance(value, list) else [value])]
