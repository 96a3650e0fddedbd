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
from mlevalkit_course.notebooks.notebook_format import as_notebook
from mlevalkit_course.questions import Question, Variant
from mlevalkit_course.showing import paragraphs
from mlevalkit_teach.assignment import Assignment
from mlevalkit_teach.handouts import IMPORTS, heading_of, variant_code
from mlevalkit_teach.pages import page_html, render

FOLDER = "browser"


def write_page(
    folder: Path,
    assignment: Assignment,
    digests: Iterable[list[str]],
    id_columns: list[str],
    stamp: dict[str, Any],
    feedback: bool,
) -> None:
    """`digests` has those of each student's ids. Each text is stored once, by its number."""
    texts: list[str] = []
    files = {file.name: file for file in assignment.files}

    def embed(source: re.Match[str]) -> str:
        if not (file := files.get(Path(unquote(source[0])).name)):
            return source[0]
        content = base64.b64encode(file.read_bytes()).decode()
        return f"data:{mimetypes.guess_type(file)[0]};base64,{content}"

    @cache
    def stored(markdown: str) -> int:
        texts.append(re.sub(r'(?<=<img src=")(?!data:|https?:)[^"]*', embed, page_html(markdown)))
        return len(texts) - 1

    folder.mkdir()
    students = []
    for own in digests:
        variant, shown = Variant.for_student(stamp["assignment"], own[0]), []
        for posed in (each.in_variant(variant, shuffled=True) for each in assignment.questions):
            options = {
                box.name: [(value, stored(text)) for value, text in box.options.items()]
                for box in posed.boxes
                if box.options
            }
            shown.append(
                {
                    "words": stored(paragraphs(posed.stem, posed.task)),
                    "options": options,
                    "hints": list(map(stored, posed.bare_hints)),
                    "tables": _write_tables(folder, f"data/{own[0]}/{posed.id}", posed),
                }
            )
        set_up = f"{variant_code(variant, feedback)}\n\n{IMPORTS}"
        students.append({"digests": own, "setUp": set_up, "questions": shown})
    for name, file in files.items():
        (folder / "files").mkdir(exist_ok=True)
        shutil.copyfile(file, folder / "files" / name)
    content = {"students": students, "texts": texts, "notebook": as_notebook([], **stamp)}
    html = render(
        "homework.html",
        title=assignment.title,
        instructions=assignment.instructions,
        files=list(files),
        id_name=" or ".join(id_columns) or "name or number, as the class list has it",
        questions=[each.in_variant(variant) for each in assignment.questions],
        heading_of=heading_of,
        content=content,
    )
    (folder / "index.html").write_text(html, encoding="utf-8")


def _write_tables(folder: Path, place: str, question: Question) -> list[str]:
    paths = []
    for name, table in question.tables.items():
        csv.writer(text := io.StringIO()).writerows([table.dtype.names, *table.tolist()])
        paths.append(f"{place}/{name}.csv")
        write_new(folder / paths[-1], text.getvalue())
    return paths
