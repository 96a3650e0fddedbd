"""What the attempts add up to: what is solved, which slips recur, and what to do next."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from mlevalkit.course.auditing.history import audit_history
from mlevalkit.course.bank.catalogue import Lesson, all_lessons, find
from mlevalkit.course.bank.lesson_links import link_for, slip_in_words
from mlevalkit.course.notebooks.kernel_state import state
from mlevalkit.course.notebooks.showing import as_markdown, as_plain_text
from mlevalkit.course.study.attempts import FILE_NAME, Attempt, read_attempts, record_folder

SLIPS_SHOWN = 5


@dataclass(frozen=True)
class Habit:
    """A slip that was made more than once, and has not been put right on fresh numbers since."""

    slip: str
    times: int
    questions: list[str]  # the latest first


@dataclass(frozen=True, repr=False)
class Record:
    """A learner's progress. `solved` and `tried` hold exercises' ids, and do not overlap."""

    attempts: list[Attempt]
    skipped: int = 0  # lines that could not be read

    @cached_property
    def ever_right(self) -> set[str]:
        return {attempt.question for attempt in self.attempts if attempt.correct}

    @cached_property
    def last_met(self) -> dict[str, str]:
        return {attempt.question: attempt.at for attempt in self.attempts}

    @property
    def solved(self) -> set[str]:
        return set(self.ever_right)

    @property
    def tried(self) -> set[str]:
        return set(self.last_met) - self.ever_right

    @cached_property
    def habits(self) -> list[Habit]:
        """The most frequent first."""
        known = {each for lesson in all_lessons() for each in lesson.ids}
        made: dict[str, list[str]] = defaultdict(list)
        missed: set[tuple[str, int]] = set()
        for attempt in self.attempts:
            if not attempt.correct:
                missed.add((attempt.question, attempt.variant))
                if attempt.slip and attempt.question in known:
                    made[attempt.slip].append(attempt.question)
            elif (attempt.question, attempt.variant) not in missed:
                for ids in made.values():
                    ids[:] = [each for each in ids if each != attempt.question]
        habits = [
            Habit(slip, len(ids), list(dict.fromkeys(reversed(ids))))
            for slip, ids in made.items()
            if len(ids) > 1
        ]
        return sorted(habits, key=lambda habit: -habit.times)

    @property
    def lessons_begun(self) -> list[Lesson]:
        begun = {question.partition(".")[0] for question in self.last_met}
        return [lesson for lesson in all_lessons() if lesson.number in begun]

    @property
    def next_step(self) -> str:
        """One thing to do, in Markdown."""
        if self.habits:
            habit = self.habits[0]
            section = link_for(habit.questions[0], habit.slip)
            return f'Reread {section}, then run `practise("{habit.questions[0]}")`.'
        for lesson in self.lessons_begun:
            if left := [each.id for each in lesson.exercises if each.id not in self.ever_right]:
                return f"Do [exercise {left[0]}](../exercises/{lesson.notebook}.ipynb)."
        reached = max((lesson.number for lesson in self.lessons_begun), default="")
        fresh = [lesson for lesson in all_lessons() if lesson not in self.lessons_begun]
        for lesson in [each for each in fresh if each.number > reached] + fresh:
            if lesson.exercises or not reached:
                link = f"../notebooks/{lesson.notebook}.ipynb"
                return f"Start [lesson {lesson.number}: {lesson.title}]({link})."
        return "Everything is solved. Run `quiz()` to see whether it has stuck."

    def _repr_markdown_(self) -> str:
        parts = [f"**Next:** {self.next_step}", *self._slips(), self._table()]
        parts += filter(None, [audit_history().markdown, *self._remarks()])
        return "\n\n".join(parts)

    def __repr__(self) -> str:
        return as_plain_text(self._repr_markdown_())

    def _table(self) -> str:
        rows = ["| Lesson | Your turn | Solved | Tried | Untouched |", "|:--|:--|:--|:--|:--|"]
        for lesson in all_lessons():
            ids = lesson.exercise_ids
            untouched = [each for each in ids if each not in self.last_met]
            cells = [
                f"[{lesson.number} {lesson.title}](../notebooks/{lesson.notebook}.ipynb)",
                self._share(lesson.turn_ids),
                self._share(ids),
                ", ".join(each for each in ids if each in self.tried),
                "all" if ids and untouched == ids else ", ".join(untouched),
            ]
            rows.append(f"| {' | '.join(cells)} |")
        return "\n".join(rows)

    def _share(self, ids: Iterable[str]) -> str:
        right = [each in self.ever_right for each in ids]
        return f"{sum(right)} of {len(right)}{' ✓' if all(right) else ''}" if right else ""

    def _slips(self) -> list[str]:
        lines = [
            f"- {habit.times} times, in {', '.join(habit.questions)}. "
            f"{as_markdown(slip_in_words(find(habit.questions[0]), habit.slip))} "
            f"Reread {link_for(habit.questions[0], habit.slip)}."
            for habit in self.habits[:SLIPS_SHOWN]
        ]
        heading = "**Slips that recur.** One goes when you get its question right on new numbers."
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


def record() -> Record:
    """What you have solved and tried, the slips that recur, and one next step."""
    return Record(*read_attempts())
