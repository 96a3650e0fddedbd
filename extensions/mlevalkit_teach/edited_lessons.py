"""Reading a lesson's exercises or solutions that an instructor may have put in their own words."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mlevalkit_course.errors import CourseError
from mlevalkit_course.notebooks.notebook_format import (
    CHECK_LINE,
    HEADING,
    REASON_LABEL,
    Cell,
    Document,
    reason_cell,
)
from mlevalkit_course.notebooks.worksheets import later_text, posing_text
from mlevalkit_course.questions import Question, find, in_prose
from mlevalkit_course.showing import without_course_links

SOLUTION = re.compile(r"^( *)# BEGIN SOLUTION\n.*?# END SOLUTION$", re.MULTILINE | re.DOTALL)
# A number in a question, with the comment that ties it to the exercise's data.
GIVEN_NUMBER = re.compile(r'([−-]?)(\d[\d,.]*%?)<!--= given\("(\d\d\.\d+)"\)\.(\w+) -->')
_OTHER_COMMENT = re.compile(r'<!--(?!= given\("\d\d\.\d+"\)\.\w+ -->).*?-->', re.DOTALL)
_OPTION = re.compile(r"^- \*\*\(([a-z])\)\*\* (.*(?:\n {2,}.*)*)", re.MULTILINE)


def posed_cells(worked: Document) -> Iterator[Cell]:
    """The cells that a learner gets, with their solution blocks still in them.

    Whatever stands between a check and the next `## ` heading is explanation, and is left out.
    """
    explaining = False
    for cell in worked.cells:
        if cell.kind == "markdown" and cell.source.startswith("## "):
            explaining = False
        if cell.kind == "code" and cell.id.startswith("reason-"):
            yield cell
        elif label := REASON_LABEL.match(cell.source):
            explaining = True
            # A notebook of version 1 does not import `reason`.
            cell = reason_cell(label[1])
            is_imported = re.search(r"import .*\breason\b", worked.code)
            yield cell if is_imported else replace(cell, source=_with_import(cell.source))
        elif explaining:
            continue
        elif cell.kind == "code":
            explaining = bool(CHECK_LINE.search(cell.source))
            yield cell
        else:
            source = _OTHER_COMMENT.sub("", cell.source)
            yield Cell(cell.kind, re.sub(r"\A# Solutions", "# Exercises", source), cell.id)


def _with_import(source: str) -> str:
    return f"from mlevalkit.course import reason\n\n{source}"


def blank(worked: Document) -> list[Cell]:
    """The learner's cells: no solution and no explanation."""
    return [_blank_cell(cell) if cell.kind == "code" else cell for cell in posed_cells(worked)]


def _blank_cell(cell: Cell) -> Cell:
    checked = CHECK_LINE.search(cell.source)

    def stub(block: re.Match[str]) -> str:
        if checked and (outline := find(checked[1]).outline):
            return outline.partition("\n")[2]
        if indent := block[1]:
            return f"{indent}return ..."
        if not checked:
            raise CourseError("A solution block must be in a function, or in the check's cell.")
        return find(checked[1]).blank_answer(checked[2])

    source = SOLUTION.sub(stub, cell.source)
    if "SOLUTION" in source:
        raise CourseError("A `# BEGIN SOLUTION` line and its `# END SOLUTION` do not pair up.")
    return Cell(cell.kind, source, cell.id)


def headings(document: Document) -> list[str]:
    """The ids of the exercises that a notebook poses, in order."""
    return [found[1] for cell in document.cells if (found := HEADING.match(cell.source))]


def has_edited_choices(cells: list[Cell]) -> bool:
    """If so, every student gets each choice's first situation, which the instructor has seen."""
    posed = [(find(found[1]), cell) for cell in cells if (found := HEADING.match(cell.source))]
    return any(each.options and cell.source != posing_text(each) for each, cell in posed)


def personalise(cells: list[Cell], variant: int) -> Iterator[Cell]:
    """With one student's numbers. Only a question that was reworded is taken from its cell."""
    question = None
    for cell in cells:
        if cell.kind != "markdown":
            yield cell
            continue
        question = find(found[1]) if (found := HEADING.match(cell.source)) else question
        if question and cell.source == posing_text(question):
            text = posing_text(question.in_variant(variant, shuffled=True))
        elif question and cell.source == later_text(question):
            text = later_text(question.in_variant(variant, shuffled=True))
        else:
            text = with_numbers_of(cell.source, variant)
            if question and question.options and (found or _OPTION.search(text)):
                text = _shuffle_options(text, question, variant)
        yield replace(cell, source=without_course_links(text))


def _shuffle_options(text: str, question: Question, variant: int) -> str:
    written = dict(_OPTION.findall(text))
    order = question.in_variant(variant, shuffled=True).option_order
    if list(written) != list(order):
        raise CourseError(
            f"The options of {question.id} cannot be shuffled. Keep all {len(order)} in the "
            "question's cell, each on a line that starts like `- **(a)** `."
        )
    return _OPTION.sub(lambda found: f"- **({found[1]})** {written[order[found[1]]]}", text)


def with_numbers_of(text: str, variant: int) -> str:
    """The text with one variant's numbers, each in the style of the number that it replaces."""

    def number(found: re.Match[str]) -> str:
        minus, written, question_id, name = found.groups()
        question = find(question_id)
        public, value = (e.inputs[name] for e in (question, question.in_variant(variant)))
        decimals = len(written.rstrip("%").partition(".")[2])
        form = f".{decimals}{'%' if written.endswith('%') else 'f'}"
        # Before a number that is not negative, a minus belongs to the sentence, as in 1−0.2.
        return ("" if public < 0 else minus) + in_prose(value, form)

    return GIVEN_NUMBER.sub(number, text)
