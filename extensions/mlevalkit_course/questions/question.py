"""`Question`: all that anything outside the bank may ask of a question, whatever its kind.

Each kind, in kinds/, overrides what differs for it. The answers here suit a written one.
"""

from __future__ import annotations

import random
import re
import tomllib
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

import mlevalkit
from mlevalkit_course.material import questions_folder
from mlevalkit_course.questions import kit
from mlevalkit_course.questions.boards.board import Board
from mlevalkit_course.questions.code import Code, FileLine, Names, QuestionError, redraw_unless
from mlevalkit_course.questions.figures import VARIANTS_ON_THE_SITE, Figure, can_draw
from mlevalkit_course.questions.forms import Blank, Box, WrongAnswer, written
from mlevalkit_course.questions.given_data import Given, exhibits_of, for_learner, tables_in
from mlevalkit_course.questions.lessons import BANK_ID, LessonSection
from mlevalkit_course.questions.observing import Observation, observe_typed
from mlevalkit_course.questions.question_file import SITUATION, Sections, Slip, shared_parts
from mlevalkit_course.questions.templates import NO_WORDS, Template
from mlevalkit_course.questions.values import is_blank
from mlevalkit_course.questions.variant import PUBLIC, Variant
from mlevalkit_course.questions.verdict import BLANK, SEALED, Verdict
from mlevalkit_course.showing import (
    fenced,
    for_notebook,
    option_list,
    paragraphs,
    without_course_links,
)

OWN_ID = re.compile(r"own\.[1-9]\d*")  # an instructor's question, whose answer only the key holds
# What a file's code can use. Under this __name__, a learner who calls it has called mlevalkit.
BUILT_IN = {"np": np, "mk": mlevalkit, "kit": kit, "redraw_unless": redraw_unless} | {
    "__name__": "mlevalkit.question"
}
FIGURES_TRIED = 4  # by check-questions, since each takes a tenth of a second
LONGEST_LINE = 400  # characters of an answer that are kept with its verdict
WITHHELD = "These numbers were set as coursework, so their solution is not shown."
RUBRIC_OPENING = (
    "**Rubric.** One mark for each. Judge the reason against the student's own numbers."
)
# An opening tag such as "*On paper, after the lesson's ...*", and other words for a notebook.
_FOR_NOTEBOOKS = re.compile(
    r"\A\*(On paper|Decide)[^*]*\*\s*| as the lesson did| ?You may use `mk`[^.]*\."
)


@dataclass(frozen=True, eq=False)
class Inherited:
    """What a part has from its question: the numbers, and the earlier answers."""

    names: Names


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Question:
    """One question, with one variant's numbers. Its texts are Markdown."""

    kind: ClassVar[str] = "written"  # as its file has it
    required_sections: ClassVar[tuple[str, ...]] = ("Rubric",)
    optional_sections: ClassVar[tuple[str, ...]] = ("Solution",)
    has_judge: ClassVar[bool] = False  # or only a person can mark it
    is_by_hand: ClassVar[bool] = False  # it takes no code and no reason, so it suits a quiz
    is_typed: ClassVar[bool] = False  # its answer is one line, which can be typed in from paper
    yields_to_trial: ClassVar[bool] = False  # trying answers in turn would soon find the right one
    guess_rate: ClassVar[float] = 0.0

    id: str  # a stored format: it never changes its meaning
    seed: str  # for its dice: the name of its file
    place: FileLine
    title: str
    words: Template
    lesson: str = ""
    section: str = ""  # the heading, in that lesson, that teaches it
    figure_code: Code | None = None  # it draws on `ax`
    figure_words: Template = NO_WORDS  # the alt text
    hint_words: Sequence[Template] = ()
    slips: Sequence[Slip] = ()
    solution_code: Code | None = None  # it does without the answer's code, so each tests the other
    solution_words: Template = NO_WORDS
    rubric: Sequence[str] = ()  # for a written answer: one mark for each
    imports: str = ""  # beyond np and mk
    needs: Sequence[str] = ()  # libraries beyond numpy, without which it cannot be done
    origin: Mapping[str, Any] = field(default_factory=dict)  # what makes an instructor's own again

    variant: Variant = PUBLIC
    shuffled: bool = False  # whether its options come in this variant's own order
    inherited: Inherited | None = None
    sealed: bool = False  # whether `check` withholds its verdict, whatever the variant

    points: float = 1  # in an assignment, for the automatic mark
    written_points: float = 0
    reason_only: bool = False  # a decision on an exam paper, where its number is printed

    @classmethod
    def read(cls, settings: dict[str, Any], found: list[Sections], whole: bool) -> dict[str, Any]:
        """The fields that its file's sections give. Unless `whole`, it is a student's copy."""
        if found[1:]:
            problem = f"only a choice can have `# {SITUATION}`."
            raise QuestionError(shared_parts(found[1])["place"], problem)
        return shared_parts(found[0])

    def in_variant(self, variant: int, shuffled: bool = False) -> Self:
        return replace(self, variant=Variant(variant), shuffled=shuffled)

    def for_practice(self, rng: random.Random) -> Self:
        if self.figure_code and not can_draw():
            return self.in_variant(rng.choice(VARIANTS_ON_THE_SITE[1:]), shuffled=True)
        return self.in_variant(Variant.for_practice(rng), shuffled=True)

    @property
    def figures_for_the_site(self) -> list[Figure]:
        variants = VARIANTS_ON_THE_SITE if self.figure_code else ()
        return [figure for each in variants if (figure := self.in_variant(each).figure)]

    def issued_for(self, variants: Iterable[int]) -> Self:
        """With whatever the key must keep of these variants."""
        return self

    def in_first_situation(self) -> Self:
        return self

    # What sort of question it is

    @property
    def is_in_bank(self) -> bool:
        return bool(BANK_ID.fullmatch(self.id))

    @property
    def is_turn(self) -> bool:
        """Whether it is a your-turn cell in the lesson, whose id ends in a letter."""
        return self.is_in_bank and self.id[-1].isalpha()

    @property
    def is_automatic(self) -> bool:
        return self.has_judge and not self.reason_only

    @property
    def varies(self) -> bool:
        """Whether its words differ between variants."""
        return False

    @property
    def needs_code(self) -> bool:
        return bool(self.outline or self.tables)

    @property
    def fits_on_paper(self) -> bool:
        return not self.tables

    @property
    def files(self) -> list[Path]:
        """What its notebook needs beside it."""
        return []

    # Its words and data

    @property
    def inputs(self) -> Names:
        """The names that its words can use."""
        return BUILT_IN | (self.inherited.names if self.inherited else {})

    @property
    def data(self) -> Given:
        return Given()

    @property
    def given(self) -> Given:
        """A fresh copy of its numbers and data."""
        return for_learner(self.data)

    @property
    def tables(self) -> dict[str, Any]:
        return tables_in(self.data)

    def prose(self, after: Callable[[str], str] = lambda expression: "") -> str:
        """Its words alone, with `after(its expression)` following each number that varies."""
        return self.words.fill(self.inputs, after)

    @property
    def stem(self) -> str:
        """The question and its data, without the options or the code to start from."""
        figure = self.figure.markdown if self.figure else ""
        return paragraphs(self.prose(), figure, *exhibits_of(self.data), self.later_prose())

    def later_prose(self, after: Callable[[str], str] = lambda expression: "") -> str:
        """The words that follow its figure and data."""
        return ""

    @property
    def figure(self) -> Figure | None:
        return _figure_of(self) if self.figure_code else None

    def figure_from(self, inputs: Names) -> Figure:
        def draw(ax: Any) -> None:
            assert self.figure_code
            self.figure_code(inputs | {"ax": ax})

        return Figure(draw, self.figure_words.fill(inputs), f"{self.id}-{self.variant}.svg")

    @property
    def stem_alone(self) -> str:
        """For where there is no notebook and no course."""
        return _FOR_NOTEBOOKS.sub("", without_course_links(self.stem))

    @property
    def task(self) -> str:
        """What to do with its `boxes`, if the stem does not say."""
        return ""

    @property
    def stem_on_paper(self) -> str:
        return paragraphs(
            self.stem_alone, self.printout if self.reason_only else self.blank_picture
        )

    @property
    def printout(self) -> str:
        """The computer's part of the work, done, for someone who gives only the reason."""
        return ""

    @property
    def option_order(self) -> dict[str, str]:
        """For each letter that is shown, the file's own letter for that option."""
        return {}

    @property
    def options(self) -> dict[str, str]:
        return {}

    @property
    def wording(self) -> str:
        return paragraphs(self.stem, option_list(self.options))

    @property
    def text(self) -> str:
        """The whole question."""
        return paragraphs(self.wording, self.blank_picture, self.task, fenced(self.starter))

    @property
    def bare_hints(self) -> list[str]:
        return [hint.fill(self.inputs) for hint in self.hint_words]

    @property
    def hints(self) -> tuple[str, ...]:
        """The last of them links to the lesson."""
        hints = self.bare_hints
        if hints and (section := self.taught_in()):
            hints[-1] += f" The idea is in {section.link}."
        return tuple(hints)

    def taught_in(self, slip: str | None = None) -> LessonSection | None:
        """The part of a lesson that teaches it, or mends that slip, if it names a lesson."""
        if not self.lesson:
            return None
        lesson, heading = _about_slips()["mended_in"].get(slip, ("99", ""))
        if lesson <= self.lesson:
            return LessonSection(lesson, heading)
        return LessonSection(self.lesson, self.section)

    # How it is answered

    @property
    def outline(self) -> str:
        """The function that the learner fills in, if that is how it is answered."""
        return ""

    @property
    def function_name(self) -> str:
        return self.outline.removeprefix("def ").partition("(")[0]

    @property
    def answer_name(self) -> str:
        """The name that code must define to answer it."""
        return self.function_name or "answer"

    @property
    def starter(self) -> str:
        """The code to start from, if it is answered in code: the data, or a function's outline."""
        return self.outline and paragraphs(self.imports, self.outline)

    @property
    def data_name(self) -> str:
        """What a notebook calls the data. It has no name if the words state all of it."""
        return ""

    def loading_code(self, *, pinned: bool = False) -> str:
        """The line that gives the data its name: this variant's if `pinned`, or the notebook's."""
        name, chosen = self.data_name, f", variant={self.variant}" if pinned else ""
        part = f".{name}" if name in vars(self.data) else ""
        return name and f'{name} = given("{self.id}"{chosen}){part}'

    @property
    def showing_code(self) -> str:
        """The code that shows it in a notebook, if words cannot."""
        return ""

    def blank_answer(self, name: str) -> str:
        """The code that a notebook's answer cell starts with."""
        return self.outline or f"{name} = ..."

    def worked_answer(self, name: str) -> str:
        """The same cell, in the solutions."""
        return re.sub(r"\banswer\b", name, self.solving_code)

    @property
    def prompt(self) -> str:
        """What to type, in a few words."""
        return "Your answer, such as 0.75 or 3/4"

    @property
    def boxes(self) -> list[Box]:
        """Where a page takes its answer, apart from a written reason."""
        return []

    def board_for(self, part: str = "") -> Board | None:
        """What its answer, or that part's, is drawn on."""
        return None

    @property
    def boards(self) -> list[dict[str, Any]]:
        """Its drawings, for drawing.js to bind to one line that holds the whole answer."""
        boxes = self.boxes
        return [
            {"spec": box.board, "place": place, "count": len(boxes), "label": box.key}
            for place, box in enumerate(boxes)
            if box.board
        ]

    @property
    def part_labels(self) -> list[str]:
        """If it has parts, the name of each one's box. The line joins what is typed in those."""
        return []

    @property
    def solved_board(self) -> dict[str, Any]:
        """Its one drawing with the answer laid over it, for drawing.js."""
        return {}

    @property
    def choices(self) -> list[dict[str, Any]]:
        """Its lists of options, in order, for a page to bind to that same line."""
        boxes = self.boxes
        return [
            {"place": place, "count": len(boxes)}
            for place, box in enumerate(boxes)
            if box.control == "choice" and self.is_by_hand
        ]

    @property
    def blank_picture(self) -> str:
        """Something to draw on with a pen."""
        return ""

    def picture_of(self, typed: str, *, with_solution: bool = False) -> str:
        """A drawn answer, with the place that is wrong marked, or a right one laid over it."""
        return ""

    @property
    def blanks(self) -> list[Blank]:
        """How another system's quiz can take its answer and mark it. Empty if it cannot."""
        return []

    @property
    def advice_for_blanks(self) -> str:
        return ""

    @property
    def limit_of_blanks(self) -> str:
        """Where such a quiz must give another mark than ours."""
        return ""

    # From an answer to a verdict

    def check(self, answer: Any) -> Verdict:
        """Judge an answer, unless its assignment gives no feedback. Nothing is stored."""
        seen = self.observe(answer)
        is_guessable = self.yields_to_trial and self.variant.is_issued
        if seen and (self.sealed or self.variant.is_sealed or is_guessable):
            return self._objection(seen) or SEALED
        return self.judge(seen)

    def is_as_supplied(self, answer: Any) -> bool:
        """Whether it is the code that came with the question, which is nobody's attempt."""
        return False

    def observe(self, answer: Any) -> Observation:
        """The answer as plain data. In grading, only this half runs in the student's process."""
        return {} if is_blank(answer) else self._observe(answer)

    def judge(self, seen: Observation) -> Verdict:
        if not seen:
            return BLANK
        if objection := self._objection(seen):
            return replace(objection, score=self._salvage(seen), given=self._as_typed(seen))
        return replace(self._judge(seen), given=self._as_typed(seen))

    def _salvage(self, seen: Observation) -> float:
        """What the readable parts of an unreadable answer earn."""
        return 0.0

    def _as_typed(self, seen: Observation) -> str:
        return str(seen.get("text", seen.get("unreadable", seen.get("value", ""))))[:LONGEST_LINE]

    def _observe(self, answer: Any) -> Observation:
        return observe_typed(answer)

    def _objection(self, seen: Observation) -> Verdict | None:
        """If it is no answer of this kind. A student's copy can tell that without the key."""
        return None

    def _judge(self, seen: Observation) -> Verdict:
        return Verdict("sealed", "A person marks this answer, by its rubric.")

    def value_for_later_parts(self, seen: Observation | None = None) -> Any:
        """The right answer, or the one that was seen, as their code gets it."""
        return self.answer

    def follows(self, seen: Observation) -> bool:
        """Whether this is right for its `inherited` answers, which are a student's own."""
        return False

    # Its answer, for an instructor or once it may be shown

    @property
    def answer(self) -> Any:
        """Numbers or a letter. A function and a written answer have none."""
        return None

    @property
    def answer_in_cell(self) -> Any:
        """What earns full marks in a notebook's answer cell."""
        return self.answer

    @property
    def written_answer(self) -> str:
        return written(self.answer)

    @property
    def answer_for_marker(self) -> str:
        """What a written reason must argue for."""
        return self.written_answer

    @property
    def margin_in_words(self) -> str:
        return ""

    def is_same_answer(self, stored: Any) -> bool:
        return bool(stored == self.answer)

    def differs_from(self, other: Self) -> bool:
        """Whether knowing the answer to that variant is of no use for this one."""
        return True

    @property
    def wrong_answers(self) -> list[WrongAnswer]:
        """The usual ones, for a marker or for a vote."""
        return []

    def slip_in_words(self, slip: str, said: str = "") -> str:
        """A sentence or two on a slip, with no learner's number in it.

        A verdict's `cause` is exact. This is for a stored one that has none. Where several of the
        question's slips share the id, `said`, the verdict's message, may tell which it was.
        """
        own = [each.message.without_numbers for each in self.slips if each.id == slip]
        fitting = dict.fromkeys([words for words in own if words in said] or own)
        opening = "The answer " if self.is_typed else ""
        as_stored = slip if " " in slip else slip.replace("-", " ").capitalize() + "."
        return " Or: ".join(opening + words for words in fitting) or str(
            _about_slips()["general"].get(slip, as_stored)
        )

    @property
    def working(self) -> str:
        return self.solution_code.source if self.solution_code else ""

    @property
    def solving_code(self) -> str:
        """Code that sets `answer`, or defines the function."""
        return self.working

    def run_working(self) -> Names:
        """Every name that the data and the solution's code define."""
        with warnings.catch_warnings(action="ignore"):
            names = self._names_for_working()
            Code(self.imports, self.place)(names)
            if self.solution_code:
                self.solution_code(names)
        return names

    def _names_for_working(self) -> Names:
        return {"np": np, "mk": mlevalkit}

    @property
    def explanation(self) -> str:
        return self.solution_words.fill(self.run_working())

    @property
    def model_answer(self) -> str:
        """The answer and its explanation, for an answer sheet."""
        answer = self.written_answer if self.is_automatic else ""
        opening = answer and f"**Answer: {answer}**{self.margin_in_words}"
        return paragraphs(opening, without_course_links(self.explanation))

    @property
    def rubric_in_words(self) -> str:
        return "\n".join([RUBRIC_OPENING, "", *(f"- {line}" for line in self.rubric)])

    @property
    def shows_solution(self) -> bool:
        return not (self.sealed or self.variant.is_issued)

    @property
    def solution(self) -> str:
        return self.solution_over("")

    def solution_over(self, typed: str) -> str:
        """The answer and how to reach it, unless these numbers were set as coursework."""
        if not self.shows_solution:
            again = f'For the same question worked on other numbers, run `practise("{self.id}")`.'
            return f"{WITHHELD} {again}" if self.is_in_bank else WITHHELD
        explanation = paragraphs(self.picture_of(typed, with_solution=True), self.explanation)
        answer = self.written_answer and f"**Answer: {self.written_answer}**"
        loading = self.loading_code(pinned=True) if self.tables else ""
        lines = filter(None, [self.imports, loading, self.solving_code])
        code = self.working and fenced("\n".join(lines))
        if self.rubric:
            model = explanation and f"*A model answer:* {explanation}"
            return paragraphs(answer, code, model, self.rubric_in_words)
        return paragraphs(answer, explanation, code) if answer else paragraphs(code, explanation)

    # An instructor's file

    def faults(self, variants: int) -> Iterator[QuestionError]:
        """What is wrong with its file, going by that many variants."""
        is_slow = self.figure_code and self.variant >= FIGURES_TRIED
        for part in ("hints", "solution") if is_slow else ("text", "hints", "solution"):
            try:
                getattr(self, part)
            except QuestionError as fault:
                yield fault.in_variant(self.variant)
                return
        if self.figure and self.figure_code and not self.figure.alt:
            problem = "say in words what the figure shows, under its code. That is its alt text."
            yield QuestionError(self.figure_code.last_line, problem)
        if (
            self.figure
            and self.figure_code
            and self.variant < FIGURES_TRIED
            and self.figure.is_empty
        ):
            problem = "the figure is empty. Draw on `ax`, within its limits."
            yield QuestionError(self.figure_code.place, problem, self.variant)

    def faults_in_each(self, posed: Sequence[Self]) -> Iterator[QuestionError]:
        """The same, for these variants of it."""
        return posed[0].faults(1)

    def for_student(self, *, for_grader: bool) -> tuple[dict[str, Any], dict[str, str]]:
        """The settings and the code that it takes to pose it, or to try a student's function."""
        settings: dict[str, Any] = {"title": self.title, "kind": self.kind, "section": self.section}
        settings |= {"lesson": int(self.lesson)} if self.lesson else {}
        return settings, {"Starter": paragraphs(self.imports, self.outline)}

    @property
    def source_for_student(self) -> str:
        """Its words and hints, as a file has them."""
        hints = "\n".join(f"- {hint.source}" for hint in self.hint_words)
        code = fenced(self.figure_code.source) if self.figure_code else ""
        figure = code and f"## Figure\n{code}\n{self.figure_words.source.strip()}"
        return paragraphs(self.words.source.strip(), figure, hints and f"## Hints\n{hints}")

    def parts_for_student(self) -> Mapping[str, Question]:
        return {}

    def redraws_in(self, variants: Iterable[int]) -> dict[int, int]:
        """How often each variant's numbers were drawn again, where they were."""
        return {}

    def as_students_copy(self, redraws: Mapping[int, int]) -> Self:
        return replace(self, sealed=True)

    def _identity(self) -> tuple[object, ...]:
        """Two assignments may each have an own.1, but never with the same `words`."""
        return self.id, self.variant, self.shuffled, self.words, self.inherited

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Question) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        return f"Question(id={self.id!r}, variant={self.variant}, shuffled={self.shuffled})"

    def _repr_markdown_(self) -> str:
        return for_notebook(f"### {self.id} {self.title}\n\n{self.text}")


@lru_cache(maxsize=2048)
def _figure_of(question: Question) -> Figure:
    return question.figure_from(question.inputs)


@cache
def _about_slips() -> dict[str, Any]:
    return tomllib.loads((questions_folder() / "slips.toml").read_text(encoding="utf-8"))
