"""An assignment as a page for any browser. What a student downloads from it is a notebook."""

import base64
import csv
import io
import mimetypes
import re
import shutil
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mlevalkit.support.writing import write_new
from mlevalkit_course.audits.assigned import AssignedAudit
from mlevalkit_course.audits.library import all_flaws, page
from mlevalkit_course.notebooks.coursework import variant_for
from mlevalkit_course.notebooks.notebook_format import as_notebook
from mlevalkit_course.questions.given_data import tables_in
from mlevalkit_course.questions.kinds import function_name
from mlevalkit_course.questions.question import hints_of, paragraphs
from mlevalkit_course.questions.solutions import data_of, loading_code
from mlevalkit_teach.assignment import Assignment, Item
from mlevalkit_teach.handouts import IMPORTS, heading_of, variant_code
from mlevalkit_teach.pages import page_html, render

FOLDER = "browser"


def write_page(
    folder: Path,
    assignment: Assignment,
    digests: list[list[str]],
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
    for own in sorted(digests):  # not in the roster's order, which would tell who is who
        variant, parts = variant_for(stamp["assignment"], own[0]), []
        for item in assignment.items:
            words, options, hints = _words(item, variant)
            parts.append(
                {
                    "words": stored(words),
                    "options": [(value, stored(text)) for value, text in options.items()],
                    "hints": list(map(stored, hints)),
                    "tables": _write_tables(folder, f"data/{own[0]}/{item.id}", item, variant),
                }
            )
        set_up = f"{variant_code(variant, feedback)}\n\n{IMPORTS}"
        students.append({"digests": own, "setUp": set_up, "parts": parts})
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
        questions=list(map(_form, assignment.items)),
        content=content,
    )
    (folder / "index.html").write_text(html, encoding="utf-8")


def needs_code(item: Item) -> bool:
    return bool(function_name(item.exercise) or tables_in(data_of(item.exercise, 0)))


def _form(item: Item) -> dict[str, Any]:
    """What every student's form for this question has."""
    exercise = item.exercise
    function = function_name(exercise)
    code = getattr(exercise, "outline", f"{loading_code(exercise)}\nanswer = ...")
    return {
        "id": item.id,
        "heading": heading_of(item),
        "kind": exercise.kind,
        "name": function,
        "starter": paragraphs(exercise.imports, code) if needs_code(item) else "",
        "has_reason": bool(item.written_points),
    }


def _words(item: Item, variant: int) -> tuple[str, dict[str, str], list[str]]:
    """The question, its options or an audit's checklist, and its hints."""
    if isinstance(audit := item.exercise, AssignedAudit):
        flaws = {n: flaw.title for n, flaw in all_flaws().items() if flaw.lesson <= audit.taught}
        return paragraphs(audit.case_for(variant)["wording"], page("task.md").source), flaws, []
    posed = item.posed(variant)
    options = {letter: f"**({letter})** {text}" for letter, text in posed.options.items()}
    return posed.stem, options, hints_of(item.exercise.situation_in(variant), variant)


def _write_tables(folder: Path, place: str, item: Item, variant: int) -> list[str]:
    paths = []
    for name, table in tables_in(data_of(item.exercise, variant)).items():
        csv.writer(text := io.StringIO()).writerows([table.dtype.names, *table.tolist()])
        paths.append(f"{place}/{name}.csv")
        write_new(folder / paths[-1], text.getvalue())
    return paths
