"""An assignment as an LMS's quiz: groups of variants, from each of which a student gets one."""

import random
from dataclasses import dataclass, field

from mlevalkit_course.questions import Blank, Question
from mlevalkit_course.showing import paragraphs
from mlevalkit_teach.assignment import Assignment
from mlevalkit_teach.versions import unlike_variants

NUMBER_FORM = "*Use a decimal point, as in 0.75. A comma, a % sign or a fraction is marked wrong.*"


@dataclass(frozen=True)
class QuizEntry:
    """One variant of a question, as an LMS holds it. With no blanks it is an essay."""

    text: str
    blanks: list[Blank]
    solution: str
    rubric: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class QuizGroup:
    name: str
    points: float
    questions: list[QuizEntry]


def quiz_groups(
    assignment: Assignment, variants: int, seed: int, notes: list[str]
) -> list[QuizGroup]:
    """Whatever does not go as it was set is named in `notes`."""
    groups, rng = [], random.Random(seed)
    for question in assignment.questions:
        name = f"{question.id} {question.title}".strip()
        has_data = bool(question.tables)
        if question.outline:
            notes.append(f"Left out {name}: its answer is code, which a quiz cannot run.")
            continue
        if has_data and not question.written_points:
            notes.append(f"Left out {name}: it takes code, on a table too long to show.")
            continue
        drawn = unlike_variants(question, variants, rng)
        issued = question.issued_for(drawn)
        posed = [issued.in_variant(variant, shuffled=True) for variant in drawn]
        if has_data:
            notes.append(f"{name}: its code and results are shown, and only the reason is marked.")
        elif question.is_automatic and not posed[0].blanks:
            notes.append(f"Left out {name}: {posed[0].limit_of_blanks}")
            continue
        elif question.is_automatic:
            notes += [f"{name}: {limit}"] if (limit := posed[0].limit_of_blanks) else []
            groups.append(QuizGroup(name, question.points, _distinct(list(map(_marked, posed)))))
        if question.written_points:
            essays = _distinct(list(map(_essay, posed)))
            if question.is_automatic and not has_data:
                notes.append(f"{name}: its reason is a question apart, with a variant of its own.")
                name += " (reason)"
            groups.append(QuizGroup(name, question.written_points, essays))
    return groups


def _distinct(questions: list[QuizEntry]) -> list[QuizEntry]:
    return list({repr(each): each for each in questions}.values())


def _essay(posed: Question) -> QuizEntry:
    task = ""
    if posed.tables:
        task = posed.printout
    elif posed.is_automatic:
        task = "*Here, write your verdict and your reason. This case may differ from the last.*"
    return QuizEntry(paragraphs(posed.stem_alone, task), [], posed.model_answer, [*posed.rubric])


def _marked(posed: Question) -> QuizEntry:
    advice, blanks = posed.advice_for_blanks, posed.blanks
    if any(blank.control == "number" for blank in blanks):
        advice = f"{advice} {NUMBER_FORM}".strip()
    if posed.advice_for_blanks and posed.written_points:
        advice += " *Your reason has a question of its own.*"
    return QuizEntry(paragraphs(posed.stem_alone, advice), blanks, posed.model_answer)
