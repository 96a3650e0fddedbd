"""What a learner calls: questions and their checks, practice, the quiz, audits and the record."""

# ruff: noqa: F822  (each name is loaded on first use)

from typing import Any

from mlevalkit.support import extensions

__all__ = [
    "AuditCase",
    "AuditResult",
    "Question",
    "Verdict",
    "assigned_audit",
    "audit",
    "check",
    "draw",
    "flaws",
    "given",
    "hint",
    "own_rows",
    "placement",
    "practise",
    "question",
    "questions",
    "quiz",
    "reason",
    "record",
    "require",
    "show",
    "show_question",
    "student",
    "use_assignment",
    "use_questions",
    "use_variant",
]


def __getattr__(name: str) -> Any:
    return extensions.offered(name, __name__, __all__)


def __dir__() -> list[str]:
    return __all__
