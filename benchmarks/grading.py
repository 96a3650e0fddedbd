"""Time `mlevalkit grade` on a class of issued notebooks: `python -m benchmarks.grading`.

Of every twenty students, one hands in an endless loop, one a crash and two an untouched notebook.
The rest hand in the worked solution. The marks are checked as well as timed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mlevalkit.classroom.grading.table import read_table
from mlevalkit.classroom.issuing import issue_assignment
from mlevalkit.course.blanking import as_notebook, blank, notebook_text
from mlevalkit.course.documents import Cell, read_document

SOLUTIONS = Path(__file__).parents[1] / "solutions"
TARGET_SECONDS_PER_STUDENT = 3
ACCIDENTS = {0: "while True: pass", 1: "import os; os._exit(1)"}
UNTOUCHED = (2, 3)


def hand_in(solution: Path, students: list[str], folder: Path) -> None:
    worked = read_document(solution)
    folder.mkdir()
    for number, student in enumerate(students):
        cells = blank(worked) if number % 20 in UNTOUCHED else list(worked.cells)
        if accident := ACCIDENTS.get(number % 20):
            cells.insert(len(cells) // 2, Cell("code", accident, ""))
        text = notebook_text(as_notebook(cells))
        (folder / f"{student}.ipynb").write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--lesson", default="03")
    arguments = parser.parse_args()
    (solution,) = SOLUTIONS.glob(f"{arguments.lesson}_*.ipynb")
    students = [f"student_{number:04}" for number in range(arguments.students)]

    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        issue_assignment(solution, students, root / "issued")
        hand_in(solution, students, root / "in")
        command = [sys.executable, "-m", "mlevalkit", "grade", "in", "--key", "issued/key.json"]
        start = time.perf_counter()
        subprocess.run(command, cwd=root, check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - start
        rows = read_table(root / "grades.csv")

    expected = ["0" if n % 20 in UNTOUCHED else rows[0]["out_of"] for n in range(len(students))]
    if [row["total"] for row in rows] != expected:
        sys.exit("The marks are wrong.")
    print(
        f"{len(students)} submissions of lesson {arguments.lesson} on {os.cpu_count()} cores: "
        f"{seconds:.0f} s (target {TARGET_SECONDS_PER_STUDENT * len(students)} s)"
    )


if __name__ == "__main__":
    main()
