"""An answer that is drawn: cases sorted, a staircase walked, markers placed or a curve sketched."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from mlevalkit.support.inputs import Array
from mlevalkit_course.questions.boards.board import Board, as_picture
from mlevalkit_course.questions.code import Code, FileLine, Names, QuestionError
from mlevalkit_course.questions.computed import BAD_LUCK
from mlevalkit_course.questions.dice import Dice
from mlevalkit_course.questions.forms import Blank, Box, WrongAnswer
from mlevalkit_course.questions.kinds.calculation import Calculation
from mlevalkit_course.questions.observing import Observation
from mlevalkit_course.questions.question import LONGEST_LINE
from mlevalkit_course.questions.question_file import Sections, Slip, code_in, slips_in
from mlevalkit_course.questions.verdict import Verdict, not_yet, right, unreadable
from mlevalkit_course.showing import paragraphs

NO_BOARD = "the last line must give a kit.Sort, kit.Path, kit.Place or kit.Sketch."


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Drawing(Calculation):
    """With `criteria`, any answer that meets them all is right, and the file's is one example."""

    kind: ClassVar[str] = "drawing"
    required_sections: ClassVar[tuple[str, ...]] = ("Drawing", "Answer")
    optional_sections: ClassVar[tuple[str, ...]] = (*Calculation.optional_sections, "Criteria")
    yields_to_trial: ClassVar[bool] = True
    answer_is_called: ClassVar[str] = "a right answer"

    board_code: Code
    criteria: Sequence[Slip] = ()

    @classmethod
    def read(cls, settings: dict[str, Any], found: list[Sections], whole: bool) -> dict[str, Any]:
        return super().read(settings, found, whole) | {
            "board_code": code_in(found[0], "Drawing"),
            "criteria": slips_in(found[0], "Criteria"),
            "tolerance": settings["tolerance"] or 0.0,
            "share": False,
        }

    def roll(self, dice: Dice) -> Names:
        names = super().roll(dice)
        if not isinstance(board := self.board_code(dict(names)), Board):
            raise QuestionError(self.board_code.last_line, NO_BOARD) from NameError(NO_BOARD)
        return names | {"_board": board}

    @property
    def board(self) -> Board:
        board: Board = self.inputs["_board"]
        return board

    def as_numbers(self, value: Any, names: Names, place: FileLine) -> Array:
        try:
            return np.asarray(names["_board"].read(value))
        except (ValueError, TypeError) as error:
            raise QuestionError(place, f"this gives {value!r:.40}. {error}") from error

    def as_reply(self, value: Array) -> Any:
        return self.board.meaning(value)

    def _numbers_in(self, seen: Observation) -> Array:
        return self.board.read(seen["text"])

    def follows(self, seen: Observation) -> bool:
        with suppress(QuestionError):
            return self.judge(seen).correct
        return False

    def board_for(self, part: str = "") -> Board | None:
        return None if part else self.board

    @property
    def has_one_answer(self) -> bool:
        return not self.criteria

    def look_of(self, inputs: Names) -> Iterator[object]:
        yield inputs["_board"].svg(live=True)
        yield from super().look_of(inputs)

    # How it is answered

    @property
    def blank_picture(self) -> str:
        return as_picture(self.board.svg(), self.board.description)

    @property
    def task(self) -> str:
        return f"*It can be typed too. {self.board.form}*"

    @property
    def prompt(self) -> str:
        return "Draw above, or type it here"

    def blank_answer(self, name: str) -> str:
        return f'{name} = mk.draw("{self.id}", "")'

    def worked_answer(self, name: str) -> str:
        code = super().worked_answer(name) or f'{name} = "{self.answer}"'
        return f'{code}\n{name} = mk.draw("{self.id}", {name})'

    @property
    def boxes(self) -> list[Box]:
        return [Box("answer", "line", "Or type it", board=self.board.spec)]

    @property
    def blanks(self) -> list[Blank]:
        return []

    @property
    def limit_of_blanks(self) -> str:
        return "its answer is drawn, which a quiz cannot take."

    # The verdict

    def _observe(self, answer: Any) -> Observation:
        with suppress(ValueError, TypeError):
            return {"text": self.board.write(self.board.read(answer))}
        return {"text": str(answer)[:LONGEST_LINE]}

    def _objection(self, seen: Observation) -> Verdict | None:
        try:
            problem = self.board.objection(self.board.read(seen["text"]))
        except ValueError as error:
            problem = f"{error} {self.board.form}"
        return unreadable(problem) if problem else None

    def _judge(self, seen: Observation) -> Verdict:
        return self._marked(self.board.read(seen["text"]))[0]

    def _marked(self, value: Array) -> tuple[Verdict, list[int]]:
        """The verdict, and the places in the drawing that it is about."""
        board, names = self.board, self.draw.names | {"reply": self.as_reply(value)}
        unmet, places = self._first_unmet(names)
        if not self.criteria:
            places = board.differences(value, self.draw.right, self.tolerance or 0)[:1]
        if not (unmet or places):
            return right(""), []
        where = [board.place_in_words(place) for place in places]
        look = f" Look at {' and '.join(dict.fromkeys(where[:3]))}." if where else ""
        if slip := self._slip_behind(value, names) or unmet:
            said = f"Your drawing {slip.message.fill(names)}{look}"
            return not_yet(said, slip.id, f"The drawing {slip.message.without_numbers}"), places
        return not_yet(f"None of the usual mistakes gives this drawing.{look}"), places

    def _first_unmet(self, names: Names) -> tuple[Slip | None, list[int]]:
        """A test that gives a truth for each place also says where it fails."""
        for criterion in self.criteria:
            if not np.all(met := np.asarray(criterion.code(names), dtype=bool)):
                is_by_place = met.ndim == 1 and len(met) == len(names["reply"])
                return criterion, np.flatnonzero(~met).tolist() if is_by_place else []
        return None, []

    def _slip_behind(self, value: Array, names: Names) -> Slip | None:
        for slip in sorted(self.slips, key=lambda slip: slip.is_symptom):
            with suppress(QuestionError, *BAD_LUCK):
                found = slip.code(names)
                if np.all(found) if slip.is_symptom else self._is_alike(value, found):
                    return slip
        return None

    def _is_alike(self, value: Array, other: Any) -> bool:
        return not self.board.differences(value, self.board.read(other), self.tolerance or 0)

    def picture_of(self, typed: str, *, with_solution: bool = False) -> str:
        try:
            attempt = self.board.read(typed)
        except ValueError:
            attempt = None
        if attempt is None and not with_solution:
            return ""
        solution, wrong = self.draw.right if with_solution else None, list[int]()
        if attempt is not None and not self.board.objection(attempt):
            verdict, places = self._marked(attempt)
            wrong = [] if with_solution else places
            solution = None if verdict.correct and self.criteria else solution
        called = self.answer_is_called
        said = [] if attempt is None else [f"Your drawing is {self.board.write(attempt)}."]
        said += [] if solution is None else [f"{called.capitalize()} is {self.answer}."]
        return as_picture(self.board.svg(attempt, solution, wrong, called=called), " ".join(said))

    @property
    def solved_board(self) -> dict[str, Any]:
        svg = self.board.svg(solution=self.draw.right, live=True, called=self.answer_is_called)
        return self.board.spec | {"svg": svg}

    # Its answer

    @property
    def answer(self) -> str:
        return self.board.write(self.draw.right)

    @property
    def written_answer(self) -> str:
        return self.answer

    @property
    def margin_in_words(self) -> str:
        return ", or any that meets the conditions" if self.criteria else super().margin_in_words

    def is_same_answer(self, stored: Any) -> bool:
        return bool(stored == self.answer)

    @property
    def wrong_answers(self) -> list[WrongAnswer]:
        wrong = super().wrong_answers
        return [replace(each, shown=self.board.write(each.value)) for each in wrong]

    @property
    def model_answer(self) -> str:
        return paragraphs(super().model_answer, self.picture_of("", with_solution=True))

    def for_student(self, *, for_grader: bool) -> tuple[dict[str, Any], dict[str, str]]:
        settings, code = super().for_student(for_grader=for_grader)
        return settings, code | {"Drawing": self.board_code.source}

    def _accuses_the_answer(self, symptom: Slip) -> bool:
        """It is tried only on a wrong drawing, so it need only run."""
        symptom.code(self.draw.names | {"reply": self.as_reply(self.draw.right)})
        return False

    def _faults_in_solution(self) -> Iterator[QuestionError]:
        assert self.answer_code
        tried: list[tuple[str, Any, FileLine]] = [
            ("answer", self.answer, self.answer_code.last_line)
        ]
        if self.solution_code:
            tried += [("solution", self.run_working().get("answer"), self.solution_code.last_line)]
        for name, answer, place in tried:
            if not (verdict := self.judge(self.observe(answer))).correct:
                problem = f"the {name} would be told: {verdict.message}"
                yield QuestionError(place, problem, self.variant)
        for each in self.wrong_answers:
            if self.judge(self.observe(each.written)).correct:
                problem = f"the slip {each.slip} meets every criterion."
                yield QuestionError(self.criteria[0].code.place, problem, self.variant)


class Prediction(Drawing):
    """A guess. It is not marked: the truth is laid over it."""

    kind = "prediction"
    is_by_hand = False
    has_judge = False
    answer_is_called = "the answer"

    def _judge(self, seen: Observation) -> Verdict:
        return Verdict("sealed", "A guess is not marked. The truth is laid over yours.")

    def picture_of(self, typed: str, *, with_solution: bool = False) -> str:
        return super().picture_of(typed, with_solution=bool(typed) or with_solution)

    def _faults_in_solution(self) -> Iterator[QuestionError]:
        yield from ()


KINDS = [Drawing, Prediction]
