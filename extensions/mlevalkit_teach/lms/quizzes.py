"""An assignment as an LMS's quiz: groups of variants, from each of which a student gets one."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from mlevalkit_course.audits.assigned import AssignedAudit
from mlevalkit_course.audits.library import all_flaws
from mlevalkit_course.audits.marking import DECISIONS, AuditKey, Review, accused
from mlevalkit_course.questions.dice import BLOCK, FIRST_ISSUED, PUBLIC
from mlevalkit_course.questions.given_data import tables_in
from mlevalkit_course.questions.kinds import Calculation, Choice, CodeTask, Function
from mlevalkit_course.questions.question import paragraphs, written_answer
from mlevalkit_course.questions.solutions import data_of, explanation_of
from mlevalkit_course.questions.values import far_apart, margin
from mlevalkit_course.questions.variants import WrongAnswer, option_order, variant_of, wrong_answer
from mlevalkit_course.showing import as_markdown
from mlevalkit_teach.assignment import Assignment, Item
from mlevalkit_teach.exams.paper import FOR_NOTEBOOKS, printout, unlike_variants

PERCENTAGE = "looks like a percentage. Give a share between 0 and 1."
NO_FLAW = "No flaw"
LEAST_AUDIT_MARGIN = 0.02  # a figure that is found by reading cannot be closer


@dataclass(frozen=True)
class QuizAnswer:
    """A number or an option, and the share of the mark that it earns. Words are Markdown."""

    value: float | str
    credit: float
    feedback: str = ""
    margin: float = 0


@dataclass(frozen=True)
class Blank:
    kind: str  # "number", "choice" or "ticks"
    answers: list[QuizAnswer]  # a number's right one is first
    label: str = ""
    weight: int = 1


@dataclass(frozen=True)
class QuizQuestion:
    """With no blanks it is an essay."""

    text: str
    blanks: list[Blank]
    solution: str
    rubric: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class QuizGroup:
    name: str
    points: float
    questions: list[QuizQuestion]


def quiz_groups(
    assignment: Assignment, variants: int, seed: int, notes: list[str]
) -> list[QuizGroup]:
    """Whatever does not go as it was set is named in `notes`."""
    groups, rng = [], random.Random(seed)
    for item in assignment.items:
        name = f"{item.id} {item.title}".strip()
        has_data = bool(tables_in(data_of(item.exercise, PUBLIC)))
        if isinstance(item.exercise, Function | CodeTask):
            notes.append(f"Left out {name}: its answer is code, which a quiz cannot run.")
            continue
        if has_data and not item.written_points:
            notes.append(f"Left out {name}: it takes code, on a table too long to show.")
            continue
        drawn = unlike_variants(item, variants, rng, FIRST_ISSUED + BLOCK)
        item = item.issued_for(drawn)
        if has_data:
            notes.append(f"{name}: its code and results are shown, and only the reason is marked.")
        elif item.is_automatic:
            groups.append(
                QuizGroup(name, item.points, _distinct([_marked(item, v) for v in drawn]))
            )
        if item.written_points:
            essays = _distinct([_essay(item, variant, has_data) for variant in drawn])
            if item.is_automatic and not has_data:
                notes.append(f"{name}: its reason is a question apart, with a variant of its own.")
                name += " (reason)"
            groups.append(QuizGroup(name, item.written_points, essays))
    return groups


def _distinct(questions: list[QuizQuestion]) -> list[QuizQuestion]:
    return list({repr(each): each for each in questions}.values())


def _words(item: Item, variant: int) -> QuizQuestion:
    posed, exercise = item.posed(variant), item.exercise.situation_in(variant)
    stem = FOR_NOTEBOOKS.sub("", posed.stem)
    if isinstance(item.exercise, AssignedAudit):
        stem = item.exercise.case_for(variant)["wording"]
    answer = (written := written_answer(posed)) and f"**Answer: {written}**"
    return QuizQuestion(stem, [], paragraphs(answer, explanation_of(exercise, variant, True)))


def _essay(item: Item, variant: int, has_data: bool) -> QuizQuestion:
    words, task = _words(item, variant), ""
    if has_data:
        task = printout(item.exercise, variant)
    elif item.is_automatic:
        task = "*Here, write your verdict and your reason. This case may differ from the last.*"
    return replace(words, text=paragraphs(words.text, task), rubric=item.rubric)


def _marked(item: Item, variant: int) -> QuizQuestion:
    words, exercise = _words(item, variant), item.exercise.situation_in(variant)
    if isinstance(exercise, AssignedAudit):
        return replace(words, blanks=list(_audit_blanks(exercise, variant)))
    if isinstance(exercise, Choice):
        order = option_order(exercise, variant, shuffled=True)
        options = [
            QuizAnswer(f"({shown}) {each.text}", own == exercise.answer, each.reply)
            for shown, own in order.items()
            for each in [exercise.options[own]]
        ]
        return replace(words, blanks=[Blank("choice", options)])
    assert isinstance(exercise, Calculation)
    digits = "three significant figures or more" if exercise.tolerance is None else "no unit"
    advice = f"*Type plain numbers, such as 0.125 or 40, with {digits}.*"
    if item.written_points:
        advice += " *Your reason has a question of its own.*"
    blanks = list(_number_blanks(exercise, variant))
    return replace(words, text=paragraphs(words.text, advice), blanks=blanks)


def _slips(exercise: Calculation, variant: int) -> list[WrongAnswer]:
    drawn = variant_of(exercise, variant)
    slips = [each for each in drawn.wrong if each.cause]
    further = (slip for slip in exercise.slips if not (slip.steers or slip.is_symptom))
    for each in (wrong_answer(slip, drawn.names) for slip in further):
        if all(far_apart(each.value, other.value, exercise.tolerance) for other in slips):
            slips.append(each)
    if drawn.is_share:
        slips.append(WrongAnswer("percentage", 100 * drawn.right, PERCENTAGE))
    return [s for s in slips if s.value.shape == drawn.right.shape and np.isfinite(s.value).all()]


def _number_blanks(exercise: Calculation, variant: int) -> Iterator[Blank]:
    """Where several slips give the same number at a place, its feedback names them all."""
    right, tolerance = variant_of(exercise, variant).right, exercise.tolerance
    slips = _slips(exercise, variant)
    opening = "Your answer" if right.size == 1 else "This number fits an answer that"
    for place in np.ndindex(right.shape):
        exact = float(right[place])
        answers = [QuizAnswer(exact, 1, "Correct.", margin(exact, tolerance))]
        for value in dict.fromkeys(float(slip.value[place]) for slip in slips):
            if far_apart(np.array(value), right[place], tolerance):
                alike = (
                    s for s in slips if not far_apart(np.array(value), s.value[place], tolerance)
                )
                said = f"{opening} " + " Or one that ".join(dict.fromkeys(s.message for s in alike))
                answers.append(QuizAnswer(value, 0, as_markdown(said), margin(value, tolerance)))
        names = ("Row", "column") if right.ndim == 2 else ("Number",) * right.ndim
        label = ", ".join(f"{name} {at + 1}" for name, at in zip(names, place, strict=True))
        yield Blank("number", answers, label if right.size > 1 else "")


def _audit_blanks(audit: AssignedAudit, variant: int) -> Iterator[Blank]:
    key = AuditKey.from_json(audit.case_for(variant)["key"])
    share = 1 / max(len(key.planted), 1)
    ticks = []
    for name, flaw in all_flaws().items():
        if flaw.lesson <= audit.taught:
            review = Review((*key.planted, name), (0, 0), "")
            credit = share if name in key.planted else -0.5 if accused(key, review) else 0
            ticks.append(QuizAnswer(flaw.title, credit))
    ticks.append(QuizAnswer(NO_FLAW, -0.5 if key.planted else 1))
    task = "Which flaws change the figure by more than its sampling error? There are two at most"
    yield Blank("ticks", ticks, task, weight=2)
    task = "With any flaws mended, what would the figure that matters really be?"
    truth = QuizAnswer(key.truth, 1, margin=max(key.error, LEAST_AUDIT_MARGIN))
    yield Blank("number", [truth], f"{task} (As in 0.65)")
    task = (
        'Use the model? Say "yes" if a sound test would put its whole 95% confidence interval '
        'above the target, "no" if below, and otherwise "more data"'
    )
    yield Blank("choice", [QuizAnswer(each, each == key.decision) for each in DECISIONS], task)
