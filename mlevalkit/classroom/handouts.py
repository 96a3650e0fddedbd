"""The cells of an assignment's notebooks: one for the whole class, and one for each student."""

import json
import re

from mlevalkit.classroom.assignment import Assignment, Item
from mlevalkit.course.bank.catalogue import find
from mlevalkit.course.bank.dice import PUBLIC
from mlevalkit.course.bank.kinds import Calculation, Choice, CodeTask, Function
from mlevalkit.course.bank.solutions import function_name, loading_code, outline_of, tidy_code
from mlevalkit.course.bank.templates import in_prose
from mlevalkit.course.bank.variants import option_order, variant_of
from mlevalkit.course.errors import CourseError
from mlevalkit.course.notebooks.blanking import GIVEN_NUMBER, without_course_links
from mlevalkit.course.notebooks.coursework import ID_PLACEHOLDER
from mlevalkit.course.notebooks.notebook_format import HEADING, Cell, reason_cell

ADVICE = """\
Run the cells in order. Put your answer in place of each `...`, and run its cell.

- Unless a question says otherwise, three significant figures are enough. \
A fraction such as `2 / 3` is fine.
- Unless a question says otherwise, write functions in plain Python or numpy. \
Lists of labels and scores reach them as numpy arrays, and a label of 1 is positive.
- Stuck on a question from the course? `hint("its number")` gives one more hint each time."""
CLOSING = """\
## Hand in

Restart the kernel and run every cell, since that is how it is marked. \
Then save this notebook, and hand in the `.ipynb` file."""
IMPORTS = """\
import numpy as np

import mlevalkit as mk
from mlevalkit.course import check, given, hint, question, reason, show_question"""
_OPTION = re.compile(r"^- \*\*\(([a-z])\)\*\* (.*(?:\n {2,}.*)*)", re.MULTILINE)


def in_points(points: float) -> str:
    return f"{points:g} point{'' if points == 1 else 's'}"


def class_cells(
    assignment: Assignment, code: str, class_list: str, id_columns: list[str], feedback: bool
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
    return _notebook(assignment, [who, set_up], None)


def personal_cells(assignment: Assignment, variant: int, feedback: bool) -> list[Cell]:
    return _notebook(assignment, [_variant_code(variant, feedback), IMPORTS], variant)


def _notebook(assignment: Assignment, set_up: list[str], variant: int | None) -> list[Cell]:
    beside = ", ".join(f"`{file.name}`" for file in assignment.files)
    needs = beside and f"Keep these in the notebook's folder: {beside}."
    opening = [f"# {assignment.title}", assignment.instructions, needs, ADVICE]
    cells = [Cell("markdown", "\n\n".join(filter(None, opening)), "")]
    cells += [Cell("code", code, "") for code in (*_installing(assignment.install), *set_up)]
    for item in assignment.items:
        cells += _posing(item, variant) + _answering(item)
    return [*cells, Cell("markdown", CLOSING, "")]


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


def _variant_code(variant: int, feedback: bool) -> str:
    return (
        "# Run this cell first: your numbers differ from everyone else's.\n"
        "from mlevalkit.course import use_variant\n\n"
        f"use_variant({variant}{'' if feedback else ', feedback=False'}, shuffled=True)"
    )


def _posing(item: Item, variant: int | None) -> list[Cell]:
    worth = in_points(item.points or item.written_points)
    if item.is_automatic and item.written_points:
        worth = f"{in_points(item.points)}, and {item.written_points:g} for the reason"
    heading = f"## {item.id} {item.title}".rstrip() + f" ({worth})"
    varies = item.options if item.is_own else isinstance(find(item.id), Calculation | Choice)
    if variant is not None or not varies:
        words = without_course_links(item.wording(variant or 0))
        return [Cell("markdown", f"{heading}\n\n{words}", "")]
    # In alphabetical order, since the file's own order often has the right one first.
    options = f", {json.dumps(sorted(item.options), ensure_ascii=False)}" if item.options else ""
    return [
        Cell("markdown", f"{heading}\n\n{item.text}".strip(), ""),
        Cell("code", f'show_question("{item.id}"{options})', ""),
    ]


def _answering(item: Item) -> list[Cell]:
    exercise = None if item.is_own else find(item.id)
    name = (exercise and function_name(exercise)) or "answer_" + item.id.replace(".", "_")
    parts = [tidy_code(exercise.imports)] if exercise else []
    if isinstance(exercise, Calculation) and exercise.data_name:
        parts.append(loading_code(exercise))
    if isinstance(exercise, Function | CodeTask):
        parts.append(f'{outline_of(exercise)}\n\n\ncheck("{item.id}", {name})')
    else:
        advice = "  # a letter, in quotes" if item.options or isinstance(exercise, Choice) else ""
        parts.append(f'{name} = ...{advice}\ncheck("{item.id}", {name})')
    cells = [Cell("code", "\n\n".join(filter(None, parts)), "")] if item.is_automatic else []
    if item.written_points:
        cells.append(reason_cell(item.id))
    elif item.rubric:
        cells.append(Cell("markdown", "*No written reason is needed this time.*", ""))
    return cells


def personalise(cells: list[Cell], variant: int, feedback: bool, install: str) -> list[Cell]:
    """A lesson's exercise notebook, in the instructor's own words, with one student's numbers."""
    personal, exercise = [], None
    for cell in cells:
        text = cell.source
        if cell.kind == "markdown":
            exercise = find(found[1]) if (found := HEADING.match(text)) else exercise
            text = without_course_links(with_numbers_of(text, variant))
            if isinstance(exercise, Choice) and (found or _OPTION.search(text)):
                text = _shuffle_options(text, exercise, variant)
        personal.append(Cell(cell.kind, text, cell.id))
    first_code = next(index for index, cell in enumerate(cells) if cell.kind == "code")
    set_up = (*_installing(install), _variant_code(variant, feedback))
    personal[first_code:first_code] = [Cell("code", code, "") for code in set_up]
    return personal


def _shuffle_options(text: str, exercise: Choice, variant: int) -> str:
    written, order = dict(_OPTION.findall(text)), option_order(exercise, variant, shuffled=True)
    if list(written) != list(order):
        raise CourseError(
            f"The options of {exercise.id} cannot be shuffled. Keep all {len(order)} in the "
            "question's cell, each on a line that starts like `- **(a)** `."
        )
    return _OPTION.sub(lambda found: f"- **({found[1]})** {written[order[found[1]]]}", text)


def with_numbers_of(text: str, variant: int) -> str:
    """The text with one variant's numbers, each in the style of the number that it replaces."""

    def number(found: re.Match[str]) -> str:
        minus, written, exercise_id, name = found.groups()
        public, value = (getattr(variant_of(exercise_id, v).data, name) for v in (PUBLIC, variant))
        decimals = len(written.rstrip("%").partition(".")[2])
        form = f".{decimals}{'%' if written.endswith('%') else 'f'}"
        # Before a number that is not negative, a minus belongs to the sentence, as in 1−0.2.
        return ("" if public < 0 else minus) + in_prose(value, form)

    return GIVEN_NUMBER.sub(number, text)
