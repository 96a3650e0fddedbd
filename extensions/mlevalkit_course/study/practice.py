"""Practice without end: a question on fresh numbers, hints, the solution, and then another."""

from dataclasses import replace
from typing import Any

from mlevalkit_course.attempts import note_attempt, note_reason
from mlevalkit_course.errors import CourseError
from mlevalkit_course.questions import Question, Verdict, exercises_of, find
from mlevalkit_course.study.activity import Activity, check_typed, reply_to
from mlevalkit_course.study.next_question import (
    Turn,
    fresh_question,
    next_question,
    practice_pool,
    seeded,
)
from mlevalkit_course.study.progress import Record, can_be_done_here, record
from mlevalkit_course.study.screens import Screen

NOT_COUNTED = "You had seen the solution, so this does not count as solved. New numbers will count."


class SingleQuestion(Activity):
    """One question, with its hints and, after an attempt, its solution."""

    def __init__(self, posed: Question) -> None:
        self._pose(posed)

    def _pose(self, posed: Question) -> None:
        self.question, self._starter = posed, posed.starter
        self.verdict: Verdict | None = None
        self._first_was_right: bool | None = None
        self._hints, self._attempted, self._solution, self._remark = 0, False, "", ""
        self._was_right = False

    def act(self, action: str, typed: Any = "", reason: str = "") -> None:
        self._remark = ""
        self._keep_reason(action, reason)
        if action == "answer":
            self._answer(typed, reason.strip())
        elif action == "hint":
            self._hints += 1
        elif action == "solution" and self._attempted:
            self._solution = self.question.solution_over(self.verdict.given if self.verdict else "")
        elif action == "solution":
            self._remark = "Make one attempt first. Even a wrong one helps you to remember."

    def _keep_reason(self, action: str, reason: str) -> None:
        if self.question.rubric and reason.strip() and action in ("answer", "another"):
            note_reason(self.question)

    def _answer(self, typed: Any, reason: str) -> None:
        posed = self.question
        if not posed.boxes:  # it has only a written answer
            self._attempted = bool(reason)
            self._solution = posed.solution if reason else self._solution
            self._remark = "" if reason else "Write your answer first."
            return
        verdict = check_typed(posed, typed)
        if verdict.status != "blank":
            self.verdict, self._attempted = verdict, True
        elif self.verdict and self.verdict.correct and reason:
            verdict = self.verdict
        else:
            self.verdict, self._remark = None, "There is no answer yet."
            return
        if verdict.understood:
            is_copied = self._solution and not self._was_right
            kind = "copied" if is_copied else "hinted" if self._hints else "answer"
            note_attempt(posed, verdict, kind)
            self._was_right |= verdict.correct and not is_copied
            self._remark = NOT_COUNTED if verdict.correct and is_copied else ""
            if self._first_was_right is None:
                self._first_was_right = verdict.correct and kind == "answer"
        if verdict.correct and posed.rubric and not reason:
            self._remark = self._remark or "To finish, write your reason and check again."
        elif verdict.correct:
            self._solution = posed.solution_over(verdict.given)

    def screen(self) -> Screen:
        posed = self.question
        hints = [] if self._solution else posed.hints[: self._hints]
        is_marked = self.verdict and not (self.verdict.correct or self._solution)
        reply = [
            self._remark,
            posed.picture_of(self.verdict.given) if self.verdict and is_marked else "",
        ]
        reply += [f"**Hint {n} of {len(posed.hints)}.** {text}" for n, text in enumerate(hints, 1)]
        reply += [f"#### Solution\n\n{self._solution}" if self._solution else ""]
        parts = [f"### {posed.id} {posed.title}", posed.wording, posed.task]
        return Screen(
            question="\n\n".join(filter(None, parts)),
            verdict=reply_to(self.verdict) if self.verdict else "",
            reply="\n\n".join(filter(None, reply)),
            box="code" if posed.starter else "line" if posed.boxes else "reason",
            boards=posed.boards,
            choices=posed.choices,
            part_labels=posed.part_labels,
            starter=self._starter,
            prompt=posed.prompt,
            buttons={"answer": "Check", "hint": "Hint", "solution": "Solution"},
            asks_reason=bool(posed.rubric),
        )


class Practice(SingleQuestion):
    """A round of practice. `question` is the present one, and `verdict` the latest reply."""

    def __init__(
        self, question_id: str | None, lesson: int | str | None, seed: int | None = None
    ) -> None:
        self._asked_for, self._rng = (question_id, lesson), seeded(seed)
        self._turns: list[Turn] = []
        self._last_variants: dict[str, int] = {}
        self._move_on()

    @property
    def plain_calls(self) -> str:  # type: ignore[override]
        answer = '..., reason="..."' if self.question.rubric else "..."
        return (
            f"With `p = practise(...)`, go on by `p.answer({answer})`, `p.hint()`, "
            "`p.solution()` and `p.another()`."
        )

    def act(self, action: str, typed: Any = "", reason: str = "") -> None:
        is_blank = isinstance(typed, str) and not typed.strip()
        stays = self.question.boards or self.question.part_labels  # in its box, once it is checked
        is_done = is_blank or bool(self.verdict and self.verdict.correct and stays)
        if not (action == "another" or (action == "answer" and is_done and self._solution)):
            super().act(action, typed, reason)
            return
        self._keep_reason(action, reason)  # before the box is cleared
        last = self.question
        self._turns.append(Turn(last.id, self._first_was_right))
        if self._asked_for[0] and not last.varies and last.lesson:
            self._asked_for = (None, last.lesson)  # it has no other numbers
        self._move_on()
        if self.question.id == last.id and last.starter and isinstance(typed, str) and not is_blank:
            self._starter = typed.replace(f"={last.variant})", f"={self.question.variant})")

    def _move_on(self) -> None:
        so_far = record()
        question = next_question(pool_for(*self._asked_for, so_far), so_far, self._turns)
        latest = so_far.latest.get(question.id)
        last = self._last_variants.get(question.id, latest.variant if latest else None)
        self._pose(fresh_question(question, self._rng, last))
        self._last_variants[question.id] = self.question.variant

    def screen(self) -> Screen:
        screen = super().screen()
        prompt = "Press Enter for another" if self._solution else screen.prompt
        buttons = screen.buttons | {"another": "Another"}
        return replace(screen, prompt=prompt, buttons=buttons)

    def answer(self, answer: Any, reason: str = "") -> None:
        """Check an answer: a number, a letter or a function. A decision takes a `reason` too."""
        self._call("answer", answer, reason)

    def hint(self) -> None:
        self._call("hint")

    def solution(self) -> None:
        self._call("solution")

    def another(self) -> None:
        self.act("another")
        if self.redraw:
            self.redraw()
        self.show(plain=True)


def pool_for(question_id: str | None, lesson: int | str | None, so_far: Record) -> list[Question]:
    if question_id is not None and lesson is not None:
        raise CourseError('Name a question or a lesson: practise("04.1") or practise(lesson=4).')
    if isinstance(lesson, range | list | tuple):
        raise CourseError("Name one lesson, or none: practise() takes all that you have begun.")
    if isinstance(question_id, int):
        raise CourseError(f"For a whole lesson, write practise(lesson={question_id}).")
    if question_id is not None:
        if not can_be_done_here(asked := find(question_id)):
            raise CourseError(f"{asked.id} needs {asked.needs[0]}. Practise it in the notebook.")
        return [asked]
    if lesson is not None and not exercises_of(lesson):
        raise CourseError(f"Lesson {lesson} has no exercises. Start with practise(lesson=1).")
    pool = practice_pool(so_far) if lesson is None else exercises_of(lesson)
    return [each for each in pool if each.has_judge and can_be_done_here(each)]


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
