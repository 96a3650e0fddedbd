"""Turning a learner's answer into plain data, with no opinion on whether it is right.

This is the only half of a check that runs inside a student's process during grading.
"""

import contextlib
import io
import linecache
import reprlib
import sys
import traceback
import warnings
from collections.abc import Iterator
from types import FrameType
from typing import Any

from mlevalkit.support.undefined import is_ours
from mlevalkit_course.questions.parse_answer import other_reading
from mlevalkit_course.questions.values import read_numbers

# {} for no answer, {"value": numbers}, {"unreadable": str}, or what a kind of question defines.
# Beside a value, "or" is its other reading, and "text" is what was typed. A store of marks holds
# the digest of each, so an answer must go on giving the same one.
Observation = dict[str, Any]

LONGEST_OUTPUT = 600  # characters


def observe_typed(answer: Any) -> Observation:
    seen = observe_numbers(answer) | ({"text": answer[:100]} if isinstance(answer, str) else {})
    other = other_reading(answer)
    return seen if other is None else seen | {"or": other}


def observe_numbers(answer: Any) -> Observation:
    try:
        return {"value": read_numbers(answer).tolist()}
    except ValueError:
        return {"unreadable": reprlib.repr(answer)}


def is_outline(function: object) -> bool:
    """Whether it still does nothing but return `...`."""
    code = getattr(function, "__code__", None)
    return bool(code and not code.co_names and Ellipsis in code.co_consts)


@contextlib.contextmanager
def capturing() -> Iterator[Observation]:
    """Collect what is printed, which would otherwise appear once for every case."""
    output: Observation = {}
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed), warnings.catch_warnings(action="ignore"):
            yield output
    finally:
        output |= {"printed": printed.getvalue()[:LONGEST_OUTPUT]} if printed.tell() else {}


def describe_error(error: BaseException) -> str:
    """The error in one line, and under it the line of the learner's own code that led to it."""
    summary = f"{type(error).__name__}: {error}"[:300].removesuffix(": ")
    if isinstance(error, SyntaxError):
        line = (error.text or "").strip()[:200]
        return f"{type(error).__name__}: {error.msg}\n    line {error.lineno}: {line}"
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if not _is_installed(frame):
            line = linecache.getline(frame.f_code.co_filename, number).strip()[:200]
            return f"{summary}\n    line {number}: {line}".removesuffix(": ")
    return summary


def _is_installed(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return (
        is_ours(frame)
        or package in sys.stdlib_module_names
        or "-packages" in str(frame.f_globals.get("__file__"))
    )
