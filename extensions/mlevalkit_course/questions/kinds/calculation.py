"""Work out a number, or a few, from data that differs between variants."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, ClassVar, Self

import numpy as np

from mlevalkit.support.formats import as_typed
from mlevalkit.support.inputs import Array
from mlevalkit_course.questions.checked import Checked
from mlevalkit_course.questions.code import Code, FileLine, QuestionError
from mlevalkit_course.questions.computed import (
    disagreement,
    numbers_from,
    wrong_answer,
)
from mlevalkit_course.questions.dice import Dice
from mlevalkit_course.questions.forms import Blank, Box, Reply, WrongAnswer
from mlevalkit_course.questions.observing import Observation
from mlevalkit_course.questions.parse_answer import screening_pattern
from mlevalkit_course.questions.question import Question
from mlevalkit_course.questions.question_file import Slip
from mlevalkit_course.questions.values import (
    ROUNDING_ERROR,
    far_apart,
    margin,
    matches,
    read_numbers,
)
from mlevalkit_course.questions.verdict import Verdict, unreadable
from mlevalkit_course.questions.wrong_numbers import as_meant, judge_numbers, shape_in_words
from mlevalkit_course.showing import as_markdown, fenced, paragraphs

FORMS = (  # by the answer's dimensions
    "a number. Write it like 0.75, 3/4 or 75%.",
    "a list. Write it like 0.25, 3/4, with a comma between its numbers.",
    "rows of numbers. Write it like [[1, 2], [3, 4]].",
)
PERCENTAGE = "looks like a percentage. Give a share between 0 and 1."


class Calculation(Checked):
    kind = "calculation"
    required_sections: ClassVar[tuple[str, ...]] = ("Answer",)
    optional_sections: ClassVar[tuple[str, ...]] = (
        "Numbers",
        "Starter",
        "Slips",
        "Further slips",
        "Solution",
    )
    is_by_hand = True
    is_typed = True

    @property
    def answer(self) -> Any:
        return self.draw.right.tolist()

    @property
    def margin_in_words(self) -> str:
        return f", to within {self.tolerance:g}" if self.tolerance else ""

    def is_same_answer(self, stored: Any) -> bool:
        return matches(read_numbers(stored), self.draw.right, ROUNDING_ERROR)

    @property
    def wrong_answers(self) -> list[WrongAnswer]:
        return [each for each in self.draw.wrong if each.cause]

    def _objection(self, seen: Observation) -> Verdict | None:
        if "value" in seen:
            return None
        if "Ellipsis" in seen.get("unreadable", ""):
            return unreadable("One of its numbers is still `...`. Fill in every one.")
        form = shape_in_words(self.draw.right) if self.redraws is None else "numbers"
        return unreadable(
            f"{seen.get('unreadable', 'That')} cannot be read as {form}. "
            'Write a number like 0.75, 3 / 4 or "75%".'
        )

    def _judge(self, seen: Observation) -> Verdict:
        return judge_numbers(self, seen)

    def as_reply(self, value: Array) -> Any:
        """An answer, as a slip's test or a later part gets it."""
        return value if value.ndim else float(value)

    def _numbers_in(self, seen: Observation) -> Array:
        return as_meant(seen, self.draw.right)

    def value_for_later_parts(self, seen: Observation | None = None) -> Any:
        return self.as_reply(self._numbers_in(seen) if seen else self.draw.right)

    def follows(self, seen: Observation) -> bool:
        with suppress(QuestionError), warnings.catch_warnings(action="ignore"):
            right = self.right_in(self.work_out(self.roll(Dice(self.seed, self.variant))))
            is_trivial = not right.any()  # an earlier 0 must not earn every later part
            return not is_trivial and matches(as_meant(seen, right), right, self.tolerance)
        return False

    @property
    def printout(self) -> str:
        """The solution's code, and every number that the model answer argues from."""
        names, values = self.run_working(), {}

        def note(expression: str) -> str:
            value = Code(expression, self.place)(names)
            shown = value if isinstance(value, str) else as_typed(value)
            values[expression.replace("|", r"\|")] = shown
            return ""

        note("answer")
        self.solution_words.fill(names, after=note)
        lines = (f"| `{name}` | {value} |" for name, value in values.items())
        return paragraphs(
            "*The computer's part is done for you below. Write only your reason.*",
            fenced(self.working),
            "\n".join(["| After that code | Is |", "|---|--:|", *lines]),
        )

    @property
    def boxes(self) -> list[Box]:
        ndim = self.draw.right.ndim if self.redraws is None else None
        advice = f"This cannot be read as {FORMS[ndim or 0]}"
        line = Box("answer", "line", "Your answer", pattern=screening_pattern(ndim), advice=advice)
        if not self.tables:
            return [line]
        start = paragraphs(self.imports, f"{self.loading_code()}\nanswer = ...")
        label = "Or leave that empty, and write code that sets answer."
        return [line, Box("code", "code", label, start=start)]

    @property
    def advice_for_blanks(self) -> str:
        digits = "three significant figures or more" if self.tolerance is None else "no unit"
        return f"*Type plain numbers, such as 0.125 or 40, with {digits}.*"

    @property
    def blanks(self) -> list[Blank]:
        slips = self._slips_for_blanks()
        return [self._blank(place, slips) for place in np.ndindex(self.draw.right.shape)]

    @property
    def limit_of_blanks(self) -> str:
        apart = "a quiz marks each of its numbers apart, where `grade` wants them all right."
        return apart if self.draw.right.size > 1 else ""

    def _slips_for_blanks(self) -> list[WrongAnswer]:
        draw, slips = self.draw, self.wrong_answers
        further = (slip for slip in self.slips if not (slip.steers or slip.is_symptom))
        for each in (wrong_answer(slip, draw.names) for slip in further):
            if all(far_apart(each.value, other.value, self.tolerance) for other in slips):
                slips.append(each)
        if draw.is_share:
            slips.append(WrongAnswer("percentage", 100 * draw.right, PERCENTAGE))
        fitting = (each for each in slips if each.value.shape == draw.right.shape)
        return [each for each in fitting if np.isfinite(each.value).all()]

    def _blank(self, place: tuple[int, ...], slips: list[WrongAnswer]) -> Blank:
        """Where several slips give the same number at a place, its feedback names them all."""
        right, tolerance = self.draw.right, self.tolerance
        opening = "Your answer" if right.size == 1 else "This number fits an answer that"
        replies = [Reply(float(right[place]), 1, "Correct.", margin(right[place], tolerance))]
        for value in dict.fromkeys(slip.value[place] for slip in slips):
            if far_apart(np.array(value), right[place], tolerance):
                alike = (s for s in slips if not far_apart(value, s.value[place], tolerance))
                said = f"{opening} " + " Or one that ".join(dict.fromkeys(s.message for s in alike))
                replies.append(Reply(float(value), 0, as_markdown(said), margin(value, tolerance)))
        names = ("Row", "column") if right.ndim == 2 else ("Number",) * right.ndim
        label = ", ".join(f"{name} {at + 1}" for name, at in zip(names, place, strict=True))
        return Blank("number", replies, label if right.size > 1 else "")

    def faults_in_each(self, posed: Sequence[Self]) -> Iterator[QuestionError]:
        draws = [each.draw for each in posed]
        for each in posed:
            yield from each._faults_in_variant()
        yield from self._faults_in_slips([(each.names, each.right) for each in draws])
        if len({each.is_share for each in draws}) > 1:
            problem = "the answer is not always between 0 and 1. Add the setting share = false."
            yield QuestionError(FileLine(self.place.file), problem)

    def _faults_in_variant(self) -> Iterator[QuestionError]:
        draw = self.draw
        yield from Question.faults(self, 1)
        try:
            yield from self._faults_in_solution()
            for slip in self.slips:
                slip.message.fill(draw.names)
                if slip.is_symptom and self._accuses_the_answer(slip):
                    problem = f"the slip {slip.id} is true of the right answer."
                    yield QuestionError(slip.code.place, problem, self.variant)
        except QuestionError as fault:
            yield fault.in_variant(self.variant)

    def _accuses_the_answer(self, symptom: Slip) -> bool:
        return bool(symptom.code(self.draw.names | {"reply": self.draw.right}))

    def _faults_in_solution(self) -> Iterator[QuestionError]:
        if not self.solution_code:
            return
        place, names, right = self.solution_code.last_line, self.run_working(), self.draw.right
        if "answer" not in names:
            yield QuestionError(place, "the solution's code must set `answer`.", self.variant)
        elif not matches(found := numbers_from(names["answer"], place), right, self.tolerance):
            yield QuestionError(place, disagreement(found, right), self.variant)


class OnData(Calculation):
    """A calculation that takes code, on a table of data."""

    kind = "data"
    is_by_hand = False


class Decision(Calculation):
    """A calculation with a written reason. The explanation is its model answer."""

    kind = "decision"
    required_sections = ("Answer", "Rubric")
    is_by_hand = False


KINDS = [Calculation, OnData, Decision]
