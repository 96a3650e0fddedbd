"""From a question's file to a `Question`, with a plain message for each thing that is amiss."""

import pkgutil
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from mlevalkit_course.errors import CourseError
from mlevalkit_course.questions import kinds
from mlevalkit_course.questions.code import Code, FileLine, QuestionError
from mlevalkit_course.questions.kinds.calculation import Calculation
from mlevalkit_course.questions.kinds.choice import Choice, Option
from mlevalkit_course.questions.kinds.parts import InParts
from mlevalkit_course.questions.lessons import BANK_ID
from mlevalkit_course.questions.question import Question
from mlevalkit_course.questions.question_file import PART, TEXT, Sections, split_file
from mlevalkit_course.questions.templates import Template
from mlevalkit_course.settings import Setting, read_settings

FORMAT_VERSION = 1
KINDS: dict[str, type[Question]] = {
    kind.kind: kind
    for module in pkgutil.iter_modules(kinds.__path__, f"{kinds.__name__}.")
    for kind in import_module(module.name).KINDS
} | {Question.kind: Question}
SETTINGS = {
    "title": Setting(str, '"Flagged for copying"'),
    "kind": Setting(str, '"calculation"'),
    "lesson": Setting(int, "4", None),
    "section": Setting(str, '"By hand"', ""),
    "needs": Setting(list, '["scikit-learn"]', ()),
    "given": Setting(list, '["scores", "labels"]', ()),
    "data": Setting(str, '"loans"', ""),
    "tolerance": Setting(float, "0.01", None),
    "share": Setting(bool, "false", True),
}
PART_SETTINGS = {name: SETTINGS[name] for name in ("tolerance", "share")} | {
    "points": Setting(float, "2", 1.0)  # its share, against the other parts'
}
Fields = dict[str, Any]


@lru_cache(maxsize=512)
def parse_question(source: str, file: str, question_id: str, *, whole: bool = True) -> Question:
    """Unless it is `whole`, it may lack the sections that a student must not see."""
    written, found = split_file(source, file)
    settings = _settings(written, SETTINGS, source, FileLine(file))
    in_bank = bool(BANK_ID.fullmatch(question_id))
    lesson = question_id[:2] if in_bank else ""
    shared: Fields = {
        "id": question_id,
        "seed": Path(file).stem,
        "title": settings["title"],
        "lesson": lesson if settings["lesson"] is None else f"{settings['lesson']:02}",
        "section": settings["section"],
        "needs": tuple(settings["needs"]),
        "origin": {} if in_bank else {"file": file, "source": source},
    }
    if not any(PART.fullmatch(sections[TEXT].name) for sections in found):
        return _of_kind(KINDS[settings["kind"]], shared, settings, found, whole)
    parts = {
        letter: _part(letter, sections, shared, settings, whole)
        for letter, sections in zip(ascii_lowercase, found[1:], strict=False)
    }
    return _of_kind(InParts, shared | {"parts": parts}, settings, found[:1], whole)


def _of_kind(
    kind: type[Question], fields: Fields, settings: Fields, found: list[Sections], whole: bool
) -> Question:
    for sections in found:
        _check_sections(sections, kind, whole)
    if kind is InParts and not fields.get("parts"):
        raise QuestionError(found[0][TEXT].place, "it has no parts. Start each as `# Part a`.")
    return kind(**fields, **kind.read(settings, found, whole))


def _part(letter: str, sections: Sections, shared: Fields, above: Fields, whole: bool) -> Question:
    text = sections[TEXT]
    if text.name != f"Part {letter}":
        raise QuestionError(text.place.below(-1), f"`# Part {letter}` must come next.")
    if "Numbers" in sections:
        problem = "the parts share their numbers. Put `## Numbers` above the first part."
        raise QuestionError(sections["Numbers"].place.below(-1), problem)
    written, words = text.with_settings
    own = _settings(written, PART_SETTINGS, text.source, text.place)
    kind = "choice" if "Options" in sections else "drawing" if "Drawing" in sections else ""
    settings = above | {name: own[name] for name in written}
    fields = shared | {"id": f"{shared['id']}({letter})", "seed": f"{shared['seed']}/{letter}"}
    found = [sections | {TEXT: words}]
    part = _of_kind(KINDS[kind or "calculation"], fields, settings, found, whole)
    return replace(part, points=own["points"])


def _settings(written: Fields, declared: Mapping[str, Setting], text: str, at: FileLine) -> Fields:
    try:
        settings = read_settings(written, declared, FORMAT_VERSION)
    except CourseError as error:
        name, problem = getattr(error, "name", "format_version"), str(error)
    else:
        if not settings.get("points", 1):
            name, problem = "points", "a part's `points` must be above 0."
        elif settings.get("kind", "written") not in KINDS:
            name, problem = "kind", f"there is no such kind. These are: {', '.join(KINDS)}."
        else:
            return settings
    found = re.search(rf"(?m)^ *{re.escape(name)} *=", text)
    raise QuestionError(at.below(text.count("\n", 0, found.start()) if found else 0), problem)


def _check_sections(sections: Sections, kind: type[Question], whole: bool) -> None:
    known = (*kind.required_sections, *kind.optional_sections, "Figure", "Hints")
    for name, section in sections.items():
        if name not in (TEXT, *known):
            problem = (
                f"this kind has no section `{name}`. It has: {', '.join(known)}. "
                "For a heading within the text, use ###."
            )
            raise QuestionError(section.place.below(-1), problem)
    if not sections[TEXT].source.strip():
        raise QuestionError(sections[TEXT].place, "the question's own words are missing here.")
    for name in kind.required_sections if whole else ():
        if name not in sections or not sections[name].source.strip():
            raise QuestionError(sections[TEXT].place, f"`## {name}` is missing or empty.")


def spelt_out(
    question_id: str,
    text: str = "",
    answer: Any = None,
    tolerance: float | None = None,
    options: Sequence[str] = (),
) -> Question:
    """One that an assignment's file holds. `answer` is numbers, or the right option's text."""
    place = FileLine(question_id)
    origin = {"text": text, "answer": answer, "tolerance": tolerance, "options": list(options)}
    shared: dict[str, Any] = {"id": question_id, "seed": question_id, "place": place}
    shared |= {"title": "", "words": Template(text), "origin": origin}
    if options:
        listed = dict(zip(ascii_lowercase, map(Option, options), strict=False))
        right = "".join(letter for letter, option in listed.items() if option.text == answer)
        return Choice(**shared, listed=listed, right_letter=right)
    if answer is None:
        return Question(**shared)
    code = Code(repr(answer), place)
    return Calculation(**shared, answer_code=code, tolerance=tolerance, share=False)
