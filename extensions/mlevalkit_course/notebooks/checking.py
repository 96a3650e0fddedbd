"""What a learner calls from an exercise notebook."""

import re
from pathlib import Path
from typing import Any

from mlevalkit_course.attempts import note_attempt, note_reason, read_attempts, solved_in
from mlevalkit_course.audits.marking import read_review
from mlevalkit_course.errors import CourseError
from mlevalkit_course.kernel_state import state
from mlevalkit_course.notebooks.coursework import require_id
from mlevalkit_course.notebooks.notebook_format import REASON_PLACEHOLDER
from mlevalkit_course.questions.catalogue import find, lesson_of
from mlevalkit_course.questions.dice import FIRST_ISSUED, PUBLIC
from mlevalkit_course.questions.given_data import Given, for_learner
from mlevalkit_course.questions.judging import Verdict, judge
from mlevalkit_course.questions.kinds import OWN_ID, Calculation, Exercise
from mlevalkit_course.questions.lesson_links import section_for
from mlevalkit_course.questions.observing import observe
from mlevalkit_course.questions.question import SEALED, hints_of, is_sealed, paragraphs, rubric_of
from mlevalkit_course.questions.solutions import data_of, explanation_of
from mlevalkit_course.showing import coloured, say, show_markdown, tick_or_cross, wrap


def check(exercise_id: str, answer: Any) -> None:
    """Say whether an answer is right and, if it is not, what probably went wrong.

    >>> check("01.1", ...)
    01.1: not answered yet.
    """
    require_id()
    if OWN_ID.fullmatch(str(exercise_id)):
        _take_own(exercise_id, answer)
        return
    exercise = find(exercise_id)
    seen = observe(exercise, answer)
    if state.hand_in:
        state.hand_in(exercise.id, seen)
        return
    if seen and (is_sealed(state.variant) or not state.feedback):
        say(f"{exercise.id}: {SEALED.message}")
        return
    variant = PUBLIC if exercise.is_turn else state.variant
    verdict = judge(exercise, variant, seen, state.shuffled and not exercise.is_turn)
    if verdict.understood and not _is_in_solutions():
        kind = "hinted" if state.hints_shown[exercise.id] else "answer"
        note_attempt(exercise, variant, verdict, kind)
    text = wrap(f"{exercise.id}: {verdict.message}")
    if opening := re.match(r".+?:\s(Correct|Not yet)", text):
        text = f"{coloured(opening[0], verdict.correct)}{text[opening.end() :]}\n"
        sign = coloured(tick_or_cross(verdict.correct), verdict.correct)
        text += f"{sign} {_what_next(exercise, verdict)}"
    say(text)


def _take_own(exercise_id: str, answer: Any) -> None:
    if state.hand_in:
        state.hand_in(exercise_id, observe(state.own.get(exercise_id), answer))
    elif seen := observe(None, answer):
        if "review" in seen:
            read_review(**seen["review"])  # so that a typing error is found before it costs marks
        say(f"{exercise_id}: answered. This one is your instructor's, and is marked later.")
    else:
        say(f"{exercise_id}: not answered yet.")


def _is_in_solutions() -> bool:
    """Running the worked solutions says nothing about the learner."""
    return Path("../solutions").is_dir() and Path("../solutions").samefile(".")


def _what_next(exercise: Exercise, verdict: Verdict) -> str:
    if _is_in_solutions():
        return "A worked solution does not go on your record."
    if not exercise.is_ours:
        can_hint = exercise.hints and not verdict.correct
        return f'For a hint, run hint("{exercise.id}").' if can_hint else ""
    lesson = lesson_of(exercise.lesson)
    ids = set(lesson.turn_ids if exercise.is_turn else lesson.exercise_ids)
    solved = solved_in(read_attempts()[0]) & ids
    is_assignment = state.shuffled and not exercise.is_turn  # its questions are not one lesson's
    count = "" if is_assignment else f"{len(solved)} of {len(ids)} solved."
    if not verdict.correct:
        call = "mk.hint" if exercise.is_turn else "hint"
        return f'{count} For a hint, run {call}("{exercise.id}").'.strip()
    if is_assignment:
        return "Save the notebook to keep this answer."
    return (
        f"{count} Now write your reason below."
        if exercise.id not in solved and exercise.rubric
        else count
    )


def require(exercise_id: str, answer: Any) -> None:
    """Like `check`, but raise AssertionError unless the answer is right, as nbgrader needs."""
    exercise = find(exercise_id)
    verdict = judge(exercise, PUBLIC, observe(exercise, answer))
    if not verdict.correct:
        raise AssertionError(f"{exercise.id}: {verdict.message}")
    say(wrap(f"{exercise.id}: {verdict.message}"))


def hint(exercise_id: str) -> None:
    """Show one more hint than last time."""
    exercise = find(exercise_id)
    variant = PUBLIC if exercise.is_turn else state.variant
    hints = hints_of(exercise.situation_in(variant), variant)
    state.hints_shown[exercise.id] += 1
    shown, section = state.hints_shown[exercise.id], section_for(exercise)
    for number, text in enumerate(hints[:shown], start=1):
        say(wrap(f"Hint {number} of {len(hints)}: {text}"))
    if shown < len(hints):
        say("Run this again for the next one.")
        return
    ending = "That is every hint." if hints else "This question has no hints."
    if section:
        travels_alone = state.variant >= FIRST_ISSUED  # so a link to the lesson would be dead
        ending += f" The idea is in {section if travels_alone else section.link}."
    show_markdown(ending)


def reason(exercise_id: str, text: str) -> None:
    """Take a written reason. Outside coursework, offer the model answer and the rubric."""
    exercise = None if OWN_ID.fullmatch(str(exercise_id)) else find(exercise_id)
    if exercise and not exercise.rubric:
        raise CourseError(f"Exercise {exercise.id} asks for no written reason.")
    if state.hand_in:
        return
    require_id()
    if not isinstance(text, str) or not text.replace(REASON_PLACEHOLDER, "").strip():
        say(f"{exercise_id}: no reason written yet.")
        return
    if exercise:
        note_reason(exercise, state.variant)
    if not exercise or state.variant >= FIRST_ISSUED or not state.feedback:
        say(f"{exercise_id}: reason written. Save the notebook: it is marked from there.")
    else:
        model = paragraphs(explanation_of(exercise, state.variant), rubric_of(exercise))
        summary = (
            f"{exercise.id}: reason written. Open a model answer and the rubric, and mark yours."
        )
        show_markdown(f"<details><summary>{summary}</summary>\n\n{model}\n\n</details>")


def given(exercise_id: str, variant: int | None = None) -> Given:
    """A fresh copy of an exercise's numbers and data: this notebook's, or another variant's."""
    exercise = find(exercise_id)
    if not isinstance(exercise, Calculation):
        raise CourseError(f"Exercise {exercise.id} has no data: it is all in the question.")
    if variant is None:
        require_id()
    return for_learner(data_of(exercise, state.variant if variant is None else variant))


def use_variant(variant: int, *, feedback: bool = True, shuffled: bool = False) -> None:
    """Switch to one student's numbers. The grader ignores this call and follows its key."""
    if state.hand_in is None:
        state.variant, state.feedback, state.shuffled = variant, feedback, shuffled
        state.awaiting_id = False
