"""A quiz: questions from several lessons, unnamed, with all feedback held to the end."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from mlevalkit_course.attempts import note_attempt, record_folder, timestamp
from mlevalkit_course.errors import CourseError
from mlevalkit_course.questions.catalogue import find
from mlevalkit_course.questions.judging import Verdict
from mlevalkit_course.questions.lesson_links import LessonSection, section_for
from mlevalkit_course.questions.question import Question, question
from mlevalkit_course.showing import as_markdown, in_notebook
from mlevalkit_course.study.next_question import fresh_question, quiz_exercises, seeded
from mlevalkit_course.study.progress import Lessons, record
from mlevalkit_course.study.screens import Screen
from mlevalkit_course.study.sitting import Sitting, reply_to

FORMAT_VERSION = 1
FILE_NAME = "mlevalkit-quiz.jsonl"
LARGEST = 100
SKIPPED = Verdict(False, "Skipped.")


class Quiz(Sitting):
    """A quiz under way. `question` is the present one, and `score` is None until the end."""

    plain_calls = "With `q = quiz(...)`, go on by `q.answer(...)`, `q.skip()` or `q.back()`."
    still = "### Quiz\n\nRun this cell to go on from where you stopped, or to see your results."

    def __init__(self, lessons: Lessons, size: int, seed: int | None = None) -> None:
        if isinstance(size, bool) or not isinstance(size, int) or not 1 <= size <= LARGEST:
            raise CourseError(f"size is {size!r}. Give a whole number from 1 to {LARGEST}.")
        if lessons is not None:
            lessons = [deck[0].lesson for deck in record().quiz_decks(lessons)]
        self._lessons, self._size, self._rng = lessons, size, seeded(seed)
        self._asked = f"lessons={lessons}, size={size}, seed={seed}"
        self._asks_before_the_end = True
        self._start()

    def _start(self) -> None:
        chosen = quiz_exercises(record().quiz_decks(self._lessons), self._size, self._rng)
        self.questions = [fresh_question(each, self._rng) for each in chosen]
        self._verdicts, self._typed = [SKIPPED] * len(chosen), [""] * len(chosen)
        self._started, self._place, self._finished, self._remark = timestamp(), 0, False, ""

    @property
    def question(self) -> Question | None:
        return next(iter(self.questions[self._place :]), None)

    @property
    def score(self) -> int | None:
        return sum(verdict.correct for verdict in self._verdicts) if self._finished else None

    def act(self, action: str, typed: Any = "", reason: str = "") -> None:
        self._remark = ""
        if action not in self.screen().buttons:
            return
        if action == "new":
            self._start()
        elif action == "back":
            self._place -= 1
        elif self.question is None:
            self._finish()
        elif action == "skip" or self._take(self.question, typed):
            self._place += 1
        if self.question is None and (all(self._typed) or not self._asks_before_the_end):
            self._finish()
        self._save()

    def _take(self, posed: Question, typed: Any) -> bool:
        if self._typed[self._place] and isinstance(typed, str) and not typed.strip():
            return True
        verdict = posed.check(typed)
        if verdict.understood:
            self._verdicts[self._place], self._typed[self._place] = verdict, str(typed)[:200]
        else:  # a typing error costs nothing, and gives nothing away
            words = verdict.message.removeprefix("Not yet. ")
            self._remark = as_markdown(words.replace("not answered yet.", "Answer it, or skip it."))
        return verdict.understood

    def _finish(self) -> None:
        """Until now, the record would have given the marks away."""
        self._finished = True
        for each, marked in zip(self.questions, self._verdicts, strict=True):
            note_attempt(find(each.id), each.variant, marked, quiz=self._started)

    def _save(self) -> None:
        """One line for each way of calling `quiz`. Lines that are not this quiz's are kept."""
        if not (folder := record_folder()):
            return
        answers = [
            {"question": each.id, "variant": each.variant, "typed": typed, "verdict": asdict(mark)}
            for each, typed, mark in zip(self.questions, self._typed, self._verdicts, strict=True)
        ]
        progress = {"started": self._started, "place": self._place, "finished": self._finished}
        line = self._opening() + json.dumps(progress | {"answers": answers})[1:].encode()
        others = [each for each in _stored_lines() if not each.startswith(self._opening())]
        with suppress(OSError):  # it goes on in memory, and record() reports such a folder
            draft = folder / f"{FILE_NAME}.draft"
            draft.write_bytes(b"\n".join([*others, line, b""]))
            draft.replace(folder / FILE_NAME)

    def _opening(self) -> bytes:
        return (
            json.dumps({"format_version": FORMAT_VERSION, "call": self._asked})[:-1].encode()
            + b", "
        )

    def resume(self, even_if_finished: bool) -> None:
        for line in (each for each in _stored_lines() if each.startswith(self._opening())):
            with suppress(ValueError, TypeError, KeyError):  # damaged: the new quiz stands
                stored = json.loads(line)
                answers = stored["answers"]
                if even_if_finished or not stored["finished"]:
                    vars(self).update(
                        questions=[
                            question(e["question"], e["variant"], shuffled=True) for e in answers
                        ],
                        _verdicts=[Verdict(**each["verdict"]) for each in answers],
                        _typed=[each["typed"] for each in answers],
                        _started=stored["started"],
                        _place=int(stored["place"]),
                        _finished=stored["finished"],
                    )

    def screen(self) -> Screen:
        if self._finished:
            return Screen(self._results(), buttons={"new": "New quiz"})
        back = {"back": "Back"} if self._place else {}
        if not (posed := self.question):
            skipped = [str(place) for place, typed in enumerate(self._typed, 1) if not typed]
            words = (
                f"### Finish the quiz?\n\nSkipped, and so counted as wrong: {', '.join(skipped)}."
            )
            prompt = "Press Enter to finish"
            return Screen(words, box="line", prompt=prompt, buttons={"answer": "Finish", **back})
        heading = f"### Question {self._place + 1} of {len(self.questions)}"
        earlier = self._typed[self._place]
        kept = earlier and f"You answered {as_markdown(earlier)}. Leave the box empty to keep that."
        return Screen(
            question="\n\n".join(filter(None, [heading, posed.wording])),
            reply=self._remark or kept,
            box="line",
            prompt="A letter" if posed.options else "Your answer, such as 0.75 or 3/4",
            buttons={"answer": "Answer", "skip": "Skip", **back},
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

    def _call(self, action: str, typed: Any = "", reason: str = "") -> None:
        self._asks_before_the_end = False  # a call is no double click
        super()._call(action, typed)

    def answer(self, answer: Any) -> None:
        """Answer the present question, and go on to the next."""
        self._call("answer", answer)

    def skip(self) -> None:
        self._call("skip")

    def back(self) -> None:
        self._call("back")


def _stored_lines() -> list[bytes]:
    with suppress(OSError):
        if folder := record_folder():
            return (folder / FILE_NAME).read_bytes().splitlines()
    return []


def quiz(
    lessons: Lessons = None,
    size: int = 10,
    *,
    plain: bool = False,
    seed: int | None = None,
    new: bool = False,
) -> Quiz:
    """A quiz on these lessons: by default those that you have begun, or else 01 to 07.

    In a notebook the same call goes on with an unfinished quiz, even after a restart, unless `new`.
    With `plain`, or outside a notebook, there is no answer box: call the result's methods.
    """
    sitting, has_box = Quiz(lessons, size, seed), in_notebook() and not plain
    if not new and in_notebook() and (has_box or seed is None):  # a program expects question 1
        sitting.resume(even_if_finished=has_box)
    sitting.show(plain)
    return sitting
