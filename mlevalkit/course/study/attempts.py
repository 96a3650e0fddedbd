"""The learner's attempts: lines of JSON in their folder. docs/self-study.md gives the format."""

import json
import os
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from mlevalkit.course.notebooks.kernel_state import state

FORMAT_VERSION = 1
FILE_NAME = "mlevalkit-record.jsonl"
SETTING = "MLEVALKIT_RECORD"  # a folder, or "off"
AUDIT_MARK = b'"audit":'  # in a line that auditing/history.py reads
COURSE_MARKER = "notebooks/00_start_here.ipynb"


@dataclass(frozen=True, order=True)
class Attempt:
    at: str  # UTC, in ISO form, so that text order is time order
    question: str
    variant: int
    correct: bool
    slip: str  # empty if none was named

    @property
    def line(self) -> str:
        return json.dumps({"format_version": FORMAT_VERSION, **asdict(self)}) + "\n"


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


def note_attempt(question: str, variant: int, correct: bool, slip: str | None) -> None:
    """Add an attempt. If it cannot be saved, it still counts for as long as the kernel lives."""
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    add_line(Attempt(now, question, int(variant), correct, slip or "").line)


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


def record_lines() -> list[bytes]:
    lines = [line.encode() for line in state.unsaved]
    folder = record_folder()
    for path in folder.glob("mlevalkit-record*.jsonl") if folder else ():
        try:
            lines += path.read_bytes().splitlines()
        except OSError:
            lines.append(b"a file that cannot be opened")
    return lines


def read_attempts() -> tuple[list[Attempt], int]:
    """Every attempt in the folder's record files, oldest first, and the number of lines skipped."""
    parsed = [
        parse_line(line) for line in record_lines() if line.strip() and AUDIT_MARK not in line
    ]
    return sorted(set(filter(None, parsed)), key=lambda each: each.at), parsed.count(None)


@lru_cache(maxsize=50_000)
def parse_line(line: bytes) -> Attempt | None:
    """None for a line that is damaged, or that a later version wrote."""
    try:
        content = json.loads(line)
        values = [content[name] for name in Attempt.__annotations__]
        datetime.fromisoformat(content["at"])
        is_sound = list(map(type, values)) == list(Attempt.__annotations__.values())
        return (
            Attempt(*values) if is_sound and content["format_version"] == FORMAT_VERSION else None
        )
    except (ValueError, TypeError, KeyError, RecursionError):
        return None
