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
from mlevalkit.course.bank.catalogue import find
from mlevalkit.course.bank.dice import FIRST_ISSUED
from mlevalkit.course.bank.given_data import tables_in
from mlevalkit.course.bank.kinds import Calculation, Choice, CodeTask, Function
from mlevalkit.course.bank.lesson_links import slip_in_words
from mlevalkit.course.bank.question import question
from mlevalkit.course.bank.solutions import data_of, explanation_of, outline_of, tidy_code
from mlevalkit.course.bank.values import read_numbers
from mlevalkit.course.bank.variants import option_order, variant_of
from mlevalkit.course.errors import CourseError
from mlevalkit.course.notebooks.blanking import without_course_links
from mlevalkit.support.formats import as_typed

DRAWS_A_VERSION = 30
ROOM_TO_WORK, ROOM_TO_WRITE = 42, 62  # millimetres
NOT_ON_PAPER = ("public-numbers", "percentage")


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
        exercise = None if item.is_own else find(item.id)
        if exercise and (isinstance(exercise, CodeTask) or tables_in(data_of(exercise, 0))):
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
            drawn[answer := _written(item, variant)] = variant
            if not used[answer]:
                break
        answer = min(drawn, key=used.__getitem__)
        used[answer] += 1
        chosen.append(drawn[answer])
    return chosen


def _written(item: Item, variant: int) -> str:
    answer = item.right_answer(variant)
    if answer is None:
        return ""
    return f"({answer})" if isinstance(answer, str) else as_typed(read_numbers(answer))


def _part(item: Item, variant: int) -> Part:
    options, answer = item.options_for(variant), f"**Answer: {_written(item, variant)}**"
    room = 0 if options else ROOM_TO_WORK
    if item.is_own:
        if item.rubric:
            rubric = "\n".join(f"- {line}" for line in item.rubric)
            return Part(item, item.text, rubric, ROOM_TO_WRITE, has_answer_line=False)
        within = f", to within {item.tolerance:g}" if item.tolerance else ""
        return Part(
            item,
            item.text,
            f"{answer} {item.answer}" if options else answer + within,
            room,
            options,
        )

    exercise = find(item.id)
    stem = without_course_links(question(item.id, variant).stem).removeprefix("*On paper.* ")
    explanation = without_course_links(explanation_of(exercise, variant, shuffled=True))
    if isinstance(exercise, Function):
        outline = outline_of(exercise).partition("\n")[0]
        solution = f"```\n{tidy_code(exercise.working)}\n```\n\n{explanation}"
        slips = [("Code", words) for words in dict.fromkeys(s.message for s in exercise.slips)]
        return Part(
            item, f"{stem}\n\n```\n{outline}\n```", solution, ROOM_TO_WRITE, {}, slips, False
        )
    if isinstance(exercise, Choice):
        order = option_order(exercise, variant, shuffled=True).items()
        slips = [
            (f"({s})", exercise.options[own].reply) for s, own in order if own != exercise.answer
        ]
    else:
        assert isinstance(exercise, Calculation)
        wrong = (
            each for each in variant_of(item.id, variant).wrong if each.slip not in NOT_ON_PAPER
        )
        slips = [(as_typed(each.value), slip_in_words(item.id, each.slip)) for each in wrong]
    return Part(item, stem, f"{answer}\n\n{explanation}", room, options, slips)
