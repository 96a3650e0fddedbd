"""An instructor's course, laid out as this repository is, so that a site and a wheel come of it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import nbformat

from mlevalkit_course.material import (
    DROPPED,
    PACKAGING,
    QUESTIONS,
    SETTING,
    files_in,
    package_files,
    standard_material,
)
from mlevalkit_course.notebooks.adapting import dropped_lessons, needs_in_words, without_dead_links
from mlevalkit_course.notebooks.workspace import files_of, withheld_in_words
from mlevalkit_course.questions import all_lessons, source_of, without_solution
from mlevalkit_teach.publishing import prose
from mlevalkit_teach.publishing.exercises import exercise_text
from mlevalkit_teach.publishing.output import STAMP
from mlevalkit_teach.publishing.refresh import refresh

NEVER_THEIRS = ("mlevalkit", "tools", "audits", "pyproject.toml", "README.md", "LICENSE")
DATA_CREDITS = "mlevalkit/datasets/data/CREDITS.md"  # the manual links to it


@contextmanager
def staged(course: Path, root: Path, pages: list[str], *, solutions: bool) -> Iterator[None]:
    """Lay `course` out in `root`, with these `pages` of our manual, and use its questions."""
    if not any(course.glob("notebooks/*.ipynb")):
        raise ValueError(f"{course} has no lessons in notebooks/. Start one with `mlevalkit init`.")
    ours, dropped = standard_material(), dropped_lessons(course)
    manual = (f"docs/{page}.md" for page in pages)
    for file, path in files_in(ours, *QUESTIONS, *PACKAGING, *manual).items():
        _copy(path, root / file)
    _copy(package_files("mlevalkit")[DATA_CREDITS], root / DATA_CREDITS)
    (root / "questions" / DROPPED).write_text("\n".join(dropped), encoding="utf-8")
    public, withheld = files_of(course, root, is_adapted=course != ours)
    names = [
        name
        for name in public
        if name.parts[0] not in NEVER_THEIRS
        and not any((course / folder / STAMP).exists() for folder in name.parents[:-1])
        and name.stem not in dropped
        and (solutions or name.parts[0] != "solutions")
        and not (name.parts[0] == "questions" and (ours / name.parent).exists())
    ]
    for name in names:
        _copy(course / name, root / name)
    for path in [] if solutions else root.glob("questions/*/*.md"):
        path.write_text(without_solution(source_of(path), path.name), encoding="utf-8")
    with patch.dict(os.environ, {SETTING: str(root)}):
        for lesson in all_lessons():
            path = root / "exercises" / f"{lesson.notebook}.ipynb"
            if lesson.exercise_ids and not (
                path.exists() or (ours / "notebooks" / path.name).exists()
            ):
                path.parent.mkdir(exist_ok=True)
                path.write_text(exercise_text(lesson), encoding="utf-8")
        lost: dict[Path, set[str]] = {name: set() for name in names}
        for name, missing in lost.items():
            (root / name).write_bytes(
                without_dead_links(name, (root / name).read_bytes(), root, missing)
            )
        for line in withheld_in_words(withheld) + needs_in_words(lost):
            print(line)
        for path in sorted(root.glob("notebooks/*.ipynb")):
            _give_outputs(path)
        yield


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def _code_cells(notebook: Any) -> list[Any]:
    return [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]


def _give_outputs(path: Path) -> None:
    """`init` clears them. Ours are used if the code is ours; else the saved ones, or a new run."""
    notebook, ours = prose.read(path), standard_material() / "notebooks" / path.name
    cells = _code_cells(notebook)
    known = _code_cells(prose.read(ours)) if ours.exists() else []
    if [cell.source for cell in cells] == [cell.source for cell in known]:
        for cell, same in zip(cells, known, strict=True):
            cell.outputs = same.outputs
    elif not all(cell.execution_count for cell in cells):
        print(f"Running {path.name} ...", flush=True)
        try:
            refresh(path)
        except Exception as error:  # whatever its code raises
            raise ValueError(f"{path.name} does not run:\n{error}") from None
        notebook = prose.read(path)
    for output in (output for cell in _code_cells(notebook) for output in cell.outputs):
        if "image/png" in output.get("data", {}):
            details = output.metadata.setdefault("image/png", {})
            if not details.get("alt"):
                print(f"A figure in {path.name} has no alt text. Show it with mk.plots.show(alt).")
                output.metadata["image/png"]["alt"] = "A figure"
    nbformat.write(notebook, path)  # type: ignore[no-untyped-call]
