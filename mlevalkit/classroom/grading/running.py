"""Running one notebook again, and collecting the answers that it gives."""

import json
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from mlevalkit.classroom.grading.kernel import Kernel, KernelLostError, Limits
from mlevalkit.course.documents import Document
from mlevalkit.course.observing import Observation

MOST_RECORD_BYTES = 5_000_000


@dataclass
class CellRun:
    answers: dict[str, Observation] = field(default_factory=dict)
    problem: str | None = None
    fatal: bool = False


async def run_notebook(document: Document, variant: int, limits: Limits) -> dict[int, CellRun]:
    """What each code cell gave, by its position in the notebook, counted from 1.

    When a cell takes the kernel down, the notebook starts again without that cell.
    """
    sources = {
        position: cell.source
        for position, cell in enumerate(document.cells, start=1)
        if cell.kind == "code" and cell.source.strip()
    }
    runs = {position: CellRun(problem="the notebook ran out of time first") for position in sources}
    deadline = time.monotonic() + limits.notebook_seconds
    while sources and time.monotonic() < deadline:
        runs |= await _attempt(sources, variant, limits, deadline)
        fatal = [position for position in sources if runs[position].fatal]
        if not fatal:
            break
        del sources[fatal[0]]
    return runs


async def _attempt(
    sources: dict[int, str], variant: int, limits: Limits, deadline: float
) -> dict[int, CellRun]:
    runs: dict[int, CellRun] = {}
    with tempfile.TemporaryDirectory(prefix="grade-", ignore_cleanup_errors=True) as scratch:
        records = Path(scratch, "records.jsonl")
        kernel = Kernel(Path(scratch), limits)
        try:
            await kernel.start(records, variant)
            for position, source in sources.items():
                try:
                    problem, fatal = await kernel.run(source), False
                except KernelLostError as error:
                    problem, fatal = str(error), True
                run = _take_records(records)
                runs[position] = CellRun(run.answers, problem or run.problem, fatal)
                if fatal or time.monotonic() > deadline:
                    break
        finally:
            await kernel.stop()
    return runs


def _take_records(records: Path) -> CellRun:
    """Read and remove what one cell recorded. The student's code could have written anything."""
    run = CellRun()
    if not records.is_file():
        return run
    with records.open("rb") as file:
        lines = file.read(MOST_RECORD_BYTES + 1)
    records.unlink()
    if len(lines) > MOST_RECORD_BYTES:
        return CellRun(problem="it called check too many times")
    for line in lines.splitlines():
        try:
            record = json.loads(line)
            if "error" in record:
                run.problem = f"it raised {record['error']}"[:600]
            elif record["seen"] or record["id"] not in run.answers:
                run.answers[record["id"]] = record["seen"]
        except (ValueError, TypeError, KeyError, RecursionError):
            continue
    return run
