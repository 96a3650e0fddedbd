"""A question as an assignment set it, in the form that a key and a store of marks hold."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mlevalkit_course.audits.question import Audit
from mlevalkit_course.questions import OWN_ID, Question, find
from mlevalkit_course.questions.loading import parse_question, spelt_out

_TERMS = ("title", "points", "written_points", "rubric")
_SPELT_OUT = ("text", "answer", "tolerance", "options")
_ORIGIN: dict[str, Any] = {"text": "", "answer": None, "tolerance": None, "options": []} | {
    "file": "",
    "source": "",  # all that the file held, so that a later edit changes no mark
    "reason_only": False,
    "audit": {},
}


def as_stored(question: Question) -> dict[str, Any]:
    terms = {name: getattr(question, name) for name in ("id", *_TERMS)}
    return terms | _ORIGIN | {"reason_only": question.reason_only, **question.origin}


def from_stored(stored: Mapping[str, Any]) -> Question:
    """What is left out has its usual value."""
    stored, name = {**_ORIGIN, **stored}, stored["id"]
    if stored["audit"]:
        question: Question = Audit.assigned(name, **stored["audit"])
    elif stored["source"]:
        question = parse_question(stored["source"], stored["file"], name)
    elif OWN_ID.fullmatch(name):
        question = spelt_out(name, *(stored[part] for part in _SPELT_OUT))
    else:
        question = find(name)
    terms = {"points": int(question.has_judge), "written_points": len(question.rubric)} | {
        part: stored[part] for part in (*_TERMS, "reason_only") if part in stored
    }
    return replace(question, **terms)  # type: ignore[arg-type]
