"""Printable exams: versions with their own numbers and orders of options, and answer sheets."""

import random
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_uppercase

from mlevalkit.classroom.assignment import Assignment, Item
from mlevalkit.classroom.folders import new_folder
from mlevalkit.classroom.handouts import in_points
from mlevalkit.classroom.pages import render
from mlevalkit.course.bank.dice import FIRST_ISSUED, PUBLIC
from mlevalkit.course.bank.given_data import tables_in
from mlevalkit.course.bank.kinds import Calculation, Choice, CodeTask, Function
from mlevalkit.course.bank.question import fenced, paragraphs, written_answer
from mlevalkit.course.bank.solutions import data_of, explanation_of
from mlevalkit.course.bank.variants import option_order, variant_of
from mlevalkit.course.errors import CourseError
from mlevalkit.course.notebooks.showing import without_course_links
from mlevalkit.support.formats import as_typed

DRAWS_A_VERSION = 30
ROOM_TO_WORK, ROOM_TO_WRITE = 42, 62  # millimetres


@dataclass(frozen=True)
class Part:
    """One question in one version. Its texts are Markdown."""

    item: Item
    stem: str
    solution: str
    room: int
    options: dict[str, str] = field(default_factory=dict)
    slips: list[tuple[str, str]] = field(default_factory=list)
    has_answer_line: bool = True

    @property
    def points(self) -> float:
        return self.item.points + self.item.written_points


def write_exam(assignment: Assignment, versions: int, folder: Path, seed: int) -> None:
    if not 1 <= versions <= len(ascii_uppercase):
        raise CourseError(f"--versions must be from 1 to {len(ascii_uppercase)}.")
    for number, item in enumerate(assignment.items, start=1):
        if isinstance(item.exercise, CodeTask) or tables_in(data_of(item.exercise, PUBLIC)):
            raise CourseError(
                f"question {number} ({item.id}) needs a computer. "
                "Pick one on paper, a choice or a function."
            )
    rng = random.Random(seed)
    variants = {item.id: _unlike_variants(item, versions, rng) for item in assignment.items}
    with new_folder(folder) as staging:
        for at, version in enumerate(ascii_uppercase[:versions]):
            parts = [_part(item, variants[item.id][at]) for item in assignment.items]
            for name, answers in (("version", False), ("answers", True)):
                page = render(
                    "exam.html",
                    title=assignment.title,
                    instructions=assignment.instructions,
                    version=version,
                    parts=parts,
                    answers=answers,
                    in_points=in_points,
                )
                (staging / f"{name}-{version}.html").write_text(page, encoding="utf-8")


def _unlike_variants(item: Item, versions: int, rng: random.Random) -> list[int]:
    """Variants whose answers repeat as little as they can, so that a neighbour's is no use."""
    used: Counter[str] = Counter()
    chosen = []
    for _ in range(versions):
        drawn = {}
        for _ in range(DRAWS_A_VERSION):
            variant = FIRST_ISSUED + int(rng.random() * 10**12)
            drawn[answer := written_answer(item.posed(variant))] = variant
            if not used[answer]:
                break
        answer = min(drawn, key=used.__getitem__)
        used[answer] += 1
        chosen.append(drawn[answer])
    return chosen


def _part(item: Item, variant: int) -> Part:
    posed, exercise = item.posed(variant), item.exercise.situation_in(variant)
    stem = without_course_links(posed.stem).removeprefix("*On paper.* ")
    explanation = without_course_links(explanation_of(exercise, variant, shuffled=True))
    rubric = "\n".join(f"- {line}" for line in item.rubric)
    answer = f"**Answer: {written_answer(posed)}**"
    if isinstance(exercise, Function):
        stem = paragraphs(stem, fenced(exercise.outline.partition("\n")[0]))
        slips = [("Code", w) for w in dict.fromkeys(s.message.source for s in exercise.slips)]
        solution = paragraphs(fenced(exercise.working), explanation)
        return Part(item, stem, solution, ROOM_TO_WRITE, {}, slips, has_answer_line=False)
    if isinstance(exercise, Choice):
        order = option_order(exercise, variant, shuffled=True).items()
        replies = {
            shown: exercise.options[own].reply for shown, own in order if own != exercise.answer
        }
        slips = [(f"({shown})", reply) for shown, reply in replies.items() if reply]
        solution = paragraphs(f"{answer} {exercise.options[exercise.answer].text}", explanation)
        return Part(item, stem, solution, 0, posed.options, slips)
    if isinstance(exercise, Calculation):
        answer += f", to within {exercise.tolerance:g}" if exercise.tolerance else ""
        slips = [
            (as_typed(w.value), w.cause) for w in variant_of(exercise, variant).wrong if w.cause
        ]
        return Part(item, stem, paragraphs(answer, explanation, rubric), ROOM_TO_WORK, {}, slips)
    return Part(item, stem, paragraphs(explanation, rubric), ROOM_TO_WRITE, has_answer_line=False)
