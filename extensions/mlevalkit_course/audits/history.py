"""A learner's audits, in their record: how well they find each flaw, and judge a range."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from mlevalkit.support.writing import write_whole
from mlevalkit_course.attempts import (
    AUDIT_MARK,
    FORMAT_VERSION,
    add_line,
    record_folder,
    record_lines,
    timestamp,
)
from mlevalkit_course.audits.answers import AuditResult
from mlevalkit_course.audits.library import all_flaws
from mlevalkit_course.audits.marking import accused

OPENED_FILE, OPENED_VERSION = "mlevalkit-audit.json", 1


@dataclass(frozen=True)
class Audited:
    at: str
    audit: str  # the call that gives the case
    found: list[str]
    missed: list[str]
    accused: list[str]
    held: bool
    score: float


@dataclass(frozen=True)
class AuditHistory:
    audits: list[Audited]

    def counts(self, flaw: str) -> tuple[int, int, int]:
        """How often it was found, missed, and ticked where it was not."""
        found, missed, wrong = (
            sum(flaw in getattr(each, part) for each in self.audits)
            for part in ("found", "missed", "accused")
        )
        return found, missed, wrong

    def need_of(self, flaw: str) -> float:
        """The square of its error rate, which starts at a half."""
        found, missed, wrong = self.counts(flaw)
        return ((missed + wrong + 1) / (found + missed + wrong + 2)) ** 2

    @property
    def markdown(self) -> str:
        if not self.audits:
            return ""
        total, held = len(self.audits), sum(each.held for each in self.audits)
        mean = sum(each.score for each in self.audits) / total
        rows = [
            f"**Audits.** You have done {total}, with a mean score of {mean:.2f}. Your range held "
            f"the truth in {held} of them. Aim for 8 in 10.\n",
            "| Flaw | Your recall | Your precision |\n|:--|--:|--:|",
        ]
        for flaw in all_flaws().values():
            found, missed, wrong = self.counts(flaw.id)
            shares = (f"{found} of {n}" if n else "" for n in (found + missed, found + wrong))
            rows += [f"| {flaw.title} | {' | '.join(shares)} |"] if found + missed + wrong else []
        return "\n".join(rows if len(rows) > 2 else rows[:1])


def audit_history() -> AuditHistory:
    """The first verdict on each case. A line that cannot be read is passed over."""
    read = []
    for line in (line for line in record_lines() if AUDIT_MARK in line):
        with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
            content = json.loads(line)
            if content.pop("format_version") == FORMAT_VERSION:
                each = Audited(**content)
                if isinstance(each.score, float) and isinstance(
                    each.found + each.missed + each.accused, list
                ):
                    read.append(each)
    first = {each.audit: each for each in sorted(read, key=lambda e: str(e.at), reverse=True)}
    return AuditHistory(list(first.values())[::-1])


def note_audit(call: str, result: AuditResult) -> None:
    if any(each.audit == call for each in audit_history().audits):
        return  # they have seen the answer
    ticked = result.review.flaws
    audited = Audited(
        timestamp(),
        call,
        [name for name in result.flaws if name in ticked],
        [name for name in result.flaws if name not in ticked],
        accused(result.key, result.review),
        result.held,
        result.score,
    )
    add_line(json.dumps({"format_version": FORMAT_VERSION, **asdict(audited)}) + "\n")
    # A line of its own, which earlier releases pass over.
    kept = {"at": audited.at, "audit": call, "verdict": asdict(result.review)}
    add_line(json.dumps({"format_version": FORMAT_VERSION, **kept}) + "\n")


def verdict_on(call: str) -> dict[str, Any]:
    """The first that was given, or nothing."""
    for line in (line for line in record_lines() if b'"verdict":' in line):
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            if (content := json.loads(line))["audit"] == call:
                return dict(content["verdict"])
    return {}


def opened_cases() -> dict[str, Any]:
    """By what `audit()` was asked for, the case that it last gave."""
    with suppress(OSError, ValueError, TypeError, KeyError, RecursionError):
        if folder := record_folder():
            content = json.loads((folder / OPENED_FILE).read_bytes())
            return dict(content["cases"]) if content["format_version"] == OPENED_VERSION else {}
    return {}


def note_opened(request: str, case: list[Any]) -> None:
    content = {"format_version": OPENED_VERSION, "cases": opened_cases() | {request: case}}
    with suppress(OSError):
        if folder := record_folder():
            write_whole(folder / OPENED_FILE, json.dumps(content))
