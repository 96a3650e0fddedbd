"""The table, and the store and other files that are named after it."""

import getpass
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from mlevalkit.support.writing import write_whole
from mlevalkit_course.errors import CourseError
from mlevalkit_course.questions import Question
from mlevalkit_teach.gradebook.edits import read_edits, stamped_rows
from mlevalkit_teach.gradebook.feedback import write_feedback, write_reasons
from mlevalkit_teach.gradebook.marks import StudentMarks, class_marks
from mlevalkit_teach.gradebook.migration import take_old_results, upgraded
from mlevalkit_teach.gradebook.store import Store
from mlevalkit_teach.gradebook.summary import summary_page
from mlevalkit_teach.gradebook.table import (
    FIRST_WITH_STORE,
    STAMP,
    as_cell,
    as_text,
    csv_bytes,
    read_table,
    table_bytes,
)
from mlevalkit_teach.gradebook.uploads import lms_upload, remember_upload
from mlevalkit_teach.gradebook.written import in_words
from mlevalkit_teach.grading.results import MarkedWork

ENDINGS = (
    *("store.sqlite", "history.csv", "reasons.txt", "summary.html"),
    *("feedback", "feedback.zip", "canvas.csv", "moodle.csv"),
)
RESTORED = (
    "The store was missing, so your marks and comments were taken back from the table. It lacks "
    "the words of reusable comments, and any --due, --late-penalty, --no-scale or --worksheet."
)
WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # in a container, a user may have only a number
        return "the instructor"


@dataclass(frozen=True)
class Outputs:
    table: Path
    author: str = ""
    _heard: dict[str, None] = field(default_factory=dict)  # on reading the table, to be said once

    def beside(self, ending: str) -> Path:
        return self.table.with_name(f"{self.table.stem}-{ending}")

    def holds(self, path: Path) -> bool:
        path, folder = path.resolve(), self.table.parent.resolve()
        endings = "|".join([*ENDINGS, "results.json"])
        names = rf"{re.escape(self.table.stem)}((-backup-\d+)?(?i:\.csv)|-({endings}))"
        is_inside = path.is_relative_to(folder)
        return is_inside and bool(re.fullmatch(names, path.relative_to(folder).parts[0]))

    def refuse_unwritable(self) -> None:
        """Find out before the work, not after it."""
        self._refuse_locked()
        read_table(self.table)
        self.table.parent.mkdir(parents=True, exist_ok=True)
        feedback = self.beside("feedback")
        for path in (self.table, *map(self.beside, ENDINGS), *feedback.glob("*.txt")):
            if path.exists() and path != feedback:
                path.open("r+b").close()
        for folder in filter(Path.exists, (self.table.parent, feedback)):
            try:
                tempfile.TemporaryFile(dir=folder).close()
            except OSError as error:
                raise CourseError(
                    f"Nothing can be written in {folder}: {error.strerror}."
                ) from None

    def _refuse_locked(self) -> None:
        for name in (f".~lock.{self.table.name}#", f"~${self.table.name}"):
            if self.table.with_name(name).exists():
                raise CourseError(
                    f"{self.table} is open in a spreadsheet. Close it. If it is not, delete {name}"
                )

    @contextmanager
    def as_private_as_the_table(self) -> Iterator[None]:
        usual = os.umask(0o077)
        os.umask(usual | (~self.table.stat().st_mode & 0o066 if self.table.exists() else 0o077))
        try:
            yield
        finally:
            os.umask(usual)

    @contextmanager
    def opened(
        self, results: Sequence[MarkedWork] = (), questions: dict[str, Question] | None = None
    ) -> Iterator[Store]:
        """The store, locked, with the table's edits in it. `results` are of a run under way."""
        store, old_results = Store(self.beside("store.sqlite")), self.beside("results.json")
        missing = CourseError(
            f"{store.path} is missing. Put it back beside the table. If it is lost, run `mlevalkit "
            "grade` as before, which takes your marks back from the table."
        )
        if not (results or store.path.exists() or old_results.exists()):
            raise missing
        with self.as_private_as_the_table(), store.locked():
            if (
                not store.book.works
                and old_results.exists()
                and (self.table.exists() or not results)
            ):
                take_old_results(store, old_results)
            if not (results or store.book.works):
                raise missing
            table = read_table(self.table)
            try:
                is_orphan = not store.book.works and any(row.get(STAMP) for row in table.rows)
                if is_orphan or table.version < FIRST_WITH_STORE:
                    table = upgraded(store, table, list(results), questions or {})
                if not (store.get("book", "finals") or store.get("book", "restored")):
                    _lowered(store, class_marks(store))
                author = f"{self.author or user_name()} (table)"
                saved_at = self.table.stat().st_mtime_ns if table.rows else 0
                self._heard.update(dict.fromkeys(read_edits(store, table, author, saved_at)))
            except CourseError as error:
                raise CourseError(f"{self.table}: {error}. Nothing was changed.") from None
            yield store

    def write_table(self, store: Store, marks: list[StudentMarks]) -> list[str]:
        """Commits the store first, so that the table never holds what the store does not."""
        content = table_bytes(store.book, stamped_rows(store, marks))
        store.save()
        self._refuse_locked()
        said = [
            f"Marks for {sum(not each.work.pending for each in marks)} student(s): {self.table}"
        ]
        if self.table.exists() and self.table.read_bytes() != content:
            backup = self._backed_up(self.table)
            said.append(f"What you entered carried over, and the earlier table is kept as {backup}")
        write_whole(self.table, content)
        for path in filter(Path.exists, map(self.table.with_suffix, WORKBOOKS)):
            said.append(f"Edits in {path} are not read. Save it as {self.table.name} for that.")
        return [*said, *self._heard]

    def _backed_up(self, path: Path) -> Path:
        backup = next(p for n in count(1) if not (p := self.beside(f"backup-{n}.csv")).exists())
        write_whole(backup, path.read_bytes())
        shutil.copymode(path, backup)
        return backup

    def _on_restoring(self, store: Store, marks: list[StudentMarks]) -> list[str]:
        """After a lost store: what is gone, and everyone whose mark is not as the table had it."""
        if not (restored := store.get("book", "restored")):
            return []
        store.put("book", "restored", {})
        said = [RESTORED]
        if (history := self.beside("history.csv")).exists():
            said.append(f"The old history, with those words, is kept as {self._backed_up(history)}")
        changed = [
            f"{each.work.student} ({was or 'none'} to {as_cell(each.final) or 'none'})"
            for each in marks
            if each.key in restored and (was := restored[each.key][0]) != as_cell(each.final)
        ]
        return said + [f"Not as in the table: {', '.join(changed)}"] * bool(changed)

    def write_all(self, store: Store) -> list[str]:
        """Commit the store, and bring every file up to date with it. Says what it did."""
        book, marks = store.editing(), class_marks(store)
        if any(each.work.pending for each in marks):
            return [*self.write_table(store, marks), "The other files wait until all are graded."]
        upload = book.export and lms_upload(book, book.export, marks)
        if upload:
            remember_upload(book, upload)
        said = self.write_table(store, marks) + self._on_restoring(store, marks)
        folder, archive, summary = map(self.beside, ("feedback", "feedback.zip", "summary.html"))
        if upload:
            write_whole(path := self.beside(f"{upload.system}.csv"), upload.content)
            said += [f"To import into {upload.system.title()}: {path}", *upload.cautions]
        write_feedback(marks, folder, archive)
        write_reasons(book, self.beside("reasons.txt"))
        write_whole(summary, summary_page(book, marks))
        write_whole(self.beside("history.csv"), _history(store))
        said += [f"Feedback: {folder}, and to upload: {archive}", f"How the class did: {summary}"]
        said += self._cautions(store, marks) + _lowered(store, marks)
        store.commit()
        return said

    def _cautions(self, store: Store, marks: list[StudentMarks]) -> list[str]:
        waiting = sum(len(each.unmarked) + len(each.unread) for each in marks)
        doubtful = sum(each.final is None and not each.is_excused for each in marks)
        late = sum(each.days_late != 0 and bool(each.work.file) for each in marks)
        timeless = sum(each.is_timeless for each in marks)
        rule = "See the table's penalty column." if store.book.late_penalty else ""
        cautions = [
            (
                waiting,
                f'written or unreadable answer(s) await your mark: mlevalkit mark "{self.table}"',
            ),
            (doubtful, "student(s) have no final mark: see the table's notes column."),
            (late, f"came late. {rule or 'Nothing was taken off for that.'}"),
            (
                timeless if store.book.due else 0,
                "file(s) have nothing to say when they came. For Moodle, give `finish` a fresh "
                "--worksheet. Otherwise grade them with --received, or type the days under late.",
            ),
        ]
        conflicts = [f"Conflict for {m.work.student}: {c}" for m in marks for c in m.conflicts]
        return [f"{number} {words}" for number, words in cautions if number] + conflicts


def _lowered(store: Store, marks: list[StudentMarks]) -> list[str]:
    """Name everyone whose mark is below the last that was written, and remember the new ones."""
    before = store.get("book", "finals") or {}
    now = {each.key: round(each.final, 4) for each in marks if each.final is not None}
    store.put("book", "finals", before | now)
    lower = [
        f"{store.book.works[key].student} ({as_cell(before[key])} to {as_cell(mark)})"
        for key, mark in now.items()
        if mark < before.get(key, 0)
    ]
    return [f"Lower than before: {', '.join(lower)}"] if lower else []


def _history(store: Store) -> bytes:
    lines = [["time", "by", "student", "column", "entered", "answer"]]
    for entry in store.entries.history():
        work = store.book.works.get(entry.student)
        is_earlier = work and entry.answer != work.answer_under(entry.heading)
        value = in_words(entry, store.book.questions, store.entries)
        cells = [entry.time, entry.author, work.student if work else "", entry.heading, value]
        lines.append([*map(as_text, cells), "an earlier one" if is_earlier else ""])
    return csv_bytes(lines)
