"""The cells of an assignment's notebooks: one for the whole class, and one for each student."""

import json
from collections.abc import Iterable
from dataclasses import replace

from mlevalkit_course.notebooks.coursework import ID_PLACEHOLDER
from mlevalkit_course.notebooks.notebook_format import Cell, reason_cell
from mlevalkit_course.notebooks.worksheets import answer_cell
from mlevalkit_course.questions import Question, pack_questions
from mlevalkit_course.showing import for_notebook, paragraphs, without_course_links
from mlevalkit_teach.assignment import Assignment
from mlevalkit_teach.edited_lessons import personalise

ADVICE = """\
Run the cells in order. Put your answer in place of each `...`, and run its cell.

- Unless a question says otherwise, three significant figures are enough. \
A fraction such as `2 / 3` is fine.
- Unless a question says otherwise, write functions in plain Python or numpy. \
Lists of labels and scores reach them as numpy arrays, and a label of 1 is positive.
- Stuck? `hint("its number")` gives one more hint each time."""
CLOSING = """\
## Hand in

Restart the kernel and run every cell, since that is how it is marked. \
Then save this notebook, and hand in the `.ipynb` file."""
IMPORTS = """\
import numpy as np

import mlevalkit as mk
from mlevalkit.course import check, given, hint, question, reason, show_question"""


def in_points(points: float) -> str:
    return f"{points:g} point{'' if points == 1 else 's'}"


def class_cells(
    assignment: Assignment,
    code: str,
    class_list: str,
    id_columns: list[str],
    feedback: bool,
    variants: Iterable[int],
) -> list[Cell]:
    which = " or ".join(id_columns) or "name or number, as the class list has it"
    who = (
        f"# Type your {' '.join(which.split())} between the quotes.\n"
        f'from mlevalkit.course import student\n\nstudent("{ID_PLACEHOLDER}")'
    )
    set_up = (
        f"# Run this cell as it is.\n{IMPORTS}, use_assignment\n\n"
        f'use_assignment("{code}", "{class_list}"{"" if feedback else ", feedback=False"})'
    )
    return _notebook(assignment, [who, set_up, *_own_questions(assignment, variants)], None)


def personal_cells(assignment: Assignment, variant: int, feedback: bool) -> list[Cell]:
    set_up = [variant_code(variant, feedback), IMPORTS, *_own_questions(assignment, [variant])]
    return _notebook(assignment, set_up, variant)


def _own_questions(assignment: Assignment, variants: Iterable[int]) -> list[str]:
    if not (packed := pack_questions(assignment.questions, variants)):
        return []
    return [
        "# Run this cell as it is. It holds your instructor's questions.\n"
        "from mlevalkit.course import use_questions\n\n"
        f'use_questions("{packed}")'
    ]


def _notebook(assignment: Assignment, set_up: list[str], variant: int | None) -> list[Cell]:
    beside = ", ".join(f"`{file.name}`" for file in assignment.files)
    needs = beside and f"Keep these in the notebook's folder: {beside}."
    opening = [f"# {assignment.title}", assignment.instructions, needs]
    opening += [ADVICE] if any(question.is_automatic for question in assignment.questions) else []
    cells = [Cell("markdown", paragraphs(*opening))]
    cells += [Cell("code", code) for code in (*_installing(assignment.install), *set_up)]
    cells += assignment.opening_cells
    for question in assignment.questions:
        cells += _posing(question, variant) + _answering(question)
    cells = [
        replace(c, source=for_notebook(c.source)) if c.kind == "markdown" else c for c in cells
    ]
    return [*cells, Cell("markdown", CLOSING)]


def _installing(address: str) -> list[str]:
    """No shell sees the address, so none of its characters needs escaping."""
    code = (
        "# Installs the course's package, unless you have it.\n"
        "import importlib.util\nimport subprocess\nimport sys\n\n"
        'if not importlib.util.find_spec("mlevalkit"):\n'
        f"    address = {json.dumps(address, ensure_ascii=False)}\n"
        '    subprocess.run([sys.executable, "-m", "pip", "install", "-q", address], check=True)\n'
        "    importlib.invalidate_caches()"
    )
    return [code] if address else []


def variant_code(variant: int, feedback: bool) -> str:
    return (
        "# Run this cell first: your numbers differ from everyone else's.\n"
        "from mlevalkit.course import use_variant\n\n"
        f"use_variant({variant}{'' if feedback else ', feedback=False'}, shuffled=True)"
    )


def heading_of(question: Question) -> str:
    worth = in_points(question.points or question.written_points)
    if question.is_automatic and question.written_points:
        worth = f"{in_points(question.points)}, and {question.written_points:g} for the reason"
    return f"{question.id} {question.title}".rstrip() + f" ({worth})"


def _posing(question: Question, variant: int | None) -> list[Cell]:
    heading = f"## {heading_of(question)}"
    if question.showing_code:
        return [Cell("markdown", heading), Cell("code", question.showing_code)]
    if variant is not None or not question.varies:
        words = without_course_links(question.in_variant(variant or 0, shuffled=True).wording)
        return [Cell("markdown", paragraphs(heading, words))]
    # Of a question that the assignment's file spells out, the notebook has only these.
    text, options = question.origin.get("text", ""), question.origin.get("options")
    # In alphabetical order, since the file's own order often has the right one first.
    listed = f", {json.dumps(sorted(options), ensure_ascii=False)}" if options else ""
    return [
        Cell("markdown", paragraphs(heading, text)),
        Cell("code", f'show_question("{question.id}"{listed})'),
    ]


def _answering(question: Question) -> list[Cell]:
    name = "answer_" + question.id.replace(".", "_")
    opening = paragraphs(question.imports, question.loading_code())
    cells = [answer_cell(question, name, opening)] if question.is_automatic else []
    if question.written_points:
        cells.append(reason_cell(question.id))
    elif question.rubric:
        cells.append(Cell("markdown", "*No written reason is needed this time.*"))
    return cells


def personal_lesson(cells: list[Cell], variant: int, feedback: bool, install: str) -> list[Cell]:
    """A lesson's exercise notebook, in the instructor's own words, with one student's numbers."""
    personal = list(personalise(cells, variant))
    first_code = next(index for index, cell in enumerate(cells) if cell.kind == "code")
    set_up = (*_installing(install), variant_code(variant, feedback))
    personal[first_code:first_code] = [Cell("code", code) for code in set_up]
    return personal
