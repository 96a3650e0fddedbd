"""What a learner calls: `audit` for a case, and `flaws` for the checklist."""

from __future__ import annotations

import numbers
import os
import random
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlevalkit_course.attempts import read_attempts, record_folder
from mlevalkit_course.audits.answers import AuditResult
from mlevalkit_course.audits.history import audit_history, note_audit
from mlevalkit_course.audits.library import (
    Setting,
    checklist,
    flaws_taught,
    page,
    setting_called,
    shared,
)
from mlevalkit_course.audits.marking import read_review
from mlevalkit_course.audits.plans import plans_for
from mlevalkit_course.errors import CourseError
from mlevalkit_course.kernel_state import state
from mlevalkit_course.questions.dice import Dice
from mlevalkit_course.showing import as_plain_text, fenced, in_notebook, paragraphs, say

if TYPE_CHECKING:
    import pandas as pd

    from mlevalkit_course.audits.making import MadeCase

FIRST_LESSON, LAST_LESSON = 4, 20
SEEDS_DRAWN, FIRST_ISSUED_SEED = 10**6, 10**13


@dataclass(frozen=True, repr=False)
class AuditCase:
    """An evaluation to review. Its texts are Markdown."""

    seed: int
    lesson: int
    setting: str | None
    _made: MadeCase = field(compare=False)

    @property
    def is_coursework(self) -> bool:
        return self.seed >= FIRST_ISSUED_SEED

    @property
    def title(self) -> str:
        return self._made.title

    @property
    def memo(self) -> str:
        """The claim, how the model will be used, and the columns."""
        return self._made.memo

    @property
    def script(self) -> str:
        """Python that reads `data`, and sets `claimed`."""
        return self._made.script

    @property
    def data(self) -> pd.DataFrame:
        """A fresh copy of the analyst's rows."""
        return self._made.data.copy()

    @property
    def facts(self) -> str:
        """What a reviewer would look up in the data first."""
        return self._made.facts

    @property
    def wording(self) -> str:
        """All that it takes to audit it on paper."""
        facts = f"**A first look at the data.**\n\n{self.facts}"
        return paragraphs(self.memo, fenced(self.script.strip()), facts)

    def submit(
        self, flaws: Any, estimate: Any, decision: str, *, record: bool = True
    ) -> AuditResult:
        """Give your verdict, and see the answer. Only the first for a case goes on your record.

        flaws: ids from `flaws()`, or [] if the evaluation is sound.
        estimate: a range that you are 80% sure holds the true figure, such as (0.6, 0.7).
        decision: "yes", "no" or "more data".
        record: with False, nothing goes on your record.
        """
        review = read_review(flaws, estimate, decision, self._made.key.lowest)
        if self.is_coursework:
            raise CourseError(
                "This case was set as coursework, so its answer comes with your marks. "
                "Put your verdict in the assignment's answer cell."
            )
        result = AuditResult(self._made.key, review)
        if record:
            note_audit(self.call, result)
        return result

    def edit(self) -> None:
        """Put the script into a new cell, where you can run it and change it."""
        code = f"from mlevalkit.course import audit\n\ndata = {self.call}.data\n\n{self.script}"
        if in_notebook():
            from IPython.core.getipython import get_ipython

            shell: Any = get_ipython()
            shell.set_next_input(f"{code}claimed")
        else:
            say(code)

    def form(self) -> None:
        """Show boxes to tick, in a notebook."""
        from mlevalkit_course.audits.form import show_form

        show_form(self.submit, self.lesson)

    @property
    def call(self) -> str:
        """The code that gives this case again."""
        setting = f", setting={self.setting!r}" if self.setting else ""
        return f"audit({self.seed}, lesson={self.lesson}{setting})"

    def _repr_markdown_(self) -> str:
        how = page("coursework.md" if self.is_coursework else "practice.md")
        task = paragraphs("**Your task.**", page("task.md").source.strip(), checklist(self.lesson))
        return paragraphs(f"### {self.title}", self.wording, task, how.fill({"call": self.call}))

    def __repr__(self) -> str:
        return as_plain_text(self._repr_markdown_())


def flaws(lesson: int | str | None = None) -> list[str]:
    """The ids of the checklist: all, or those that the course has taught by that lesson.

    >>> flaws(lesson=4)
    ['no-baseline', 'balanced-precision']
    """
    taught = LAST_LESSON if lesson is None else lesson_number(lesson)
    return [flaw.id for flaw in flaws_taught(taught)]


def audit(
    seed: int | None = None,
    *,
    lesson: int | str | None = None,
    setting: str | os.PathLike[str] | None = None,
) -> AuditCase:
    """An evaluation to review. A seed gives the same case everywhere.

    With no seed, it is a new case about what your record says that you most often miss.
    lesson: keep to the flaws that the course has taught by then.
    setting: the name of one in audits/settings/, or the path of your own.
    """
    from mlevalkit_course.audits.making import make_case

    name = None if setting is None else os.fspath(setting)
    if seed is None:
        taught = _lesson_reached() if lesson is None else lesson_number(lesson)
        name = name or _own_setting()
        seed = _seed_for_the_learner(taught, _settings(name))
    elif isinstance(seed, bool) or not isinstance(seed, numbers.Integral) or seed < 0:
        raise CourseError(f"The seed is {seed!r}. Give a whole number from 0 up, as in audit(7).")
    else:
        taught = LAST_LESSON if lesson is None else lesson_number(lesson)
    return AuditCase(int(seed), taught, name, make_case(int(seed), taught, _settings(name)))


def assigned_audit(question_id: str, lesson: int, setting: str | None = None) -> AuditCase:
    """This student's own case, in an assignment's notebook."""
    state.require_id()
    return audit(issued_seed(question_id, state.variant), lesson=lesson, setting=setting)


def issued_seed(question_id: str, variant: int) -> int:
    return Dice(question_id, variant).integer(FIRST_ISSUED_SEED, 2 * FIRST_ISSUED_SEED)


def lesson_number(lesson: Any) -> int:
    if not str(lesson).isdigit() or int(lesson) < FIRST_LESSON:
        raise CourseError(f"lesson is {lesson!r}. Audits start with lesson={FIRST_LESSON}.")
    return min(int(lesson), LAST_LESSON)


def _settings(name: str | None) -> tuple[Setting, ...]:
    return tuple(map(setting_called, [name] if name else shared()["settings"]))


def _own_setting() -> str | None:
    """A setting in the course folder's audits/ comes up as often as each of ours."""
    folder = (record_folder() or Path.cwd()) / "audits"
    ours = shared()["settings"]
    files = [*folder.glob("*.md"), *folder.glob("settings/*.md")]
    own = [path for path in files if path.stem not in ours and path.read_bytes().count(b"+++") > 1]
    return random.choice([*map(str, own), *[None] * len(ours)])


def _lesson_reached() -> int:
    met = [int(each.question[:2]) for each in read_attempts()[0] if each.question[:2].isdigit()]
    return min(max(met), LAST_LESSON) if max(met, default=0) >= FIRST_LESSON else LAST_LESSON


def _seed_for_the_learner(lesson: int, settings: tuple[Setting, ...]) -> int:
    """The case has the chosen flaw or its look-alike, so the choice gives nothing away."""
    history, names = audit_history(), flaws(lesson)
    (wanted,) = random.choices(names, [history.need_of(name) for name in names])
    for _ in range(40):
        seed = random.randrange(SEEDS_DRAWN)
        plan = next(plans_for(seed, lesson, settings), None)
        if plan and plan.first == wanted:
            break
    return seed
