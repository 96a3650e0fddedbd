"""Trying a question's file on many variants, as `mlevalkit check-questions` does."""

import inspect
import math
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import numpy as np

from mlevalkit.support.formats import as_typed
from mlevalkit.support.inputs import Array
from mlevalkit_course.questions.catalogue import all_lessons
from mlevalkit_course.questions.code import FileLine, Names, QuestionError, UnusableDrawError
from mlevalkit_course.questions.dice import PUBLIC
from mlevalkit_course.questions.given_data import tables_in
from mlevalkit_course.questions.kinds import (
    BANK_ID,
    Calculation,
    Choice,
    CodeTask,
    Computed,
    Exercise,
    Function,
    Slip,
    function_name,
)
from mlevalkit_course.questions.loading import parse_question, source_of
from mlevalkit_course.questions.question import pose
from mlevalkit_course.questions.solutions import data_of, run_working
from mlevalkit_course.questions.values import far_apart, matches
from mlevalkit_course.questions.variants import (
    HARDLY_VARY,
    arguments_of,
    cases_of,
    numbers_from,
    variant_of,
    worked_cases_of,
)

ON_TABLES = 0.4  # a variant of real data costs more, and differs less, so fewer are tried
COMMONEST_SHARE = 0.4  # of variants, that may have the same answer
ENOUGH_TO_TELL = 20  # variants
EXPECTED = (ArithmeticError, UnusableDrawError)  # on some numbers, which are then drawn again

Faults = Iterator[QuestionError]


def faults_in_file(path: Path, variants: int) -> list[QuestionError]:
    """The first fault on each line."""
    is_ours = BANK_ID.fullmatch(path.stem) and path.stem[:2] in {e.number for e in all_lessons()}
    found: dict[FileLine, QuestionError] = {}
    try:
        exercise = parse_question(source_of(path), str(path), path.stem if is_ours else str(path))
        with warnings.catch_warnings(action="ignore"):
            for fault in _faults_in(exercise, variants):
                found.setdefault(fault.place, fault)
    except QuestionError as fault:
        found.setdefault(fault.place, fault)
    return sorted(found.values(), key=lambda fault: fault.place.line)


def _faults_in(exercise: Exercise, variants: int) -> Faults:
    if isinstance(exercise, Calculation):
        yield from _in_calculation(exercise, variants)
        return
    for situation in (exercise, *exercise.others) if isinstance(exercise, Choice) else [exercise]:
        yield from _in_words(situation, PUBLIC)
    if isinstance(exercise, Function):
        yield from _in_function(exercise)
    elif isinstance(exercise, CodeTask):
        yield from _in_code_task(exercise)


def _in_words(exercise: Exercise, variant: int) -> Faults:
    for part in ("text", "hints", "solution"):
        try:
            getattr(pose(exercise, variant), part)
        except QuestionError as fault:
            yield fault.in_variant(variant)


def _in_calculation(exercise: Calculation, variants: int) -> Faults:
    if tables_in(data_of(exercise, PUBLIC)):
        variants = math.ceil(variants * ON_TABLES)
    drawn = [variant_of(exercise, each) for each in range(variants if exercise.numbers else 1)]
    for variant, each in enumerate(drawn):
        yield from (
            e for e in each.refused if e.__cause__ and not isinstance(e.__cause__, EXPECTED)
        )
        yield from _in_words(exercise, variant)
        try:
            yield from _in_solution(exercise, variant, each.right)
            for slip in exercise.slips:
                slip.message.fill(each.names)
                if slip.is_symptom and slip.code(each.names | {"reply": each.right}):
                    problem = f"the slip {slip.id} is true of the right answer."
                    yield QuestionError(slip.code.place, problem, variant)
        except QuestionError as fault:
            yield fault.in_variant(variant)
    yield from _in_slips(exercise, [(each.names, each.right) for each in drawn], by_variant=True)
    if len({each.is_share for each in drawn}) > 1:
        problem = "the answer is not always between 0 and 1. Add the setting share = false."
        yield QuestionError(FileLine(exercise.place.file), problem)
    ((answer, times),) = Counter(as_typed(each.right) for each in drawn).most_common(1)
    if exercise.numbers and len(drawn) >= ENOUGH_TO_TELL and times > COMMONEST_SHARE * len(drawn):
        problem = f"{HARDLY_VARY}: {times} of {len(drawn)} variants have the answer {answer}."
        yield QuestionError(exercise.numbers.place, f"{problem} Draw from wider ranges.")


def _in_solution(exercise: Calculation, variant: int, right: Array) -> Faults:
    if not exercise.solution:
        return
    place, names = exercise.solution.last_line, run_working(exercise, variant)
    if "answer" not in names:
        yield QuestionError(place, "the solution's code must set `answer`.", variant)
    elif not matches(found := numbers_from(names["answer"], place), right, exercise.tolerance):
        yield QuestionError(place, _disagreement(found, right), variant)


def _disagreement(found: Array, right: Array) -> str:
    return (
        f"the solution disagrees with the answer: it gives {as_typed(found)} for {as_typed(right)}."
    )


def _in_slips(exercise: Computed, worked: list[tuple[Names, Array]], by_variant: bool) -> Faults:
    """A slip that never differs from the answer, or from another, can never be named."""
    is_enough = len(worked) >= ENOUGH_TO_TELL or not getattr(exercise, "numbers", None)
    rows: list[tuple[Slip | None, list[Array]]] = [(None, [right for _, right in worked])]
    for slip in (slip for slip in exercise.slips if not slip.is_symptom):
        values, errors = [], []
        for variant, (names, _) in enumerate(worked):
            try:
                values.append(numbers_from(slip.code(names), slip.code.place))
            except QuestionError as fault:
                values.append(np.array(np.nan))
                errors.append(fault.in_variant(variant) if by_variant else fault)
        # A mistaken function may fail on some cases, as the learner's own would.
        real = [e for e in errors if by_variant and not isinstance(e.__cause__, EXPECTED)]
        yield from errors if len(errors) == len(worked) else real
        rows.append((slip, values))
    for (first, ones), (second, others) in combinations(rows if is_enough else [], 2):
        pairs = zip(ones, others, strict=True)
        if second and not any(far_apart(one, other, exercise.tolerance) for one, other in pairs):
            if first and first.id == second.id:
                continue
            same, each = f"the slip {first.id}" if first else "the answer", len(worked)
            problem = f"the slip {second.id} equals {same}, in all {each} that were tried."
            yield QuestionError(second.code.place, problem)


def _in_function(exercise: Function) -> Faults:
    assert exercise.solution
    assert exercise.cases
    function, place = (
        run_working(exercise, PUBLIC)[function_name(exercise)],
        exercise.solution.place,
    )
    parameters = list(inspect.signature(function).parameters)
    for case in cases_of(exercise):
        if list(case) != parameters:
            problem = f"each case must give {', '.join(parameters)}, in that order."
            raise QuestionError(exercise.cases.place, problem)
    for case, (_, right) in zip(cases_of(exercise), worked_cases_of(exercise), strict=True):
        try:
            found = numbers_from(function(**arguments_of(case)), place)
        except Exception as error:
            yield QuestionError(place, f"the code raises {error!r} on {dict(case)}.")
            continue
        if not matches(found, right, exercise.tolerance):
            yield QuestionError(place, f"on {dict(case)}, {_disagreement(found, right)}")
    if "Your function calls" in (message := pose(exercise, PUBLIC).check(function).message):
        yield QuestionError(place, f"a learner who wrote this would be told: {message}")
    yield from _in_slips(exercise, worked_cases_of(exercise), by_variant=False)


def _in_code_task(exercise: CodeTask) -> Faults:
    assert exercise.solution
    posed, names = pose(exercise, PUBLIC), run_working(exercise, PUBLIC)
    if not (verdict := posed.check(names.get(posed.answer_name))).correct:
        problem = f"the solution disagrees with the test. {verdict.message}"
        yield QuestionError(exercise.solution.place, problem)
    exec(exercise.outline, names)
    if posed.check(names[posed.answer_name]).correct:
        yield QuestionError(exercise.place, "the starter passes the test as it is.")
