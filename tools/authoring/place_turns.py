"""Put the your-turn questions into the lessons that are named, or into all.

A new one goes to the end of its section. One that is there already stays where it has been put.
"""

import re
import sys
from pathlib import Path
from typing import Any

import nbformat

from mlevalkit_course.notebooks.worksheets import turn_cells
from mlevalkit_course.questions import turns_of
from mlevalkit_course.questions.lessons import Lesson, all_lessons, lesson_of
from mlevalkit_teach.publishing import prose
from mlevalkit_teach.publishing.refresh import refresh

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
TAGS = {"markdown": "turn", "code": "turn-answer"}


def place_turns(notebook: Any, lesson: Lesson) -> bool:
    """Says whether anything changed."""
    changed = False
    for turn in turns_of(lesson.number):
        for cell in turn_cells(turn):
            present = next((each for each in notebook.cells if each.id == cell.id), None)
            if present is None:
                make = getattr(nbformat.v4, f"new_{cell.kind}_cell")
                present = make(id=cell.id, metadata={"slideshow": {"slide_type": "skip"}})
                notebook.cells.insert(_end_of_section(notebook.cells, turn.section), present)
            tag, tags = TAGS[cell.kind], present.metadata.setdefault("tags", [])
            changed |= present.source != cell.source or tag not in tags
            tags += [] if tag in tags else [tag]
            present.source = cell.source
    return changed


def _end_of_section(cells: list[Any], heading: str) -> int:
    headings = [
        re.findall(r"(?m)^#{2,3} (.*)", cell.source) if cell.cell_type == "markdown" else []
        for cell in cells
    ]
    start = next(place for place, found in enumerate(headings) if heading in found)
    return next((place for place in range(start + 1, len(cells)) if headings[place]), len(cells))


def main(named: list[str]) -> None:
    for lesson in map(lesson_of, named) if named else all_lessons():
        path = NOTEBOOKS / f"{lesson.notebook}.ipynb"
        notebook = prose.read(path)
        if place_turns(notebook, lesson):
            nbformat.write(notebook, path)  # type: ignore[no-untyped-call]
            print(path.name, *refresh(path), sep="\n  ")


if __name__ == "__main__":
    main(sys.argv[1:])
