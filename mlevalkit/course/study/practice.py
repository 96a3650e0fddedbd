"""Practice without end: a question on fresh numbers, hints, the solution, and then another."""

import random
import sys
from dataclasses import replace
from typing import Any

from mlevalkit.course.bank.catalogue import exercises_of, find
from mlevalkit.course.bank.kinds import Exercise
from mlevalkit.course.bank.question import Question
from mlevalkit.course.errors import CourseError
from mlevalkit.course.judging import Verdict
from mlevalkit.course.study.attempts import note_attempt
from mlevalkit.course.study.next_question import fresh_question, next_exercise, practice_pool
from mlevalkit.course.study.progress import record
from mlevalkit.course.study.screens import Screen
from mlevalkit.course.study.sitting import Sitting, check_typed, reply_to

IN_BROWSER = sys.platform == "emscripten"  # where numpy is the only library


class Attempting(Sitting):
    """One question, with its hints and, after an attempt, its solution."""

    def __init__(self, posed: Question) -> None:
        self._pose(posed)

    def _pose(self, posed: Question) -> None:
        self.question = posed
        self.verdict: Verdict | None = None
        self._hints, self._attempted, self._solution, self._remark = 0, False, "", ""

    def act(self, action: str, typed: Any = "") -> None:
        self._remark = ""
        if action == "answer":
            self._answer(typed)
        elif action == "hint":
            self._hints += 1
        elif action == "solution" and self._attempted:
            self._solution = self.question.solution
        elif action == "solution":
            self._remark = "Make one attempt first: even a wrong one makes the solution stick."

    def _answer(self, typed: Any) -> None:
        posed = self.question
        verdict = check_typed(posed, typed)
        if verdict.message == "not answered yet.":
            self.verdict, self._remark = None, "There is no answer yet."
            return
        self.verdict = verdict
        if verdict.understood and not self._solution:  # a copied solution proves nothing
            self._attempted = True
            note_attempt(posed.id, posed.variant, verdict.correct, verdict.slip)
        if verdict.correct:
            self._solution = posed.solution

    def screen(self) -> Screen:
        posed = self.question
        hints = [] if self._solution else posed.hints[: self._hints]
        reply = [reply_to(self.verdict) if self.verdict else "", self._remark]
        reply += [f"**Hint {n} of {len(posed.hints)}.** {text}" for n, text in enumerate(hints, 1)]
        reply += [f"#### Solution\n\n{self._solution}" if self._solution else ""]
        parts = [f"### {posed.id} {posed.title}", posed.wording]
        return Screen(
            question="\n\n".join(filter(None, parts)),
            reply="\n\n".join(filter(None, reply)),
            box="code" if posed.starter else "line",
            starter=posed.starter,
            prompt="A letter" if posed.options else "Your answer, such as 0.75 or 3/4",
            buttons={"answer": "Check", "hint": "Hint", "solution": "Solution"},
        )


class Practice(Attempting):
    """A sitting of practice. `question` is the present one, and `verdict` the latest reply."""

    plain_calls = (
        "With `p = practise(...)`, go on by `p.answer(...)`, `p.hint()`, `p.solution()` "
        "and `p.another()`."
    )

    def __init__(
        self, question_id: str | None, lesson: int | str | None, seed: int | None = None
    ) -> None:
        self._asked_for, self._rng = (question_id, lesson), random.Random(seed)
        self._shown: list[str] = []
        self._last_variants: dict[str, int] = {}
        self.act("another")

    def act(self, action: str, typed: Any = "") -> None:
        is_blank = isinstance(typed, str) and not typed.strip()
        if action == "another" or (action == "answer" and is_blank and self._solution):
            exercise = next_exercise(pool_for(*self._asked_for), record(), self._shown)
            self._pose(fresh_question(exercise, self._rng, self._last_variants.get(exercise.id, 0)))
            self._shown.append(exercise.id)
            self._last_variants[exercise.id] = self.question.variant
        else:
            super().act(action, typed)

    def screen(self) -> Screen:
        screen = super().screen()
        prompt = "Press Enter for another" if self._solution else screen.prompt
        buttons = screen.buttons | {"another": "Another"}
        return replace(screen, prompt=prompt, buttons=buttons)

    def answer(self, answer: Any) -> None:
        """Check an answer: a number, a letter or a function."""
        self._call("answer", answer)

    def hint(self) -> None:
        self._call("hint")

    def solution(self) -> None:
        self._call("solution")

    def another(self) -> None:
        self.act("another")
        if self.redraw:
            self.redraw()
        self.show(plain=True)


def pool_for(question_id: str | None, lesson: int | str | None) -> list[Exercise]:
    if question_id is not None and lesson is not None:
        raise CourseError('Name a question or a lesson: practise("04.1") or practise(lesson=4).')
    if isinstance(question_id, int):
        raise CourseError(f"For a whole lesson, write practise(lesson={question_id}).")
    if question_id is not None:
        if IN_BROWSER and (needs := find(question_id).needs):
            raise CourseError(f"{question_id} needs {needs[0]}. Practise it in the notebook.")
        return [find(question_id)]
    if lesson is not None and not exercises_of(lesson):
        raise CourseError(f"Lesson {lesson} has no exercises. Start with practise(lesson=1).")
    pool = practice_pool(record()) if lesson is None else exercises_of(lesson)
    return [each for each in pool if not (each.needs and IN_BROWSER)]


def practise(
    question_id: str | None = None,
    *,
    lesson: int | str | None = None,
    plain: bool = False,
    seed: int | None = None,
) -> Practice:
    """Practise one question, one lesson, or what your record says that you need most.

    With `plain`, or outside a notebook, there is no answer box: call the result's methods.
    """
    practice = Practice(question_id, lesson, seed)
    practice.show(plain)
    return practice
