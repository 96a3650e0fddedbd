"""An assignment as a page for any browser. What a student downloads from it is a notebook."""

import base64
import csv
import io
import mimetypes
import re
import shutil
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mlevalkit.support.writing import write_new
from mlevalkit_course import drawings
from mlevalkit_course.assigned import from_stored
from mlevalkit_course.notebooks.notebook_format import as_notebook
from mlevalkit_course.questions import Question, Variant, find, source_of
from mlevalkit_course.showing import paragraphs
from mlevalkit_teach.assignment import Assignment
from mlevalkit_teach.handouts import IMPORTS, heading_of, variant_code
from mlevalkit_teach.pages import page_html, render

FOLDER = "browser"


class _Page:
    """Gathers what each student is shown. Each text is stored once, and known by its number."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.texts = assignment, list[Any]()
        self.files = {file.name: file for file in assignment.files}
        self.stored = cache(self._stored)

    def _stored(self, markdown: str) -> int:
        html = page_html(markdown)
        self.texts.append(re.sub(r'(?<=<img src=")(?!data:|https?:)[^"]*', self._embedded, html))
        return len(self.texts) - 1

    def _embedded(self, source: re.Match[str]) -> str:
        if not (file := self.files.get(Path(unquote(source[0])).name)):
            return source[0]
        content = base64.b64encode(file.read_bytes()).decode()
        return f"data:{mimetypes.guess_type(file)[0]};base64,{content}"

    def shown(self, posed: Question) -> dict[str, Any]:
        boxes = posed.boxes
        options = {
            box.name: [(value, self.stored(text)) for value, text in box.options.items()]
            for box in boxes
            if box.options
        }
        hints = enumerate(posed.bare_hints, start=1)
        return {
            "words": self.stored(paragraphs(posed.stem, posed.task)),
            "options": options,
            "boards": {box.name: box.board for box in boxes if box.board},
            "folded": [(f"Hint {number}", self.stored(hint)) for number, hint in hints],
            "tables": [],
        }

    def html(self, posed: list[Question], id_columns: list[str], **content: Any) -> str:
        return render(
            "homework.html",
            title=self.assignment.title,
            instructions=self.assignment.instructions,
            files=list(self.files),
            id_name=" or ".join(id_columns) or "name or number, as the class list has it",
            questions=posed,
            heading_of=heading_of,
            drawing_script=re.sub(r"(?m)^export (default )?", "", source_of(drawings.MODULE)),
            content=content | {"texts": self.texts},
        )


def write_page(
    folder: Path,
    assignment: Assignment,
    digests: Iterable[list[str]],
    id_columns: list[str],
    stamp: dict[str, Any],
    feedback: bool,
) -> None:
    """`digests` has those of each student's ids."""
    folder.mkdir()
    page, students = _Page(assignment), []
    for own in digests:
        variant = Variant.for_student(stamp["assignment"], own[0])
        posed = [each.in_variant(variant, shuffled=True) for each in assignment.questions]
        shown = [
            page.shown(each) | {"tables": _write_tables(folder, f"data/{own[0]}/{each.id}", each)}
            for each in posed
        ]
        set_up = f"{variant_code(variant, feedback)}\n\n{IMPORTS}"
        students.append({"digests": own, "setUp": set_up, "questions": shown})
    for name, file in page.files.items():
        (folder / "files").mkdir(exist_ok=True)
        shutil.copyfile(file, folder / "files" / name)
    html = page.html(posed, id_columns, students=students, notebook=as_notebook([], **stamp))
    (folder / "index.html").write_text(html, encoding="utf-8")


def alone(source: str) -> Question:
    """A question, by its id or its file, with the usual points."""
    question = find(source)
    if question.is_in_bank:
        return from_stored({"id": question.id})
    return from_stored(
        {"id": "own.1", "file": Path(source).name, "source": source_of(Path(source))}
    )


def preview_page(assignment: Assignment, variant: int) -> str:
    """One student's page, with each answer and its slips folded under the hints."""
    page, shown = _Page(assignment), []
    issued = (each.issued_for([variant]) for each in assignment.questions)
    posed = [each.in_variant(variant, shuffled=True) for each in issued]
    for each in posed:
        slips = "\n".join(f"- {slip.written} {slip.message}" for slip in each.wrong_answers)
        rubric = each.rubric_in_words if each.written_points else ""
        answer = page.stored(paragraphs(each.model_answer, slips and f"Slips:\n{slips}", rubric))
        shown.append(page.shown(each))
        shown[-1]["folded"].append(("The answer, which a student does not get", answer))
    students = [{"digests": [""], "questions": shown}]
    notebook = as_notebook([], assignment="preview")
    return page.html(posed, [], students=students, notebook=notebook, is_preview=True)


def _write_tables(folder: Path, place: str, question: Question) -> list[str]:
    paths = []
    for name, table in question.tables.items():
        csv.writer(text := io.StringIO()).writerows([table.dtype.names, *table.tolist()])
        paths.append(f"{place}/{name}.csv")
        write_new(folder / paths[-1], text.getvalue())
    return paths
