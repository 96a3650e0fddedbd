"""Export the exercises as nbgrader source notebooks, one assignment per lesson.

python -m tools.authoring.export_nbgrader COURSE_FOLDER [solutions/01_confusion_matrix.ipynb ...]
"""

import argparse
import re
from pathlib import Path
from typing import Any

from mlevalkit_course.notebooks.notebook_format import (
    CHECK_LINE,
    Cell,
    as_notebook,
    notebook_text,
    read_document,
)
from mlevalkit_course.showing import without_course_links
from mlevalkit_teach.edited_lessons import posed_cells
from mlevalkit_teach.publishing.prose import strip_checks

SOLUTIONS = Path(__file__).parents[2] / "solutions"
REASON_POINTS = 3
SCHEMA_VERSION = 3

Role = dict[str, Any]


def role(
    grade_id: str, *, solution: bool = False, points: int | None = None, locked: bool = False
) -> Role:
    """nbgrader's metadata for one cell."""
    return {
        "schema_version": SCHEMA_VERSION,
        "grade_id": grade_id.replace(".", "_"),
        "grade": points is not None,
        "solution": solution,
        "locked": locked,
        "task": False,
    } | ({} if points is None else {"points": points})


def convert(cell: Cell, position: int) -> list[tuple[Cell, Role]]:
    """A cell that holds an answer and its check becomes an answer cell and a test cell."""
    if label := re.search(r'^reason\("(.*?)"', cell.source, re.MULTILINE):
        prompt = Cell("markdown", f"**Your reason ({label[1]}).** Write it in the next cell.", "")
        return [
            (prompt, role(f"prompt_{label[1]}", locked=True)),
            (
                Cell("markdown", "The model answer and the rubric are in solutions/.", ""),
                role(f"reason_{label[1]}", solution=True, points=REASON_POINTS),
            ),
        ]
    if cell.kind == "markdown":
        text = without_course_links(strip_checks(cell.source))
        text = text.replace(
            "Then put your answer in place of each `...` and run its cell: `check` replies at once",
            "Then put your answer in place of each `raise NotImplementedError()`, and run the test "
            "cell below it",
        )
        return [(Cell("markdown", text, ""), role(f"text_{position}", locked=True))]
    checked = CHECK_LINE.search(cell.source)
    if not checked:
        return [(cell, role(f"given_{position}", locked=True))]

    exercise_id, name = checked.groups()
    answer = CHECK_LINE.sub("", cell.source).strip()
    if not re.search(rf"^def {name}\(", answer, re.MULTILINE):
        answer = f"# Store your answer in {name}.\n{answer}"
    # nbgrader restores a test cell before it runs it, so the import undoes any redefinition.
    test = f'from mlevalkit.course import require\n\nrequire("{exercise_id}", {name})'
    return [
        (Cell("code", answer, ""), role(f"answer_{exercise_id}", solution=True)),
        (Cell("code", test, ""), role(f"test_{exercise_id}", points=1, locked=True)),
    ]


def nbgrader_notebook(solution: Path) -> dict[str, Any]:
    worked = read_document(solution)
    converted = [
        pair
        for position, cell in enumerate(posed_cells(worked))
        for pair in convert(cell, position)
    ]
    notebook = as_notebook([cell for cell, _ in converted], lesson=worked.lesson)
    for cell, (_, cell_role) in zip(notebook["cells"], converted, strict=True):
        cell["metadata"]["nbgrader"] = cell_role
    return notebook


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course", type=Path, help="nbgrader's course folder")
    parser.add_argument("solutions", type=Path, nargs="*", help="default: every lesson")
    arguments = parser.parse_args(argv)
    targets = {
        solution: arguments.course / "source" / solution.stem / solution.name
        for solution in arguments.solutions or sorted(SOLUTIONS.glob("*.ipynb"))
    }
    for solution, target in targets.items():
        if not solution.is_file() or "# BEGIN SOLUTION" not in solution.read_text(encoding="utf-8"):
            parser.exit(1, f"{solution} is not one of the notebooks in solutions/.\n")
        if target.exists():
            parser.exit(1, f"{target} exists, and may hold your edits. Move it away first.\n")
    for solution, target in targets.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(notebook_text(nbgrader_notebook(solution)), encoding="utf-8")
        print(f"wrote {target}")


if __name__ == "__main__":
    main()
