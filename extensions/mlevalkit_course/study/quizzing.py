"""A quiz: questions from several lessons, unnamed, with all feedback held to the end."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from mlevalkit.support.writing import write_whole
from mlevalkit_course.attempts import note_attempt, record_folder, timestamp
from mlevalkit_course.errors import CourseError
from mlevalkit_course.questions import Question, Verdict, find
from mlevalkit_course.questions.lessons import LessonSection
from mlevalkit_course.showing import as_markdown, in_notebook
from mlevalkit_course.study.activity import Activity, reply_to
from mlevalkit_course.study.next_question import fresh_question, quiz_questions, seeded
from mlevalkit_course.study.progress import Lessons, decks_of, record
from mlevalkit_course.study.screens import Screen

FORMAT_VERSION = 2  # version 1 differs only in its verdicts
FILE_NAME = "mlevalkit-quiz.jsonl"
LARGEST = 100
SKIPPED = Verdict("blank", "Skipped.")


class Quiz(Activity):
    """A quiz under way. `question` is the present one, and `score` is None until the end."""

    plain_calls = "With `q = quiz(...)`, go on by `q.answer(...)`, `q.skip()` or `q.back()`."
    still = (
        "### Quiz\n\nTo go on from where you stopped, or to see your results, "
        "run the cells above this one, and then this one."
    )

    def __init__(self, lessons: Lessons, size: int, seed: int | None = None) -> None:
        if isinstance(size, bool) or not isinstance(size, int) or not 1 <= size <= LARGEST:
            raise CourseError(f"size is {size!r}. Give a whole number from 1 to {LARGEST}.")
        if lessons is not None:
            lessons = [deck[0].lesson for deck in decks_of(lessons)]
        self._lessons, self._size, self._rng = lessons, size, seeded(seed)
        self._asked = f"lessons={lessons}, size={size}, seed={seed}"
        self._asks_before_the_end = True
        self._start()

    def _chosen(self) -> list[Question]:
        return quiz_questions(record().quiz_decks(self._lessons), self._size, self._rng)

    def _start(self) -> None:
        chosen = self._chosen()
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
        elif verdict.status == "blank":
            self._remark = "Answer it, or skip it."
        else:  # a typing error costs nothing, and gives nothing away
            self._remark = as_markdown(verdict.detail)
        return verdict.understood

    def _finish(self) -> None:
        """Until now, the record would have given the marks away."""
        self._finished = True
        for each, marked in zip(self.questions, self._verdicts, strict=True):
            note_attempt(each, marked, quiz=self._started)

    def _save(self) -> None:
        """One line for each way of calling `quiz`. Lines that are not this quiz's are kept."""
        if not (folder := record_folder()):
            return
        answers = [
            {"question": each.id, "variant": each.variant, "typed": typed, "verdict": asdict(mark)}
            for each, typed, mark in zip(self.questions, self._typed, self._verdicts, strict=True)
        ]
        saved: dict[str, Any] = {
            "format_version": FORMAT_VERSION,
            "call": self._asked,
            "started": self._started,
        }
        saved |= {"place": self._place, "finished": self._finished, "answers": answers}
        others = [line for line in _stored_lines() if not self._read_own(line)]
        with suppress(OSError):  # it goes on in memory, and record() reports such a folder
            write_whole(folder / FILE_NAME, b"\n".join([*others, json.dumps(saved).encode(), b""]))

    def _read_own(self, line: bytes) -> dict[str, Any] | None:
        """What the line holds, if it is a quiz that was started by the same call."""
        with suppress(ValueError, TypeError, KeyError):
            saved: dict[str, Any] = json.loads(line)
            if saved["call"] == self._asked and saved["format_version"] <= FORMAT_VERSION:
                return saved
        return None

    def resume(self, even_if_finished: bool) -> None:
        for saved in filter(None, map(self._read_own, _stored_lines())):
            with suppress(ValueError, TypeError, KeyError):  # damaged: the new quiz stands
                if even_if_finished or not saved["finished"]:
                    self._restore(saved["answers"], saved["started"], int(saved["place"]))
                    self._finished = saved["finished"]

    def _restore(self, answers: list[dict[str, Any]], started: str, place: int) -> None:
        questions = [find(e["question"]).in_variant(e["variant"], shuffled=True) for e in answers]
        verdicts = [Verdict.from_stored(each["verdict"]) for each in answers]
        self._typed = [each["typed"] for each in answers]
        self.questions, self._verdicts = questions, verdicts
        self._started, self._place = started, place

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
            question="\n\n".join(filter(None, [heading, posed.wording, posed.task])),
            reply=self._remark or kept,
            box="line",
            prompt=posed.prompt,
            boards=posed.boards,
            choices=posed.choices,
            part_labels=posed.part_labels,
            has_answers=any(self._typed),
            buttons={"answer": "Answer", "skip": "Skip", **back},
        )

    def _advice(self) -> str:
        to_reread: dict[LessonSection, list[str]] = defaultdict(list)
        for posed, verdict in zip(self.questions, self._verdicts, strict=True):
            if not verdict.correct and (section := posed.taught_in(verdict.slip)):
                to_reread[section].append(posed.id)
        advice = [
            f'- Reread {section.link}, then run `practise("{ids[0]}")`.'
            for section, ids in sorted(to_reread.items(), key=lambda item: -len(item[1]))
        ]
        return "\n".join(advice) or "Nothing to reread."

    def _results(self) -> str:
        parts = [f"### {self.score} of {len(self.questions)} right", self._advice()]
        marked = zip(self.questions, self._verdicts, strict=True)
        for number, (posed, verdict) in enumerate(marked, start=1):
            parts += [
                f"**{number}. {posed.title}** ({posed.id}) {reply_to(verdict)}",
                "<details><summary>The question and its solution</summary>",
                f"{posed.wording}\n\n{posed.solution_over(verdict.given)}\n\n</details>",
            ]
        return "\n\n".join(parts)

    def open(self, plain: bool, new: bool) -> None:
        if not new:
            self.resume(even_if_finished=in_notebook() and not plain)
        self.show(plain)

    def _call(self, action: str, typed: Any = "", reason: str = "") -> None:
        self._asks_before_the_end = False  # only a button can be pressed by accident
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

    The same call goes on with an unfinished quiz, even after a restart, unless `new`.
    With `plain`, or outside a notebook, there is no answer box: call the result's methods.
    """
    activity = Quiz(lessons, size, seed)
    activity.open(plain, new)
    return activity
