"""The written and the unreadable answers as a marker meets them: a question at a time."""

import json
import math
import secrets
import time
from typing import Any

from mlevalkit_course.errors import CourseError
from mlevalkit_course.questions import Question
from mlevalkit_course.showing import without_course_links
from mlevalkit_teach.gradebook.marks import StudentMarks
from mlevalkit_teach.gradebook.store import Store
from mlevalkit_teach.gradebook.table import as_cell, as_number
from mlevalkit_teach.gradebook.written import (
    WrittenMark,
    distinct_entries,
    in_words,
    mark_value,
    reusable_comments,
    written_mark,
)

Spot = tuple[str, str]  # a question, and a student's key
UNREAD = " score"  # after a question's id: not its reason, but an answer that could not be read


class MarkingQueue:
    """Every call reads the store afresh, so other commands can run while it is open."""

    def __init__(self, store: Store, author: str, *, hide_names: bool = False) -> None:
        self._store, self._author, self._hide_names = store, author, hide_names

    def _answers(self) -> dict[Spot, bool]:
        """Each answer in turn, and whether it has a mark."""
        book, entries = self._store.book, self._store.entries
        works = sorted(book.works.items()) if self._is_anonymous else book.works.items()
        comments = {name: reusable_comments(entries, name) for name in book.questions}
        unread = {
            (name + UNREAD, key): self._score(key, question).points is not None
            for name, question in book.questions.items()
            for key, work in works
            if not book.marker and name in work.verdicts
            if work.verdicts[name].status == "unreadable"
        }
        return unread | {
            (name, key): written_mark(entries, key, work, question, comments[name]).points
            is not None
            for name, question in book.questions.items()
            for key, work in works
            if work.reasons.get(name)
        }

    def _score(self, key: str, question: Question) -> WrittenMark:
        """What was entered for an unreadable answer, in points."""
        column = question.id + UNREAD
        answer = self._store.book.works[key].answer_under(column)
        entered = distinct_entries(self._store.entries.at(key, column, answer))
        share = as_number(entered[0].value) if len(entered) == 1 else None
        points = None if share is None else round(share * question.points, 3)
        return WrittenMark(as_cell(points), points=points)

    @property
    def _is_anonymous(self) -> bool:
        return self._hide_names or self._store.book.hide_names

    def answers(self) -> dict[Spot, bool]:
        with self._store.locked():
            return self._answers()

    def screen(self, spot: Spot) -> dict[str, Any]:
        """What the page shows. Where there is no such answer, that is only the progress."""
        with self._store.locked():
            answers, book = self._answers(), self._store.book
            left: dict[str, int] = {}
            for (name, _), is_marked in answers.items():
                left[name] = left.get(name, 0) + (not is_marked)
            shown: dict[str, Any] = {
                "title": book.title,
                "author": self._author,
                "left": left,
                "question": None,
            }
            if spot not in answers:
                return shown | {"previous": next(reversed(answers), None)}
            order: list[Spot | None] = [None, *answers, None]
            at, same = order.index(spot), [each for each in answers if each[0] == spot[0]]
            shown |= {"previous": order[at - 1], "following": order[at + 1]}
            shown |= {"number": same.index(spot) + 1, "count": len(same)}
            return shown | self._answer(*spot)

    def _answer(self, place: str, key: str) -> dict[str, Any]:
        book, entries = self._store.book, self._store.entries
        question, is_unread = book.questions[place.removesuffix(UNREAD)], place.endswith(UNREAD)
        comments = {name: reusable_comments(entries, name) for name in book.questions}
        marks, columns = StudentMarks(self._store, key, comments), _columns(place)
        work = marks.work
        posed = question.in_variant(work.variant_in(question.id), shuffled=True)
        given = work.verdicts[question.id].given if question.id in work.verdicts else ""
        earlier: dict[str, list[str]] = {}
        for entry in (each for each in marks.set_aside if each.heading in columns.values()):
            said = f"{in_words(entry, book.questions, entries)} ({entry.author})"
            part = "Mark" if entry.heading == columns["mark"] else "Comment"
            text = work.earlier_reasons.get(entry.answer) or "(no text)"
            earlier.setdefault(text, []).append(f"{part}: {said}")
        current = {part: marks.current.get(column, []) for part, column in columns.items()}
        return {
            "question": question,
            "place": place,
            "is_unread": is_unread,
            "score": marks.scores.get(question.id),
            "key": key,
            "work": work,
            "is_anonymous": self._is_anonymous,
            "answer": work.answer_under(columns["mark"]),
            "seen": {part: [each.id for each in found] for part, found in current.items()},
            "marked_by": ", ".join(dict.fromkeys(e.author for e in current["mark"] if e.value)),
            "mark": self._score(key, question) if is_unread else marks.written[question.id],
            "comment": marks.entered(columns["comment"]),
            "reusable": list(comments[question.id].values()),
            "conflicts": [each for each in marks.conflicts if f"{question.id} " in each],
            "earlier": earlier,
            "wording": without_course_links(posed.wording),
            "right": posed.answer_for_marker,
            "drawn": posed.picture_of(given, with_solution=True),
            "model": without_course_links(posed.explanation),
        }

    def save(
        self,
        spot: Spot,
        answer: str,
        seen: dict[str, list[str]],
        *,
        mark: str | None = None,
        reused: list[str] | None = None,
        comment: str | None = None,
    ) -> dict[str, Any]:
        """Enter what has changed, for the `answer` that the marker read, over what they had `seen`.

        The comment is kept even where the mark is refused.
        """
        (name, key), problem, seen, columns = spot, "", dict(seen), _columns(spot[0])
        with self._store.locked():
            book, entries = self._store.book, self._store.entries
            key = self._store.get("moved", key) or key
            question, work, comments = (
                book.questions[name.removesuffix(UNREAD)],
                book.works[key],
                reusable_comments(entries, name),
            )
            is_unread = name.endswith(UNREAD)
            most = question.points if is_unread else question.written_points
            values = {} if comment is None else {"comment": comment.strip()}
            if mark is not None:
                points = _signed(mark) if reused else as_number(mark)
                if mark.strip() and (points is None or points > most):
                    problem = f"The mark must be a number from 0 to {most:g}."
                elif is_unread:
                    values["mark"] = "" if points is None else f"{points / (most or 1):.10g}"
                else:
                    values["mark"] = mark_value(
                        as_cell(points), [comments[c].id for c in reused or ()]
                    )
            for part, value in values.items():
                place = key, columns[part], answer
                seen[part] = [entries.add(place, value, self._author, seen[part]).id]
            self._store.commit()
            now = written_mark(entries, key, work, question, comments)
            now = self._score(key, question) if is_unread else now
        notice = ""
        if answer != work.answer_under(columns["mark"]):
            notice = "This student has handed in a new answer. Load the page again to mark it."
        elif any(len(entries.at(key, columns[part], answer)) > 1 for part in values):
            notice = (
                "Someone else has marked this answer meanwhile. Load the page again to compare."
            )
        return {"seen": seen, "points": now.points, "problem": problem, "notice": notice}

    def save_reusable(self, question_id: str, name: str, points: str, text: str) -> str:
        """Change the comment with that id, for everyone who has it. With no id, add one."""
        with self._store.locked():
            number, most = (
                _signed(points or "0"),
                self._store.book.questions[question_id].written_points,
            )
            if number is None or abs(number) > most or not text.strip():
                raise CourseError(f"A comment needs words, and points from -{most:g} to {most:g}.")
            name = name or f"{time.time_ns():x}{secrets.token_hex(2)}"
            value = json.dumps([number, text.strip()])
            self._store.entries.add(("", question_id, name), value, self._author)
            self._store.commit()
        return name


def _columns(place: str) -> dict[str, str]:
    mark = place if place.endswith(UNREAD) else f"{place} reason"
    return {"mark": mark, "comment": f"{place.removesuffix(UNREAD)} comment"}


def _signed(text: str) -> float | None:
    text = text.strip().replace("−", "-")
    size = as_number(text.removeprefix("-").removeprefix("+"))
    return size and math.copysign(size, -1 if text.startswith("-") else 1)
