"""Judging a function by its results on the cases, and finding what its failures share."""

import textwrap
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from mlevalkit.support.formats import as_typed
from mlevalkit.support.inputs import Array
from mlevalkit_course.questions import general_slips as general
from mlevalkit_course.questions.code import Names
from mlevalkit_course.questions.computed import Computed, evaluate
from mlevalkit_course.questions.general_slips import GeneralSlip
from mlevalkit_course.questions.observing import Observation
from mlevalkit_course.questions.values import matches, read_numbers
from mlevalkit_course.questions.verdict import Verdict, not_yet, right

NO_FUNCTION = "Give check the function itself: its name, with no brackets after it."
FEWEST_CASES = 3  # that it takes to call something a pattern
# A function opts into the slips on these by its parameters' names, as the guide says.
RANKED, PAIRED = ("scores", "probabilities"), ("y_true", "y_pred")
TRAIT_SLIPS: dict[str | None, str] = {  # traits that are a misunderstanding in themselves
    "scores are tied": "ties-split",
    "the result is undefined": "undefined-unhandled",
    "scores come in an order other than high to low": "not-sorted",
}


@dataclass(frozen=True)
class Cases:
    question: Computed
    arguments: list[Mapping[str, Any]]  # the smallest case first
    worked: list[tuple[Names, Array]]  # for each: all that was worked out, and the right result

    @property
    def targets(self) -> list[Array]:
        return [target for _, target in self.worked]


def fresh_arguments(case: Mapping[str, Any]) -> Names:
    """A copy of a case, with each list as an array."""
    return {
        name: np.array(value) if isinstance(value, list | np.ndarray) else value
        for name, value in case.items()
    }


def judge_results(cases: Cases, results: list[Observation]) -> Verdict:
    targets = cases.targets
    passes = [_agrees(cases, *pair) for pair in zip(results, targets, strict=True)]
    if all(passes):
        return right(f"on all {len(targets)} cases.", "Correct")

    failure = passes.index(False)
    case, result = cases.arguments[failure], results[failure]
    slip = _slip_behind(cases, results)
    trait = _shared_by_failures(cases, passes)
    if not slip and _is_only_out_of_order(cases, results):
        words = "Your function gives the right numbers, in the wrong order."
        slip = GeneralSlip("order", np.sort, words)
        trait = None
    lines = [slip.message] if slip else []
    lines += [f"Your function is right unless {trait}."] if trait else []
    lines = lines or [_without_a_pattern(results, result)]
    lines.append("The smallest case that fails:")
    lines += [f"    {name} = {value}" for name, value in case.items()]
    lines.append(f"It should give {as_typed(targets[failure])}.")
    message = "\n".join([*lines, *outcome_of(result)])
    if slip:
        return not_yet(message, slip.id, slip.message)
    return not_yet(message, TRAIT_SLIPS.get(trait), lines[0] if trait in TRAIT_SLIPS else "")


def outcome_of(result: Observation) -> list[str]:
    if "error" in result:
        return [f"Yours stopped with {result['error']}", *printed_by(result)]
    yours = as_typed(read_numbers(result["value"])) if "value" in result else result["unreadable"]
    return [f"Yours gave {yours}.", *printed_by(result)]


def printed_by(result: Observation) -> list[str]:
    text = str(result.get("printed", "")).rstrip()
    return ["It printed:", textwrap.indent(text, "    ")] if text else []


def _agrees(cases: Cases, result: Observation, target: Array) -> bool:
    return "value" in result and matches(
        read_numbers(result["value"]), target, cases.question.tolerance
    )


def _slip_behind(cases: Cases, results: list[Observation]) -> GeneralSlip | None:
    """The first slip that gives the learner's result in every case."""
    own = [GeneralSlip(s.id, s.code, s.message.without_numbers) for s in cases.question.slips]
    for slip in (*own, *_general_slips(cases)):
        explained = 0
        for (names, _), result in zip(cases.worked, results, strict=True):
            expected = evaluate(slip.compute, names)
            # Where the slip itself divides by zero, the learner's version of it may do anything.
            if np.isfinite(expected).all():
                if not _agrees(cases, result, expected):
                    break
                explained += 1
        else:
            if explained >= FEWEST_CASES and not _is_beside_the_point(cases, slip, results):
                return slip
    return None


def _is_only_out_of_order(cases: Cases, results: list[Observation]) -> bool:
    return all(
        target.ndim
        and "value" in result
        and matches(np.sort(result["value"], None), np.sort(target, None), cases.question.tolerance)
        for result, target in zip(results, cases.targets, strict=True)
    )


def _is_beside_the_point(cases: Cases, slip: GeneralSlip, results: list[Observation]) -> bool:
    """Whether the slip would give the right result in every case that the learner got wrong."""
    return all(
        matches(evaluate(slip.compute, names), target, cases.question.tolerance)
        for (names, target), result in zip(cases.worked, results, strict=True)
        if not _agrees(cases, result, target)
    )


def _general_slips(cases: Cases) -> Iterator[GeneralSlip]:
    """Each is given all that was worked out from one case."""
    parameters = list(cases.arguments[0])

    def after(change: Callable[..., Any]) -> Callable[[Names], Any]:
        return lambda names: change(read_numbers(names["answer"]))

    def swapped(names: Names) -> Any:
        case = fresh_arguments({name: names[name] for name in parameters})
        truth, predicted = PAIRED
        return cases.question.work_out(case | {truth: case[predicted], predicted: case[truth]})[
            "answer"
        ]

    changes = [general.COMPLEMENT, general.RECIPROCAL, general.SIGN, general.HUNDREDFOLD]
    for change in (*changes, general.SQUARE, general.ROOT, general.ORDER):
        message = f"Your function's result {change.message}"
        yield GeneralSlip(change.id, after(change.compute), message)
    yield GeneralSlip(
        "total-for-mean",
        lambda names: np.size(names[parameters[0]]) * read_numbers(names["answer"]),
        "Your function gives a total. Divide it by the number of cases.",
    )
    yield GeneralSlip(
        "mean-for-total",
        lambda names: read_numbers(names["answer"]) / np.size(names[parameters[0]]),
        "Your function divides by the number of cases once too often.",
    )
    for places in (0, 1, 2, 3):
        rounded = after(partial(np.round, decimals=places))
        yield GeneralSlip(
            "rounded", rounded, "Your function rounds its result. Return every digit."
        )
    if set(PAIRED) <= set(parameters):
        message = "Your function has the truth and the predictions swapped. The truth comes first."
        yield GeneralSlip("truth-swapped", swapped, message)


def _traits(case: Mapping[str, Any], target: Array) -> dict[str, Any]:
    """Things that can be true of a case, each worded to follow "unless"."""
    traits: dict[str, Any] = {"the result is undefined": np.isnan(target).any()}
    for name, value in case.items():
        values = np.ravel(value)
        if name in RANKED:
            traits[f"{name} are tied"] = len(set(values)) < len(values)
            traits[f"{name} come in an order other than high to low"] = (np.diff(values) > 0).any()
        if np.ndim(value) == 0:
            traits[f"{name} is 0"] = value == 0
            traits[f"{name} differs from 1"] = value != 1
        else:
            traits[f"`{name}` holds one value only"] = len(set(values)) == 1
            traits[f"`{name}` holds a number below 0"] = (
                values.dtype.kind in "if" and (values < 0).any()
            )
    if general.LABELS in case:
        traits["the classes differ in size"] = np.mean(np.equal(case[general.LABELS], 1)) != 0.5
    return traits


def _shared_by_failures(cases: Cases, passes: list[bool]) -> str | None:
    """A trait that every failing case has, and too few others have for that to be chance."""
    pairs = zip(cases.arguments, cases.targets, strict=True)
    traits = [_traits(case, target) for case, target in pairs]
    failing = ~np.array(passes)
    chances: dict[str, float] = {}
    for name in traits[0]:
        holds = np.array([each[name] for each in traits], dtype=bool)
        if holds[failing].all() and (~holds).sum() >= FEWEST_CASES:
            chances[name] = holds.mean() ** failing.sum()
    rarest = min(chances, key=chances.__getitem__, default=None)
    return rarest if rarest and chances[rarest] < 0.01 else None


def _without_a_pattern(results: list[Observation], failed: Observation) -> str:
    if "error" in failed:
        return "Your function raised an error. The case and the line below show where to look."
    if failed.get("unreadable") == "None":
        return "Your function returned nothing. Is a `return` missing?"
    if all(result.get("value") == results[0].get("value") for result in results):
        return "Your function gives the same result whatever its arguments are."
    return "Your function gives a wrong result. Try the case below on paper, then in your code."
