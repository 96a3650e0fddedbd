"""A question whose numbers are drawn anew for each variant."""

import ast
import copy
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations
from textwrap import fill
from types import ModuleType
from typing import Any, Self

import numpy as np

import mlevalkit
from mlevalkit.support.inputs import Array
from mlevalkit_course.questions.code import Code, FileLine, Names, QuestionError
from mlevalkit_course.questions.computed import BAD_LUCK, Computed, wrong_answer
from mlevalkit_course.questions.dice import Dice
from mlevalkit_course.questions.forms import WrongAnswer
from mlevalkit_course.questions.given_data import (
    Given,
    charts_in,
    for_learner,
    lists_in,
    tables_in,
)
from mlevalkit_course.questions.question_file import Sections, code_in
from mlevalkit_course.questions.values import far_apart
from mlevalkit_course.questions.variant import PUBLIC
from mlevalkit_course.showing import paragraphs

MOST_DRAWS = 2000
PERCENTAGE = (
    "looks like a percentage. Give a share between 0 and 1, or add the % sign. "
    'In code, that is written "12.5%".'
)
PUBLIC_ANSWER = (
    "is the answer for the numbers in the public notebook. Yours are different: "
    'question("{}") shows them.'
)
HARDLY_VARY = "the numbers hardly vary"


@dataclass(frozen=True)
class Draw:
    """One variant's data, its right answer and what each slip would give."""

    data: Given
    inputs: Names  # all that the draw set
    names: Names  # and all that was worked out from them
    right: Array
    wrong: list[WrongAnswer]  # the slips that steer the draw, in order, then the standard ones
    is_share: bool
    refused: tuple[QuestionError, ...] = ()  # why each earlier draw would not do


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Varied(Computed):
    numbers: Code | None = None
    given_names: Sequence[str] = ()  # those that a learner gets, if not all that `numbers` sets
    named_data: str = ""  # what a notebook calls the data, if the text does not state it all
    share: bool = True  # between 0 and 1, so a percentage in its place is recognised
    redraws: Mapping[int, int] | None = None  # by variant, where there is no answer to draw by

    @classmethod
    def read(cls, settings: dict[str, Any], found: list[Sections], whole: bool) -> dict[str, Any]:
        return super().read(settings, found, whole) | {
            "numbers": code_in(found[0], "Numbers"),
            "given_names": tuple(settings["given"]),
            "named_data": settings["data"],
            "share": settings["share"],
        }

    def roll(self, dice: Dice) -> Names:
        names = super().inputs | {"dice": dice}
        if self.numbers:
            self.numbers(names)
        del names["dice"]
        return names

    def given_in(self, names: Names) -> Given:
        # A table of what a figure is drawn from would save reading the figure.
        shown = self.given_names or [
            name for name in plain_names(names) if not self.figure_code or self._states(name)
        ]
        return Given(**{name: _without_pandas(names[name]) for name in shown})

    def _states(self, name: str) -> bool:
        return name in self.words.expressions

    def drawn_from(self, dice: Dice, public: Array | None) -> Draw:
        inputs = self.roll(dice)
        if missing := [name for name in self.given_names if name not in inputs]:
            problem = (
                f"`given` lists `{missing[0]}`, but the name is unknown: Numbers does not set it."
            )
            raise QuestionError(FileLine(self.place.file), problem) from NameError(missing[0])
        names = self.work_out(inputs)
        right = self.right_in(names)
        steering = [slip for slip in self.slips if slip.steers]
        wrong = [
            wrong_answer(slip, names, self.as_numbers(slip.code(names), names, slip.code.place))
            for slip in steering
        ]
        assert self.answer_code
        rivals = [("the answer", self.answer_code.place)]
        rivals += [(f"the slip {slip.id}", slip.code.place) for slip in steering]
        is_share = self.share and bool(((right >= 0) & (right <= 1)).all())
        if is_share and (self.numbers or right.any()):
            wrong.append(WrongAnswer("percentage", 100 * right, PERCENTAGE))
            rivals.append(("100 times the answer", self.answer_code.place))
        if public is not None and self.numbers and self.has_one_answer:
            wrong.append(WrongAnswer("public-numbers", public, PUBLIC_ANSWER.format(self.id)))
            rivals.append((f"{HARDLY_VARY}: the answer of variant 0", self.numbers.place))
        values = list(zip([right, *(each.value for each in wrong)], rivals, strict=True))
        for value, (name, place) in values:
            if not np.isfinite(value).all():
                raise QuestionError(place, f"{name} is {value}. Look for a division by zero.")
        for (first, (one, _)), (second, (other, place)) in combinations(values, 2):
            if not far_apart(first, second, self.tolerance):
                raise QuestionError(place, f"{other} equals {one}, within the tolerance.")
        return Draw(self.given_in(inputs), inputs, names, right, wrong, is_share)

    @property
    def has_one_answer(self) -> bool:
        return True

    def differs_from(self, other: Self) -> bool:
        right = self.draw.right
        return not (right.size and self.has_one_answer) or far_apart(
            right, other.draw.right, self.tolerance
        )

    @property
    def draw(self) -> Draw:
        return _usable_draw(self)

    @property
    def inputs(self) -> Names:
        return dict(_inputs_of(self))

    @property
    def data(self) -> Given:
        return self.given_in(_inputs_of(self))

    @property
    def varies(self) -> bool:
        return bool(self.numbers)

    @property
    def data_name(self) -> str:
        return self.named_data or ("data" if self.tables else "")

    @property
    def starter(self) -> str:
        if not self.tables:
            return ""
        names = vars(self.data)
        parts = "" if self.data_name in names else ", ".join(f"{self.data_name}.{n}" for n in names)
        note = parts and fill(f"It holds {parts}", 78, initial_indent="# ", subsequent_indent="# ")
        lines = [self.loading_code(pinned=True), note, "answer = ..."]
        return paragraphs(self.imports, "\n".join(filter(None, lines)))

    @property
    def solving_code(self) -> str:
        """On paper it starts from the numbers, so a pasted copy fits no other variant."""
        return paragraphs(self.numbers_as_code(self.working), self.working)

    def numbers_as_code(self, working: str) -> str:
        """Lines that set what `working` uses: the data, and whatever is read off a picture."""
        inputs = self.inputs
        is_pictured = self.figure_code or self.inherited or self.blank_picture
        data = Given(**{n: inputs[n] for n in plain_names(inputs)}) if is_pictured else self.data
        names = [node for node in ast.walk(ast.parse(working)) if isinstance(node, ast.Name)]
        used = {node.id for node in names}
        if tables := tables_in(data):  # its code may take the numbers from the data, by itself
            used -= {*tables, *(node.id for node in names if isinstance(node.ctx, ast.Store))}
        literals = {name: repr(v) if isinstance(v, str) else v for name, v in vars(data).items()}
        literals |= {name: f"np.array({row.tolist()})" for name, row in lists_in(data).items()}
        for chart in charts_in(data):  # what is read off it, with the line's name as the key
            rows = "".join(f'    "{name}": {points},\n' for name, points in chart.lines.items())
            literals["points"] = f"{{\n{rows}}}"
        code = "\n".join(f"{name} = {value}" for name, value in literals.items() if name in used)
        return code if '"' in code else code.replace("'", '"')

    def _names_for_working(self) -> Names:
        has_pandas = self.needs or not self.is_in_bank
        own_copy = for_learner(self.data) if has_pandas else copy.deepcopy(self.data)
        names: Names = {"np": np, "mk": mlevalkit, **vars(own_copy)}
        names = self.inputs | names if self.figure_code else names
        if self.tables:
            names.setdefault(self.data_name, own_copy)
        exec(self.numbers_as_code(self.working), names)
        if not self.solution_code:
            names["answer"] = self.draw.names["answer"]
        return names

    def look_of(self, inputs: Names) -> Iterator[object]:
        """All that a student would be shown of a draw, the quickest to work out first."""
        yield self.words.fill(inputs)
        data = self.given_in(inputs)
        yield [chart.svg for chart in charts_in(data)]
        yield {name: row.tolist() for name, row in lists_in(data).items()}
        yield repr(data) if self.named_data else ""
        yield self.figure_code and self.figure_from(inputs).svg

    def for_student(self, *, for_grader: bool) -> tuple[dict[str, Any], dict[str, str]]:
        settings, code = super().for_student(for_grader=for_grader)
        settings |= {"given": self.given_names, "data": self.named_data}
        return settings, code | {"Numbers": self.numbers.source if self.numbers else ""}

    def redraws_in(self, variants: Iterable[int]) -> dict[int, int]:
        counts = {each: len(self.in_variant(each).draw.refused) for each in variants}
        return {variant: count for variant, count in counts.items() if count}

    def as_students_copy(self, redraws: Mapping[int, int]) -> Self:
        return replace(super().as_students_copy(redraws), redraws=redraws)

    def _identity(self) -> tuple[object, ...]:
        return *super()._identity(), (self.redraws or {}).get(self.variant)


def plain_names(names: Names) -> list[str]:
    return [
        name
        for name, value in names.items()
        if not (name.startswith("_") or callable(value) or isinstance(value, ModuleType))
    ]


def _without_pandas(value: Any) -> Any:
    return value.to_records(index=False) if hasattr(value, "to_records") else value


@lru_cache(maxsize=1024)
def _usable_draw(question: Varied) -> Draw:
    """Draw until the right answer and every slip can be told apart."""
    variant, refused = question.variant, list[QuestionError]()
    dice, is_public = Dice(question.seed, variant), variant.is_public or not question.numbers
    public = None if is_public else question.in_variant(PUBLIC).draw.right
    for _ in range(MOST_DRAWS if question.numbers else 1):
        try:
            with warnings.catch_warnings(action="ignore"):
                return replace(question.drawn_from(dice, public), refused=tuple(refused))
        except QuestionError as error:
            if error.__cause__ and not isinstance(error.__cause__, BAD_LUCK):
                raise error.in_variant(variant) from error.__cause__
            refused.append(error.in_variant(variant).with_traceback(None))
    ((commonest, _),) = Counter(map(str, refused)).most_common(1)
    raise next(error for error in refused if str(error) == commonest)


@lru_cache(maxsize=1024)
def _inputs_of(question: Varied) -> Names:
    """What the draw set. A student's copy has no answer to draw by, so it is told the count."""
    if question.redraws is None:
        return question.draw.inputs
    dice = Dice(question.seed, question.variant)
    with warnings.catch_warnings(action="ignore"):
        for _ in range(question.redraws.get(question.variant, 0)):
            with suppress(QuestionError):
                question.roll(dice)
        return question.roll(dice)
