"""Each student's marks as they stand: what grading found, under what people entered."""

from functools import cached_property

from mlevalkit_course.errors import CourseError
from mlevalkit_teach.gradebook.lateness import days_late
from mlevalkit_teach.gradebook.store import MarkEntry, Store
from mlevalkit_teach.gradebook.table import (
    FORMAT_VERSION,
    GradeRow,
    as_cell,
    as_number,
)
from mlevalkit_teach.gradebook.written import (
    ReusableComment,
    distinct_entries,
    in_words,
    reusable_comments,
    written_mark,
)

NOT_REACHED = "Not graded yet: grading was stopped. Run it again."
EXCUSED = ("yes", "y", "x", "1", "true", "ex", "excused")
NOT_EXCUSED = ("", "no", "n", "-", "0", "false")
BONUS = "bonus"  # after an override that is meant to be above full marks


class StudentMarks:
    def __init__(
        self, store: Store, key: str, comments: dict[str, dict[str, ReusableComment]]
    ) -> None:
        self.key, self.work, self._book = key, store.book.works[key], store.book
        self.questions, self._entries = store.book.questions_of(self.work), store.entries
        self.out_of = sum(question.points + question.written_points for question in self.questions)
        self.current: dict[str, list[MarkEntry]] = {}  # by column
        self.set_aside: list[MarkEntry] = []  # for answers that the student has since replaced
        for entry in store.entries.standing[key]:
            if entry.answer == self.work.answer_under(entry.heading):
                self.current.setdefault(entry.heading, []).append(entry)
            elif entry.value:
                self.set_aside.append(entry)
        self.written = {
            question.id: written_mark(
                store.entries, key, self.work, question, comments[question.id]
            )
            for question in self.questions
            if question.written_points
        }
        self._doubts: list[str] = []  # with any, there is no final mark, rather than a wrong one
        self.scores = {
            name: self._number(f"{name} score", verdict.score, most=1)
            for name, verdict in self.work.verdicts.items()
        }
        self.unread = [  # a person has yet to see them
            name
            for name, verdict in self.work.verdicts.items()
            if verdict.status == "unreadable" and not self.entered(f"{name} score")
        ]
        self.is_excused = self.entered("excused").casefold() in EXCUSED
        if not self.is_excused and self.entered("excused").casefold() not in NOT_EXCUSED:
            self._doubts.append("No final mark: excused must be yes or no.")
        self.days_late = self._days_late()
        self.penalty = 0.0
        self.final = self._final()

    def entered(self, column: str) -> str:
        joint = "\n" if column.endswith(("comment", "notes")) else " or "
        return joint.join(each.value for each in distinct_entries(self.current.get(column, [])))

    @property
    def is_set_by_hand(self) -> bool:
        return bool(self.entered("override") or self.entered("total"))

    @property
    def unmarked(self) -> list[str]:
        answered = (name for name in self.written if self.work.reasons.get(name))
        return [name for name in answered if self.written[name].points is None]

    @property
    def is_settled(self) -> bool:
        """Whether `final` can go to the LMS. Until then it counts an unmarked answer as 0."""
        return self.final is not None and (bool(self.entered("override")) or not self.unmarked)

    def _number(self, column: str, usual: float, most: float | None = None) -> float:
        number = as_number(cell) if (cell := self.entered(column)) else usual
        if number is None or (most and number > most):
            limit = f"to {most:g}" if most else "up"
            self._doubts.append(f"No final mark: {column} must be one number from 0 {limit}.")
        return number or 0

    def _days_late(self) -> float | None:
        if typed := self.entered("late"):
            return as_number(typed)
        try:
            return days_late(self.work, self._book.due, self.entered("extension"))
        except CourseError:
            return None

    def _final(self) -> float | None:
        by_points = sum(
            question.points * self.scores.get(question.id, 0) for question in self.questions
        )
        by_points += self._number("total", sum(self.scores.values())) - sum(self.scores.values())
        for name, mark in self.written.items():
            by_points += mark.points or 0
            if mark.cell and mark.points is None and not mark.is_in_conflict:
                self._number(f"{name} reason", 0, self._book.questions[name].written_points)
        override = self._override()
        if self.is_excused or self._doubts:
            return None
        if self.entered("override"):
            return override
        if self.entered("extension") and not self.work.file:
            self._doubts.append("No final mark until the work comes. For 0, clear the extension.")
        if self._book.late_penalty and self.work.file and (doubt := self._doubt_on_lateness()):
            self._doubts.append(f"No final mark: {doubt}.")
        if round(by_points, 2) > self.out_of and self.entered("total"):
            self._doubts.append(f"No final mark: total makes it more than {self.out_of:g}.")
        for name in self.unread:
            verdict = self.work.verdicts[name]
            why = " ".join(verdict.detail.split())
            given = verdict.given and f" ({verdict.given[:60]!r})"
            self._doubts.append(f"No final mark until you mark {name}{given}: {why}")
        is_disputed = any(mark.is_in_conflict for mark in self.written.values())
        if self._doubts or is_disputed or self.work.failed or self.work.pending:
            return None
        charge = (self.days_late or 0) * self._book.late_penalty / 100 * self.out_of
        self.penalty = min(charge, max(by_points, 0))
        return max(by_points, 0) - self.penalty

    def _override(self) -> float:
        cell = self.entered("override") or "0"
        number = as_number(cell.removesuffix(BONUS))
        if number is None or (number > self.out_of and not cell.endswith(BONUS)):
            self._doubts.append(
                f"No final mark: override must be one number from 0 to {self.out_of:g}. "
                f"For more, write as in `{self.out_of + 1:g} {BONUS}`."
            )
        return number or 0

    def _doubt_on_lateness(self) -> str:
        if self.is_timeless:
            return "nothing says when it came. Under late, type the number of days, or 0"
        if self.days_late is not None:
            return ""
        if self.entered("extension") and not self.entered("late"):
            return "extension can be read in two ways, or in none. Type it as '2026-03-08"
        return "under late, type the number of days to charge"

    @property
    def is_timeless(self) -> bool:
        """Canvas numbers its attempts, and says LATE if they are. An exam cannot be late."""
        work = self.work
        is_known = work.received or work.attempt or work.late or work.variants
        return bool(work.file) and not (is_known or self.entered("late"))

    def _described(self, entries: list[MarkEntry]) -> str:
        said = (
            f"{in_words(e, self._book.questions, self._entries)!r} by {e.author}" for e in entries
        )
        return ", or ".join(said)

    @cached_property
    def conflicts(self) -> list[str]:
        rivals = {column: distinct_entries(entries) for column, entries in self.current.items()}
        for name, mark in self.written.items():
            rivals |= {f"a comment on {name}": each.rivals for each in mark.reused if each.rivals}
        return [f"{place} is {self._described(e)}." for place, e in rivals.items() if len(e) > 1]

    @cached_property
    def notes(self) -> list[str]:
        """Ours, without those that were typed."""
        work = self.work
        by_hand = [c for c in (*(f"{n} score" for n in self.scores), "total") if self.entered(c)]
        waiting = [] if self.is_settled or self.is_excused else self.unmarked
        return [
            *([NOT_REACHED] if work.pending else []),
            *self._doubts,
            *(f"Conflict: {each}" for each in self.conflicts),
            *work.notes,
            *(problem.splitlines()[0].rstrip(".") + "." for problem in work.problems[:3]),
            *(f"Not final until you mark {name} reason." for name in waiting),
            *(f"You set {column} by hand." for column in by_hand),
            *(
                f"For an earlier answer, {each.heading} was {self._described([each])}."
                for each in self.set_aside
                if not self.entered(each.heading) and not each.heading.endswith("comment")
            ),
        ]

    @cached_property
    def row(self) -> GradeRow:
        work, ids = self.work, [*self.work.aliases, self.work.student]
        row = {f"{name} score": as_cell(score) for name, score in self.scores.items()}
        row |= {f"{name} score": f"{row[f'{name} score']}?" for name in self.unread}
        row["total"] = as_cell(sum(self.scores.values()))
        if work.pending and not work.ran:
            row = {}
        row |= {
            "student": work.student,
            "out_of": str(len(work.verdicts)),
            "final": as_cell(self.final),
            "final_out_of": as_cell(self.out_of),
            "name": work.name,
            "roster_id": next((each for each in ids if "@" not in each), ""),
            "email": next((each for each in ids if "@" in each), ""),
            "late": as_cell(self.days_late or None) or ("late" if work.late else ""),
            "penalty": as_cell(self.penalty or None),
            "file": work.file,
            "format_version": str(FORMAT_VERSION),
        }
        row |= {column: cell for column in self.current if (cell := self.entered(column))}
        row |= {f"{name} reason": mark.cell for name, mark in self.written.items()}
        typed = without(self.entered("notes"), self.notes)
        return row | {"notes": " ".join([*self.notes, typed]).strip()}


def without(cell: str, notes: list[str]) -> str:
    for note in notes:
        cell = cell.replace(f"{note} ", "").replace(note, "")
    return cell.strip()


def class_marks(store: Store) -> list[StudentMarks]:
    comments = {name: reusable_comments(store.entries, name) for name in store.book.questions}
    return [StudentMarks(store, key, comments) for key in store.book.works]
