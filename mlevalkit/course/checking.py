"""What a learner calls from an exercise notebook."""

import textwrap
from typing import Any

from mlevalkit.course.catalogue import find
from mlevalkit.course.dice import PUBLIC
from mlevalkit.course.errors import CourseError
from mlevalkit.course.exercise import Calculation, Decision
from mlevalkit.course.given_data import Given, for_learner
from mlevalkit.course.judging import judge
from mlevalkit.course.notebook_state import state
from mlevalkit.course.observing import observe
from mlevalkit.course.variants import variant_of

LINE_WIDTH = 88


def check(exercise_id: str, answer: Any) -> None:
    """Say whether an answer is right and, if it is not, what probably went wrong.

    >>> check("01.1", ...)
    01.1: not answered yet.
    """
    exercise = find(exercise_id)
    seen = observe(exercise, answer)
    if state.hand_in:
        state.hand_in(exercise.id, seen)
        return
    if seen and not state.feedback:
        _say(exercise.id, "answered. In this assignment, feedback comes with your marks.")
        return
    verdict = judge(exercise, state.variant, seen)
    message = verdict.message
    if seen and not verdict.correct:
        message += f'\nFor a hint, run hint("{exercise.id}").'
    elif verdict.correct and isinstance(exercise, Decision):
        message += " Now write your reason in the next cell."
    _say(exercise.id, message)


def require(exercise_id: str, answer: Any) -> None:
    """Like `check`, but raise AssertionError unless the answer is right, as nbgrader needs."""
    exercise = find(exercise_id)
    verdict = judge(exercise, PUBLIC, observe(exercise, answer))
    if not verdict.correct:
        raise AssertionError(f"{exercise.id}: {verdict.message}")
    _say(exercise.id, verdict.message)


def hint(exercise_id: str) -> None:
    """Show one more hint than last time."""
    exercise = find(exercise_id)
    state.hints_shown[exercise.id] += 1
    shown, total = state.hints_shown[exercise.id], len(exercise.hints)
    for number, text in enumerate(exercise.hints[:shown], start=1):
        _say(f"Hint {number} of {total}", text)
    if shown < total:
        print("Run this again for the next one.")
    else:
        print(f"That is every hint. Lesson {exercise.lesson} works through a similar example.")


def given(exercise_id: str, variant: int | None = None) -> Given:
    """A fresh copy of an exercise's numbers and data: this notebook's, or another variant's."""
    exercise = find(exercise_id)
    if not isinstance(exercise, Calculation):
        raise CourseError(f"Exercise {exercise.id} has no data: it is all in the question.")
    return for_learner(variant_of(exercise.id, state.variant if variant is None else variant).data)


def use_variant(variant: int, *, feedback: bool = True) -> None:
    """Switch to one student's numbers. The grader ignores this call and follows its key."""
    if state.hand_in is None:
        state.variant, state.feedback = variant, feedback


def wrap(text: str) -> str:
    """Break long lines, except the indented ones, which hold code and data."""
    lines = text.splitlines()
    return "\n".join(
        line if line.startswith(" ") else textwrap.fill(line, LINE_WIDTH, break_on_hyphens=False)
        for line in lines
    )


def _say(label: str, message: str) -> None:
    print(wrap(f"{label}: {message}"))
