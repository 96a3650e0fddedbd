"""A question as a student may hold it: with no answer, slips or solution."""

import base64
import json
import zlib
from collections.abc import Iterable

from mlevalkit_course.errors import CourseError, refuse_newer
from mlevalkit_course.questions.loading import parse_question
from mlevalkit_course.questions.question import Question
from mlevalkit_course.questions.question_file import split_file
from mlevalkit_course.questions.variant import PUBLIC
from mlevalkit_course.showing import fenced, paragraphs

FORMAT_VERSION = 1
WITHHELD = "Your instructor has withheld this."


def student_source(question: Question, *, for_grader: bool = False) -> str:
    settings, code = question.for_student(for_grader=for_grader)
    head = "".join(f"{k} = {json.dumps(v, ensure_ascii=False)}\n" for k, v in settings.items())
    parts = [
        f"# Part {letter}\n{_sections(part, part.for_student(for_grader=for_grader)[1])}"
        for letter, part in question.parts_for_student().items()
    ]
    return paragraphs(f"+++\n{head}+++\n{_sections(question, code)}", *parts) + "\n"


def _sections(question: Question, code: dict[str, str]) -> str:
    blocks = [f"## {name}\n{fenced(source)}" for name, source in code.items() if source]
    return paragraphs(question.source_for_student, *blocks)


def pack_questions(
    questions: Iterable[Question], variants: Iterable[int], *, for_grader: bool = False
) -> str:
    """Those that come from an instructor's files, as one line for students with these variants."""
    variants = [PUBLIC, *variants]
    packed = {
        each.id: {
            "file": f"{each.seed}.md",
            "source": student_source(each, for_grader=for_grader),
            "redraws": each.redraws_in(variants),
        }
        for each in questions
        if "source" in each.origin
    }
    content = json.dumps({"format_version": FORMAT_VERSION, "questions": packed})
    return base64.b64encode(zlib.compress(content.encode())).decode() if packed else ""


def unpack_questions(packed: str) -> dict[str, Question]:
    try:
        content = json.loads(zlib.decompress(base64.b64decode(packed)))
    except (ValueError, zlib.error):
        problem = "The line use_questions(...) was changed. Copy it from a fresh notebook."
        raise CourseError(problem) from None
    refuse_newer("This notebook's list of questions", content["format_version"], FORMAT_VERSION)
    return {
        name: parse_question(entry["source"], entry["file"], name, whole=False).as_students_copy(
            {int(variant): count for variant, count in entry["redraws"].items()}
        )
        for name, entry in content["questions"].items()
    }


def without_solution(source: str, file: str) -> str:
    """A question's file with all that checking needs, and no working, explanation or rubric."""
    outline = parse_question(source, file, file).outline
    for sections in split_file(source, file)[1]:
        if solution := sections.get("Solution"):
            stub = outline and outline.partition("\n")[0] + "\n    return ..."
            source = _replace(source, solution.source, paragraphs(fenced(stub), WITHHELD))
        if rubric := sections.get("Rubric"):
            lines = "\n".join(f"- {WITHHELD}" for _ in rubric.items)
            source = _replace(source, rubric.source, lines)
    return source


def _replace(source: str, section: str, new: str) -> str:
    return source.replace(f"\n{section}", f"\n{new}\n\n", 1) if section.strip() else source
