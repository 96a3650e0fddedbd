"""From a question's file to its definition, with a plain message for each thing that is amiss."""

import ast
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from mlevalkit_course.errors import CourseError
from mlevalkit_course.questions import kinds
from mlevalkit_course.questions.code import Code, FileLine, QuestionError
from mlevalkit_course.questions.kinds import Choice, Exercise, Option, Slip
from mlevalkit_course.questions.question_file import (
    SITUATION,
    TEXT,
    FileSection,
    Sections,
    split_file,
)
from mlevalkit_course.questions.templates import NO_WORDS, Template

_ON_NUMBERS = ("Numbers", "Starter", "Slips", "Further slips", "Solution")
KINDS: dict[str, tuple[type[Exercise], tuple[str, ...], tuple[str, ...]]] = {
    # the class, the sections that it must have, and those that it may have besides Hints
    "calculation": (kinds.Calculation, ("Answer",), _ON_NUMBERS),
    "data": (kinds.OnData, ("Answer",), _ON_NUMBERS),
    "decision": (kinds.Decision, ("Answer", "Rubric"), _ON_NUMBERS),
    "function": (kinds.Function, ("Cases", "Answer", "Solution"), ("Starter", "Slips")),
    "code": (kinds.CodeTask, ("Starter", "Test", "Slips", "Solution"), ("Praise",)),
    "choice": (Choice, ("Options",), ("Solution",)),
    "written": (Exercise, ("Rubric",), ("Solution",)),
}
SETTINGS: dict[str, tuple[tuple[type, ...], str]] = {  # its types, and an example
    "title": ((str,), '"Flagged for copying"'),
    "kind": ((str,), '"calculation"'),
    "lesson": ((int,), "4"),
    "section": ((str,), '"By hand"'),
    "needs": ((list,), '["scikit-learn"]'),
    "given": ((list,), '["scores", "labels"]'),
    "data": ((str,), '"loans"'),
    "tolerance": ((int, float), "0.01"),
    "share": ((bool,), "false"),
    "format_version": ((int,), "1"),
}
FORMAT_VERSION = 1
_SLIP = re.compile(r"(?s)([a-z][a-z\d-]*) +(when +)?`([^`]+)`\s+(\S.*)")
_OPTION = re.compile(r"(?s)\[([ xX])\] +(.*?)(?:\n +[-*] +(.*))?")


def source_of(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise CourseError(f"There is no file {path}. Check its name and folder.") from None
    except UnicodeDecodeError:
        raise CourseError(f"{path} is not saved as UTF-8. Save it again as UTF-8.") from None


@lru_cache(maxsize=512)
def parse_question(source: str, file: str, exercise_id: str, *, whole: bool = True) -> Exercise:
    """Unless it is `whole`, it may lack the sections that a student must not see."""
    settings, situations = split_file(source, file)
    _check_settings(settings, source, file)
    kind, required, optional = KINDS[settings["kind"]]
    for sections in situations:
        _check_sections(sections, required if whole else (), (*required, *optional, "Hints"))
    lesson = settings.get("lesson", exercise_id[:2] if kinds.BANK_ID.fullmatch(exercise_id) else "")
    shared = {
        "id": exercise_id,
        "seed": Path(file).stem,
        "title": settings["title"],
        "lesson": str(lesson) and str(lesson).zfill(2),
        "section": settings.get("section", ""),
        "needs": tuple(settings.get("needs", ())),
    }
    first, *others = (
        kind(**shared, **_of_any_kind(sections), **_of_kind(kind, settings, sections, whole))
        for sections in situations
    )
    if isinstance(first, Choice):
        numbered = enumerate((each for each in others if isinstance(each, Choice)), start=2)
        return replace(first, others=[replace(each, number=number) for number, each in numbered])
    if others:
        raise QuestionError(others[0].place, f"only a choice can have `# {SITUATION}`.")
    return first


def _check_settings(settings: dict[str, Any], source: str, file: str) -> None:
    def refuse(name: str, problem: str) -> None:
        found = re.search(rf"(?m)^ *{re.escape(name)} *=", source)
        line = source.count("\n", 0, found.start()) if found else 0
        raise QuestionError(FileLine(file, line + 1), problem)

    if isinstance(version := settings.get("format_version"), int) and version > FORMAT_VERSION:
        refuse("format_version", f"the file has format version {version}. Upgrade mlevalkit.")
    for name in ("title", "kind", *settings):
        if name not in SETTINGS:
            refuse(name, f"`{name}` is not a setting. These are: {', '.join(SETTINGS)}.")
        types, example = SETTINGS[name]
        if type(settings.get(name)) not in types:
            refuse(name, f"give `{name}` as in {name} = {example}.")
    if settings["kind"] not in KINDS:
        refuse("kind", f"there is no such kind. These are: {', '.join(KINDS)}.")
    if not 0 <= settings.get("tolerance", 0) < float("inf"):
        refuse("tolerance", "`tolerance` must be a number from 0 up.")


def _check_sections(sections: Sections, required: tuple[str, ...], known: tuple[str, ...]) -> None:
    for name, section in sections.items():
        if name not in (TEXT, *known):
            problem = (
                f"this kind has no section `{name}`. It has: {', '.join(known)}. "
                "For a heading within the text, use ###."
            )
            raise QuestionError(section.place.below(-1), problem)
    if not sections[TEXT].source.strip():
        raise QuestionError(sections[TEXT].place, "the question's own words are missing here.")
    for name in required:
        if name not in sections or not sections[name].source.strip():
            raise QuestionError(sections[TEXT].place, f"`## {name}` is missing or empty.")


def _of_any_kind(sections: Sections) -> dict[str, Any]:
    solution, starter = sections.get("Solution"), _code(sections, "Starter")
    return {
        "place": sections[TEXT].place,
        "text": sections[TEXT].prose,
        "hints": [Template(_one_line(e.source), e.place) for e in _items(sections, "Hints")],
        "slips": [_slip(e) for name in ("Slips", "Further slips") for e in _items(sections, name)],
        "solution": solution and solution.code,
        "explanation": solution.after_code.prose if solution else NO_WORDS,
        "rubric": [_one_line(each.source) for each in _items(sections, "Rubric")],
        "imports": _around_def(starter)[0],
    }


def _of_kind(
    kind: type[Exercise], settings: dict[str, Any], sections: Sections, whole: bool
) -> dict[str, Any]:
    if kind is Exercise:
        return {}
    if kind is Choice:
        return _options(sections["Options"], whole)
    if kind is kinds.CodeTask:
        test, praise = _code(sections, "Test"), sections.get("Praise")
        return {
            "outline": _outline(sections, "Starter"),
            "test": test,
            "measured": _last_names(test) if test else (),
            "praise": praise.prose if praise else NO_WORDS,
        }
    computed = {
        "answer": _code(sections, "Answer"),
        "slips_code": sections["Slips"].code if "Slips" in sections else None,
        "tolerance": settings.get("tolerance"),
    }
    if kind is kinds.Function:
        signature = _outline(sections, "Solution" if whole else "Starter").partition("\n")[0]
        outline = f"{signature}\n    return ..."
        return computed | {"outline": outline, "cases": _code(sections, "Cases")}
    return computed | {
        "numbers": _code(sections, "Numbers"),
        "given": tuple(settings.get("given", ())),
        "data_name": settings.get("data", ""),
        "share": settings.get("share", True),
    }


def _code(sections: Sections, name: str) -> Code | None:
    if name not in sections:
        return None
    if not (code := sections[name].code):
        problem = f"`## {name}` must open with code, between a line of ```python and one of ```."
        raise QuestionError(sections[name].place, problem)
    if (rest := sections[name].after_code).source.count("```"):
        raise QuestionError(rest.place, f"`## {name}` holds one block of code. Join the two.")
    return code


def _items(sections: Sections, name: str) -> list[FileSection]:
    if name not in sections:
        return []
    return (sections[name].after_code if name == "Slips" else sections[name]).items


def _one_line(text: str) -> str:
    return re.sub(r"\s*\n\s*", " ", text.strip())


def _around_def(code: Code | None) -> tuple[str, str]:
    before, *function = re.split(r"(?m)^(?=def )", code.source if code else "", maxsplit=1)
    return before.strip(), "".join(function)


def _outline(sections: Sections, name: str) -> str:
    code = sections[name].code
    before, function = _around_def(code)
    if not re.match(r"def \w+\(.*\).*:\n", function) or (before and name == "Solution"):
        problem = f"`## {name}` must open with the function, whose `def` takes one line."
        raise QuestionError(sections[name].place, problem)
    return function


def _last_names(test: Code) -> list[str]:
    match test.tree.body[-1:]:
        case [ast.Expr(ast.Tuple(parts))] if all(isinstance(each, ast.Name) for each in parts):
            return list(map(ast.unparse, parts))
        case [ast.Expr(ast.Name(name))]:
            return [name]
    problem = "the test's last line must list the names that it measured, as in: noise, signal"
    raise QuestionError(test.last_line, problem)


def _slip(item: FileSection) -> Slip:
    if not (found := _SLIP.fullmatch(item.source.strip())):
        problem = "write a slip as: - its-id `what it gives` is what to tell the learner."
        raise QuestionError(item.place, problem)
    code, message = Code(_one_line(found[3]), item.place), Template(_one_line(found[4]), item.place)
    return Slip(found[1], code, message, bool(found[2]), item.name == "Slips" and not found[2])


def _options(section: FileSection, whole: bool) -> dict[str, Any]:
    options, right = {}, []
    for letter, item in zip(ascii_lowercase, section.items, strict=False):
        if not (found := _OPTION.fullmatch(item.source.strip())):
            raise QuestionError(item.place, "start an option with `- [ ]`, or `- [x]` if right.")
        options[letter] = Option(_one_line(found[2]), _one_line(found[3] or ""))
        right += [] if found[1] == " " else [letter]
    if not 2 <= len({each.text for each in options.values()}) == len(section.items):
        raise QuestionError(section.place, "a choice needs from 2 to 26 different options.")
    if whole and len(right) != 1:
        raise QuestionError(section.place, "mark exactly one option as right, with `- [x]`.")
    return {"options": options, "answer": "".join(right)}


def fixed_question(
    exercise_id: str,
    title: str = "",
    text: str = "",
    answer: Any = None,
    tolerance: float | None = None,
    options: Sequence[str] = (),
    rubric: Sequence[str] = (),
) -> Exercise:
    """One that an assignment spells out. `answer` is numbers, or the right option's text."""
    place = FileLine(exercise_id)
    shared: dict[str, Any] = {"id": exercise_id, "seed": exercise_id, "place": place}
    shared |= {"title": title, "text": Template(text)}
    if options:
        by_letter = dict(zip(ascii_lowercase, map(Option, options), strict=False))
        right = "".join(letter for letter, option in by_letter.items() if option.text == answer)
        return Choice(**shared, options=by_letter, answer=right)
    if answer is None:
        return Exercise(**shared, rubric=rubric)
    code = Code(repr(answer), place)
    return kinds.Calculation(**shared, answer=code, tolerance=tolerance, share=False)
