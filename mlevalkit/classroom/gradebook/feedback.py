"""Plain-text feedback for each student, and their written reasons gathered for the instructor."""

import io
import re
import textwrap
import zipfile
from itertools import count
from pathlib import Path

from mlevalkit.classroom.assignment import Item
from mlevalkit.classroom.gradebook.merging import points_earned
from mlevalkit.classroom.gradebook.table import GradeRow, as_cell, as_number
from mlevalkit.classroom.grading.copying import for_the_student
from mlevalkit.classroom.grading.results import Batch, MarkedWork
from mlevalkit.classroom.roster import LONGEST_NAME, UNSAFE_CHARACTER
from mlevalkit.course.bank.lesson_links import section_for
from mlevalkit.course.bank.question import written_answer
from mlevalkit.course.judging import Verdict
from mlevalkit.course.notebooks.coursework import name_key
from mlevalkit.course.notebooks.showing import wrap
from mlevalkit.support.writing import write_whole

_OUR_OPENING = re.compile(rb"(?s).{1,500}?:\s(\S+\sout\sof\s[\d.]+|no\sfinal\smark\syet)\r?\n")


def write_feedback(batch: Batch, rows: list[GradeRow], folder: Path, archive: Path) -> None:
    """A file for each student, and a zip of them under the names that the LMS wants."""
    folder.mkdir(exist_ok=True)
    taken: set[str] = set()
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
        is_for_lms = any(result.return_as for result in batch.results)
        for result, row in zip(batch.results, rows, strict=True):
            path = folder / _free_name(result.student, taken)
            text = _as_text(_feedback(result, batch.items_of(result), row)).encode(errors="replace")
            if not path.exists() or path.read_bytes() != text:
                write_whole(path, text)
            if result.return_as or not is_for_lms:  # an LMS takes none for a missing submission
                zipped.writestr(result.return_as or path.name, text)
    write_whole(archive, packed.getvalue())
    for path in folder.glob("*.txt"):
        if name_key(path.name) not in taken and _OUR_OPENING.match(path.read_bytes()):
            path.unlink()  # of an earlier run, for a submission that has gone


def _free_name(student: str, taken: set[str]) -> str:
    stem = re.sub(UNSAFE_CHARACTER, "_", student).encode()[:LONGEST_NAME].decode(errors="ignore")
    names = (f"{stem}.txt" if number == 1 else f"{stem} ({number}).txt" for number in count(1))
    name = next(name for name in names if name_key(name) not in taken)
    taken.add(name_key(name))
    return name


def _feedback(result: MarkedWork, items: list[Item], row: GradeRow) -> list[str]:
    who = f"{result.name} ({result.student})" if result.name else result.student
    mark = f"{row['final']} out of {row['final_out_of']}" if row["final"] else "no final mark yet"
    paragraphs = [f"{who}: {mark}", *_first_cause(result), *for_the_student(result.notes)]
    total = sum(as_number(row[name]) or 0 for name in result.verdicts)
    if row["override"].strip() or row["total"] != as_cell(total):
        paragraphs.append("Your instructor set this mark, so it may not be the sum of those below.")
    if result.late:
        paragraphs.append("Handed in late.")
    for item in items if result.file else ():
        if item.is_automatic:
            verdict = result.verdicts[item.id]
            words = explained(item, verdict)
            if (as_number(row[item.id]) or 0) != verdict.correct:
                words = "Your instructor set this mark."
            paragraphs.append(f"{item.id} [{points_earned(row, item):g}/{item.points:g}] {words}")
        if item.written_points:
            paragraphs.append(_on_the_reason(item, result, row))
    told = "\n".join(paragraphs)
    return paragraphs + [problem for problem in result.problems if problem not in told]


def _first_cause(result: MarkedWork) -> list[str]:
    """Later errors often only follow from the first, so that one comes before the marks."""
    if result.problems and not all(verdict.correct for verdict in result.verdicts.values()):
        return [f"The first thing that went wrong: {result.problems[0]}"]
    return []


def explained(item: Item, verdict: Verdict) -> str:
    words = verdict.message.removeprefix("Not yet. ")
    section = section_for(item.exercise, verdict.slip)
    if verdict.correct or not verdict.understood or not section:
        return words
    return f"{words}\nTo go over it: {section}."


def _on_the_reason(item: Item, result: MarkedWork, row: GradeRow) -> str:
    mark, comment = as_number(row[f"{item.id} reason"]), row[f"{item.id} comment"].strip()
    if mark is None and result.reasons.get(item.id):
        return f"{item.id} written [-/{item.written_points:g}] Not marked yet. {comment}"
    words = comment or ("" if result.reasons.get(item.id) else "No reason given.")
    return f"{item.id} written [{mark or 0:g}/{item.written_points:g}] {words}"


def write_reasons(batch: Batch, path: Path) -> None:
    """Every student's reason for one question together, for marking away from the screen."""
    paragraphs = []
    for item in (item for item in batch.items.values() if item.written_points):
        paragraphs.append("\n".join([f"==== {item.id} ====", *(f"- {r}" for r in item.rubric)]))
        for result in (result for result in batch.results if item.id in result.reasons):
            who, reason = result.student, result.reasons[item.id] or "(none)"
            if item.is_automatic:
                found = "found" if result.verdicts[item.id].correct else "not found"
                who += f" (right answer {right_number(item, result.variant)}, {found})"
            paragraphs.append(f"{who}\n{textwrap.indent(wrap(reason), '    ')}")
    write_whole(path, _as_text(paragraphs))


def right_number(item: Item, variant: int) -> str:
    return written_answer(item.posed(variant))


def _as_text(paragraphs: list[str]) -> str:
    text = "\n\n".join(map(wrap, paragraphs)) + "\n"
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)  # no terminal escapes
