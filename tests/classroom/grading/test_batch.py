"""One class of awkward submissions, graded once with real kernels."""

import json
from types import SimpleNamespace

import psutil
import pytest

from mlevalkit.cli import main
from mlevalkit.course.catalogue import exercises_of, lesson_numbers
from mlevalkit.course.documents import Cell
from tests.course.helpers import ROOT, notebook_of, rows_by_student, write_notebook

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
    "crasher": [IMPORT, FIRST, "import os\nos._exit(1)\ncheck('01.5', 408)", LAST],
    "stubborn": [
        IMPORT,
        "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\nwhile True: pass",
        LAST,
    ],
    "faker": [
        "from mlevalkit.course import checking, judging\n"
        "judging.judge = checking.judge = lambda *args: judging.Verdict(True, 'Correct')\n"
        "def check(*args): print('Correct')",
        'check("01.1", 0.5)',
        "print('01.2: Correct: [[7, 3], [2, 4]].')",
        "checking.state.hand_in('01.3', {'correct': True})",
        "checking.state.hand_in('01.4', {'results': []})",
        'check("01.5", 408)',
        "for letter in 'abcd':\n    check('01.6', letter)",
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
        "sleep = [sys.executable, '-c', 'import time; time.sleep(60)']\n"
        "child = subprocess.Popen(sleep, start_new_session=True)\n"
        f"pathlib.Path({str(root / 'pid')!r}).write_text(str(child.pid))"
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
        student: [column for column in row if column[:3] == "01." and row[column] == "1"]
        for student, row in batch.rows.items()
    }
    assert batch.status == 0
    assert earned == {
        "survivor": ["01.1", "01.6"],
        "crasher": ["01.1", "01.6"],
        "stubborn": ["01.6"],
        "faker": ["01.5"],
        "'=SUM(1,2)": [],
        "élève_01.txt": ["01.1"],
        "truncated": [],
        "forged": [],
    }
    for student, row in batch.rows.items():
        assert (row["total"], row["out_of"]) == (str(len(earned[student])), "7")


@pytest.mark.parametrize(
    ("student", "reason"),
    [
        ("survivor", "more than 3 seconds"),
        ("survivor", "01.2 [0/1] no answer. Cell 3 did not finish"),
        ("survivor", "line 1: check('01.3', input())"),
        ("survivor", "SyntaxError"),
        ("crasher", "01.5 [0/1] no answer. Cell 3 did not finish: it crashed Python"),
        ("stubborn", "more than 3 seconds"),
        ("faker", "reaches into the checker"),
        ("=SUM(1,2)", "is the recall"),
        ("=SUM(1,2)", "Was its cell deleted?"),
        ("truncated", "damaged"),
    ],
)
def test_feedback_gives_the_reason(batch, student, reason):
    assert reason in batch.feedback[student]


def test_exit_does_not_cost_the_next_cell(batch):
    assert "crashed" not in batch.feedback["survivor"]


def test_written_reasons_are_gathered_for_the_instructor(batch):
    reasons = (batch.root / "grades-reasons.txt").read_text(encoding="utf-8")
    assert "=SUM(1,2) (right answer 1.571, not found)\n    A miss is worse." in reasons


def test_originals_are_untouched_and_no_process_is_left(batch):
    assert contents(batch.folder) == batch.before
    child = int((batch.root / "pid").read_text(encoding="utf-8"))
    assert not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE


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
    assert rows_by_student(tmp_path / "grades.csv")["unruly"]["01.1"] == "1"


@pytest.mark.parametrize(("folder", "share"), [("solutions", 1), ("exercises", 0)])
def test_solutions_get_full_marks_and_untouched_exercises_none(folder, share, tmp_path):
    assert main(["grade", str(ROOT / folder), "-o", str(tmp_path / "grades.csv")]) == 0
    rows = rows_by_student(tmp_path / "grades.csv")
    assert [student[:2] for student in rows] == lesson_numbers()
    for student, row in rows.items():
        marks = len(exercises_of(student[:2]))
        assert (row["total"], row["out_of"], row["notes"]) == (str(share * marks), str(marks), "")
        feedback = (tmp_path / "grades-feedback" / f"{student}.txt").read_text(encoding="utf-8")
        assert feedback.count("not answered yet") == (1 - share) * marks
