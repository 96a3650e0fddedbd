"""The conventions of a coursework notebook, and reading one that a student has been at."""

import ast
import json
import re
import warnings
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlevalkit_course.errors import CourseError, refuse_newer
from mlevalkit_course.questions import lesson_numbers, lesson_of

FORMAT_VERSION = 2
# A version 1 notebook does not list its questions. It has seven, but for these two lessons.
VERSION_1_SIZES = {"05": 8, "12": 6}
LARGEST_FILE = 50_000_000

HEADING = re.compile(r"## (\d\d\.\d+) ")
CHECK_LINE = re.compile(r'^check\("(\d\d\.\d+)", (\w+)\)$', re.MULTILINE)
REASON_LABEL = re.compile(r"\*\*Your reason \((\d\d\.\d+)\)\.\*\*")
REASON_PLACEHOLDER = "Click here, and replace this line with your reason."
VERSION_1_PLACEHOLDER = "*Double-click here, and write two to four sentences.*"
_REASON_CODE = re.compile(
    r"""\A(?:from .*)?\s*\w+ = r?"{0,3}|"{0,3}\s*reason\("\w+\.\d+", \w+\)|"{3}\s*\Z"""
)
_SECTION = re.compile(r"## (?:(\d\d|own)\.\d+\b|(Next|Hand in)$)", re.MULTILINE)
_CHECKED_ID = re.compile(r"""check\(\s*["'](\d\d?|own)\.(\d+)["']""")


def reason_cell_id(question_id: str) -> str:
    return "reason-" + question_id.replace(".", "-")


def reason_cell(question_id: str) -> "Cell":
    """A code cell, because one click lets you type in it. In a Markdown cell that is not open for
    editing, the same keys are JupyterLab's shortcuts, and can delete the cells around it."""
    name = f"reason_{question_id.partition('.')[2]}"
    source = f'{name} = """\n{REASON_PLACEHOLDER}\n"""\nreason("{question_id}", {name})'
    return Cell("code", source, reason_cell_id(question_id))


def ids_checked_in(source: str) -> list[str]:
    return [f"{lesson:0>2}.{number}" for lesson, number in _CHECKED_ID.findall(source)]


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    id: str = ""


@dataclass(frozen=True)
class Document:
    """A notebook's text. Its saved outputs are never read."""

    cells: list[Cell]
    stamp: dict[str, Any]  # the notebook's own claims about itself, under metadata.mlevalkit

    @property
    def code(self) -> str:
        return "\n".join(cell.source for cell in self.cells if cell.kind == "code")

    @property
    def lesson(self) -> str | None:
        """The lesson that most of its checks belong to, or else the one that it claims."""
        checked = Counter(found.partition(".")[0] for found in ids_checked_in(self.code))
        candidates = [*(lesson for lesson, _ in checked.most_common()), self.stamp.get("lesson")]
        return next((lesson for lesson in candidates if lesson in lesson_numbers()), None)

    def question_ids(self, lesson: str) -> list[str]:
        """The questions of that lesson which this notebook was made with. More may exist now."""
        ids = lesson_of(lesson).exercise_ids
        size = self.stamp.get("questions") if self.stamp.get("lesson") == lesson else None
        if isinstance(size, int) and size > 0:
            return ids[:size]
        posed = [ids.index(each) + 1 for each in ids_checked_in(self.code) if each in ids]
        first = VERSION_1_SIZES.get(lesson, 7) if lesson <= "12" else len(ids)
        return ids[:first] if max(posed, default=0) <= first else ids

    def reason(self, question_id: str) -> str:
        """The reason's own cell, and any prose that was added under its question."""
        heading = re.compile(rf"## {re.escape(question_id)}\b")
        parts, is_inside = [], False
        for cell in self.cells:
            is_its_cell = cell.id == reason_cell_id(question_id)
            if cell.kind == "code" and (is_its_cell or f'reason("{question_id}"' in cell.source):
                parts.append(_REASON_CODE.sub("", cell.source))
                is_inside = True
            elif is_its_cell or question_id in REASON_LABEL.findall(cell.source):
                parts.append(REASON_LABEL.sub("", cell.source))
                is_inside = True
            elif cell.kind == "markdown" and _SECTION.match(cell.source):
                is_inside = bool(heading.match(cell.source))
            elif cell.id.startswith("reason-") or REASON_LABEL.match(cell.source):
                is_inside = False
            elif is_inside:
                parts.append(_prose_in(cell.source) if cell.kind == "code" else cell.source)
        for placeholder in (REASON_PLACEHOLDER, VERSION_1_PLACEHOLDER):
            parts = [part.replace(placeholder, "").strip() for part in parts]
        return "\n\n".join(filter(None, parts))


def _prose_in(code: str) -> str:
    """A new cell is a code cell, so sentences get typed there: bare, in quotes or as comments."""
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        is_code = ids_checked_in(code) or re.match(r"\s*([%!]|\w+ = |def |import |from )", code)
        return "" if is_code else code
    match body:
        case []:
            return re.sub(r"(?m)^\s*#+ ?", "", code)
        case [ast.Expr(value=ast.Constant(value=str() as text))]:
            return text
    return ""


def read_document(path: Path) -> Document:
    """Read leniently: an editor's departure from the notebook schema should cost no marks."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise CourseError(f"The file is over {LARGEST_FILE // 10**6} MB. Clear its outputs.")
        content = path.read_bytes()
    except OSError as error:
        raise CourseError(f"The file cannot be opened: {error.strerror}.") from error
    try:
        notebook = json.loads(content)
        cells = [
            Cell(cell["cell_type"], _text(cell.get("source", "")), str(cell.get("id", "")))
            for cell in notebook["cells"]
        ]
        stamp = dict(notebook.get("metadata", {}).get("mlevalkit", {}))
        version = int(stamp.get("format_version", FORMAT_VERSION))
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        raise CourseError(
            "The file is not a Jupyter notebook, or is damaged. Save it again as .ipynb."
        ) from None
    refuse_newer("The notebook", version, FORMAT_VERSION)
    return Document(cells, stamp)


def _text(source: str | list[str]) -> str:
    # JSON can carry half of a surrogate pair, which no file or kernel would accept.
    return "".join(source).encode("utf-8", "replace").decode("utf-8")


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


def notebook_text(notebook: dict[str, Any]) -> str:
    """The JSON, laid out as Jupyter saves it."""
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
