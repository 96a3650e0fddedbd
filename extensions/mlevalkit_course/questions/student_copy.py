"""An instructor's question as a student may hold it: with no answer, slips or solution."""

import base64
import json
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from mlevalkit_course.errors import CourseError, refuse_newer
from mlevalkit_course.questions.dice import PUBLIC
from mlevalkit_course.questions.kinds import Calculation, Choice, CodeTask, Exercise, Function
from mlevalkit_course.questions.loading import parse_question
from mlevalkit_course.questions.question import fenced, paragraphs
from mlevalkit_course.questions.question_file import SITUATION
from mlevalkit_course.questions.variants import variant_of

FORMAT_VERSION = 1


def student_source(exercise: Exercise, *, for_grader: bool = False) -> str:
    """A file with only what it takes to pose it. The grader must also try a student's function."""
    settings: dict[str, Any] = {"title": exercise.title, "kind": "written"}
    settings |= {"lesson": int(exercise.lesson)} if exercise.lesson else {}
    settings |= {"section": exercise.section}
    code = {"Starter": paragraphs(exercise.imports, getattr(exercise, "outline", ""))}
    situations = [exercise]
    if isinstance(exercise, Calculation):
        settings |= {"kind": "calculation", "given": exercise.given, "data": exercise.data_name}
        code["Numbers"] = exercise.numbers.source if exercise.numbers else ""
    elif isinstance(exercise, Function):
        settings["kind"] = "function"
        code["Cases"] = exercise.cases.source if exercise.cases and for_grader else ""
    elif isinstance(exercise, CodeTask):
        settings["kind"] = "code"
        code["Test"] = exercise.test.source if exercise.test and for_grader else ""
    elif isinstance(exercise, Choice):
        settings["kind"] = "choice"
        situations += exercise.others
    head = "".join(f"{k} = {json.dumps(v, ensure_ascii=False)}\n" for k, v in settings.items())
    words = f"\n\n# {SITUATION}\n".join(map(_words, situations))
    blocks = [f"## {name}\n{fenced(source)}" for name, source in code.items() if source]
    return paragraphs(f"+++\n{head}+++\n{words}", *blocks) + "\n"


def _words(exercise: Exercise) -> str:
    options = exercise.options.values() if isinstance(exercise, Choice) else ()
    lists = {
        # In alphabetical order, since the file's own order often has the right one first.
        "Options": [f"- [ ] {text}" for text in sorted(option.text for option in options)],
        "Hints": [f"- {hint.source}" for hint in exercise.hints],
    }
    sections = ["\n".join([f"## {name}", *lines]) for name, lines in lists.items() if lines]
    return paragraphs(exercise.text.source.strip(), *sections)


def pack_questions(
    exercises: Iterable[Exercise], variants: Iterable[int], *, for_grader: bool = False
) -> str:
    """One line of text, for a notebook whose students have these variants."""
    variants = [PUBLIC, *variants]
    questions = {
        each.id: {
            "file": f"{each.seed}.md",
            "source": student_source(each, for_grader=for_grader),
            "redraws": _redraws(each, variants),
        }
        for each in exercises
    }
    content = json.dumps({"format_version": FORMAT_VERSION, "questions": questions})
    return base64.b64encode(zlib.compress(content.encode())).decode()


def _redraws(exercise: Exercise, variants: Iterable[int]) -> Mapping[int, int]:
    if not isinstance(exercise, Calculation):
        return {}
    return {each: count for each in variants if (count := len(variant_of(exercise, each).refused))}


def unpack_questions(packed: str) -> dict[str, Exercise]:
    try:
        content = json.loads(zlib.decompress(base64.b64decode(packed)))
    except (ValueError, zlib.error):
        problem = "The line use_questions(...) was changed. Copy it from a fresh notebook."
        raise CourseError(problem) from None
    refuse_newer("This notebook's list of questions", content["format_version"], FORMAT_VERSION)
    found = {}
    for name, entry in content["questions"].items():
        exercise = parse_question(entry["source"], entry["file"], name, whole=False)
        if isinstance(exercise, Calculation):
            exercise = replace(exercise, redraws={int(v): n for v, n in entry["redraws"].items()})
        found[name] = exercise
    return found
