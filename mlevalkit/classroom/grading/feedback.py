"""Plain-text feedback for each student, and their written reasons gathered for the instructor."""

import re
import textwrap
from collections import defaultdict
from itertools import count
from pathlib import Path

from mlevalkit.classroom.answer_key import name_key
from mlevalkit.classroom.grading.marking import Graded
from mlevalkit.classroom.issuing import LONGEST_NAME, UNSAFE_CHARACTER
from mlevalkit.course.exercise import Decision
from mlevalkit.course.showing import wrap
from mlevalkit.course.variants import variant_of
from mlevalkit.support.formats import as_typed
from mlevalkit.support.writing import write_whole

LONGEST_REASON = 5000


def write_feedback(results: list[Graded], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    taken: set[str] = set()
    for result in results:
        stem = re.sub(UNSAFE_CHARACTER, "_", result.submission.student)
        stem = stem.encode()[:LONGEST_NAME].decode(errors="ignore")
        names = (stem if number == 1 else f"{stem} ({number})" for number in count(1))
        name = next(name for name in names if name_key(name) not in taken)
        taken.add(name_key(name))
        _write(folder / f"{name}.txt", _feedback(result))


def _feedback(result: Graded) -> list[str]:
    submission = result.submission
    paragraphs = [f"{submission.student}: {result.total} out of {len(result.verdicts)}"]
    paragraphs += submission.notes
    for exercise in submission.exercises:
        verdict = result.verdicts[exercise.id]
        paragraph = f"{exercise.id} [{int(verdict.correct)}/1] {verdict.message}"
        if isinstance(exercise, Decision) and submission.document:
            written = submission.document.reason(exercise.id)
            paragraph += "\nYour reason is marked separately." if written else "\nNo reason given."
        paragraphs.append(paragraph)
    told = "\n".join(paragraphs)
    return paragraphs + [problem for problem in result.problems if problem not in told]


def write_reasons(results: list[Graded], path: Path) -> None:
    """Every student's reason for one exercise together, which is the quick way to mark them."""
    entries = defaultdict(list)
    for result in results:
        submission = result.submission
        for exercise in submission.exercises:
            if isinstance(exercise, Decision) and submission.document:
                right = as_typed(variant_of(exercise.id, submission.variant).right)
                found = "found" if result.verdicts[exercise.id].correct else "not found"
                reason = submission.document.reason(exercise.id)[:LONGEST_REASON] or "(none)"
                entries[exercise.id].append(
                    f"{submission.student} (right answer {right}, {found})\n"
                    + textwrap.indent(wrap(reason), "    ")
                )
    paragraphs = []
    for exercise_id in sorted(entries):
        paragraphs.append(f"==== {exercise_id}: the rubric is in this lesson's solutions ====")
        paragraphs += entries[exercise_id]
    _write(path, paragraphs)


def _write(path: Path, paragraphs: list[str]) -> None:
    text = "\n\n".join(map(wrap, paragraphs)) + "\n"
    printable = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)  # no terminal escapes
    write_whole(path, printable)
