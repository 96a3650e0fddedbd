"""Starting the confined runs, holding them to their time, and collecting what they say."""

import json
import math
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from statistics import mean
from typing import Any

from mlevalkit.support.progress_bar import OnStep
from mlevalkit_review.confinement.processes import ConfinedProcess
from mlevalkit_review.confinement.rules import can_confine
from mlevalkit_review.reviewing.job import FOLDS, Job
from mlevalkit_review.reviewing.results import WORDS, Finding, Review, where

INSIDE = "mlevalkit_review.reviewing.inside"
TICK, GRACE, CHECKING_SECONDS = 0.2, 5, 120
SHUFFLED, EXPLAINS = -1, 0.02  # the shuffle's finding, and an inflation that accounts for it
MOST_BYTES, MOST_MESSAGES = 100_000, 10_000


def run_review(job: Job, progress: OnStep = lambda step: None) -> Review:
    """`progress` is called several times a second, and may raise to stop the review."""
    notes = _Notes(job, progress)
    notes.follow("watch", job.seconds)
    if notes.figures and job.experiment_seconds:
        notes.run_shuffled()
        sizes = [abs(each.inflation or 0) for each in notes.findings.values()]
        if SHUFFLED in notes.findings and max(sizes) < EXPLAINS:
            notes.size_by_shuffling()
        if "survives-shuffle" not in notes.checked:
            notes.add("no-shuffle")
    if not notes.figures:
        notes.add("no-figure")
    for name, column in (("subject", job.subject), ("time", job.time)):
        if not column:
            notes.add(f"{name}-not-given")
    findings = sorted(notes.findings.values(), key=lambda each: -abs(each.inflation or 0))
    checked = [name for name in notes.checked if name not in notes.incomplete]
    return Review(job.name, tuple(findings), tuple(dict.fromkeys(notes.unchecked)), tuple(checked))


def _start(report: Any, name: str, *arguments: Any) -> None:
    """Only the confined process needs scikit-learn."""
    getattr(import_module(INSIDE), name)(report, *arguments)


class _Notes:
    def __init__(self, job: Job, progress: OnStep) -> None:
        self._job, self._progress = job, progress
        self.findings: dict[int, Finding] = {}
        self.unchecked: list[str] = []
        self.checked: list[str] = []
        self.incomplete: set[str] = set()
        self._runs: list[dict[str, Any]] = []
        self.step, self.cell, self.deadline = "Starting", 0, 0.0
        self.figures, self.plan, self._is_running = 0, None, True

    def add(self, why: str, place: Any = None, detail: str = "") -> None:
        words = WORDS["unchecked"][why].format(detail=detail, **vars(self._job))
        at = place and where(*place)
        self.unchecked.append(f"{at[0].upper()}{at[1:]}: {words}" if at else words)
        self.incomplete |= {name for name, words in WORDS.items() if words.get("needs") == why}

    def run_shuffled(self, **terms: int) -> None:
        if self.plan and (seconds := self.deadline - time.monotonic()) > 0:
            self.step = "Running again, with labels shuffled"
            self.follow("watch_shuffled", seconds, self.plan | terms)

    def size_by_shuffling(self) -> None:
        """The first run shuffles nothing. The folds that there is time for give the size."""
        for fold in range(-1, FOLDS):
            self.run_shuffled(fold=fold)
            if len(self._runs) < fold + 2:
                return
            if fold >= 0:
                plain, *hidden = (run["by_fold"] for run in self._runs)
                figures = mean(plain[: fold + 1]), mean(run[at] for at, run in enumerate(hidden))
                self._take({**self._runs[0], "measured": SHUFFLED, "figures": figures})

    def follow(self, name: str, seconds: float, *arguments: Any) -> None:
        job, self.deadline = self._job, time.monotonic() + seconds
        with tempfile.TemporaryDirectory(prefix="review-", ignore_cleanup_errors=True) as scratch:
            job.lay_out(Path(scratch) / "work", is_confined=can_confine())
            process = ConfinedProcess(
                _start,
                *(name, job, *arguments),
                scratch=Path(scratch),
                megabytes=job.megabytes,
                readable=[*job.files, *job.readable],
            )
            try:
                for message in self._messages(process):
                    with suppress(ValueError, TypeError, LookupError, RecursionError):
                        if self._take(json.loads(message)):  # it could be anything
                            break
            except (EOFError, OSError):
                self.add("crashed", (self.cell, 1) if self._is_running else None)
            finally:
                process.stop()

    def _messages(self, process: ConfinedProcess) -> Iterator[bytes]:
        was_interrupted, count = False, 0
        while count < MOST_MESSAGES:
            self._progress(self.step)
            if process.pipe.poll(TICK):
                count += 1
                yield process.pipe.recv_bytes(MOST_BYTES)
            elif not process.is_alive() or process.memory_in_use() > self._job.megabytes * 2**20:
                raise EOFError
            if time.monotonic() > self.deadline:
                if was_interrupted or not self._is_running:
                    return self.add("out-of-time" if self._is_running else "experiments-stopped")
                process.interrupt()  # what has run so far can still be checked
                was_interrupted, self.deadline = True, time.monotonic() + GRACE

    def _take(self, message: Any) -> bool:
        """Whether it was the last."""
        match message:
            case {"step": str(step)}:
                self.step, self.cell = step[:60], int(message.get("at", self.cell))
            case {"ran": True} if self._is_running:
                self._is_running, self.step = False, "Checking"
                self.deadline = time.monotonic() + CHECKING_SECONDS
            case {"checked": str(name)} if "title" in WORDS[name]:
                self.checked.append(name)
            case {"unchecked": str(why)}:
                self.add(why, message.get("place"), str(message.get("detail", "")))
            case {"finding": int(number), "id": str(name), "place": [cell, int(line)]}:
                words, scored = WORDS[name], where(*message["scored"])
                evidence = words[message["wording"]].format(scored=scored, **message["facts"])
                code = self._job.line_at(cell, line)
                told = (words[part] for part in ("title", "advice", "lesson"))
                self.findings[number] = Finding(name, cell or None, line, code, evidence, *told)
            case {"measured": int(number), "figures": [float(a), float(b)], "name": str(name)}:
                if math.isfinite(a - b):
                    sized = {"inflation": int(message["sign"]) * (a - b), "figures": (a, b)}
                    self.findings[number] = replace(self.findings[number], measure=name, **sized)  # type: ignore[arg-type]
            case {"by_fold": [*figures], "sign": int()} if [*map(type, figures)] == [float] * FOLDS:
                self._runs.append(message)
            case {"figures": int(count), "plan": plan} if not self.figures:
                self.figures, self.plan = count, plan
                self.deadline = time.monotonic() + (self._job.experiment_seconds or GRACE)
        return bool(message == {"done": True})
