"""A written answer's mark: the points typed for it, plus those of its reusable comments."""

import json
from dataclasses import dataclass

from mlevalkit_course.questions import Question
from mlevalkit_teach.gradebook.store import Entries, MarkEntry
from mlevalkit_teach.gradebook.table import as_cell, as_number
from mlevalkit_teach.grading.results import MarkedWork

_COMMENTS_FOLLOW = "\x1e"


@dataclass(frozen=True)
class ReusableComment:
    id: str
    points: float
    text: str
    rivals: list[MarkEntry]  # its versions, if two markers changed it in different ways


@dataclass(frozen=True)
class WrittenMark:
    typed: str = ""
    reused: tuple[ReusableComment, ...] = ()
    points: float | None = None  # None while it is unmarked, unreadable or in conflict
    cell: str = ""  # as the table shows it
    is_in_conflict: bool = False


def distinct_entries(entries: list[MarkEntry]) -> list[MarkEntry]:
    """More than one is a conflict. An entry that only cleared a cell gives way to any other."""
    return list({entry.value: entry for entry in entries if entry.value}.values())


def reusable_comments(entries: Entries, question_id: str) -> dict[str, ReusableComment]:
    """They are entries of no student. Their ids sort by when they were made."""
    comments = {}
    for name in sorted(
        {each.answer for each in entries.standing[""] if each.heading == question_id}
    ):
        versions = distinct_entries(entries.at("", question_id, name))
        points, text = json.loads(versions[-1].value)
        comments[name] = ReusableComment(name, points, text, versions if versions[1:] else [])
    return comments


def mark_value(typed: str, reused: list[str]) -> str:
    """Both are one entry, so that two markers' points conflict and are never added together."""
    return _COMMENTS_FOLLOW.join([typed, *sorted(reused)])


def mark_from(value: str, question: Question, comments: dict[str, ReusableComment]) -> WrittenMark:
    typed, *names = value.split(_COMMENTS_FOLLOW)
    reused = tuple(comments[name] for name in names)
    if not reused:
        points = as_number(typed)
        is_sound = points is not None and points <= question.written_points
        return WrittenMark(typed, (), points if is_sound else None, typed)
    if any(each.rivals for each in reused):
        return WrittenMark(typed, reused, None, "conflict", is_in_conflict=True)
    total = float(typed or 0) + sum(each.points for each in reused)
    points = min(max(total, 0), question.written_points)
    return WrittenMark(typed, reused, points, as_cell(points))


def written_mark(
    entries: Entries,
    key: str,
    work: MarkedWork,
    question: Question,
    comments: dict[str, ReusableComment],
) -> WrittenMark:
    column = f"{question.id} reason"
    values = [
        each.value for each in distinct_entries(entries.at(key, column, work.answer_under(column)))
    ]
    values = values or [as_cell(work.paper_marks.get(question.id))]
    marks = [mark_from(value, question, comments) for value in values]
    if len(marks) > 1:
        return WrittenMark(cell=" or ".join(mark.cell for mark in marks), is_in_conflict=True)
    return marks[0]


def in_words(entry: MarkEntry, questions: dict[str, Question], entries: Entries) -> str:
    """An entry's value, for a person to read."""
    if not entry.student:
        return "{:+g} {}".format(*json.loads(entry.value))
    if _COMMENTS_FOLLOW not in entry.value:
        return entry.value
    question = questions[entry.heading.partition(" ")[0]]
    mark = mark_from(entry.value, question, reusable_comments(entries, question.id))
    return f"{mark.cell} ({'; '.join(each.text for each in mark.reused)})"
