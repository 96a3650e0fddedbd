"""What a learner calls: `audit` for a case, and `flaws` for the checklist."""

from __future__ import annotations

import numbers
import os
import random
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlevalkit_course.attempts import read_attempts, record_folder
from mlevalkit_course.audits.answers import AuditResult
from mlevalkit_course.audits.history import (
    audit_history,
    note_audit,
    note_opened,
    opened_cases,
    verdict_on,
)
from mlevalkit_course.audits.library import (
    EDITION,
    Setting,
    checklist,
    flaws_taught,
    page,
    setting_called,
    shared,
)
from mlevalkit_course.audits.marking import read_review
from mlevalkit_course.audits.plans import Terms, plans_for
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
    is_hard: bool
    _made: MadeCase = field(compare=False)

    @classmethod
    def made(
        cls, seed: int, lesson: int, setting: str | None, hard: bool = False, edition: int = EDITION
    ) -> AuditCase:
        from mlevalkit_course.audits.making import make_case

        if edition not in range(1, EDITION + 1):
            raise CourseError(f"The latest edition here is {EDITION}. Upgrade mlevalkit.")
        if hard and edition == 1:
            raise CourseError("The first edition has no hard cases. Leave out edition=1.")
        terms = Terms(lesson, _settings(setting), hard, edition)
        return cls(seed, lesson, setting, hard, make_case(seed, terms))

    @property
    def name(self) -> str:
        return self.title if self.is_coursework else f"Case {self.seed}: {self.title}"

    @property
    def is_coursework(self) -> bool:
        return self.seed >= FIRST_ISSUED_SEED

    @property
    def title(self) -> str:
        return self._made.plan.setting.title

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
        """All that it takes to audit it where the script cannot be run, as on paper."""
        return paragraphs(self._memo_and_script, "**A first look at the data.**", self.facts)

    @property
    def _memo_and_script(self) -> str:
        warning = shared()["hard"] if self.is_hard else ""
        return paragraphs(warning, self.memo, fenced(self.script.strip()))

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
        result = AuditResult(replace(self._made.key, edition=EDITION), review)  # today's marking
        if record:
            note_audit(self.call, result)
        return result

    def edit(self) -> None:
        """Put the script into a new cell, where you can run it and change it."""
        start = f"# {self.name}\nfrom mlevalkit.course import audit\n\ndata = {self.call}.data"
        code = f"{start}\n\n{self.script}"
        if in_notebook():
            from IPython.core.getipython import get_ipython

            shell: Any = get_ipython()
            shell.set_next_input(f"{code}claimed")
        else:
            say(code)

    def form(self) -> None:
        """Show boxes to tick, in a notebook, and the answer if you have given your verdict."""
        from mlevalkit_course.audits.form import show_form

        earlier = None
        with suppress(TypeError, CourseError):
            earlier = self.submit(**verdict_on(self.call), record=False)
        flaws = flaws_taught(self.lesson, self._made.key.edition)
        show_form(self.name, self.call, flaws, self.submit, earlier)

    @property
    def call(self) -> str:
        """The code that gives this case again."""
        setting = f", setting={self.setting!r}" if self.setting else ""
        is_usual = self._made.key.edition == EDITION and not self.is_coursework
        edition = "" if is_usual else f", edition={self._made.key.edition}"
        hard = ", hard=True" if self.is_hard else ""
        return f"audit({self.seed}, lesson={self.lesson}{setting}{hard}{edition})"

    def _repr_markdown_(self) -> str:
        how = page("coursework.md" if self.is_coursework else "practice.md")
        listed = checklist(self.lesson, self._made.key.edition)
        names = {"call": self.call, "lesson": self.lesson}
        task = paragraphs("**Your task.**", page("task.md").source.strip(), listed)
        shown = self._memo_and_script if self.is_hard else self.wording  # they can run experiments
        return paragraphs(f"### {self.name}", shown, task, how.fill(names))

    def __repr__(self) -> str:
        return as_plain_text(self._repr_markdown_())


def flaws(lesson: int | str | None = None) -> list[str]:
    """The ids of the checklist: all, or those that the course has taught by that lesson.

    >>> flaws(lesson=4)
    ['miscounted', 'no-baseline', 'balanced-precision']
    """
    taught = LAST_LESSON if lesson is None else lesson_number(lesson)
    return [flaw.id for flaw in flaws_taught(taught)]


def audit(
    seed: int | None = None,
    *,
    lesson: int | str | None = None,
    setting: str | os.PathLike[str] | None = None,
    hard: bool = False,
    new: bool = False,
    edition: int | None = None,
) -> AuditCase:
    """An evaluation to review. A seed gives the same case everywhere.

    With no seed, it is the case that you have not finished, or else a new one about what your
    record says that you most often miss.
    lesson: keep to the flaws that the course has taught by then.
    setting: the name of one in audits/settings/, or the path of your own.
    hard: a long script, whose comments may be wrong, and whose flaws may be too small to count.
    new: leave the unfinished case.
    edition: with a seed, 1 gives the case that 0.3.0 gave.
    """
    name = None if setting is None else os.fspath(setting)
    taught = None if lesson is None else lesson_number(lesson)
    if seed is not None:
        if isinstance(seed, bool) or not isinstance(seed, numbers.Integral) or seed < 0:
            raise CourseError(
                f"The seed is {seed!r}. Give a whole number from 0 up, as in audit(7)."
            )
        # Cells that 0.3.0's `edit()` put into students' notebooks name an issued seed alone.
        edition = edition or (1 if seed >= FIRST_ISSUED_SEED else EDITION)
        return AuditCase.made(int(seed), taught or LAST_LESSON, name, bool(hard), edition)
    request = f"lesson={taught}, setting={name}, hard={bool(hard)}"
    if not new:
        with suppress(ValueError, TypeError, KeyError):  # there is none, or its setting has gone
            case = AuditCase.made(*opened_cases()[request])
            if all(each.audit != case.call for each in audit_history().audits):
                return case
    taught, name = taught or _lesson_reached(), name or _own_setting()
    seed = _seed_for_the_learner(Terms(taught, _settings(name), bool(hard)))
    note_opened(request, [seed, taught, name, bool(hard), EDITION])
    return AuditCase.made(seed, taught, name, bool(hard))


def assigned_audit(
    question_id: str, lesson: int, setting: str | None = None, edition: int = 1, hard: bool = False
) -> AuditCase:
    """This student's own case, in an assignment's notebook. The first edition's do not name it."""
    state.require_id()
    seed = issued_seed(question_id, state.variant)
    return AuditCase.made(seed, lesson_number(lesson), setting, hard, edition)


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
    return min(max([*met, FIRST_LESSON]), LAST_LESSON)


def _seed_for_the_learner(terms: Terms) -> int:
    """The case has the chosen flaw or its look-alike, so the choice gives nothing away."""
    history, names = audit_history(), flaws(terms.lesson)
    (wanted,) = random.choices(names, [history.need_of(name) for name in names])
    for _ in range(40):
        seed = random.randrange(SEEDS_DRAWN)
        plan = next(plans_for(seed, terms), None)
        if plan and plan.first == wanted:
            break
    return seed
