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
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from types import FrameType
from typing import Any

from mlevalkit_course.questions.kinds import CodeTask, Exercise, Function
from mlevalkit_course.questions.parse_answer import other_reading
from mlevalkit_course.questions.values import MOST_NUMBERS, is_blank, read_numbers
from mlevalkit_course.questions.variants import arguments_of, cases_of

# One of: {} for no answer, {"value": numbers}, {"unreadable": str}, {"error": str},
# {"library": str}, and for a function {"results": [one of these per case]}. Beside a value, "or"
# is its other reading, and "text" is what was typed. Beside a function's result, "printed" is its
# output.
Observation = dict[str, Any]

LIBRARIES = ("mlevalkit.", "sklearn.", "imblearn.", "scipy.stats.", "statsmodels.", "fairlearn.")
LONGEST_OUTPUT = 600  # characters


def observe(exercise: Exercise | None, answer: Any) -> Observation:
    """With no exercise, it is an instructor's, and only the key knows of what kind."""
    if is_blank(answer):
        return {}
    if isinstance(exercise, Function) and callable(answer):
        return _try_on_cases(exercise, answer)
    if isinstance(exercise, CodeTask):
        return _examine(exercise, answer) if callable(answer) else {"unreadable": "no function"}
    if isinstance(answer, dict) and "flaws" in answer:  # a verdict on an audit
        return _observe_review(answer)
    seen = _observe_numbers(answer) | ({"text": answer[:100]} if isinstance(answer, str) else {})
    other = other_reading(answer)
    return seen if other is None else seen | {"or": other}


def _observe_review(answer: dict[str, Any]) -> Observation:
    flaws, estimate, decision = (answer.get(name) for name in ("flaws", "estimate", "decision"))
    if all(map(is_blank, (flaws, estimate, decision))):
        return {}
    named = [flaws] if isinstance(flaws, str) else flaws
    review = {
        "flaws": list(map(str, islice(named, 99))) if isinstance(named, Iterable) else None,
        "estimate": _observe_numbers(estimate).get("value"),
        "decision": str(decision)[:99],
    }
    return {"review": review}


def _examine(exercise: CodeTask, function: Callable[..., Any]) -> Observation:
    code = getattr(function, "__code__", None)
    if code and not code.co_names and Ellipsis in code.co_consts:
        return {}  # still the outline
    try:
        with _quietly() as printed:
            seen = _observe_numbers(exercise.examine(function))
    except NotImplementedError:
        return {}
    except (Exception, SystemExit) as error:
        seen = {"error": describe_error(error)}
    return seen | _output(printed)


def _output(printed: io.StringIO) -> Observation:
    return {"printed": printed.getvalue()[:LONGEST_OUTPUT]} if printed.tell() else {}


def _observe_numbers(answer: Any) -> Observation:
    try:
        return {"value": read_numbers(answer).tolist()}
    except ValueError:
        return {"unreadable": reprlib.repr(answer)}


def _try_on_cases(exercise: Function, function: Callable[..., Any]) -> Observation:
    results: list[Observation] = []
    untouched = True
    for case in cases_of(exercise):
        arguments = arguments_of(case).values()
        borrowed: list[str] = []
        try:
            with _quietly() as printed, _watching_for_libraries(borrowed):
                result = function(*arguments)
                if isinstance(result, Iterator):  # its work is done only now
                    result = list(islice(result, MOST_NUMBERS + 1))
        except NotImplementedError:
            result = ...
        except (Exception, SystemExit) as error:
            result = error
        if borrowed:
            return {"library": borrowed[0]}
        untouched = untouched and result is ...
        if isinstance(result, BaseException):
            results.append({"error": describe_error(result)} | _output(printed))
        else:
            results.append(_observe_numbers(result) | _output(printed))
    return {} if untouched else {"results": results}


@contextlib.contextmanager
def _quietly() -> Iterator[io.StringIO]:
    """Collect what is printed, which would otherwise appear once for every case."""
    with contextlib.redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield printed


@contextlib.contextmanager
def _watching_for_libraries(borrowed: list[str]) -> Iterator[None]:
    """Note the first library that the code enters, under whatever name it was imported."""

    def watch(frame: FrameType, event: str, argument: Any) -> None:
        module = f"{frame.f_globals.get('__name__')}."
        if event == "call" and module.startswith(LIBRARIES) and frame.f_globals is not globals():
            borrowed.append(module.partition(".")[0])
            sys.setprofile(None)

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(previous)


def describe_error(error: BaseException) -> str:
    """The error in one line, and under it the line of the learner's own code that led to it."""
    summary = f"{type(error).__name__}: {error}"[:300].removesuffix(": ")
    if isinstance(error, SyntaxError):
        line = (error.text or "").strip()[:200]
        return f"{type(error).__name__}: {error.msg}\n    line {error.lineno}: {line}"
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals is not globals() and not _is_installed(frame):
            line = linecache.getline(frame.f_code.co_filename, number).strip()[:200]
            return f"{summary}\n    line {number}: {line}".removesuffix(": ")
    return summary


def _is_installed(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return (
        package == "mlevalkit"
        or package in sys.stdlib_module_names
        or "-packages" in str(frame.f_globals.get("__file__"))
    )
