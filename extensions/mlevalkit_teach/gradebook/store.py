"""The one store of an assignment's marks: an SQLite file, changed only under a lock.

Entries are only ever added. Each names those that its author saw and replaced, so two that were
made unaware of each other both stand, as a conflict, until a third replaces them.
"""

import json
import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from mlevalkit_course.assigned import as_stored, from_stored
from mlevalkit_course.errors import CourseError, refuse_newer
from mlevalkit_course.notebooks.coursework import name_key
from mlevalkit_course.questions import Question
from mlevalkit_teach.grading.results import MarkedWork, answer_digest, work_from
from mlevalkit_teach.roster import Export

FORMAT_VERSION = 2
PATIENCE = 60  # seconds to wait for another command
_SCHEMA = f"""
BEGIN;
CREATE TABLE documents (kind, name, json, PRIMARY KEY (kind, name));
CREATE TABLE entries (id PRIMARY KEY, student, heading, answer, value, author, time, replaces,
                      is_replaced DEFAULT 0);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class MarkEntry(NamedTuple):
    """What one person entered in one place."""

    id: str
    student: str  # a `student_key`, or empty for a reusable comment
    heading: str
    answer: str
    value: str
    author: str
    time: str
    replaces: str  # ids, with spaces between


def student_key(student: str) -> str:
    return answer_digest(name_key(student))


@dataclass
class Gradebook:
    """The assignment, its rules, and what grading found. What people entered is in `Entries`."""

    id: str = field(default_factory=lambda: secrets.token_hex(8))
    title: str = ""
    questions: dict[str, Question] = field(default_factory=dict)
    works: dict[str, MarkedWork] = field(default_factory=dict)  # by `student_key`
    has_key: bool = False
    due: str = ""
    late_penalty: float = 0  # per cent of the assignment's points, for each day
    export: Export | None = None
    scale: bool = True  # whether the LMS gets marks out of its own maximum
    exported: dict[str, list[float]] = field(default_factory=dict)  # each mark written for the LMS
    changed_in_lms: dict[str, str] = field(default_factory=dict)  # and the override at that time
    own_columns: list[str] = field(default_factory=list)  # that the instructor added to the table
    own_rows: list[dict[str, str]] = field(default_factory=list)
    marker: str = ""  # whose share it is, if it is one
    hide_names: bool = False

    def questions_of(self, work: MarkedWork) -> list[Question]:
        return [self.questions[name] for name in work.questions]

    def find(self, name: str) -> str | None:
        """The key of the student who has that id, of any kind."""
        if student_key(name) in self.works:
            return student_key(name)
        known = (k for k, w in self.works.items() if name_key(name) in map(name_key, w.aliases))
        return next(known, None)


class Entries:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.standing: defaultdict[str, list[MarkEntry]] = defaultdict(list)  # by student
        self._load()

    def _select(self, condition: str) -> list[MarkEntry]:
        query = (
            f"SELECT {', '.join(MarkEntry._fields)} FROM entries WHERE {condition} ORDER BY rowid"
        )
        return list(map(MarkEntry._make, self._database.execute(query)))

    def _load(self) -> None:
        self.standing.clear()
        for entry in self._select("NOT is_replaced"):
            self.standing[entry.student].append(entry)

    def history(self) -> list[MarkEntry]:
        return self._select("1")

    def at(self, student: str, heading: str, answer: str = "") -> list[MarkEntry]:
        return [e for e in self.standing[student] if e.heading == heading and e.answer == answer]

    def add(
        self,
        place: tuple[str, str, str],
        value: str,
        author: str,
        seen: Iterable[str] | None = None,
    ) -> MarkEntry:
        """`place` is a student, heading and answer. It replaces `seen`, or all that is there."""
        replaces = " ".join((each.id for each in self.at(*place)) if seen is None else seen)
        now = datetime.now().astimezone().isoformat(" ", "seconds")
        self.take(entry := MarkEntry(secrets.token_hex(8), *place, value, author, now, replaces))
        return entry

    def take(self, entry: MarkEntry) -> bool:
        """Says whether the entry was new here."""
        insert = "INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0)"
        if not self._database.execute(insert, entry).rowcount:
            return False
        gone = {e.id for e in self.at(*entry[1:4])} & set(entry.replaces.split())
        self._database.executemany("UPDATE entries SET is_replaced = 1 WHERE id = ?", zip(gone))
        others = [each for each in self.standing[entry.student] if each.id not in gone]
        self.standing[entry.student] = [*others, entry]
        return True

    def move(self, student: str, to: str) -> None:
        self._database.execute("UPDATE entries SET student = ? WHERE student = ?", (to, student))
        self._load()


class Store:
    """Its methods, `book` and `entries` are for use inside `with store.locked()`."""

    def __init__(self, path: Path) -> None:
        self.path, self.book, self._revision = path, Gradebook(), ""

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Whatever is not committed by the end is undone."""
        lock = FileLock(self.path.with_name(f".{self.path.name}.lock"), timeout=PATIENCE)
        if not self.path.exists():
            self.path.touch(0o600)
        with (
            self._explaining(),
            lock,
            closing(sqlite3.connect(self.path, timeout=PATIENCE)) as self._database,
        ):
            self._open()
            yield

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise CourseError(f"Another command is using {self.path}. Let it end first.") from None
        except sqlite3.Error as error:
            raise CourseError(
                f"{self.path} cannot be used as a store of marks: {error}. Check that it is the "
                "right file, that you can write to it, and that the disk has room."
            ) from None

    def _open(self) -> None:
        (version,) = self._database.execute("PRAGMA user_version").fetchone()
        refuse_newer(str(self.path), version, FORMAT_VERSION)
        if not self.path.stat().st_size:
            self._database.executescript(_SCHEMA)
        self.entries = Entries(self._database)
        # A large class takes too long to read again for every mark.
        if not self._revision or self._revision != self.get("book", "revision"):
            self._revision = self.get("book", "revision")
            self.book = _book_from(self.get("book", "content")) if self._revision else Gradebook()

    def editing(self) -> Gradebook:
        """The book, to change and then `save`."""
        self._revision = ""
        return self.book

    def save(self) -> None:
        self.put("book", "content", self.book)
        self.put("book", "revision", secrets.token_hex(8))
        self.commit()

    def keep_unfinished(self, work: MarkedWork) -> None:
        """Save one result of a run under way. It touches no mark, so SQLite's own lock will do."""
        with (
            self._explaining(),
            closing(sqlite3.connect(self.path, timeout=PATIENCE)) as self._database,
        ):
            self.put("unfinished", work.ran, work)
            self.commit()

    def commit(self) -> None:
        self._database.commit()

    def get(self, kind: str, name: str) -> Any:
        query = "SELECT json FROM documents WHERE kind = ? AND name = ?"
        found = self._database.execute(query, (kind, name)).fetchone()
        return found and json.loads(found[0])

    def put(self, kind: str, name: str, content: object) -> None:
        text = json.dumps(content, default=_as_json)
        self._database.execute("REPLACE INTO documents VALUES (?, ?, ?)", (kind, name, text))
        self._database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")  # in the same transaction

    def all_of(self, kind: str) -> list[Any]:
        found = self._database.execute("SELECT json FROM documents WHERE kind = ?", (kind,))
        return [json.loads(text) for (text,) in found]

    def forget(self, kind: str) -> None:
        self._database.execute("DELETE FROM documents WHERE kind = ?", (kind,))


def _as_json(value: Any) -> Any:
    return as_stored(value) if isinstance(value, Question) else vars(value)


def _book_from(content: dict[str, Any]) -> Gradebook:
    stored = content.pop("items", None) or content.get("questions", {})  # version 1 had "items"
    content["questions"] = {name: from_stored(each) for name, each in stored.items()}
    content["works"] = {key: work_from(work) for key, work in content["works"].items()}
    content["export"] = content["export"] and Export(**content["export"])
    return Gradebook(**content)
