"""Making the learner's notebook from the worked one."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mlevalkit.course.bank.catalogue import find
from mlevalkit.course.bank.kinds import Choice, CodeTask
from mlevalkit.course.bank.solutions import outline_of
from mlevalkit.course.errors import CourseError
from mlevalkit.course.notebooks.notebook_format import (
    CHECK_LINE,
    FORMAT_VERSION,
    HEADING,
    REASON_LABEL,
    Cell,
    Document,
    reason_cell,
)

SOLUTION = re.compile(r"^( *)# BEGIN SOLUTION\n.*?# END SOLUTION$", re.MULTILINE | re.DOTALL)
# A number in a question, with the comment that ties it to the exercise's data.
GIVEN_NUMBER = re.compile(r'([−-]?)(\d[\d,.]*%?)<!--= given\("(\d\d\.\d+)"\)\.(\w+) -->')
_OTHER_COMMENT = re.compile(r'<!--(?!= given\("\d\d\.\d+"\)\.\w+ -->).*?-->', re.DOTALL)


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
        if checked and isinstance(trial := find(checked[1]), CodeTask):
            return outline_of(trial).partition("\n")[2]
        if indent := block[1]:
            return f"{indent}return ..."
        if not checked:
            raise CourseError("A solution block must be in a function, or in the check's cell.")
        advice = "  # a letter, in quotes" if isinstance(find(checked[1]), Choice) else ""
        return f"{checked[2]} = ...{advice}"

    source = SOLUTION.sub(stub, cell.source)
    if "SOLUTION" in source:
        raise CourseError("A `# BEGIN SOLUTION` line and its `# END SOLUTION` do not pair up.")
    return Cell(cell.kind, source, cell.id)


def as_notebook(cells: list[Cell], **stamp: Any) -> dict[str, Any]:
    """A notebook with no outputs, ready for `json.dumps`."""
    return {
        "cells": [_as_json(cell, position) for position, cell in enumerate(cells)],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
            "mlevalkit": {"format_version": FORMAT_VERSION, **stamp},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def _as_json(cell: Cell, position: int) -> dict[str, Any]:
    content = {
        "cell_type": cell.kind,
        "id": cell.id if cell.id.startswith("reason-") else f"cell-{position}",
        "metadata": {},
        "source": cell.source.splitlines(keepends=True),
    }
    return content | {"execution_count": None, "outputs": []} if cell.kind == "code" else content


def headings(document: Document) -> list[str]:
    """The ids of the exercises that a notebook poses, in order."""
    return [found[1] for cell in document.cells if (found := HEADING.match(cell.source))]


def without_course_links(text: str) -> str:
    """For a notebook that travels alone: a link to a neighbouring folder keeps only its words."""
    return re.sub(r"\[([^\]]+)\]\(\.\./[^)]*\)", r"\1", text)


def notebook_text(notebook: dict[str, Any]) -> str:
    """The JSON, laid out as Jupyter saves it."""
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
