"""Pick a letter. Variants differ in the order of the options, and in which situation they pose."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase
from typing import Any, ClassVar, NamedTuple, Self

from mlevalkit_course.questions.code import QuestionError
from mlevalkit_course.questions.dice import Dice
from mlevalkit_course.questions.forms import Blank, Box, Reply, WrongAnswer
from mlevalkit_course.questions.observing import Observation
from mlevalkit_course.questions.question import Question
from mlevalkit_course.questions.question_file import (
    SITUATION,
    FileSection,
    Sections,
    one_line,
    shared_parts,
)
from mlevalkit_course.questions.verdict import Verdict, not_yet, right, unreadable
from mlevalkit_course.showing import paragraphs

_OPTION = re.compile(r"(?s)\[([ xX])\] +(.*?)(?:\n +[-*] +(.*))?")


class Option(NamedTuple):
    text: str
    reply: str = ""  # to someone who picks it


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Choice(Question):
    kind: ClassVar[str] = "choice"
    required_sections: ClassVar[tuple[str, ...]] = ("Options",)
    has_judge: ClassVar[bool] = True
    is_by_hand: ClassVar[bool] = True
    is_typed: ClassVar[bool] = True
    yields_to_trial: ClassVar[bool] = True
    guess_rate: ClassVar[float] = 0.25

    listed: Mapping[str, Option]  # by the file's own letters
    right_letter: str
    number: int = 1  # among the situations
    situations: Sequence[Mapping[str, Any]] = ()  # the fields in which each differs

    @classmethod
    def read(cls, settings: dict[str, Any], found: list[Sections], whole: bool) -> dict[str, Any]:
        situations = [
            shared_parts(sections) | _options(sections["Options"], whole) | {"number": number}
            for number, sections in enumerate(found, start=1)
        ]
        return situations[0] | {"situations": situations}

    def in_variant(self, variant: int, shuffled: bool = False) -> Self:
        posed = super().in_variant(variant, shuffled)
        if not self.situations:
            return posed
        drawn = Dice(f"{self.seed}/situation", variant).pick(self.situations)
        return replace(
            posed, **self.situations[0] if posed.variant.keeps_first_situation else drawn
        )

    def in_first_situation(self) -> Self:
        return replace(self, situations=self.situations[:1])

    @property
    def each_situation(self) -> list[Self]:
        return [replace(self, **situation) for situation in self.situations] or [self]

    @property
    def varies(self) -> bool:
        return True

    def differs_from(self, other: Self) -> bool:
        return self.number != other.number or len(self.situations) < 2

    @property
    def option_order(self) -> dict[str, str]:
        letters = order = list(self.listed)
        if self.shuffled:
            # A student's copy of an instructor's options is sorted, to hide which came first.
            by_text = sorted(letters, key=lambda letter: self.listed[letter].text)
            order = Dice(self.seed, self.variant).shuffled(letters if self.is_in_bank else by_text)
        return dict(zip(letters, order, strict=True))

    @property
    def options(self) -> dict[str, str]:
        return {shown: self.listed[own].text for shown, own in self.option_order.items()}

    @property
    def prompt(self) -> str:
        return "A letter"

    def blank_answer(self, name: str) -> str:
        return f"{name} = ...  # a letter, in quotes"

    @property
    def boxes(self) -> list[Box]:
        options = {letter: f"**({letter})** {text}" for letter, text in self.options.items()}
        return [Box("answer", "choice", "Your answer", options)]

    @property
    def blanks(self) -> list[Blank]:
        shown = ((letter, own, self.listed[own]) for letter, own in self.option_order.items())
        replies = [
            Reply(f"({letter}) {option.text}", own == self.right_letter, option.reply)
            for letter, own, option in shown
        ]
        return [Blank("choice", replies)]

    def _objection(self, seen: Observation) -> Verdict | None:
        if _letter_in(seen) in self.listed:
            return None
        return unreadable(f"Answer with one letter: {', '.join(self.listed)}.")

    def _judge(self, seen: Observation) -> Verdict:
        own = self.option_order[_letter_in(seen)]
        option = self.listed[own]
        if own == self.right_letter:
            return right(option.reply)
        reply = option.reply or f"You chose “{option.text}”"
        return not_yet(reply, self._slip_for(own), f"Chose “{option.text}”")

    def value_for_later_parts(self, seen: Observation | None = None) -> str:
        return self.option_order[_letter_in(seen)] if seen else self.right_letter

    def _slip_for(self, own_letter: str) -> str:
        return f"{self.id}{own_letter}" + ("" if self.number == 1 else str(self.number))

    @property
    def answer(self) -> str:
        return next(shown for shown, own in self.option_order.items() if own == self.right_letter)

    @property
    def wrong_answers(self) -> list[WrongAnswer]:
        return [
            WrongAnswer(self._slip_for(own), shown, reply, reply)
            for shown, own in self.option_order.items()
            if own != self.right_letter and (reply := self.listed[own].reply)
        ]

    def slip_in_words(self, slip: str, said: str = "") -> str:
        for situation in self.each_situation:
            for letter, option in situation.listed.items():
                if slip == situation._slip_for(letter):
                    return f"Chose “{option.text}”"
        return super().slip_in_words(slip, said)

    @property
    def solving_code(self) -> str:
        return f'answer = "{self.answer}"'

    @property
    def explanation(self) -> str:
        shown = {own: letter for letter, own in self.option_order.items()}
        text = super().explanation
        return re.sub(r"(?<!\w)\(([a-z])\)", lambda own: f"({shown.get(own[1], own[1])})", text)

    @property
    def model_answer(self) -> str:
        opening, _, explanation = super().model_answer.partition("\n\n")
        return paragraphs(f"{opening} {self.options[self.answer]}", explanation)

    def faults(self, variants: int) -> Iterator[QuestionError]:
        for situation in self.each_situation:
            yield from Question.faults(situation, variants)

    @property
    def source_for_student(self) -> str:
        return f"\n\n# {SITUATION}\n".join(each._situation_source for each in self.each_situation)

    @property
    def _situation_source(self) -> str:
        # In alphabetical order, since the file's own order often has the right one first.
        options = sorted(f"- [ ] {option.text}" for option in self.listed.values())
        return paragraphs(super().source_for_student, "\n".join(["## Options", *options]))


def _letter_in(seen: Observation) -> str:
    return str(seen.get("text", "")).strip(" ().\"'").lower()


def _options(section: FileSection, whole: bool) -> dict[str, Any]:
    options, marked = {}, []
    for letter, item in zip(ascii_lowercase, section.items, strict=False):
        if not (found := _OPTION.fullmatch(item.source.strip())):
            raise QuestionError(item.place, "start an option with `- [ ]`, or `- [x]` if right.")
        options[letter] = Option(one_line(found[2]), one_line(found[3] or ""))
        marked += [] if found[1] == " " else [letter]
    if not 2 <= len({each.text for each in options.values()}) == len(section.items):
        raise QuestionError(section.place, "a choice needs from 2 to 26 different options.")
    if whole and len(marked) != 1:
        raise QuestionError(section.place, "mark exactly one option as right, with `- [x]`.")
    return {"listed": options, "right_letter": "".join(marked)}


KINDS = [Choice]
