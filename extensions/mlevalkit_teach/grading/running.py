"""Running one notebook again, watched for time and memory, and collecting its answers."""

import contextlib
import json
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mlevalkit_course.material import material
from mlevalkit_course.notebooks.notebook_format import Document
from mlevalkit_course.questions import Observation
from mlevalkit_review.confinement.processes import ConfinedProcess

MOST_BYTES_A_CELL = 5_000_000
WATCH_INTERVAL = 0.2
INTERRUPT_GRACE = 2.0
INTERRUPT_TRIES = 3  # Python drops an interrupt that lands in a finalizer or a callback
CRASHED = "it crashed Python"
OUT_OF_TIME = "the notebook ran out of time first"

Place = tuple[int, int]  # a cell's position, and a statement's within it


@dataclass(frozen=True)
class Conditions:
    """What every notebook of a batch runs under."""

    cell_seconds: float = 20
    megabytes: int = 2048
    shuffled: bool = False
    files: Sequence[Path] = ()
    is_trusted: bool = False  # whether to run code that cannot be confined
    own_questions: str = ""  # packed, for one student
    stopping: threading.Event = field(default_factory=threading.Event)

    @property
    def notebook_seconds(self) -> float:
        return max(10 * self.cell_seconds, 60)


@dataclass
class CellRun:
    answers: dict[str, Observation] = field(default_factory=dict)
    problem: str | None = None  # the first


class StoppedError(Exception):
    """The whole batch is being stopped."""


class _ProcessLostError(Exception):
    """It died, or has to be killed. The message says why."""


def run_notebook(document: Document, variant: int, conditions: Conditions) -> dict[int, CellRun]:
    """What each code cell gave, by its position in the notebook, counted from 1.

    When a statement takes the process down, the notebook starts again without that statement.
    """
    sources = {
        position: cell.source
        for position, cell in enumerate(document.cells, start=1)
        if cell.kind == "code" and cell.source.strip()
    }
    runs = {position: CellRun(problem=OUT_OF_TIME) for position in sources}
    fatal: dict[Place, str] = {}
    deadline = time.monotonic() + conditions.notebook_seconds
    while time.monotonic() < deadline:
        with _started(sources, frozenset(fatal), variant, conditions) as process:
            watch = _Watch(process, conditions, runs)
            try:
                watch.follow(deadline)
                break
            except _ProcessLostError as error:
                if watch.position not in sources:
                    raise RuntimeError(f"Python did not start: {error}") from None
                if watch.statement < 0 or (watch.position, watch.statement) in fatal:
                    del sources[watch.position]
                fatal[watch.position, watch.statement] = str(error)
    for (position, _), problem in fatal.items():
        runs[position].problem = problem
    return runs


@contextlib.contextmanager
def _started(
    sources: dict[int, str], fatal: frozenset[Place], variant: int, conditions: Conditions
) -> Iterator[ConfinedProcess]:
    with tempfile.TemporaryDirectory(prefix="grade-", ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        (scratch / "work").mkdir()
        for file in conditions.files:
            shutil.copyfile(file, scratch / "work" / file.name)
        process = ConfinedProcess(
            _run_cells,
            *(sources, fatal, variant, conditions.shuffled, conditions.own_questions),
            scratch=scratch,
            megabytes=conditions.megabytes,
            readable=[material() / "questions", material() / "audits"],
        )
        try:
            yield process
        finally:
            process.stop()


def _run_cells(*arguments: Any) -> None:
    """So that only the student's process waits for IPython to load."""
    from mlevalkit_teach.grading.student_process import run_cells

    run_cells(*arguments)


class _Watch:
    def __init__(
        self, process: ConfinedProcess, conditions: Conditions, runs: dict[int, CellRun]
    ) -> None:
        self._process, self._conditions, self._runs = process, conditions, runs
        self.position, self.statement = 0, -1
        self._run, self._received, self._interrupts = CellRun(), 0, 0
        self._patience = time.monotonic() + conditions.notebook_seconds
        self._is_done = False

    def follow(self, deadline: float) -> None:
        next_look = time.monotonic() + WATCH_INTERVAL
        while not self._is_done:
            if self._conditions.stopping.is_set():
                raise StoppedError
            try:
                if self._process.pipe.poll(WATCH_INTERVAL):
                    self._receive(deadline)
                elif not self._process.is_alive():  # a child of its own can hold the pipe open
                    raise EOFError
            except (EOFError, OSError):  # on Windows, even polling a closed pipe raises
                raise _ProcessLostError(CRASHED) from None
            if time.monotonic() > next_look:
                self._enforce_limits()
                next_look = time.monotonic() + WATCH_INTERVAL

    def _receive(self, deadline: float) -> None:
        message = self._process.pipe.recv_bytes(MOST_BYTES_A_CELL)
        self._received += len(message)
        if self._received > MOST_BYTES_A_CELL:
            raise _ProcessLostError("it called check too many times")
        with contextlib.suppress(ValueError, TypeError, RecursionError):  # it could be anything
            match json.loads(message):
                case {"cell": int(position)} if position > self.position and position in self._runs:
                    self._start_cell(position, deadline)
                case {"statement": int(index)}:
                    self.statement = index
                case {"error": str(error)}:
                    self._run.problem = self._run.problem or f"it raised {error}"[:600]
                case {"id": str(name), "seen": dict(seen)} if seen or name not in self._run.answers:
                    self._run.answers[name] = seen
                case {"done": True}:
                    self._is_done = True

    def _start_cell(self, position: int, deadline: float) -> None:
        self._is_done = time.monotonic() > deadline
        if not self._is_done:
            self.position, self.statement, self._received, self._interrupts = position, -1, 0, 0
            self._run = self._runs[position] = CellRun()
            self._patience = time.monotonic() + self._conditions.cell_seconds

    def _enforce_limits(self) -> None:
        megabytes, seconds = self._conditions.megabytes, self._conditions.cell_seconds
        if self._process.memory_in_use() > megabytes * 2**20:
            raise _ProcessLostError(f"it used more than {megabytes} MB of memory")
        if time.monotonic() > self._patience:
            too_slow = f"it ran for more than {seconds:g} seconds, perhaps in an endless loop"
            if self._interrupts == INTERRUPT_TRIES:
                raise _ProcessLostError(too_slow)
            self._run.problem = too_slow
            self._process.interrupt()
            self._interrupts += 1
            self._patience = time.monotonic() + INTERRUPT_GRACE
