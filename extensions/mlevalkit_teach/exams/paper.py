"""Printable exams: versions with their own numbers and orders of options, and their keys."""

import random
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from string import ascii_uppercase

from mlevalkit.support.formats import as_typed
from mlevalkit_course.errors import CourseError
from mlevalkit_course.questions.code import Code
from mlevalkit_course.questions.dice import BLOCK, FIRST_ISSUED, PUBLIC
from mlevalkit_course.questions.given_data import tables_in
from mlevalkit_course.questions.kinds import (
    Calculation,
    Choice,
    CodeTask,
    Decision,
    Exercise,
    Function,
)
from mlevalkit_course.questions.question import fenced, paragraphs, written_answer
from mlevalkit_course.questions.solutions import data_of, explanation_of, run_working
from mlevalkit_course.questions.variants import option_order, variant_of
from mlevalkit_course.showing import without_course_links
from mlevalkit_teach.answer_key import AnswerKey
from mlevalkit_teach.assignment import Assignment, Item
from mlevalkit_teach.exams.typed_answers import blank_sheet
from mlevalkit_teach.folders import new_folder
from mlevalkit_teach.handouts import in_points
from mlevalkit_teach.pages import render
from mlevalkit_teach.roster import Roster

DRAWS_A_VERSION = 30
ROOM_TO_WORK, ROOM_TO_WRITE = 42, 62  # millimetres
# An opening tag such as "*On paper, after the lesson's ...*", and other words for a notebook.
FOR_NOTEBOOKS = re.compile(
    r"\A\*(On paper|Decide)[^*]*\*\s*| as the lesson did| ?You may use `mk`[^.]*\."
)


@dataclass(frozen=True)
class Part:
    """One question in one version. Its texts are Markdown."""

    item: Item
    stem: str
    solution: str
    room: int
    answer: str = ""  # empty where there is none to write in the grid
    options: dict[str, str] = field(default_factory=dict)
    slips: list[tuple[str, str]] = field(default_factory=list)  # what it gives, if one thing

    @property
    def points(self) -> float:
        return self.item.points + self.item.written_points


def write_exam(
    assignment: Assignment,
    versions: int,
    folder: Path,
    seed: int | str,
    roster: Roster | None = None,
) -> AnswerKey:
    """A seed that is a number draws as it always has, with each choice in its first situation."""
    if not 1 <= versions <= len(ascii_uppercase):
        raise CourseError(f"--versions must be from 1 to {len(ascii_uppercase)}.")
    items = [_for_paper(item, number) for number, item in enumerate(assignment.items, start=1)]
    rng, first = random.Random(seed), FIRST_ISSUED + (0 if isinstance(seed, int) else BLOCK)
    drawn = {item.id: unlike_variants(item, versions, rng, first) for item in items}
    items = [item.issued_for(drawn[item.id]) for item in items]
    students = roster.students if roster else []
    key = AnswerKey(
        assignment.title,
        items,
        {student.id: student for student in students},
        {student.id: at % versions for at, student in enumerate(students)},
        export=roster.export if roster else None,
        versions=[{name: each[at] for name, each in drawn.items()} for at in range(versions)],
    )
    papers = {
        letter: [_part(item, variants[item.id]) for item in items]
        for letter, variants in zip(ascii_uppercase, key.versions, strict=False)
    }
    with new_folder(folder) as staging:

        def write(name: str, page: str, **values: object) -> None:
            text = render(page, assignment=assignment, papers=papers, in_points=in_points, **values)
            (staging / name).write_text(text, encoding="utf-8")

        for letter in papers:
            write(f"version-{letter}.html", "exam.html", copies=[(letter, None)])
            write(f"answers-{letter}.html", "exam_answers.html", version=letter)
        if students:
            copies = [(ascii_uppercase[key.variants[each.id]], each) for each in students]
            write("papers.html", "exam.html", copies=copies)
        write("key.html", "exam_key.html")
        (staging / "answers.csv").write_bytes(blank_sheet(key))
        (staging / "key.json").write_text(key.text(), encoding="utf-8")
    return key


def _for_paper(item: Item, number: int) -> Item:
    """Of a decision on data, the computer's part is printed, and only the reason is marked."""
    has_data = tables_in(data_of(item.exercise, PUBLIC))
    if has_data and isinstance(item.exercise, Decision) and item.written_points:
        return replace(item, points=0, reason_only=True)
    if has_data or isinstance(item.exercise, CodeTask):
        raise CourseError(
            f"question {number} ({item.id}) needs a computer. "
            "Pick one on paper, a choice, a function or a decision with its reason."
        )
    return item


def unlike_variants(item: Item, versions: int, rng: random.Random, first: int) -> list[int]:
    """Variants whose answers repeat as little as they can, so that a neighbour's is no use."""
    if item.audit:  # no two cases are alike
        return [first + int(rng.random() * 10**12) for _ in range(versions)]
    used: Counter[str] = Counter()
    chosen = []
    for _ in range(versions):
        drawn = {}
        for _ in range(DRAWS_A_VERSION):
            variant = first + int(rng.random() * 10**12)
            drawn[answer := written_answer(item.posed(variant))] = variant
            if not used[answer]:
                break
        answer = min(drawn, key=used.__getitem__)
        used[answer] += 1
        chosen.append(drawn[answer])
    return chosen


def _part(item: Item, variant: int) -> Part:
    posed, exercise = item.posed(variant), item.exercise.situation_in(variant)
    stem = FOR_NOTEBOOKS.sub("", without_course_links(posed.stem))
    explanation = without_course_links(explanation_of(exercise, variant, shuffled=True))
    rubric = "\n".join(f"- {line}" for line in item.rubric if item.written_points)
    answer = written_answer(posed)
    if item.audit or not item.is_automatic:
        stem = paragraphs(stem, printout(exercise, variant) if item.reason_only else "")
        return Part(item, stem, paragraphs(explanation, rubric), ROOM_TO_WRITE)
    if isinstance(exercise, Function):
        stem = paragraphs(stem, fenced(exercise.outline.partition("\n")[0]))
        slips = [("", w) for w in dict.fromkeys(s.message.without_numbers for s in exercise.slips)]
        solution = paragraphs(fenced(exercise.working), explanation)
        return Part(item, stem, solution, ROOM_TO_WRITE, slips=slips)
    if isinstance(exercise, Choice):
        order = option_order(exercise, variant, shuffled=True).items()
        replies = {
            shown: exercise.options[own].reply for shown, own in order if own != exercise.answer
        }
        slips = [(f"({shown})", reply) for shown, reply in replies.items() if reply]
        right = f"**Answer: {answer}** {exercise.options[exercise.answer].text}"
        return Part(item, stem, paragraphs(right, explanation), 0, answer, posed.options, slips)
    assert isinstance(exercise, Calculation)
    margin = f", to within {exercise.tolerance:g}" if exercise.tolerance else ""
    slips = [(as_typed(w.value), w.cause) for w in variant_of(exercise, variant).wrong if w.cause]
    solution = paragraphs(f"**Answer: {answer}**{margin}", explanation, rubric)
    room = ROOM_TO_WORK + (ROOM_TO_WRITE if item.written_points else 0)
    return Part(item, stem, solution, room, answer + margin, slips=slips)


def printout(exercise: Exercise, variant: int) -> str:
    """The solution's code, and every number that the model answer argues from."""
    names, values = run_working(exercise, variant), {}

    def note(expression: str) -> str:
        value = Code(expression, exercise.place)(names)
        values[expression.replace("|", r"\|")] = (
            value if isinstance(value, str) else as_typed(value)
        )
        return ""

    note("answer")
    exercise.explanation.fill(names, after=note)
    lines = (f"| `{name}` | {value} |" for name, value in values.items())
    return paragraphs(
        "*The computer's part is done for you below. Write only your reason.*",
        fenced(exercise.working),
        "\n".join(["| After that code | Is |", "|---|--:|", *lines]),
    )
