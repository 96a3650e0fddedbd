"""What the attempts add up to: what is solved, weak and due, and what to do next."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlevalkit_course.attempts import (
    FILE_NAME,
    Attempt,
    read_attempts,
    record_folder,
    solved_in,
)
from mlevalkit_course.audits.history import audit_history
from mlevalkit_course.errors import CourseError
from mlevalkit_course.kernel_state import state
from mlevalkit_course.questions import (
    Lesson,
    Question,
    all_lessons,
    exercises_of,
    find,
    lesson_numbers,
    lesson_of,
    turns_of,
)
from mlevalkit_course.questions.catalogue import marked_turns
from mlevalkit_course.showing import as_markdown, as_plain_text
from mlevalkit_course.study.mastery import Mastery, Skill, skill_of, traced_questions

IN_BROWSER = sys.platform == "emscripten"  # where numpy is the only library
CORE = range(1, 8)
MOST_LISTED = 5
Lessons = Iterable[int | str] | int | None


def can_be_done_here(question: Question) -> bool:
    return not (question.needs and IN_BROWSER)


def decks_of(lessons: Iterable[int | str] | int) -> list[list[Question]]:
    """Each lesson's questions that take no code."""
    named = lessons if isinstance(lessons, Iterable) and not isinstance(lessons, str) else [lessons]
    decks = [
        [each for each in exercises_of(number) if each.is_by_hand]
        for number in dict.fromkeys(lesson_of(each).number for each in named)
    ]
    if not any(decks):
        raise CourseError("Name a lesson or more, as in lessons=range(1, 8).")
    return list(filter(None, decks))


@dataclass(frozen=True)
class Habit:
    """A slip that was made more than once, and has not been put right on fresh numbers since."""

    slip: str
    times: int
    causes: dict[str, str]  # in words, by question, the latest first

    @property
    def questions(self) -> list[str]:
        return list(self.causes)


class ExpectedScore(NamedTuple):
    """Out of the exam's size. The range holds at least 8 in 10 of the model's simulated scores."""

    score: float
    low: int
    high: int
    claimed: float  # the share that it holds: scores are whole numbers, so it is seldom just 0.8


@dataclass(frozen=True, repr=False)
class Record:
    """A learner's progress. `solved` and `tried` hold exercises' ids, and do not overlap."""

    attempts: list[Attempt]
    skipped: int = 0  # lines that could not be read
    lessons: Lessons = None  # of the exam whose score is shown
    now: datetime = field(default_factory=lambda: datetime.now(UTC))

    @cached_property
    def evidence(self) -> list[Attempt]:
        """The first attempt on each set of numbers."""
        first: dict[tuple[str, int], Attempt] = {}
        for each in self.attempts:
            if each.kind != "reason":
                first.setdefault((each.question, each.variant), each)
        return list(first.values())

    @cached_property
    def latest(self) -> dict[str, Attempt]:
        """Each question's latest evidence."""
        return {each.question: each for each in self.evidence}

    @cached_property
    def mastery(self) -> Mastery:
        return Mastery(self.evidence, self.now)

    @cached_property
    def solved(self) -> set[str]:
        return solved_in(self.attempts)

    @property
    def ever_right(self) -> set[str]:
        return {each.question for each in self.attempts if each.correct}

    @property
    def last_met(self) -> dict[str, str]:
        return {each.question: each.at for each in self.attempts}

    @property
    def tried(self) -> set[str]:
        return set(self.latest) - self.solved

    def skills(self, state: str) -> list[Skill]:
        """Those that are "weak", "due" or "strong", the least known first."""
        chosen = [skill for skill in self.mastery.skills if skill.state == state]
        return sorted(chosen, key=lambda skill: skill.known)

    @cached_property
    def habits(self) -> list[Habit]:
        """The most frequent first."""
        made: dict[str, dict[tuple[int, str], Attempt]] = defaultdict(dict)
        met: set[tuple[str, int]] = set()
        for each in self.attempts:
            if each.slip and each.question in traced_questions():
                made[each.question].setdefault((each.variant, each.slip), each)
            elif each.is_unaided and (each.question, each.variant) not in met:
                made.pop(each.question, None)
            met |= set() if each.kind == "reason" else {(each.question, each.variant)}
        by_slip: dict[str, list[Attempt]] = defaultdict(list)
        for each in sorted(
            (each for kept in made.values() for each in kept.values()), reverse=True
        ):
            by_slip[each.slip].append(each)
        habits = [
            Habit(slip, len(times), {each.question: _in_words(each) for each in times})
            for slip, times in by_slip.items()
            if len(times) > 1
        ]
        return sorted(habits, key=lambda habit: -habit.times)

    @cached_property
    def quizzes(self) -> list[list[Attempt]]:
        """The answers of each finished quiz, oldest first."""
        answers: dict[str, dict[tuple[str, int], Attempt]] = defaultdict(dict)
        for each in (each for each in self.attempts if each.quiz):
            answers[each.quiz].setdefault((each.question, each.variant), each)
        return [list(each.values()) for each in answers.values()]

    @property
    def lessons_begun(self) -> list[Lesson]:
        begun = {question.partition(".")[0] for question in self.latest}
        return [lesson for lesson in all_lessons() if lesson.number in begun]

    @property
    def lessons_met(self) -> list[str]:
        return [lesson.number for lesson in self.lessons_begun if lesson.exercise_ids]

    def quiz_decks(self, lessons: Lessons) -> list[list[Question]]:
        """By default, of the lessons begun."""
        if lessons is None:
            lessons = (
                self.lessons_met
                or [n for n in lesson_numbers() if int(n) in CORE]
                or lesson_numbers()
            )
        return decks_of(lessons)

    def expected_score(self, lessons: Lessons = None, size: int = 10) -> ExpectedScore:
        """The score to expect today on a quiz or an exam of `size` questions from these lessons."""
        if size < 1:
            raise CourseError(f"size is {size!r}. Give the number of questions in the exam.")
        scores = self.mastery.exam_scores(self.quiz_decks(lessons), size)
        low, high = map(int, np.quantile(scores, [0.1, 0.9], method="inverted_cdf"))
        held = (low <= scores) & (scores <= high)
        return ExpectedScore(float(scores.mean()), low, high, float(held.mean()))

    @property
    def next_step(self) -> str:
        """One thing to do, in Markdown. It can be done where the learner is."""
        for habit in self.habits:
            for each in filter(can_be_done_here, map(find, habit.questions)):
                return f'Reread {_link_for(each.id, habit.slip)}, then run `practise("{each.id}")`.'
        for skill in self.skills("weak"):
            if question_id := _to_practise(skill):
                return f'Reread {skill.section.link}, then run `practise("{question_id}")`.'
        copied = {each.question for each in self.attempts if each.correct and each.kind == "copied"}
        for lesson in self.lessons_begun:
            for each in filter(can_be_done_here, exercises_of(lesson.number)):
                if each.id not in self.solved | copied:
                    task = "Write your reason for" if each.id in self.ever_right else "Do"
                    return f"{task} [exercise {each.id}](../exercises/{lesson.notebook}.ipynb)."
        for skill in self.skills("due"):
            if question_id := _to_practise(skill):
                return f'To refresh {skill.section.link}, run `practise("{question_id}")`.'
        reached = max((lesson.number for lesson in self.lessons_begun), default="")
        fresh = [lesson for lesson in all_lessons() if lesson not in self.lessons_begun]
        for lesson in [each for each in fresh if each.number > reached] + fresh:
            if lesson.exercise_ids or not reached:
                link = f"../notebooks/{lesson.notebook}.ipynb"
                return f"Start [lesson {lesson.number}: {lesson.title}]({link})."
        return "You have reached the end. Run `quiz()` to see how much you remember."

    def _repr_markdown_(self) -> str:
        return self.markdown_around(self._table())

    def markdown_around(self, overview: str) -> str:
        """The whole record, with this account of the lessons."""
        parts = [f"**Next:** {self.next_step}", self._exam(), *self._skills(), *self._slips()]
        parts += [self._quizzes(), overview, audit_history().markdown, *self._remarks()]
        return "\n\n".join(filter(None, parts))

    def __repr__(self) -> str:
        return as_plain_text(self._repr_markdown_())

    def _exam(self) -> str:
        if not any(each.is_by_hand for n in self.lessons_met for each in exercises_of(n)):
            return ""
        numbers = sorted(deck[0].lesson for deck in self.quiz_decks(self.lessons))
        expected = self.expected_score(numbers)
        unmet = [each for each in numbers if each not in self.lessons_met]
        return (
            f"**In an exam on {_lessons_in_words(numbers)} today, expect about "
            f"{expected.score:.0f} of 10.** The chance of a score from {expected.low} to "
            f"{expected.high} is about {5 * round(20 * expected.claimed):.0f}%."
        ) + (
            f" You have answered nothing from {_lessons_in_words(unmet)}, so this assumes that "
            "you know that part as well as the rest."
            if unmet
            else ""
        )

    def _skills(self) -> list[str]:
        parts = []
        for name, heading in [("weak", "Weak."), ("due", "Due. You knew these a while ago.")]:
            skills = self.skills(name)
            lines = [
                f"- {skill.section.link}: {sum(each.is_unaided for each in skill.attempts)} of "
                f"{len(skill.attempts)} right at the first try."
                for skill in skills[:MOST_LISTED]
            ]
            lines += [f"- And {len(skills) - MOST_LISTED} more."] if skills[MOST_LISTED:] else []
            parts += [f"**{heading.replace('.', '.**', 1)}", "\n".join(lines)] if lines else []
        return parts

    def _quizzes(self) -> str:
        rows = [
            f"| {quiz[0].time.astimezone():%Y-%m-%d %H:%M} "
            f"| {_lessons_in_words(sorted({each.question[:2] for each in quiz}))} "
            f"| {sum(each.correct for each in quiz)} of {len(quiz)} |"
            for quiz in self.quizzes[-2 * MOST_LISTED :]
        ]
        return "\n".join(["| Quiz | On | Score |", "|:--|:--|--:|", *rows]) if rows else ""

    def _table(self) -> str:
        rows = ["| Lesson | Your turn | Solved | Tried | Untouched | Skills |", "|:--" * 6 + "|"]
        for lesson in all_lessons():
            ids = lesson.exercise_ids
            untouched = [each for each in ids if each not in self.latest]
            states = [s.state for s in self.mastery.skills if s.section.lesson == lesson.number]
            cells = [
                f"[{lesson.number} {lesson.title}](../notebooks/{lesson.notebook}.ipynb)",
                self._share(marked_turns(lesson.number)),
                self._share(ids),
                ", ".join(each for each in ids if each in self.tried),
                "all" if ids and untouched == ids else ", ".join(untouched),
                ", ".join(f"{states.count(each)} {each}" for each in sorted(set(states))),
            ]
            rows.append(f"| {' | '.join(cells)} |")
        return "\n".join(rows)

    def _share(self, ids: Iterable[str]) -> str:
        right = [each in self.solved for each in ids]
        return f"{sum(right)} of {len(right)}{' ✓' if all(right) else ''}" if right else ""

    def _slips(self) -> list[str]:
        lines = []
        for habit in self.habits[:MOST_LISTED]:
            link = _link_for(habit.questions[0], habit.slip)
            lines.append(f"- {habit.times} times. Reread {link}.")
            lines += [f"  - In {name}: {as_markdown(said)}" for name, said in habit.causes.items()]
        heading = (
            "**Mistakes that recur.** One goes when you get its question right on new numbers."
        )
        return [heading, "\n".join(lines)] if lines else []

    def _remarks(self) -> list[str]:
        remarks = []
        if self.skipped:
            remarks.append(
                f"{self.skipped} line(s) of `{FILE_NAME}` are damaged, or come from a newer "
                "mlevalkit. They are left as they are, and not counted."
            )
        if state.unsaved and record_folder():
            remarks.append(
                f"{len(state.unsaved)} attempt(s) could not be saved, and will be forgotten when "
                "the kernel stops. Copy the course to a folder that you can write to."
            )
        return remarks


def _in_words(attempt: Attempt) -> str:
    """A cause is worded for a whole class, where "the answer" is the one that was given."""
    cause = attempt.cause or find(attempt.question).slip_in_words(attempt.slip)
    return re.sub(r"\bThe (answer|drawing) ", r"Your \1 ", cause)


def _link_for(question_id: str, slip: str) -> str:
    section = find(question_id).taught_in(slip)
    return section.link if section else "the lesson"


def _to_practise(skill: Skill) -> str | None:
    """The skill's latest miss, or else another of its questions."""
    missed = [find(each.question) for each in skill.attempts[::-1] if not each.is_unaided]
    lesson = skill.section.lesson
    kin = [
        each for each in exercises_of(lesson) + turns_of(lesson) if skill_of(each) == skill.section
    ]
    return next(
        (each.id for each in missed + kin if each.has_judge and can_be_done_here(each)), None
    )


def _lessons_in_words(numbers: list[str]) -> str:
    if len(numbers) > 2 and numbers == [
        e.number for e in all_lessons() if numbers[0] <= e.number <= numbers[-1]
    ]:
        return f"lessons {numbers[0]} to {numbers[-1]}"
    return f"lesson{'s' * (len(numbers) > 1)} {', '.join(numbers)}"


def record(lessons: Lessons = None) -> Record:
    """What is solved, weak and due, your quizzes, and one next step.

    It gives the score to expect in an exam on `lessons`: by default, those that you have begun.
    """
    if lessons is not None:
        lessons = [deck[0].lesson for deck in decks_of(lessons)]
    return Record(*read_attempts(), lessons)
