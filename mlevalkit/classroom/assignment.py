"""An assignment: questions from the bank and the instructor's own, each with its points."""

import math
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from mlevalkit.course.bank.catalogue import find
from mlevalkit.course.bank.kinds import Calculation, Choice, Decision
from mlevalkit.course.bank.question import option_list, question
from mlevalkit.course.bank.values import matches, read_numbers
from mlevalkit.course.bank.variants import option_order, variant_of
from mlevalkit.course.errors import CourseError
from mlevalkit.course.judging import Verdict, judge
from mlevalkit.course.judging.observing import Observation
from mlevalkit.course.notebooks.coursework import OWN_ID, own_options
from mlevalkit.course.notebooks.notebook_format import refuse_newer
from mlevalkit.files.text import read_text
from mlevalkit.support.formats import as_typed

FORMAT_VERSION = 1
TOP_FIELDS = ("title", "instructions", "install", "files", "question", "format_version")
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

    @property
    def is_own(self) -> bool:
        return bool(OWN_ID.fullmatch(self.id))

    @property
    def is_automatic(self) -> bool:
        return not self.is_own or self.answer is not None

    def options_for(self, variant: int, shuffled: bool = True) -> dict[str, str]:
        if self.is_own:
            return own_options(self.id, self.options, variant)
        return question(self.id, variant, shuffled=shuffled).options

    def wording(self, variant: int, shuffled: bool = True) -> str:
        stem = self.text if self.is_own else question(self.id, variant).stem
        return f"{stem}\n\n{option_list(self.options_for(variant, shuffled))}".strip()

    def right_answer(self, variant: int, shuffled: bool = True) -> Any:
        """Numbers or a letter. A function and a written answer have none."""
        if self.is_own:
            letters = {text: letter for letter, text in self.options_for(variant).items()}
            return letters[self.answer] if letters else self.answer
        exercise = find(self.id)
        if isinstance(exercise, Choice):
            order = option_order(exercise, variant, shuffled)
            return next(shown for shown, own in order.items() if own == exercise.answer)
        is_number = isinstance(exercise, Calculation)
        return variant_of(self.id, variant).right.tolist() if is_number else None

    def judge(self, variant: int, seen: Observation, shuffled: bool) -> Verdict:
        if not self.is_own:
            return judge(find(self.id), variant, seen, shuffled)
        if not seen:
            return Verdict(False, "not answered yet.", understood=False)
        if self.options:
            chosen = self.options_for(variant).get(seen["text"].strip(" ().\"'").lower())
            if chosen is None:
                return Verdict(False, "Not yet. The answer is not one option's letter.")
            if chosen == self.answer:
                return Verdict(True, "Correct.")
            return Verdict(False, f"Not yet. You chose “{chosen}”", f"Chose “{chosen}”")
        readings = [read_numbers(seen[name]) for name in ("value", "or") if name in seen]
        if any(matches(each, read_numbers(self.answer), self.tolerance) for each in readings):
            return Verdict(True, "Correct.")
        said = as_typed(readings[0]) if readings else "not a number"
        return Verdict(False, f"Not yet. Your answer was {said}.")


@dataclass(frozen=True)
class Assignment:
    title: str
    items: list[Item]
    instructions: str = ""
    install: str = ""  # where pip finds mlevalkit
    files: list[Path] = field(default_factory=list)


def bank_item(exercise_id: str, points: float = 1, written_points: float | None = None) -> Item:
    exercise = find(exercise_id)
    rubric = list(exercise.rubric) if isinstance(exercise, Decision) else []
    written = len(rubric) if written_points is None else written_points
    return Item(exercise.id, exercise.title, points, written, rubric)


def read_assignment(path: Path) -> Assignment:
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
    for number, entry in enumerate(entries, start=1):
        try:
            item = _item(entry)
            if item.id in items:
                raise CourseError("`id` is used twice. Remove one.")
        except CourseError as error:
            raise CourseError(f"question {number} ({entry.get('id', 'no id')}): {error}") from None
        items[item.id] = item
    files = [path.parent / name for name in _texts(content, "files")]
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
    _refuse_unknown(entry, ("id", "points", *["reason_points"] * isinstance(exercise, Decision)))
    written = _number(entry, "reason_points", 0) if "reason_points" in entry else None
    return bank_item(exercise.id, points, written)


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
