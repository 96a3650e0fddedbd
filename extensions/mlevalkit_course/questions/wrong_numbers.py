"""Judging a number, or a few. A slip is named only where it alone explains the digits given."""

import math
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from mlevalkit.support.formats import as_typed
from mlevalkit.support.inputs import Array
from mlevalkit_course.questions import general_slips as general
from mlevalkit_course.questions import verdict
from mlevalkit_course.questions.code import Names, QuestionError
from mlevalkit_course.questions.computed import evaluate, wrong_answer
from mlevalkit_course.questions.draws import Draw, Varied
from mlevalkit_course.questions.forms import WrongAnswer
from mlevalkit_course.questions.general_slips import GeneralSlip
from mlevalkit_course.questions.given_data import lists_in, tables_in
from mlevalkit_course.questions.observing import Observation
from mlevalkit_course.questions.values import far_apart, matches, read_numbers, within
from mlevalkit_course.questions.verdict import Verdict, not_yet, unreadable

NEAR_MISS = 10  # in margins: about one significant figure too few


def judge_numbers(question: Varied, seen: Observation) -> Verdict:
    drawn = question.draw
    answer = as_meant(seen, drawn.right)
    if matches(answer, drawn.right, question.tolerance):
        return verdict.right(f"{as_typed(answer)}.", "Correct:")
    if answer.shape != drawn.right.shape and not _fitting(answer, drawn.wrong, question):
        asked, got = shape_in_words(drawn.right), shape_in_words(answer)
        return unreadable(f"The answer is {asked}, and you gave {got}.")
    if not np.isfinite(answer).all():
        return not_yet(
            f"You gave {as_typed(answer)}. Look for a division by zero or an empty selection."
        )
    if not answer.any() and not any(_symptoms(question, drawn, answer)):
        look = "Print" if tables_in(drawn.data) else "Write down"
        return not_yet(
            f"0 is not right, and too many mistakes lead to it to say which. {look} each step's "
            "result, and find the first that is empty or 0."
        )
    if found := next(_explanations(question, answer), None):
        return not_yet(f"{as_typed(answer)} {found.message}", found.slip, found.cause)
    return not_yet(_describe_miss(question, answer, drawn))


def as_meant(seen: Observation, right: Array) -> Array:
    answer = read_numbers(seen["value"])
    if np.size(seen.get("or", [])) == right.size:
        other = read_numbers(seen["or"])
        is_in_points = (abs(right) > 1).any()  # so "7 points" is 7, and not 0.07
        answer = other if answer.size != right.size or is_in_points else answer
    is_flat = right.ndim < 2 and sum(length > 1 for length in answer.shape) < 2
    return answer.reshape(right.shape) if answer.size == right.size and is_flat else answer


def _explanations(question: Varied, answer: Array) -> Iterator[WrongAnswer]:
    """Each slip that gives this answer, the best attested first."""
    drawn = question.draw
    yield from _fitting(answer, drawn.wrong, question)
    known, single, double = _candidates(question)
    digits = sum(map(_significant_digits, answer.flat))
    yield from _only(_fitting(answer, known, question))
    if digits >= 2:
        rounding = WrongAnswer("rounded", drawn.right, _advice_on_rounding(question))
        yield from _only([each for each in [rounding, *known] if _rounds_to(each.value, answer)])
    if digits >= 2 or question.tolerance is None:
        yield from _only(_fitting(answer, single, question))
    yield from _symptoms(question, drawn, answer)
    if digits >= 3 and not _is_near(answer, drawn.right, question):
        yield from _only(_fitting(answer, double, question))
        yield from _only(_partly(answer, drawn, known, question))
        yield from _only(_fitting(answer, _misuses(question, drawn), question))


def _symptoms(question: Varied, drawn: Draw, answer: Array) -> Iterator[WrongAnswer]:
    for slip in question.slips:
        if slip.is_symptom and slip.code(drawn.names | {"reply": answer}):
            yield wrong_answer(slip, drawn.names, answer)


def _misuses(question: Varied, drawn: Draw) -> list[WrongAnswer]:
    changed = general.misused_numbers(drawn.data) if not tables_in(drawn.data) else ()
    misread = [(slip, _misread(question, drawn, changes)) for slip, changes in changed]
    return [_made(slip, names["answer"]) for slip, names in misread if names]


def _misread(question: Varied, drawn: Draw, changes: Names) -> Names | None:
    """The question worked out on changed numbers, unless they make no sense to its code."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return question.work_out(drawn.inputs | changes)
        except QuestionError:
            return None


def _fitting(answer: Array, wrong: list[WrongAnswer], question: Varied) -> list[WrongAnswer]:
    return [each for each in wrong if matches(answer, each.value, question.tolerance)]


def _only(fitting: list[WrongAnswer]) -> list[WrongAnswer]:
    """Two different causes that give the same answer are evidence for neither."""
    return fitting[:1] if len({each.slip for each in fitting}) == 1 else []


def _partly(
    answer: Array, drawn: Draw, known: list[WrongAnswer], question: Varied
) -> list[WrongAnswer]:
    """Slips that were made in some of an answer's numbers, with the others right."""
    is_right = within(answer, drawn.right, question.tolerance)
    return [
        replace(each, value=answer, message=f"is partly right. The other part {each.message}")
        for each in known
        if each.value.shape == answer.shape
        and (is_right | within(answer, each.value, question.tolerance)).all()
    ]


@lru_cache(maxsize=64)
def _candidates(question: Varied) -> tuple[list[WrongAnswer], ...]:
    """What this question's own slips give, then a general slip, then two slips together."""
    drawn = question.draw
    own = [slip for slip in question.slips if not slip.is_symptom]
    known = _steering(question, drawn)
    known += [wrong_answer(slip, drawn.names) for slip in own if not slip.steers]
    changes = _changes(question, drawn)
    single = [_made(change, drawn.right) for change in changes]
    again = [general.COMPLEMENT, general.RECIPROCAL, general.HUNDREDFOLD, general.ORDER]
    again += _constant_factors(question)
    double = [
        _both(first, _made(change, first.value))
        for first in known
        for change in again
        if change.id != first.slip and (drawn.is_share or change is not general.COMPLEMENT)
    ]
    for misreading, mixed_up in general.misreadings(drawn.data):
        if names := _misread(question, drawn, mixed_up):
            single.append(_made(misreading, names["answer"]))
            firsts = [
                wrong_answer(slip, drawn.names, evaluate(slip.code, names))
                for slip in own
                if slip.id != misreading.id
            ]
            double += [_both(first, _made(misreading, first.value)) for first in firsts]
    return tuple(
        [each for each in wrong if far_apart(each.value, drawn.right, question.tolerance)]
        for wrong in (known, single, double)
    )


def _steering(question: Varied, drawn: Draw) -> list[WrongAnswer]:
    return drawn.wrong[: sum(slip.steers for slip in question.slips)]


def _changes(question: Varied, drawn: Draw) -> list[GeneralSlip]:
    sizes = {len(rows) for rows in (lists_in(drawn.data) | tables_in(drawn.data)).values()}
    changes = [general.RECIPROCAL, general.SIGN, general.SQUARE, general.ROOT, general.ORDER]
    changes += [general.COMPLEMENT] if (abs(drawn.right) <= 1).all() else []
    places = [
        place for place in general.DECIMAL_PLACES if place.compute(1) not in sizes
    ]  # with ten rows, a total is the likelier cause
    return changes + general.totals(sizes) + places


def _constant_factors(question: Varied) -> list[GeneralSlip]:
    """The question's own slips that only scale the answer, and so combine with any other."""
    here, there = question.draw, question.in_variant(int(question.variant.is_public)).draw
    if not question.numbers:  # one variant cannot show that a factor is constant
        return []
    if here.right.size > 1 or tables_in(here.data) or not (here.right.all() and there.right.all()):
        return []
    factors = []
    for mine, other in zip(_steering(question, here), there.wrong, strict=False):
        factor = mine.value / here.right
        if mine.value.shape == other.value.shape and np.allclose(factor, other.value / there.right):
            factors.append(GeneralSlip(mine.slip, factor.__mul__, mine.message))
    return factors


def _made(slip: GeneralSlip, start: object) -> WrongAnswer:
    return WrongAnswer(slip.id, evaluate(slip.compute, start), slip.message)


def _both(first: WrongAnswer, second: WrongAnswer) -> WrongAnswer:
    message = (
        f"is what two slips together would give. The result {second.message} "
        f"With that put right, it still {first.message}"
    ).replace("it still is ", "it is still ")
    return replace(first, value=second.value, message=message)


def _significant_digits(number: float) -> int:
    return len(f"{abs(number):.9e}".partition("e")[0].replace(".", "").rstrip("0"))


def _rounds_to(exact: Array, answer: Array) -> bool:
    """Whether each number is the exact one, rounded or cut off after two figures or more."""

    def is_rounded(value: float, given: float) -> bool:
        if not (given and math.isfinite(value)):
            return value == given
        figures = max(_significant_digits(given), 2)
        step = 10.0 ** (math.floor(math.log10(abs(given))) - figures + 1)
        return -0.5001 <= (value - given) / math.copysign(step, given) < 0.5001 + (figures > 2) / 2

    return exact.shape == answer.shape and all(map(is_rounded, exact.flat, answer.flat))


def _advice_on_rounding(question: Varied) -> str:
    if question.tolerance is None:
        return "is close, but rounded too far. Keep three significant figures, or give a fraction."
    return "is close, but rounded too far. Give the number in full."


def _is_near(answer: Array, right: Array, question: Varied) -> bool:
    return question.tolerance is None and matches(answer, right, None, slack=NEAR_MISS)


def _describe_miss(question: Varied, answer: Array, drawn: Draw) -> str:
    """The most that can be said about an answer that no slip explains."""
    shown, right = as_typed(answer), drawn.right
    if drawn.is_share and ((answer < 0) | (answer > 1)).any():
        return f"{shown} cannot be right, because a share lies between 0 and 1."
    if _is_near(answer, right, question):
        return (
            f"{shown} is close, but a wrong method can land close too. Check the method first, "
            "then that every step kept all its digits."
        )
    if question.variant.is_issued:  # "too high" would let a student halve their way to the mark
        return f"{shown} is not right, and none of the usual mistakes gives it."
    if answer.size == 1:
        direction = "high" if answer > right else "low"
        return f"{shown} is too {direction}, and none of the usual mistakes gives it."
    agreeing = within(answer, right, question.tolerance).sum()
    return f"In {shown}, the right number stands in {agreeing} of the {right.size} places."


def shape_in_words(values: Array) -> str:
    if values.ndim == 0:
        return "one number"
    if values.ndim == 1:
        return f"a list of {len(values)} numbers"
    return f"a list of {len(values)} rows of {values[0].size} numbers"
