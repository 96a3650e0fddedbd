"""Plain-text feedback for each student, and their written reasons gathered for the instructor."""

import io
import re
import textwrap
import zipfile
from itertools import count
from pathlib import Path

from mlevalkit.support.writing import write_whole
from mlevalkit_course.notebooks.coursework import name_key
from mlevalkit_course.notebooks.private_files import FEEDBACK
from mlevalkit_course.questions import Question, Verdict
from mlevalkit_course.showing import wrap
from mlevalkit_teach.gradebook.marks import StudentMarks
from mlevalkit_teach.gradebook.store import Gradebook
from mlevalkit_teach.gradebook.table import as_cell
from mlevalkit_teach.grading.copying import for_the_student
from mlevalkit_teach.grading.results import MarkedWork
from mlevalkit_teach.roster import LONGEST_NAME, UNSAFE_CHARACTER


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
        if name_key(path.name) not in taken and re.match(FEEDBACK, path.read_bytes()):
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
    if marks.final is not None and not marks.is_settled:
        paragraphs.insert(1, "That is your mark so far. Some written answers are not marked yet.")
    if marks.is_set_by_hand:
        paragraphs.append("Your instructor set this mark, so it may not be the sum of those below.")
    if marks.penalty:
        paragraphs.append(
            f"Handed in {marks.days_late:g} day(s) late, which cost {marks.penalty:g}."
        )
    elif marks.days_late or (result.late and marks.days_late is None):
        paragraphs.append("Handed in late.")
    for number, question in enumerate(marks.questions if result.file else (), start=1):
        label = f"Question {number}" if result.variants else question.id  # as an exam paper has it
        lines = [
            f"{label} {question.title or textwrap.shorten(question.stem, 70, placeholder='...')}"
        ]
        if question.is_automatic:
            verdict, score = result.verdicts[question.id], marks.scores[question.id]
            words = explained(question, verdict)
            if question.id in marks.unread:
                words = f"Your instructor has yet to mark this. {words}"
            elif score != verdict.score:
                words = "Your instructor set this mark."
            lines.append(f"[{as_cell(question.points * score)}/{question.points:g}] {words}")
        if question.written_points:
            lines += _on_the_reason(question, marks)
        paragraphs.append("\n".join(lines))
    told = "\n".join(paragraphs)
    return paragraphs + [problem for problem in result.problems if problem not in told]


def _first_cause(result: MarkedWork) -> list[str]:
    """Later errors often only follow from the first, so that one comes before the marks."""
    if result.problems and not all(verdict.correct for verdict in result.verdicts.values()):
        return [f"The first thing that went wrong: {result.problems[0]}"]
    return []


def explained(question: Question, verdict: Verdict) -> str:
    words = verdict.message if verdict.correct else verdict.detail
    section = question.taught_in(verdict.slip)
    if verdict.correct or not verdict.understood or not section:
        return words
    return f"{words}\nTo go over it: {section}."


def _on_the_reason(question: Question, marks: StudentMarks) -> list[str]:
    mark, comment = marks.written[question.id], marks.entered(f"{question.id} comment")
    if question.id in marks.unmarked:
        return [f"Written answer [-/{question.written_points:g}] Not marked yet. {comment}"]
    is_blank = marks.work.reasons.get(question.id) == ""
    words = comment or ("No reason given." if is_blank else "")
    reused = [f"({each.points:+g}) {each.text}" for each in mark.reused]
    return [f"Written answer [{mark.points or 0:g}/{question.written_points:g}] {words}", *reused]


def write_reasons(book: Gradebook, path: Path) -> None:
    """Every student's reason for one question together, for marking away from the screen."""
    paragraphs = []
    for question in (question for question in book.questions.values() if question.written_points):
        paragraphs.append(
            "\n".join([f"==== {question.id} ====", *(f"- {r}" for r in question.rubric)])
        )
        for result in (result for result in book.works.values() if question.id in result.reasons):
            who, reason = result.student, result.reasons[question.id] or "(none)"
            if question.is_automatic:
                found = "found" if result.verdicts[question.id].correct else "not found"
                posed = question.in_variant(result.variant_in(question.id), shuffled=True)
                who += f" (right answer {posed.answer_for_marker}, {found})"
            paragraphs.append(f"{who}\n{textwrap.indent(wrap(reason), '    ')}")
    write_whole(path, _as_text(paragraphs))


def _as_text(paragraphs: list[str]) -> str:
    text = "\n\n".join(map(wrap, paragraphs)) + "\n"
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)  # no terminal escapes
