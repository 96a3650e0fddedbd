"""The table, and the files that are named after it."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from mlevalkit.classroom.gradebook.feedback import write_feedback, write_reasons
from mlevalkit.classroom.gradebook.merging import Merged, awaiting_marks, merge
from mlevalkit.classroom.gradebook.summary import summary_page
from mlevalkit.classroom.gradebook.table import GradeRow, read_table, table_bytes
from mlevalkit.classroom.grading.results import Batch, read_batch, write_batch
from mlevalkit.classroom.lms.uploads import lms_upload
from mlevalkit.course.errors import CourseError
from mlevalkit.support.writing import write_whole

ENDINGS = (
    *("results.json", "reasons.txt", "summary.html"),
    *("feedback", "feedback.zip", "canvas.csv", "moodle.csv"),
)


@dataclass(frozen=True)
class Outputs:
    table: Path

    def beside(self, ending: str) -> Path:
        return self.table.with_name(f"{self.table.stem}-{ending}")

    def holds(self, path: Path) -> bool:
        path, folder = path.resolve(), self.table.parent.resolve()
        names = rf"{re.escape(self.table.stem)}((-backup-\d+)?(?i:\.csv)|-({'|'.join(ENDINGS)}))"
        is_inside = path.is_relative_to(folder)
        return is_inside and bool(re.fullmatch(names, path.relative_to(folder).parts[0]))

    def earlier_rows(self) -> list[GradeRow]:
        return read_table(self.table) if self.table.exists() else []

    def finished_batch(self) -> Batch:
        batch = read_batch(self.beside("results.json"))
        if not batch.is_finished:
            raise CourseError("Grading was stopped part of the way. Run `mlevalkit grade` again.")
        return batch

    def refuse_unwritable(self) -> None:
        """Find out before the work, not after it."""
        self.refuse_locked()
        self.earlier_rows()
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

    def refuse_locked(self) -> None:
        for name in (f".~lock.{self.table.name}#", f"~${self.table.name}"):
            if self.table.with_name(name).exists():
                raise CourseError(
                    f"{self.table} is open in a spreadsheet. Close it. If it is not, delete {name}"
                )

    @contextmanager
    def _as_private_as_the_table(self) -> Iterator[None]:
        usual = os.umask(0o077)
        os.umask(usual | (~self.table.stat().st_mode & 0o066 if self.table.exists() else 0))
        try:
            yield
        finally:
            os.umask(usual)

    def back_up(self) -> Path:
        backup = next(p for n in count(1) if not (p := self.beside(f"backup-{n}.csv")).exists())
        with self._as_private_as_the_table():
            write_whole(backup, self.table.read_bytes())
        shutil.copymode(self.table, backup)
        return backup

    def write_rows(self, merged: Merged) -> None:
        self.refuse_locked()
        write_whole(self.table, table_bytes(merged.rows + merged.leftover))

    def write_all(self, batch: Batch) -> list[str]:
        """Bring every file up to date with the results and the table. Says what it did."""
        with self._as_private_as_the_table():
            write_batch(batch, self.beside("results.json"))
            earlier = self.earlier_rows()
            merged = merge(batch, earlier)
            differs = table_bytes(merged.rows + merged.leftover) != table_bytes(earlier)
            backup = self.back_up() if earlier and differs else None
            self.write_rows(merged)
            said = [
                f"Marks for {sum(not r.pending for r in batch.results)} student(s): {self.table}"
            ]
            if batch.is_finished:
                said += self._write_returns(batch, merged.rows)
        return said + _changes(merged, backup)

    def _write_returns(self, batch: Batch, rows: list[GradeRow]) -> list[str]:
        folder, archive, summary = map(self.beside, ("feedback", "feedback.zip", "summary.html"))
        write_feedback(batch, rows, folder, archive)
        write_reasons(batch, self.beside("reasons.txt"))
        write_whole(summary, summary_page(batch, rows))
        said = [f"Feedback: {folder}, and to upload: {archive}", f"How the class did: {summary}"]
        if export := batch.export:
            path, upload = self.beside(f"{export.system}.csv"), lms_upload(batch, export, rows)
            write_whole(path, upload.content)
            said += filter(
                None, [f"To import into {export.system.title()}: {path}", upload.caution]
            )
        if waiting := awaiting_marks(batch, rows):
            said.append(
                f"{waiting} written answer(s) count as 0 until you mark them: "
                f'mlevalkit mark "{self.table}"'
            )
        if doubtful := sum(not row["final"] for row in rows):
            said.append(f"{doubtful} student(s) have no final mark: see the table's notes column.")
        return said


def _changes(merged: Merged, backup: Path | None) -> list[str]:
    changes = [
        (backup, f"What you entered carried over, and the earlier table is kept as {backup}"),
        (merged.changed_marks, f"{merged.changed_marks} automatic mark(s) differ from before."),
        (merged.kept_edits, f"Kept {merged.kept_edits} mark(s) that you had changed by hand."),
        (
            merged.leftover,
            f"{len(merged.leftover)} row(s) match no submission: see the table's end.",
        ),
    ]
    return [words for applies, words in changes if applies]
