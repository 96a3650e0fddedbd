"""The learner's attempts: lines of JSON in their folder. docs/self-study.md gives the format."""

import json
import os
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import cache, lru_cache
from pathlib import Path

from mlevalkit_course.errors import CourseError
from mlevalkit_course.kernel_state import state
from mlevalkit_course.questions import Question, Verdict

FORMAT_VERSION = 2
KEYS_IN_VERSION = {1: 5, 2: 9}
FILE_NAME = "mlevalkit-record.jsonl"
SETTING = "MLEVALKIT_RECORD"  # a folder, or "off"
AUDIT_MARK = b'"audit":'  # in a line that audits/history.py reads
MOST_MEGABYTES = 40  # about 200,000 attempts
COURSE_MARKER = "notebooks/00_start_here.ipynb"


@dataclass(frozen=True, order=True)
class Attempt:
    at: str  # UTC, in ISO form, so that text order is time order
    question: str
    variant: int
    correct: bool
    slip: str  # empty if none was named
    kind: str = "answer"  # "hinted", "copied" (after the solution), or "reason" (one was written)
    needs_reason: bool = False
    cause: str = ""  # the slip, in words
    quiz: str = ""  # when the quiz was started

    @property
    def line(self) -> str:
        return json.dumps({"format_version": FORMAT_VERSION, **asdict(self)}) + "\n"

    @property
    def time(self) -> datetime:
        return datetime.fromisoformat(self.at).astimezone(UTC)

    @property
    def is_unaided(self) -> bool:
        """Whether it was right with no help, as it would have to be in an exam."""
        return self.correct and self.kind == "answer"

    def repeats(self, other: "Attempt") -> bool:
        return (
            (self.variant, self.question, self.correct, self.slip, self.quiz)
            == (other.variant, other.question, other.correct, other.slip, other.quiz)
            and (self.kind == "reason") == (other.kind == "reason")
        )  # fmt: skip


def solved_in(attempts: list[Attempt]) -> set[str]:
    reasoned = {each.question for each in attempts if each.kind == "reason"}
    right = (each for each in attempts if each.correct and each.kind != "copied")
    return {each.question for each in right if not each.needs_reason or each.question in reasoned}


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def record_folder() -> Path | None:
    """The course folder that this notebook is in, or failing that the notebook's own."""
    setting = os.environ.get(SETTING, "")
    if setting == "off" or state.hand_in:
        return None
    try:
        here = Path(setting) if setting else Path.cwd()
        above = [] if setting else [here, *here.parents]
        return next((each for each in above if (each / COURSE_MARKER).is_file()), here)
    except OSError:
        return None


def note_attempt(
    question: Question, verdict: Verdict, kind: str = "answer", quiz: str = ""
) -> None:
    """Add an attempt, unless it repeats one, as running a cell again does.

    If it cannot be saved, it still counts for as long as the kernel lives.
    """
    marked = verdict.correct, verdict.slip or "", kind, bool(question.rubric), verdict.cause
    attempt = Attempt(timestamp(), question.id, int(question.variant), *marked, quiz)
    if question.is_in_bank and not any(map(attempt.repeats, attempts_at([question.id]))):
        add_line(attempt.line)


def note_reason(question: Question) -> None:
    """A question that takes only words is solved by writing them."""
    note_attempt(question, Verdict.scored(not question.has_judge, ""), "reason")


def add_line(line: str) -> None:
    folder = record_folder()
    if not (folder and _append(folder / FILE_NAME, line)):
        state.unsaved.append(line)


def _append(path: Path, line: str) -> bool:
    try:
        # One unbuffered write to the end of the file, so two kernels never mix their lines.
        with path.open("a+b", buffering=0) as file:
            file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
            follows_a_cut_line = file.read(1) not in (b"", b"\n")
            file.write(f"\n{line}".encode() if follows_a_cut_line else line.encode())
    except OSError:
        return False
    return True


def _record_files() -> tuple[tuple[Path, int, int], ...]:
    """Each with its size and the time of its last change."""
    folder = record_folder()
    paths = sorted(folder.glob("mlevalkit-record*.jsonl")) if folder else []
    files = tuple((e, e.stat().st_size, e.stat().st_mtime_ns) for e in paths if e.exists())
    if sum(size for _, size, _ in files) > MOST_MEGABYTES * 10**6:
        largest, *_ = max(files, key=lambda file: file[1])
        raise CourseError(
            f"Your record is over {MOST_MEGABYTES} MB, the most that can be read. "
            f"Move {largest} to another folder, and a new one starts."
        )
    return files


def record_lines() -> list[bytes]:
    return _lines_in(_record_files(), tuple(state.unsaved))


@lru_cache(maxsize=1)
def _lines_in(files: tuple[tuple[Path, int, int], ...], unsaved: tuple[str, ...]) -> list[bytes]:
    lines = [line.encode() for line in unsaved]
    for path, *_ in files:
        try:
            lines += path.read_bytes().splitlines()
        except OSError:
            lines.append(b"a file that cannot be opened")
    return lines


def attempts_at(question_ids: Iterable[str]) -> list[Attempt]:
    """Only their lines are parsed, so that a check stays quick however long the record is."""
    named = re.compile(b"|".join(re.escape(json.dumps(name).encode()) for name in question_ids))
    return list(filter(None, map(parse_line, filter(named.search, record_lines()))))


def read_attempts() -> tuple[list[Attempt], int]:
    """Every attempt in the folder's record files, oldest first, and the number of lines skipped."""
    lines = [line for line in record_lines() if line.strip() and AUDIT_MARK not in line]
    parsed = [attempt for attempt in map(parse_line, lines) if attempt]
    once = {(each.at, each.question, each.variant): each for each in parsed}
    return [once[key] for key in sorted(once)], len(lines) - len(parsed)


@cache
def parse_line(line: bytes) -> Attempt | None:
    """None for a line that is damaged, or that a later version wrote."""
    try:
        content = json.loads(line)
        types = list(Attempt.__annotations__.items())[: KEYS_IN_VERSION[content["format_version"]]]
        attempt = Attempt(*(content[name] for name, _ in types))
        is_sound = all(type(content[name]) is kind for name, kind in types)
        return attempt if is_sound and attempt.time.year > 1970 else None
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        return None
