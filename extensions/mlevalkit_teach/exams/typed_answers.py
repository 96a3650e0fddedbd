"""The sheet into which an instructor types each student's exam answers, and marking from it."""

import re
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase

from mlevalkit_course.errors import CourseError
from mlevalkit_course.notebooks.coursework import name_key
from mlevalkit_course.questions import Question, Verdict
from mlevalkit_teach.answer_key import AnswerKey
from mlevalkit_teach.gradebook.table import GradeRow, as_number, as_text, csv_bytes, read_sheet
from mlevalkit_teach.grading.results import MarkedWork, answer_digest
from mlevalkit_teach.grading.verdicts import judged
from mlevalkit_teach.roster import Student

ON_PAPER = "(The answer is on the student's paper.)"
NO_ANSWER = "-"
# What a spreadsheet makes of a fraction such as 3/4. Some would pass for arithmetic.
_DATE = re.compile(r"\d+([-/.])\d+\1\d+|\d+[-. ]+[^\W\d]{3}\.?|[^\W\d]{3}[-. ]+\d+")


def _cells_for(question: Question) -> list[str]:
    """A function or an audit is not typed in: a person reads it, and gives its points."""
    automatic = ["answer", "points"] if question.is_typed else ["points"]
    return (automatic if question.is_automatic else []) + (
        ["reason"] if question.written_points else []
    )


def _columns(key: AnswerKey) -> list[str]:
    return [
        f"Q{n} {part}"
        for n, question in enumerate(key.questions, start=1)
        for part in _cells_for(question)
    ]


def blank_sheet(key: AnswerKey) -> bytes:
    columns = _columns(key)
    rows = (
        [as_text(s.id), as_text(s.name), ascii_uppercase[key.variants[s.id]], *[""] * len(columns)]
        for s in key.students.values()
    )
    return csv_bytes([["student", "name", "version", *columns], *rows])


def mark_sheet(path: Path, key: AnswerKey) -> list[MarkedWork]:
    """A result for each student. A row with nothing typed in it has handed nothing in."""
    if path.suffix.lower() != ".csv":
        raise CourseError("This is an exam's key. Give its answers.csv, with the answers typed in.")
    sheet = read_sheet(path, {"student", "version", *_columns(key)}, "this exam's sheet of answers")
    found: dict[str, MarkedWork] = {}
    begun = {name.split()[0] for name in _columns(key) for row in sheet.rows if row[name].strip()}
    for row in sheet.rows:
        typed = row["student"].strip()
        student = key.students.get(key.student_called(typed) or "")
        if not typed or (key.students and not student):
            raise CourseError(f"{path}: {typed!r} is not on the exam's roster. Correct the id.")
        student = student or Student(typed, row.get("name", ""))
        if name_key(student.id) in found:
            raise CourseError(f"{path}: {typed} has two rows. Delete one.")
        found[name_key(student.id)] = _marked(student, row, key, path, begun)
    if not any(work.file for work in found.values()):
        raise CourseError(f"{path} holds no answers. Type them in, and save it as CSV.")
    absent = (s for s in key.students.values() if name_key(s.id) not in found)
    return [*found.values(), *(_marked(student, {}, key, path, begun) for student in absent)]


def _marked(
    student: Student, row: GradeRow, key: AnswerKey, path: Path, begun: set[str]
) -> MarkedWork:
    """`begun` has the questions that are typed in for anyone on this sheet."""
    cells = {name: row.get(name, "").strip().lstrip("'=") for name in _columns(key)}
    names = [question.id for question in key.questions]
    work = MarkedWork(student.id, names, {}, student.name, student.aliases)
    if not any(cells.values()):
        return judged(replace(work, notes=["No answers were typed in."]), key.questions, {}, True)
    versions = dict(zip(ascii_uppercase, key.versions, strict=False))
    if (version := row["version"].strip().upper()) not in versions:
        raise CourseError(f"{path}: give {student.id} a version, of {', '.join(versions)}.")
    numbered = {f"Q{n}": question for n, question in enumerate(key.questions, start=1)}
    seen = {
        question.id: question.observe(text)
        for label, question in numbered.items()
        if (text := cells.get(f"{label} answer", "")) not in ("", NO_ANSWER)
    }
    reasons = {question.id: ON_PAPER for question in key.questions if question.written_points}
    work = replace(work, file=f"{path.name}, version {version}", variants=versions[version])
    work = judged(replace(work, reasons=reasons, ran="typed"), key.questions, seen, shuffled=True)
    verdicts, paper_marks = dict(work.verdicts), {}
    for label, question in numbered.items():
        answer, points = cells.get(f"{label} answer"), cells.get(f"{label} points")
        if reason := cells.get(f"{label} reason"):
            paper_marks[question.id] = _points(
                reason, question.written_points, f"{label} reason", student
            )
        if points:
            earned = _points(points, question.points, f"{label} points", student)
            verdicts[question.id] = _part_marked(
                verdicts[question.id], earned / (question.points or 1)
            )
        elif question.is_automatic and answer is None:
            verdicts[question.id] = Verdict("unreadable", f"{label} points is empty.")
        elif question.is_automatic and label not in begun:
            advice = f"{label} answer is not typed in yet. For no answer, type {NO_ANSWER}."
            verdicts[question.id] = Verdict("unreadable", advice)
        elif question.id in seen and (
            _DATE.fullmatch(answer or "") or not verdicts[question.id].understood
        ):
            advice = f"Under {label} answer, type a fraction as =3/4, or give {label} points."
            verdicts[question.id] = Verdict("unreadable", advice)
        if question.is_automatic:
            verdicts[question.id] = replace(verdicts[question.id], given=answer or points or "")
    work = replace(work, verdicts=verdicts, paper_marks=paper_marks)
    answers = work.answers | {
        f"{question.id} score": answer_digest(
            [cells.get(f"{label} {p}") for p in ("answer", "points")]
        )
        for label, question in numbered.items()
        if question.is_automatic
    }
    return replace(work, answers=answers)


def _points(cell: str, most: float, column: str, student: Student) -> float:
    if (points := as_number(cell)) is None or points > most:
        raise CourseError(
            f"{column} for {student.id} is {cell!r}. Give a number from 0 to {most:g}."
        )
    return points


def _part_marked(verdict: Verdict, score: float) -> Verdict:
    """The slip still counts in the summary, and the student still reads of it."""
    said = "Your instructor gave these points."
    opening = verdict.opening if verdict.understood else ""
    detail = f"{verdict.detail} {said}" if verdict.understood else said
    return replace(Verdict.scored(score, detail, verdict.slip, verdict.cause), opening=opening)
