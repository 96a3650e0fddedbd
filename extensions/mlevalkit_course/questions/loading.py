"""From a question's file to a `Question`, with a plain message for each thing that is amiss."""

import pkgutil
import re
from collections.abc import Sequence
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
from mlevalkit_course.questions.lessons import BANK_ID
from mlevalkit_course.questions.question import Question
from mlevalkit_course.questions.question_file import TEXT, Sections, split_file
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


@lru_cache(maxsize=512)
def parse_question(source: str, file: str, question_id: str, *, whole: bool = True) -> Question:
    """Unless it is `whole`, it may lack the sections that a student must not see."""
    written, found = split_file(source, file)
    settings = _settings(written, source, file)
    kind = KINDS[settings["kind"]]
    for sections in found:
        _check_sections(sections, kind, whole)
    in_bank = bool(BANK_ID.fullmatch(question_id))
    lesson = question_id[:2] if in_bank else ""
    return kind(
        id=question_id,
        seed=Path(file).stem,
        title=settings["title"],
        lesson=lesson if settings["lesson"] is None else f"{settings['lesson']:02}",
        section=settings["section"],
        needs=tuple(settings["needs"]),
        origin={} if in_bank else {"file": file, "source": source},
        **kind.read(settings, found, whole),
    )


def _settings(written: dict[str, Any], source: str, file: str) -> dict[str, Any]:
    try:
        settings = read_settings(written, SETTINGS, FORMAT_VERSION)
    except CourseError as error:
        name, problem = getattr(error, "name", "format_version"), str(error)
    else:
        if settings["kind"] in KINDS:
            return settings
        name, problem = "kind", f"there is no such kind. These are: {', '.join(KINDS)}."
    found = re.search(rf"(?m)^ *{re.escape(name)} *=", source)
    line = source.count("\n", 0, found.start()) if found else 0
    raise QuestionError(FileLine(file, line + 1), problem)


def _check_sections(sections: Sections, kind: type[Question], whole: bool) -> None:
    known = (*kind.required_sections, *kind.optional_sections, "Hints")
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
