"""A question in parts, which share its numbers. A part may follow from a wrong earlier one."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, ClassVar, Self

import numpy as np

from mlevalkit.support.inputs import Array
from mlevalkit_course.questions.boards.board import Board
from mlevalkit_course.questions.checked import Checked
from mlevalkit_course.questions.code import Names, QuestionError
from mlevalkit_course.questions.dice import Dice
from mlevalkit_course.questions.draws import HARDLY_VARY, Draw, Varied
from mlevalkit_course.questions.forms import Blank, Box, WrongAnswer
from mlevalkit_course.questions.observing import Observation
from mlevalkit_course.questions.question import BUILT_IN, Inherited, Question
from mlevalkit_course.questions.values import far_apart, is_blank
from mlevalkit_course.questions.verdict import Verdict, right, unreadable
from mlevalkit_course.showing import option_list, paragraphs

FOLLOWS = "Right, given your earlier answer."


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class InParts(Checked):
    kind: ClassVar[str] = "parts"
    required_sections: ClassVar[tuple[str, ...]] = ()
    optional_sections: ClassVar[tuple[str, ...]] = ("Numbers", "Starter", "Rubric")
    is_typed: ClassVar[bool] = True

    parts: Mapping[str, Question] = field(default_factory=dict)  # by letter, each with its points

    def _posed(self, letter: str, names: Names, **changes: Any) -> Question:
        part = self.parts[letter].in_variant(self.variant, self.shuffled)
        return replace(part, inherited=Inherited(names), **changes)

    def _states(self, name: str) -> bool:
        return any(name in each.words.expressions for each in (self, *self.parts.values()))

    def drawn_from(self, dice: Dice, public: Array | None) -> Draw:
        inputs = self.roll(dice)
        names, answers = dict(inputs), list[float]()
        for letter in self.parts:
            part = self._posed(letter, dict(names))
            names[letter] = part.value_for_later_parts()
            answers += part.draw.right.ravel().tolist() if isinstance(part, Varied) else []
        right = np.array(answers)
        if self.numbers and answers and public is not None and not far_apart(right, public, None):
            raise QuestionError(
                self.numbers.place, f"{HARDLY_VARY}: these are variant 0's answers."
            )
        return Draw(self.given_in(inputs), inputs, names, right, [], is_share=False)

    @property
    def asked(self) -> dict[str, Question]:
        """The parts as a student holds them, with no earlier answer to hand."""
        return _asked(self)

    @property
    def worked(self) -> dict[str, Question]:
        return _worked(self)

    def _after(self, letter: str, answers: Names) -> Question:
        earlier = {name: answers[name] for name in self.parts if name < letter}
        return self._posed(letter, self.inputs | earlier)

    def _joined(self, texts: Mapping[str, str]) -> str:
        return paragraphs(*(f"**({letter})** {text}" for letter, text in texts.items() if text))

    # Its words

    @property
    def is_by_hand(self) -> bool:  # type: ignore[override]
        return not self.tables

    @property
    def yields_to_trial(self) -> bool:  # type: ignore[override]
        return any(part.yields_to_trial for part in self.parts.values())

    def later_prose(self, after: Callable[[str], str] = lambda expression: "") -> str:
        return self._joined({n: _words_of(part, after) for n, part in self.asked.items()})

    @property
    def blank_picture(self) -> str:
        return self._joined({letter: part.blank_picture for letter, part in self.asked.items()})

    @property
    def task(self) -> str:
        return self._joined({letter: part.task for letter, part in self.asked.items()})

    def board_for(self, part: str = "") -> Board | None:
        return self.asked[part].board_for() if part in self.parts else None

    @property
    def bare_hints(self) -> list[str]:
        own = (f"({n}) {hint}" for n, part in self.asked.items() for hint in part.bare_hints)
        return [*super().bare_hints, *own]

    def look_of(self, inputs: Names) -> Iterator[object]:
        for letter in self.parts:
            part = self._posed(letter, inputs).as_students_copy({})
            yield part.prose(), part.blank_picture, part.figure and part.figure.svg
        yield from super().look_of(inputs)

    # How it is answered

    @property
    def prompt(self) -> str:
        return ""  # each box has its part's letter

    def _as_dict(self, name: str, values: Mapping[str, str]) -> str:
        return "\n".join([f"{name} = {{", *(f'    "{k}": {v},' for k, v in values.items()), "}"])

    def blank_answer(self, name: str) -> str:
        drawn = {
            n: f'mk.draw("{self.id}", "", part="{n}")' for n in self.parts if self.board_for(n)
        }
        return self._as_dict(name, dict.fromkeys(self.parts, "...") | drawn)

    def worked_answer(self, name: str) -> str:
        return self.solving_code.replace("\nanswer = {", f"\n{name} = {{")

    @property
    def boxes(self) -> list[Box]:
        return [
            replace(box, name=letter, key=letter, label=f"({letter}) {box.label}")
            for letter, part in self.asked.items()
            for box in part.boxes[:1]
        ]

    @property
    def part_labels(self) -> list[str]:
        return [] if self.starter else [f"({box.key})" for box in self.boxes]

    @property
    def advice_for_blanks(self) -> str:
        return " ".join(dict.fromkeys(each.advice_for_blanks for each in self.worked.values()))

    @property
    def blanks(self) -> list[Blank]:
        found = {letter: part.blanks for letter, part in self.worked.items()}
        if not all(found.values()):
            return []
        common = 100 * math.lcm(*map(len, found.values()))
        weights = {n: round(common * self.parts[n].points / len(own)) for n, own in found.items()}
        unit = math.gcd(*weights.values())
        return [
            replace(
                each, label=f"Part {letter} {each.label}".strip(), weight=weights[letter] // unit
            )
            for letter, own in found.items()
            for each in own
        ]

    @property
    def limit_of_blanks(self) -> str:
        for part in self.worked.values():
            if not part.blanks:
                return part.limit_of_blanks
        return "a quiz gives nothing for a part that follows from a wrong earlier one."

    # The verdict

    def _observe(self, answer: Any) -> Observation:
        if isinstance(answer, str):
            answer = self._split(answer)
        if isinstance(answer, list | tuple) and len(answer) <= len(self.parts):
            answer = dict(zip(self.parts, answer, strict=False))
        if not isinstance(answer, Mapping):
            return {"unreadable": repr(answer)[:100]}
        given = {str(letter).strip("() ").lower(): value for letter, value in answer.items()}
        if any(not is_blank(given[letter]) for letter in given.keys() - self.parts.keys()):
            return {"unreadable": repr(answer)[:100]}
        seen = {letter: part.observe(given.get(letter)) for letter, part in self.asked.items()}
        return {"parts": seen} if any(seen.values()) else {}

    def _split(self, line: str) -> Mapping[str, str] | Sequence[str]:
        """As in "0.75; 40", or "(a) 0.75 (b) 40"."""
        before, *labelled = re.split(
            rf"(?:^|[\s;,])\(?([{''.join(self.parts)}])[):=]\s*(?=[^\s;])", line
        )
        if labelled and not before.strip() and ";" not in "".join(e.strip(" ;") for e in labelled):
            return {n: e.strip(" ;,") for n, e in zip(labelled[::2], labelled[1::2], strict=True)}
        pieces = line.rstrip("; ").split(";")
        with_commas = line.split(", ")
        is_listed = len(pieces) == 1 and len(with_commas) == len(self.parts)
        return [each.strip() for each in (with_commas if is_listed else pieces)]

    def _as_typed(self, seen: Observation) -> str:
        if "parts" not in seen:
            return super()._as_typed(seen)
        return "; ".join(part._as_typed(seen["parts"][n]) for n, part in self.asked.items())

    def _objection(self, seen: Observation) -> Verdict | None:
        if "parts" not in seen:
            example = ", ".join(f'"{letter}": ...' for letter in self.parts)
            line = "; ".join(self.parts)
            return unreadable(f"Answer each part: {{{example}}} in code, or in a box as {line}.")
        for letter, part in self.asked.items():
            if (own := seen["parts"][letter]) and (objection := part._objection(own)):
                return replace(objection, detail=f"In part {letter}: {objection.detail}")
        return None

    def _salvage(self, seen: Observation) -> float:
        return self._judge(seen).score if "parts" in seen else 0.0

    def _judge(self, seen: Observation) -> Verdict:
        verdicts, theirs = {}, dict(self.draw.names)
        for letter, part in self.worked.items():
            own = seen["parts"][letter]
            verdict = part.judge(own)
            if verdict.status == "wrong" and self._after(letter, theirs).follows(own):
                verdict = right(FOLLOWS, opening="")
            verdicts[letter] = verdict
            if verdict.understood:
                theirs[letter] = part.value_for_later_parts(own)
        total = sum(part.points for part in self.parts.values())
        score = sum(self.parts[n].points * each.score for n, each in verdicts.items()) / total
        first = next((each for each in verdicts.values() if each.slip), verdicts[letter])
        said = {
            n: "Not answered." if v.status == "blank" else v.message for n, v in verdicts.items()
        }
        lines = "\n".join(f"({name}) {words}" for name, words in said.items())
        verdict = Verdict.scored(round(score, 9), f"\n{lines}", first.slip, first.cause)
        opening = {"correct": "Correct.", "partly": "Partly right."}.get(verdict.status, "Not yet.")
        return replace(verdict, opening=opening)

    def picture_of(self, typed: str, *, with_solution: bool = False) -> str:
        given = dict(zip(self.parts, typed.split(";"), strict=False))
        pictures = {
            letter: part.picture_of(given.get(letter, "").strip(), with_solution=with_solution)
            for letter, part in self.worked.items()
        }
        return self._joined(pictures)

    # Its answer

    @property
    def answer(self) -> dict[str, Any]:
        return {letter: part.answer for letter, part in self.worked.items()}

    @property
    def written_answer(self) -> str:
        return "; ".join(part.written_answer for part in self.worked.values())

    def is_same_answer(self, stored: Any) -> bool:
        return all(part.is_same_answer(stored[letter]) for letter, part in self.worked.items())

    @property
    def wrong_answers(self) -> list[WrongAnswer]:
        return [
            replace(each, shown=f"({letter}) {each.written}")
            for letter, part in self.worked.items()
            for each in part.wrong_answers
        ]

    @property
    def working(self) -> str:
        return "\n".join(filter(None, (part.working for part in self.parts.values())))

    @property
    def solving_code(self) -> str:
        """Each part's code sets its letter, for the later ones to use."""
        steps = [
            re.sub(r"\banswer\b", letter, part.working or f"answer = {part.answer!r}")
            for letter, part in self.worked.items()
        ]
        whole = self._as_dict("answer", {letter: letter for letter in self.parts})
        return paragraphs(self.numbers_as_code(self.working), *steps, whole)

    def run_working(self) -> Names:
        exec(self.solving_code, names := dict(BUILT_IN))
        return names

    @property
    def explanation(self) -> str:
        return self._joined({letter: part.explanation for letter, part in self.worked.items()})

    @property
    def model_answer(self) -> str:
        return self._joined({letter: part.model_answer for letter, part in self.worked.items()})

    def faults_in_each(self, posed: Sequence[Self]) -> Iterator[QuestionError]:
        if taken := self.parts.keys() & self.inputs.keys():
            problem = f"`{min(taken)}` is the answer to part {min(taken)}. Give this another name."
            yield QuestionError(self.numbers.place if self.numbers else self.place, problem)
        for each in posed:
            yield from Question.faults(each, 1)
        worked = [each.worked for each in posed]
        for letter in self.parts:
            yield from worked[0][letter].faults_in_each([each[letter] for each in worked])

    def parts_for_student(self) -> Mapping[str, Question]:
        return self.parts


def _words_of(part: Question, after: Callable[[str], str]) -> str:
    figure = part.figure.markdown if part.figure else ""
    return paragraphs(part.prose(after), figure, option_list(part.options))


@lru_cache(maxsize=1024)
def _asked(question: InParts) -> dict[str, Question]:
    inputs = question.inputs
    return {name: question._posed(name, inputs).as_students_copy({}) for name in question.parts}


@lru_cache(maxsize=1024)
def _worked(question: InParts) -> dict[str, Question]:
    return {letter: question._after(letter, question.draw.names) for letter in question.parts}


KINDS = [InParts]
