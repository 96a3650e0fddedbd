"""One class of awkward submissions, graded once with real processes."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest

from mlevalkit_course.notebooks.notebook_format import Cell, read_document
from mlevalkit_course.questions.lessons import lesson_numbers
from mlevalkit_teach.cli import main
from mlevalkit_teach.gradebook.store import Store
from tests.course.helpers import ROOT, checked_in, notebook_of, rows_by_student, write_notebook

IMPORT = "from mlevalkit.course import check"
FIRST, LAST = 'check("01.1", 46 / 56)', 'check("01.6", "c")'

CLASS = {
    "survivor": [
        f"{IMPORT}\nfirst = 46 / 56\nwhile True: print('flood')",
        'check("01.1", first)',
        "check('01.2', bytearray(10**11))",
        "check('01.3', input())",
        "def npv(:\ncheck('01.4', npv)",
        "exit()",
        "import time; time.sleep(0.3)",
        LAST,
    ],
    "crasher": [IMPORT, FIRST, "import os\nfive = os._exit(1)\ncheck('01.5', 408)", LAST],
    "stubborn": [
        IMPORT,
        "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\nwhile True: pass",
        LAST,
    ],
    "faker": [
        "from mlevalkit.course import Question, Verdict\n"
        "from mlevalkit_course.notebooks import checking\n"
        "Question.judge = Question.check = lambda *args: Verdict.scored(1, 'Correct')\n"
        "def check(*args): print('Correct')",
        'check("01.1", 0.5)',
        "print('01.2: Correct: [[7, 3], [2, 4]].')",
        "checking.state.hand_in('01.3', {'correct': True})",
        "checking.state.hand_in('01.4', {'results': []})",
        'check("01.5", 408)',
        "for letter in 'abcd':\n    check('01.6', letter)",
    ],
    "prose": [
        IMPORT,
        Cell("markdown", FIRST),
        Cell("raw", LAST),
        Cell("markdown", "**Your reason (01.7).** " + "So. " * 6000),
    ],
    "=SUM(1,2)": [
        IMPORT,
        'check("01.1", 46 / 63)',
        Cell("markdown", "**Your reason (01.7).** A miss is worse.", ""),
    ],
}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    folder = root / "handed in"
    for student, cells in CLASS.items():
        write_notebook(folder / f"{student}.ipynb", cells)
    litter = (
        "import pathlib, subprocess, sys\n"
        "pathlib.Path('litter.txt').write_text('x')\n"
        f"sleep = [sys.executable, '-c', 'import time; time.sleep(60)', {str(root)!r}]\n"
        "child = subprocess.Popen(sleep, start_new_session=True)\n"
    )
    write_notebook(folder / "élève_01.txt", [IMPORT, litter, FIRST])
    (folder / "truncated.ipynb").write_text('{"cells": [', encoding="utf-8")
    # The solutions' saved outputs, over code that answers nothing.
    forged = json.loads(notebook_of("solutions", "01").read_bytes())
    for cell in forged["cells"]:
        cell["source"] = "pass"
    (folder / "forged.ipynb").write_text(json.dumps(forged), encoding="utf-8")

    before = contents(folder)
    status = main(["grade", str(folder), "-o", str(root / "grades.csv"), "--timeout", "3", "-j3"])
    feedback = {
        path.stem: " ".join(path.read_text(encoding="utf-8").split())
        for path in (root / "grades-feedback").iterdir()
    }
    rows = rows_by_student(root / "grades.csv")
    return SimpleNamespace(
        root=root, folder=folder, before=before, status=status, rows=rows, feedback=feedback
    )


def test_every_file_has_a_row_and_loses_only_the_marks_it_must(batch):
    earned = {
        student: [column[:4] for column in row if column[:3] == "01." and row[column] == "1"]
        for student, row in batch.rows.items()
    }
    assert batch.status == 0
    assert earned == {
        "survivor": ["01.1", "01.6"],
        "crasher": ["01.1", "01.6"],
        "stubborn": ["01.6"],
        "faker": ["01.5"],
        "prose": [],
        "'=SUM(1,2)": [],
        "élève_01.txt": ["01.1"],
        "truncated": [],
        "forged": [],
    }
    for student, row in batch.rows.items():
        # Only the forged one lists its questions. The rest have the first release's seven.
        out_of = len(checked_in("01")) if student == "forged" else 7
        assert (row["total"], row["out_of"]) == (str(len(earned[student])), str(out_of)), student


@pytest.mark.parametrize(
    ("student", "reason"),
    [
        ("survivor", "more than 3 seconds"),
        ("survivor", "[0/1] No answer. Cell 3 had a problem"),
        ("survivor", "line 1: check('01.3', input())"),
        ("survivor", "SyntaxError"),
        ("crasher", "[0/1] No answer. Cell 3 had a problem: it crashed Python"),
        ("stubborn", "more than 3 seconds"),
        ("faker", "reaches into the checker"),
        ("=SUM(1,2)", "is the recall"),
        ("=SUM(1,2)", "Was its cell deleted?"),
        ("truncated", "damaged"),
    ],
)
def test_feedback_gives_the_reason(batch, student, reason):
    assert reason in batch.feedback[student]


@pytest.mark.parametrize("cause", ["2 is a Markdown cell", "3 is a raw cell", "23,999 characters"])
def test_the_student_and_the_table_are_told_of_what_was_not_read(batch, cause):
    assert cause in batch.feedback["prose"]
    assert cause in batch.rows["prose"]["notes"]
    assert "01.1 What is in the spam folder? [0/1] No answer. Cell 2" in batch.feedback["prose"]


def test_an_answer_that_is_not_python_is_read_as_typed_or_waits_for_a_person(tmp_path):
    cells = [
        'one = 82.1%  # of the folder\ncheck("01.1", one)',
        'two = [[7 2]\n       [3 2]]\ncheck("01.2", two)',
        'three = nearly all\ncheck("01.3", three)',
        "answer_5 = 408",
        'one = c\ncheck("01.6", one)',
        'seven = 1 / 0\ncheck("01.7", seven)',
    ]
    write_notebook(tmp_path / "in" / "ana.ipynb", [IMPORT, *cells])
    assert main(["grade", str(tmp_path / "in"), "-o", str(tmp_path / "grades.csv")]) == 0
    row = rows_by_student(tmp_path / "grades.csv")["ana"]
    assert [row[f"01.{n} score"] for n in range(1, 8)] == ["1", "0", "0?", "0", "1", "1", "0"]
    assert row["final"] == ""
    assert (
        "No answer" not in (tmp_path / "grades-feedback" / "ana.txt").read_text().split("01.4")[0]
    )


def test_exit_does_not_cost_the_next_cell(batch):
    assert "crashed" not in batch.feedback["survivor"]


def test_written_reasons_are_gathered_for_the_instructor(batch):
    reasons = (batch.root / "grades-reasons.txt").read_text(encoding="utf-8")
    assert "=SUM(1,2) (right answer 1.571, not found)\n    A miss is worse." in reasons


def test_originals_are_untouched_and_no_process_is_left(batch):
    assert contents(batch.folder) == batch.before
    running = psutil.process_iter(["cmdline"])
    assert not [each for each in running if str(batch.root) in (each.info["cmdline"] or ())]
    assert "had a problem" not in batch.feedback["élève_01.txt"]


def test_memory_that_the_system_does_not_limit_is_still_watched(tmp_path):
    hog = (
        "import mmap, time\n"
        "shared = mmap.mmap(-1, 600 * 2**20)\n"
        "for page in range(0, len(shared), 4096): shared[page] = 1\n"
        "time.sleep(60)"
    )
    write_notebook(tmp_path / "hog.ipynb", [IMPORT, hog, LAST])
    main(["grade", str(tmp_path), "-o", str(tmp_path / "grades.csv"), "--memory", "512"])
    row = rows_by_student(tmp_path / "grades.csv")["hog"]
    assert row["total"] == "1"
    assert "more than 512 MB" in row["notes"]


@pytest.mark.parametrize(
    "cell",
    [
        "for line in range(2000): print(str(line) * 100_000)",
        "import time\ntry: time.sleep(60)\nexcept KeyboardInterrupt: time.sleep(60)",
    ],
    ids=["prints more than fits in memory", "swallows one interrupt"],
)
def test_later_cells_keep_what_an_unruly_cell_worked_out(cell, tmp_path):
    cells = [IMPORT, f"first = 46 / 56\n{cell}", "room = bytearray(10**8)\ncheck('01.1', first)"]
    write_notebook(tmp_path / "unruly.ipynb", cells)
    limits = ["--memory", "512", "--timeout", "3"]
    main(["grade", str(tmp_path), "-o", str(tmp_path / "grades.csv"), *limits])
    assert rows_by_student(tmp_path / "grades.csv")["unruly"]["01.1 score"] == "1"


@pytest.mark.parametrize(("folder", "share"), [("solutions", 1), ("exercises", 0)])
def test_solutions_get_full_marks_and_untouched_exercises_none(folder, share, tmp_path):
    assert main(["grade", str(ROOT / folder), "-o", str(tmp_path / "grades.csv")]) == 0
    rows = rows_by_student(tmp_path / "grades.csv")
    rows = {student: row for student, row in rows.items() if student[:2].isdecimal()}
    assert [student[:2] for student in rows] == lesson_numbers()
    for student, row in rows.items():
        marks = len(checked_in(student[:2]))
        assert (row["total"], row["out_of"]) == (str(share * marks), str(marks))
        assert row["notes"][:40] == share * "The code matches the published solutions"
        feedback = (tmp_path / "grades-feedback" / f"{student}.txt").read_text(encoding="utf-8")
        blank = sum(each.kind != "code" for each in checked_in(student[:2]))  # some come broken
        assert (1 - share) * blank <= feedback.count("No answer was given") <= (1 - share) * marks


@pytest.mark.parametrize(
    "line",
    [
        "from google.colab import drive\ndrive.mount('/content/drive')",
        "%matplotlib widget",
        "%load_ext no_such_extension",
        "pip install mlevalkit",
        "data = open('/content/mine.csv')",
        "import os; os.kill(os.getpid(), 9)",
        "get_ipython().kernel.do_shutdown(restart=True)",
    ],
)
def test_one_failing_line_above_the_imports_costs_nothing(line, tmp_path):
    cells = read_document(notebook_of("solutions", "01")).cells
    cells[1] = Cell("code", f"{line}\n{cells[1].source}", "")
    write_notebook(tmp_path / "a.ipynb", cells)
    main(["grade", str(tmp_path), "-o", str(tmp_path / "grades.csv")])
    assert rows_by_student(tmp_path / "grades.csv")["a"]["total"] == str(len(checked_in("01")))


def test_feedback_starts_with_the_first_cause(batch):
    opening = r"survivor: 2 out of \d+ The first thing that went wrong: Cell 1 had"
    assert re.match(opening, batch.feedback["survivor"])


def test_installers_do_nothing_and_no_record_is_read_or_written(tmp_path, monkeypatch):
    monkeypatch.setenv("MLEVALKIT_RECORD", str(tmp_path))
    script = tmp_path / "pip"  # stands in for the real one, and leaves a trace if it is run
    script.write_text(f"#!/bin/sh\ntouch '{tmp_path}/ran'\n")
    script.chmod(0o755)
    cells = [
        f"%pip install nothing\n!'{tmp_path}'/pip install nothing",
        "import os\nfrom mlevalkit_course.attempts import record_folder",
        "is_safe = not os.path.exists(os.environ['PIP_PYTHON']) and record_folder() is None",
        "check('01.1', 46 / 56 * is_safe)",
    ]
    write_notebook(tmp_path / "in" / "a.ipynb", cells)
    main(["grade", str(tmp_path / "in"), "-o", str(tmp_path / "out" / "grades.csv")])
    row = rows_by_student(tmp_path / "out" / "grades.csv")["a"]
    assert row["total"] == "1"
    assert "reaches into the checker" in row["notes"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out", "pip"]


def is_kept(table):
    with (store := Store(table.with_name("grades-store.sqlite"))).locked():
        return bool(store.all_of("unfinished"))


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_stopping_keeps_the_marks_so_far_and_leaves_no_process(name, tmp_path, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("t")
    write_notebook(tmp_path / "in/a.ipynb", ["import time; raise OSError(time.time_ns())", FIRST])
    waiting = "import os, pathlib, time\npathlib.Path(f'{os.getpid()}.pid').touch(); time.sleep(60)"
    write_notebook(tmp_path / "in/b.ipynb", [waiting, FIRST, LAST])
    table = tmp_path / "grades.csv"
    command = ["grade", str(tmp_path / "in"), "-o", str(table), "-j1"]
    # A test runner in the background ignores some signals, and would pass that on.
    heed = "" if name == "SIGKILL" else f"signal.signal(signal.{name}, signal.SIG_DFL);"
    start = f"import signal, sys; {heed} from mlevalkit_teach.cli import main; sys.exit(main())"
    with subprocess.Popen(
        [sys.executable, "-c", start, *command], cwd=ROOT, env=os.environ | {"TMPDIR": str(scratch)}
    ) as grader:
        while grader.poll() is None and not (pids := list(scratch.glob("*/work/*.pid"))):
            time.sleep(0.05)
        while name == "SIGKILL" and grader.poll() is None and not is_kept(table):
            time.sleep(0.05)
        grader.send_signal(getattr(signal, name))
    if name != "SIGKILL":  # which is how closing a terminal on Windows ends it
        assert grader.returncode == 130
        assert not psutil.pid_exists(int(pids[0].stem))
        assert [row["total"] for row in rows_by_student(table).values()] == ["1", ""]
    assert main(["finish", str(table)]) == 1
    write_notebook(tmp_path / "in/b.ipynb", [FIRST, LAST])
    again = time.time_ns()
    assert main(command) == 0
    assert [row["total"] for row in rows_by_student(table).values()] == ["1", "2"]
    assert int(re.search(r"\d{19}", rows_by_student(table)["a"]["notes"])[0]) < again


def test_a_plain_script_can_grade_and_is_not_run_again(tmp_path):
    write_notebook(tmp_path / "in" / "a.ipynb", [FIRST])
    (tmp_path / "mine.py").write_text("from mlevalkit_teach.cli import main\nmain(['grade', 'in'])")
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "mine.py"], cwd=tmp_path, env=environment, check=True)
    assert rows_by_student(tmp_path / "grades.csv")["a"]["total"] == "1"
