"""What a learner calls from an exercise notebook."""

import numbers
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlevalkit_course.attempts import attempts_at, note_attempt, note_reason, solved_in
from mlevalkit_course.audits.question import Audit
from mlevalkit_course.errors import CourseError
from mlevalkit_course.kernel_state import state
from mlevalkit_course.notebooks.notebook_format import REASON_PLACEHOLDER
from mlevalkit_course.questions import OWN_ID, Question, Verdict, find, lesson_numbers, lesson_of
from mlevalkit_course.questions.catalogue import marked_turns
from mlevalkit_course.questions.given_data import Given
from mlevalkit_course.questions.loading import spelt_out
from mlevalkit_course.showing import (
    coloured,
    in_notebook,
    paragraphs,
    say,
    show_markdown,
    tick_or_cross,
    wrap,
)


def question(
    question_id: str | os.PathLike[str], variant: int | None = None, *, shuffled: bool | None = None
) -> Question:
    """A question, by its id or by the path of its file.

    Variant 0 has the public numbers; the default is this notebook's.
    With `shuffled`, a choice's options come in an order that depends on the variant.

    >>> question("01.1", variant=0).check(0.73).slip
    'recall-for-precision'
    """
    found = state.own.get(str(question_id).strip()) or find(question_id)
    if variant is None and found.is_turn:  # its lesson shows the public numbers
        posed = found
    elif variant is None:
        posed = found.in_variant(state.variant, state.shuffled if shuffled is None else shuffled)
    elif isinstance(variant, bool) or not isinstance(variant, numbers.Integral) or variant < 0:
        raise CourseError(f"variant is {variant!r}. Give a whole number, from 0 up.")
    else:
        posed = found.in_variant(int(variant), bool(shuffled))
    is_coursework = variant in (None, state.variant) or posed.variant.is_issued
    return replace(posed, sealed=True) if is_coursework and not state.feedback else posed


def questions(lesson: int | str | None = None) -> list[str]:
    """The ids of one lesson's exercises, or of every lesson's.

    >>> questions(lesson=4)[:2]
    ['04.1', '04.2']
    """
    lessons = lesson_numbers() if lesson is None else [lesson]
    return [name for number in lessons for name in lesson_of(number).exercise_ids]


def check(exercise_id: str, answer: Any) -> None:
    """Say whether an answer is right and, if it is not, what probably went wrong.

    >>> check("01.1", ...)
    01.1: not answered yet.
    """
    state.require_id()
    posed = _answered_with(exercise_id, answer)
    if state.hand_in:
        state.hand_in(posed.id, posed.observe(answer))
        return
    verdict = posed.check(answer)
    if verdict.understood and not (_is_in_solutions() or posed.is_as_supplied(answer)):
        note_attempt(posed, verdict, "hinted" if state.hints_shown[posed.id] else "answer")
    if verdict.status == "sealed" and OWN_ID.fullmatch(posed.id):
        say(f"{posed.id}: answered. This one is your instructor's, and is marked later.")
    elif verdict.opening:
        text, lead = wrap(f"{posed.id}: {verdict.message}"), f"{posed.id}: {verdict.headline}"
        sign = coloured(tick_or_cross(verdict.correct), verdict.correct)
        say(coloured(text[: len(lead)], verdict.correct) + text[len(lead) :])
        say(f"{sign} {_what_next(posed, verdict)}")
    else:
        say(wrap(f"{posed.id}: {verdict.message}"))
    if in_notebook() and not verdict.correct and (picture := posed.picture_of(verdict.given)):
        show_markdown(picture)


def _answered_with(question_id: str, answer: Any) -> Question:
    """Of a question that is only in the key, the answer's form is all that tells the kind."""
    if question_id in state.own or not OWN_ID.fullmatch(str(question_id)):
        return question(question_id)
    unseen = Audit.assigned(question_id) if isinstance(answer, dict) else spelt_out(question_id)
    return replace(unseen, sealed=True)


def _is_in_solutions() -> bool:
    """Running the worked solutions says nothing about the learner."""
    return Path("../solutions").is_dir() and Path("../solutions").samefile(".")


def _what_next(posed: Question, verdict: Verdict) -> str:
    if _is_in_solutions():
        return "A worked solution does not go on your record."
    if not posed.is_in_bank:
        can_hint = posed.hint_words and not verdict.correct
        return f'For a hint, run hint("{posed.id}").' if can_hint else ""
    lesson = lesson_of(posed.lesson)
    ids = set(marked_turns(lesson.number) if posed.is_turn else lesson.exercise_ids)
    solved = solved_in(attempts_at(ids)) & ids
    is_assignment = posed.shuffled  # its questions are not one lesson's
    count = "" if is_assignment else f"{len(solved)} of {len(ids)} solved."
    if not verdict.correct:
        call = "mk.hint" if posed.is_turn else "hint"
        return f'{count} For a hint, run {call}("{posed.id}").'.strip()
    if is_assignment:
        return "Save the notebook to keep this answer."
    is_unfinished = posed.id not in solved and posed.rubric
    return f"{count} Now write your reason below." if is_unfinished else count


def require(exercise_id: str, answer: Any) -> None:
    """Like `check`, but raise AssertionError unless the answer is right, as nbgrader needs."""
    posed = find(exercise_id)
    verdict = posed.check(answer)
    if not verdict.correct:
        raise AssertionError(f"{posed.id}: {verdict.message}")
    say(wrap(f"{posed.id}: {verdict.message}"))


def hint(exercise_id: str) -> None:
    """Show one more hint than last time."""
    posed = question(exercise_id)
    hints = posed.bare_hints
    state.hints_shown[posed.id] += 1
    shown, section = state.hints_shown[posed.id], posed.taught_in()
    for number, text in enumerate(hints[:shown], start=1):
        say(wrap(f"Hint {number} of {len(hints)}: {text}"))
    if shown < len(hints):
        say("Run this again for the next one.")
        return
    ending = "That is every hint." if hints else "This question has no hints."
    if section:
        travels_alone = state.variant.is_issued  # so a link to the lesson would be dead
        ending += f" The idea is in {section if travels_alone else section.link}."
    show_markdown(ending)


def reason(exercise_id: str, text: str) -> None:
    """Take a written reason. Outside coursework, offer the model answer and the rubric."""
    posed = None if OWN_ID.fullmatch(str(exercise_id)) else question(exercise_id)
    if posed and not posed.rubric:
        raise CourseError(f"Exercise {posed.id} asks for no written reason.")
    if state.hand_in:
        return
    state.require_id()
    if not isinstance(text, str) or not text.replace(REASON_PLACEHOLDER, "").strip():
        say(f"{exercise_id}: no reason written yet.")
        return
    if posed:
        note_reason(posed)
    if not posed or not posed.shows_solution:
        say(f"{exercise_id}: reason written. Save the notebook: it is marked from there.")
    else:
        model = paragraphs(posed.explanation, posed.rubric_in_words)
        summary = f"{posed.id}: reason written. Open a model answer and the rubric, and mark yours."
        show_markdown(f"<details><summary>{summary}</summary>\n\n{model}\n\n</details>")


def given(exercise_id: str, variant: int | None = None) -> Given:
    """A fresh copy of an exercise's numbers and data: this notebook's, or another variant's."""
    data = question(exercise_id, variant).given
    if not vars(data):
        raise CourseError(f"Exercise {exercise_id} has no data: it is all in the question.")
    if variant is None:
        state.require_id()
    return data
