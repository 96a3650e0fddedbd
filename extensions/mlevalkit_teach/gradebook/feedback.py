"""Plain-text feedback for each student, and their written reasons gathered for the instructor."""

import io
import re
import textwrap
import zipfile
from itertools import count
from pathlib import Path

from mlevalkit.support.writing import write_whole
from mlevalkit_course.audits.assigned import AssignedAudit
from mlevalkit_course.notebooks.coursework import name_key
from mlevalkit_course.questions.judging import Verdict
from mlevalkit_course.questions.lesson_links import section_for
from mlevalkit_course.questions.question import written_answer
from mlevalkit_course.showing import wrap
from mlevalkit_teach.assignment import Item
from mlevalkit_teach.gradebook.marks import StudentMarks
from mlevalkit_teach.gradebook.store import Gradebook
from mlevalkit_teach.gradebook.table import as_cell
from mlevalkit_teach.grading.copying import for_the_student
from mlevalkit_teach.grading.results import MarkedWork
from mlevalkit_teach.grading.verdicts import NO_ANSWER
from mlevalkit_teach.roster import LONGEST_NAME, UNSAFE_CHARACTER

_OUR_OPENING = re.compile(
    rb"(?s).{1,500}?:\s(\S+\sout\sof\s[\d.]+|excused|no\sfinal\smark\syet)\r?\n"
)


def write_feedback(everyone: list[StudentMarks], folder: Path, archive: Path) -> None:
    """A file for each student, and a zip of them under the names that the LMS wants."""
    folder.mkdir(exist_ok=True)
    taken: set[str] = set()
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
        is_for_lms = any(marks.work.return_as for marks in everyone)
        for marks in everyone:
            result = marks.work
            path = folder / _free_name(result.student, taken)
            text = _as_text(_feedback(marks)).encode(errors="replace")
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


def _feedback(marks: StudentMarks) -> list[str]:
    result = marks.work
    who = f"{result.name} ({result.student})" if result.name else result.student
    mark = f"{as_cell(marks.final)} out of {marks.out_of:g}"
    if marks.final is None:
        mark = "excused" if marks.is_excused else "no final mark yet"
    paragraphs = [f"{who}: {mark}", *_first_cause(result), *for_the_student(result.notes)]
    if marks.is_set_by_hand:
        paragraphs.append("Your instructor set this mark, so it may not be the sum of those below.")
    if marks.penalty:
        paragraphs.append(
            f"Handed in {marks.days_late:g} day(s) late, which cost {marks.penalty:g}."
        )
    elif marks.days_late or (result.late and marks.days_late is None):
        paragraphs.append("Handed in late.")
    for number, item in enumerate(marks.items if result.file else (), start=1):
        label = f"Question {number}" if result.variants else item.id  # as an exam paper has it
        lines = [f"{label} {item.title or textwrap.shorten(item.text, 70, placeholder='...')}"]
        if item.is_automatic:
            verdict, score = result.verdicts[item.id], marks.scores[item.id]
            words = explained(item, verdict)
            if score != verdict.credit:
                words = "Your instructor set this mark."
            lines.append(f"[{as_cell(item.points * score)}/{item.points:g}] {words}")
        if item.written_points:
            lines += _on_the_reason(item, marks)
        paragraphs.append("\n".join(lines))
    told = "\n".join(paragraphs)
    return paragraphs + [problem for problem in result.problems if problem not in told]


def _first_cause(result: MarkedWork) -> list[str]:
    """Later errors often only follow from the first, so that one comes before the marks."""
    if result.problems and not all(verdict.correct for verdict in result.verdicts.values()):
        return [f"The first thing that went wrong: {result.problems[0]}"]
    return []


def explained(item: Item, verdict: Verdict) -> str:
    words = verdict.message.removeprefix("Not yet. ")
    words = words.replace("not answered yet.", NO_ANSWER.message)
    section = section_for(item.exercise, verdict.slip)
    if verdict.correct or not verdict.understood or not section:
        return words
    return f"{words}\nTo go over it: {section}."


def _on_the_reason(item: Item, marks: StudentMarks) -> list[str]:
    mark, comment = marks.written[item.id], marks.entered(f"{item.id} comment")
    if item.id in marks.unmarked:
        return [f"Written answer [-/{item.written_points:g}] Not marked yet. {comment}"]
    is_blank = marks.work.reasons.get(item.id) == ""
    words = comment or ("No reason given." if is_blank else "")
    reused = [f"({each.points:+g}) {each.text}" for each in mark.reused]
    return [f"Written answer [{mark.points or 0:g}/{item.written_points:g}] {words}", *reused]


def write_reasons(book: Gradebook, path: Path) -> None:
    """Every student's reason for one question together, for marking away from the screen."""
    paragraphs = []
    for item in (item for item in book.items.values() if item.written_points):
        paragraphs.append("\n".join([f"==== {item.id} ====", *(f"- {r}" for r in item.rubric)]))
        for result in (result for result in book.works.values() if item.id in result.reasons):
            who, reason = result.student, result.reasons[item.id] or "(none)"
            if item.is_automatic:
                found = "found" if result.verdicts[item.id].correct else "not found"
                who += f" (right answer {right_number(item, result.variant_in(item.id))}, {found})"
            paragraphs.append(f"{who}\n{textwrap.indent(wrap(reason), '    ')}")
    write_whole(path, _as_text(paragraphs))


def right_number(item: Item, variant: int) -> str:
    if isinstance(item.exercise, AssignedAudit):
        return str(item.exercise.case_for(variant)["key"]["decision"])
    return written_answer(item.posed(variant))


def _as_text(paragraphs: list[str]) -> str:
    text = "\n\n".join(map(wrap, paragraphs)) + "\n"
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)  # no terminal escapes
