"""Time `mlevalkit grade`, beside `nbgrader autograde` if it is given.

python -m benchmarks.grading --students 100 1000 --nbgrader ENV/bin/nbgrader

Both get the same notebooks, in nbgrader's layout, with the public numbers. One in ten is untouched,
and the rest are solved. nbgrader runs on the first class only, and needs mlevalkit in its
environment. The marks are checked as well as timed. Then marks are saved in the graded class, as
the marking screen saves them.
"""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, build_opener

import psutil

from mlevalkit_course.questions.catalogue import exercises_of
from mlevalkit_teach.gradebook.queue import MarkingQueue
from mlevalkit_teach.gradebook.screen import MarkingServer, address_of
from mlevalkit_teach.gradebook.store import Store
from mlevalkit_teach.gradebook.table import read_table
from tools.authoring.export_nbgrader import SOLUTIONS, nbgrader_notebook

UNTOUCHED_EVERY = 10
SAVES_TIMED = 100


def hand_in(solution: Path, size: int, course: Path) -> list[int]:
    """Write the notebooks, and return the marks that they should get."""
    source = nbgrader_notebook(solution)
    questions = 0
    for cell in source["cells"]:
        # `check` hands the answer to our grader, and `require` raises for nbgrader.
        text, tests = re.subn(
            r"(?m)^require(\(.*\))$", r"check\1\nrequire\1", "".join(cell["source"])
        )
        cell["source"] = text.replace("import require", "import check, require")
        questions += tests
    for name in (each.id for each in exercises_of(solution.name[:2]) if each.rubric):
        reason = f"**Your reason ({name}).** " + "The cheaper rule wins on new cases. " * 12
        source["cells"].append(
            {
                "cell_type": "markdown",
                "id": name.replace(".", "-"),
                "metadata": {},
                "source": reason,
            }
        )
    solved = json.dumps(source)
    untouched = re.sub(r"# BEGIN SOLUTION.*?# END SOLUTION", "raise NotImplementedError", solved)
    marks = [questions if number % UNTOUCHED_EVERY else 0 for number in range(size)]
    texts = {f"submitted/s{n:04}": solved if mark else untouched for n, mark in enumerate(marks)}
    for folder, text in (texts | {"source": solved}).items():
        (course / folder / solution.stem).mkdir(parents=True)
        (course / folder / solution.stem / solution.name).write_text(text, encoding="utf-8")
    return marks


def timed(command: list[str], course: Path) -> tuple[float, float]:
    """Seconds, and the most MB that its processes held together, with shared pages counted once."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(
        command, cwd=course, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as run:
        while run.poll() is None:
            with suppress(psutil.Error):
                sizes = [each.memory_full_info() for each in (run, *run.children(recursive=True))]
                peak = max(peak, sum(getattr(size, "pss", size.uss) for size in sizes))
            time.sleep(0.25)
    if run.returncode:
        sys.exit(f"This failed: {' '.join(command)}")
    return time.perf_counter() - start, peak / 10**6


def report(what: str, cost: tuple[float, float], marks: list[float], expected: list[int]) -> None:
    if marks != expected:
        sys.exit(f"The marks of {what} are wrong.")
    print(f"{what}, {len(marks)} notebooks: {cost[0]:.1f} s, {cost[1]:.0f} MB", flush=True)


def time_nbgrader(program: str, assignment: str, course: Path, expected: list[int]) -> None:
    # It looks for its helpers and its kernel on the PATH.
    os.environ["PATH"] = f"{Path(program).parent}{os.pathsep}{os.environ['PATH']}"
    timed([program, "generate_assignment", assignment], course)
    cost = timed([program, "autograde", assignment], course)
    timed([program, "export", "--to", "nbgrader.csv"], course)
    rows = csv.DictReader((course / "nbgrader.csv").read_text(encoding="utf-8").splitlines())
    marks = [float(row["score"]) for row in sorted(rows, key=lambda row: row["student_id"])]
    report("nbgrader autograde", cost, marks, expected)


def time_marking(course: Path, size: int) -> None:
    """The last answers of the class, when all the others have a mark and a comment."""
    store = Store(course / "grades-store.sqlite")
    queue = MarkingQueue(store, "marker")
    spots = list(queue.answers())
    with store.locked():
        for name, key in spots[:-SAVES_TIMED]:
            answer = store.book.works[key].answer_under(f"{name} reason")
            for part, value in (("reason", "1"), ("comment", "Say what it costs.")):
                store.entries.add((key, f"{name} {part}", answer), value, "marker")
        store.commit()
    saves, pages, fetch = [], [], build_opener(ProxyHandler({})).open
    with MarkingServer(queue, 0, list) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for spot in spots[-SAVES_TIMED:]:
            start = time.perf_counter()
            page = fetch(server.address + address_of(spot)).read().decode()
            pages.append(time.perf_counter() - start)
            shown = json.loads(re.findall(r"const shown = (.*);", page)[0])
            entry = {name: shown[name] for name in ("spot", "answer", "seen")} | {"mark": "2"}
            start = time.perf_counter()
            fetch(server.address, json.dumps(entry).encode()).read()
            saves.append(time.perf_counter() - start)
        server.shutdown()
    if not all(queue.answers().values()):
        sys.exit("A mark was not saved.")
    for what, times in (("Saving a mark", saves), ("Serving the next answer", pages)):
        print(
            f"{what}, {size} students, {len(spots)} answers: "
            f"{1000 * median(times):.0f} ms, and at most {1000 * max(times):.0f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[100])
    parser.add_argument("--lesson", default="03")
    parser.add_argument("--nbgrader", metavar="PROGRAM", type=os.path.abspath)
    arguments = parser.parse_args()
    (solution,) = SOLUTIONS.glob(f"{arguments.lesson}_*.ipynb")
    print(f"Lesson {arguments.lesson}, on {os.cpu_count()} cores")
    for at, size in enumerate(arguments.students):
        with tempfile.TemporaryDirectory() as scratch:
            course = Path(scratch)
            expected = hand_in(solution, size, course)
            cost = timed([sys.executable, "-m", "mlevalkit", "grade", "submitted"], course)
            marks = [float(row["total"]) for row in read_table(course / "grades.csv").rows]
            report("mlevalkit grade", cost, marks, expected)
            time_marking(course, size)
            if arguments.nbgrader and not at:
                time_nbgrader(arguments.nbgrader, solution.stem, course, expected)


if __name__ == "__main__":
    main()
