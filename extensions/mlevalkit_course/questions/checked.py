"""What `check-questions` asks of any question whose numbers are drawn."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import Self

from mlevalkit.support.formats import as_typed
from mlevalkit_course.questions.code import QuestionError
from mlevalkit_course.questions.computed import (
    ENOUGH_TO_TELL,
    EXPECTED,
)
from mlevalkit_course.questions.draws import HARDLY_VARY, Draw, Varied, plain_names
from mlevalkit_course.questions.fairness import neighbours
from mlevalkit_course.questions.values import far_apart, matches, read_numbers

ON_TABLES = 0.4  # a variant of real data costs more, and differs less, so fewer are tried
COMMONEST_SHARE = 0.4  # of variants, that may have the same answer
NUMBERS_IN_A_LISTING = 5  # so many in an alt text are the picture's data, and single none out
DRAWS_COMPARED, FIGURES_COMPARED = 4, 8  # with their neighbours


class Checked(Varied):
    def faults(self, variants: int) -> Iterator[QuestionError]:
        count = math.ceil(variants * ON_TABLES) if self.tables else variants
        posed = [self.in_variant(each) for each in range(count if self.numbers else 1)]
        draws = [each.draw for each in posed]
        for refusal in (error for draw in draws for error in draw.refused):
            if refusal.__cause__ and not isinstance(refusal.__cause__, EXPECTED):
                yield refusal
        yield from (found := list(self.faults_in_each(posed)))
        if not self.numbers:
            return
        ((answer, times),) = Counter(each.written_answer for each in posed).most_common(1)
        if self.has_one_answer and times > COMMONEST_SHARE * count and count >= ENOUGH_TO_TELL:
            problem = f"{HARDLY_VARY}: {times} of {len(draws)} variants have the answer {answer}."
            yield QuestionError(self.numbers.place, f"{problem} Draw from wider ranges.")
        if any(type(e).__module__.startswith("matplotlib") for e in self.inputs.values()):
            problem = "a figure that is made here is never shown. Draw it under `## Figure`."
            yield QuestionError(self.numbers.place, problem)
        if not found:
            yield from self._faults_in_alt_text(posed)
            yield from islice(self._faults_in_what_is_shown(posed), 1)

    def _faults_in_alt_text(self, posed: Sequence[Self]) -> Iterator[QuestionError]:
        def gives_away(question: Self) -> bool:
            alt = question.figure.alt if question.figure else ""
            found = re.findall(r"\d[\d,]*\.?\d*%?", alt)
            stated = [read_numbers(number.rstrip(",.")) for number in found]
            pairs = product(stated, question.draw.right.ravel())
            is_telling = len(stated) < NUMBERS_IN_A_LISTING
            return is_telling and any(matches(*pair, self.tolerance) for pair in pairs)

        if all(map(gives_away, posed)):
            place = self.figure_code.last_line if self.figure_code else self.place
            yield QuestionError(place, "the figure's alt text states the answer. Leave that out.")

    def _faults_in_what_is_shown(self, posed: Sequence[Self]) -> Iterator[QuestionError]:
        """Two draws that look the same to the student must have the same answer."""
        if self.tables or not self.has_one_answer:
            return
        compared = 0
        for question in posed[:DRAWS_COMPARED]:
            for first, other in question._neighbouring_draws():
                if not far_apart(first.right, other.right, self.tolerance):
                    continue
                looks = zip(self.look_of(first.inputs), self.look_of(other.inputs), strict=True)
                if all(one == two for one, two in looks):
                    yield self._cannot_be_answered(first, other)
                if (compared := compared + bool(self.figure_code)) >= FIGURES_COMPARED:
                    return

    def _neighbouring_draws(self) -> Iterator[tuple[Draw, Draw]]:
        draws = []
        with suppress(QuestionError):
            for dice in neighbours(self.seed, self.variant, self.roll):
                with suppress(QuestionError):
                    draws.append(self.drawn_from(dice, None))
        return ((draws[0], other) for other in draws[1:])

    def _cannot_be_answered(self, first: Draw, other: Draw) -> QuestionError:
        changes = [
            f"`{name}` is {first.inputs[name]!r:.24} in one "
            f"and {other.inputs[name]!r:.24} in the other"
            for name in plain_names(first.inputs)
            if repr(first.inputs[name]) != repr(other.inputs.get(name))
        ]
        problem = (
            f"two draws look the same, yet their answers are {as_typed(first.right)} and "
            f"{as_typed(other.right)}. {''.join(changes[:1]) or 'They differ in a hidden number'}. "
            "Show it with all its digits, or draw it in coarser steps."
        )
        return QuestionError(self.place, problem)
