"""The one table through which the library reaches the packages that stand beside it."""

from importlib import import_module
from typing import Any

PACKAGES = ("mlevalkit", "mlevalkit_course", "mlevalkit_review", "mlevalkit_teach")
_NAMES_IN = {
    "mlevalkit_course.audits.answers": "AuditResult",
    "mlevalkit_course.audits.cases": "AuditCase assigned_audit audit flaws",
    "mlevalkit_course.notebooks.checking": "check given hint question questions reason require",
    "mlevalkit_course.notebooks.coursework": (
        "own_rows show show_question student use_assignment use_questions use_variant"
    ),
    "mlevalkit_course.notebooks.drawing": "draw",
    "mlevalkit_course.questions": "Question Verdict",
    "mlevalkit_course.study.placement": "placement",
    "mlevalkit_course.study.practice": "practise",
    "mlevalkit_course.study.progress": "record",
    "mlevalkit_course.study.quizzing": "quiz",
    "mlevalkit_review.files": "read_predictions",
    "mlevalkit_review.reporting": "report",
    "mlevalkit_review.reviewing": "review",
    "mlevalkit_review.upload": "Upload",
    "mlevalkit_teach.cli": "main",
}
HOMES = {name: module for module, names in _NAMES_IN.items() for name in names.split()}


def load(name: str) -> Any:
    return getattr(import_module(HOMES[name]), name)


def offered(name: str, module: str, names: list[str]) -> Any:
    """For the `__getattr__` of a module whose `__all__` is `names`."""
    if name in names and name in HOMES:
        return load(name)
    raise AttributeError(f"module {module!r} has no attribute {name!r}")
