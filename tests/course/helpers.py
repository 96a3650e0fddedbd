import csv
from pathlib import Path

from mlevalkit.course.blanking import as_notebook, notebook_text
from mlevalkit.course.documents import Cell

ROOT = Path(__file__).parents[2]
FROZEN = Path(__file__).parent / "frozen"


def notebook_of(folder, lesson):
    (path,) = (ROOT / folder).glob(f"{lesson}_*.ipynb")
    return path


def write_notebook(path, cells):
    """A string stands for a code cell."""
    cells = [Cell("code", cell, "") if isinstance(cell, str) else cell for cell in cells]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(notebook_text(as_notebook(cells)), encoding="utf-8")


def rows_by_student(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}
