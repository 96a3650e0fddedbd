"""A quiz: questions from several lessons, unnamed, with all feedback held to the end."""

import random
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from mlevalkit.course.bank.catalogue import exercises_of, find
from mlevalkit.course.bank.lesson_links import LessonSection, section_for
from mlevalkit.course.bank.question import Question
from mlevalkit.course.errors import CourseError
from mlevalkit.course.judging import Verdict
from mlevalkit.course.notebooks.showing import as_markdown
from mlevalkit.course.study.attempts import note_attempt
from mlevalkit.course.study.next_question import CORE, fresh_question, lessons_met, quiz_exercises
from mlevalkit.course.study.progress import record
from mlevalkit.course.study.screens import Screen
from mlevalkit.course.study.sitting import Sitting, reply_to

LARGEST = 100
SKIPPED = Verdict(False, "Skipped.")


class Quiz(Sitting):
    """A quiz under way. `question` is the present one, and `score` is None until the end."""

    plain_calls = "With `q = quiz(...)`, go on by `q.answer(...)` or `q.skip()`."

    def __init__(
        self, lessons: Iterable[int | str] | int | None, size: int, seed: int | None = None
    ) -> None:
        if isinstance(size, bool) or not isinstance(size, int) or not 1 <= size <= LARGEST:
            raise CourseError(f"size is {size!r}. Give a whole number from 1 to {LARGEST}.")
        if lessons is None:
            lessons = lessons_met(record()) or CORE
        named = [lessons] if isinstance(lessons, int | str) else dict.fromkeys(lessons)
        chosen = [lesson for lesson in named if exercises_of(lesson)]
        if not chosen:
            raise CourseError("Name a lesson or more, as in quiz(lessons=range(1, 8)).")
        rng = random.Random(seed)
        self.questions = [fresh_question(each, rng) for each in quiz_exercises(chosen, size, rng)]
        self._verdicts: list[Verdict] = []
        self._remark = ""

    @property
    def question(self) -> Question | None:
        return next(iter(self.questions[len(self._verdicts) :]), None)

    @property
    def score(self) -> int | None:
        return None if self.question else sum(verdict.correct for verdict in self._verdicts)

    def act(self, action: str, typed: Any = "") -> None:
        if not (posed := self.question):
            return
        verdict = posed.check(typed) if action == "answer" else SKIPPED
        if not verdict.understood:  # a typing error costs nothing, and gives nothing away
            words = verdict.message.removeprefix("Not yet. ")
            self._remark = as_markdown(words.replace("not answered yet.", "Answer it, or skip it."))
            return
        self._remark = ""
        self._verdicts.append(verdict)
        if self.question is None:  # until now, the record would have given the marks away
            for each, marked in zip(self.questions, self._verdicts, strict=True):
                note_attempt(each.id, each.variant, marked.correct, marked.slip)

    def screen(self) -> Screen:
        if not (posed := self.question):
            return Screen(self._results())
        heading = f"### Question {len(self._verdicts) + 1} of {len(self.questions)}"
        return Screen(
            question="\n\n".join(filter(None, [heading, posed.wording])),
            reply=self._remark,
            box="line",
            prompt="A letter" if posed.options else "Your answer, such as 0.75 or 3/4",
            buttons={"answer": "Answer", "skip": "Skip"},
        )

    def _results(self) -> str:
        to_reread: dict[LessonSection, list[str]] = defaultdict(list)
        details = []
        for number, (posed, verdict) in enumerate(
            zip(self.questions, self._verdicts, strict=True), 1
        ):
            if not verdict.correct and (section := section_for(find(posed.id), verdict.slip)):
                to_reread[section].append(posed.id)
            worked = f"{posed.wording}\n\n{posed.solution}"
            details += [
                f"**{number}. {posed.title}** ({posed.id}) {reply_to(verdict)}",
                "<details><summary>The question and its solution</summary>",
                f"{worked}\n\n</details>",
            ]
        advice = [
            f'- Reread {section.link}, then run `practise("{ids[0]}")`.'
            for section, ids in sorted(to_reread.items(), key=lambda item: -len(item[1]))
        ]
        summary = "\n".join(advice) or "Nothing to reread."
        return "\n\n".join([f"### {self.score} of {len(self.questions)} right", summary, *details])

    def answer(self, answer: Any) -> None:
        """Answer the present question, and go on to the next."""
        self._call("answer", answer)

    def skip(self) -> None:
        self._call("skip")


def quiz(
    lessons: Iterable[int | str] | int | None = None,
    size: int = 10,
    *,
    plain: bool = False,
    seed: int | None = None,
) -> Quiz:
    """A quiz on these lessons: by default those that you have begun, or else 01 to 07.

    With `plain`, or outside a notebook, there is no answer box: call the result's methods.
    """
    sitting = Quiz(lessons, size, seed)
    sitting.show(plain)
    return sitting
