"""Deciding whether an observed answer is right and, if not, what the learner was thinking."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlevalkit.course.exercise import Calculation, Choice, Exercise, Function
from mlevalkit.course.observing import Observation
from mlevalkit.course.values import matches, read_numbers, within
from mlevalkit.course.variants import arguments_of, cases_of, evaluate, option_order, variant_of
from mlevalkit.support.formats import as_typed
from mlevalkit.support.inputs import Array

NEAR_MISS = 10  # in margins: about one significant figure too few


@dataclass(frozen=True)
class Verdict:
    correct: bool
    message: str
    slip: str | None = None


def _not_yet(message: str, slip: str | None = None) -> Verdict:
    return Verdict(False, f"Not yet. {message}", slip)


def judge(exercise: Exercise, variant: int, seen: Observation, shuffled: bool = False) -> Verdict:
    if not seen:
        return Verdict(False, "not answered yet.")
    if isinstance(exercise, Choice):
        return _judge_choice(exercise, option_order(exercise, variant, shuffled), seen)
    if isinstance(exercise, Function):
        return _judge_function(exercise, seen)
    assert isinstance(exercise, Calculation)
    return _judge_calculation(exercise, variant, seen)


def _judge_choice(exercise: Choice, order: dict[str, str], seen: Observation) -> Verdict:
    letter = seen.get("text", "").strip(" ().").lower()
    if letter not in exercise.options:
        letters = ", ".join(f'"{option}"' for option in exercise.options)
        return _not_yet(f"Answer with one letter, in quotes: {letters}.")
    reply = exercise.options[order[letter]].reply
    if order[letter] == exercise.answer:
        return Verdict(True, f"Correct. {reply}")
    return _not_yet(reply, f"{exercise.id}{order[letter]}")


def _judge_calculation(exercise: Calculation, variant: int, seen: Observation) -> Verdict:
    drawn = variant_of(exercise.id, variant)
    right, tolerance = drawn.right, exercise.tolerance
    if "value" not in seen:
        return _not_yet(
            f"{seen['unreadable']} cannot be read as {_shape_in_words(right)}. "
            'Write a number like 0.75, 3 / 4 or "75%".'
        )
    answer = read_numbers(seen["value"])
    if matches(answer, right, tolerance):
        return Verdict(True, f"Correct: {as_typed(answer)}.")
    for wrong in drawn.wrong:
        if matches(answer, wrong.value, tolerance):
            return _not_yet(f"{as_typed(answer)} {wrong.message}", wrong.slip)
    return _not_yet(_describe_miss(exercise, answer, right))


def _describe_miss(exercise: Calculation, answer: Array, right: Array) -> str:
    """The most that can be said about an answer that is none of the usual mistakes."""
    if answer.size == right.size == 1:
        answer = answer.reshape(right.shape)
    if answer.shape != right.shape:
        return f"The answer is {_shape_in_words(right)}, and you gave {_shape_in_words(answer)}."
    if not np.isfinite(answer).all():
        return f"You gave {as_typed(answer)}. Look for a division by zero or an empty selection."
    if exercise.share and ((answer < 0) | (answer > 1)).any():
        return f"{as_typed(answer)} cannot be right, because a share lies between 0 and 1."
    if exercise.tolerance is None and matches(answer, right, None, slack=NEAR_MISS):
        return (
            f"{as_typed(answer)} is close. If you rounded, round only at the end, "
            "and keep three significant figures."
        )
    if answer.size == 1:
        direction = "high" if answer > right else "low"
        return f"{as_typed(answer)} is too {direction}, and none of the usual mistakes gives it."
    agreeing = within(answer, right, exercise.tolerance).sum()
    return (
        f"In {as_typed(answer)}, the right number stands in {agreeing} of the {right.size} places."
    )


def _shape_in_words(values: Array) -> str:
    if values.ndim == 0:
        return "one number"
    if values.ndim == 1:
        return f"a list of {len(values)} numbers"
    return f"a list of {len(values)} rows of {values[0].size} numbers"


def _judge_function(exercise: Function, seen: Observation) -> Verdict:
    if "library" in seen:
        return _not_yet(
            f"Your function calls {seen['library']}. That is the right habit at work, but this "
            "exercise is about what happens inside: use plain Python or numpy."
        )
    if "results" not in seen:
        return _not_yet("Give check the function itself: its name, with no brackets after it.")
    results, cases = seen["results"], cases_of(exercise.id)
    targets = _results_of(exercise, exercise.answer)
    agreements = [_agrees(exercise, *pair) for pair in zip(results, targets, strict=True)]
    if all(agreements):
        return Verdict(True, f"Correct on all {len(cases)} cases.")

    failure = agreements.index(False)
    case, result = cases[failure], results[failure]
    slip, diagnosis = _diagnose(exercise, results, result)
    lines = [diagnosis, "The smallest case that fails:"]
    lines += [f"    {name} = {value}" for name, value in case.items()]
    lines.append(f"It should give {as_typed(targets[failure])}.")
    if "error" in result:
        lines.append(f"Yours stopped with {result['error']}")
    else:
        yours = (
            as_typed(read_numbers(result["value"])) if "value" in result else result["unreadable"]
        )
        lines.append(f"Yours gave {yours}.")
    return _not_yet("\n".join(lines), slip)


def _results_of(exercise: Function, formula: Callable[..., Any]) -> list[Array]:
    return [evaluate(formula, *arguments_of(case)) for case in cases_of(exercise.id)]


def _agrees(exercise: Function, result: Observation, target: Array) -> bool:
    return "value" in result and matches(read_numbers(result["value"]), target, exercise.tolerance)


def _diagnose(
    exercise: Function, results: list[Observation], failed: Observation
) -> tuple[str | None, str]:
    for slip in exercise.slips:
        pairs = zip(results, _results_of(exercise, slip.compute), strict=True)
        # Where the mistake itself divides by zero, the learner's version of it may do anything.
        if all(_agrees(exercise, got, want) for got, want in pairs if np.isfinite(want).all()):
            return slip.id, slip.message
    if "error" in failed:
        return (
            None,
            "Your function raised an error. The case and the line below show where to look.",
        )
    if failed.get("unreadable") == "None":
        return None, "Your function returned nothing. Is a `return` missing?"
    if all(result == results[0] for result in results):
        return None, "Your function gives the same result whatever its arguments are."
    return (
        None,
        "Your function gives a wrong result. Try the case below on paper, then in your code.",
    )
