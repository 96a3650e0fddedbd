"""An instructor's question files, from the assignment to the feedback."""

import base64
import json
import re
import shutil
import zlib
from pathlib import Path

import pytest

from mlevalkit.course import check, hint, question, use_variant
from mlevalkit_course.kernel_state import state
from mlevalkit_course.notebooks.notebook_format import read_document
from mlevalkit_course.questions.catalogue import find
from mlevalkit_teach.answer_key import read_key
from mlevalkit_teach.cli import main
from tests.course.helpers import FROZEN, ROOT, TRIAGE, rows_by_student, write_notebook

STUDENTS = [f"s{number}" for number in range(30)]
COPIES = {"choice": "04.9", "function": "04.4", "decision": "04.7", "code": "09.9", "tied": "02.3"}


@pytest.fixture
def week(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("triage.md").write_text(TRIAGE, encoding="utf-8")
    for name, original in COPIES.items():
        shutil.copy(ROOT / find(original).place.file, f"{name}.md")
    entries = (f'[[question]]\nfile = "{name}.md"\n' for name in ("triage", *COPIES))
    Path("homework.toml").write_text("".join(entries), encoding="utf-8")
    Path("class.txt").write_text("\n".join(STUDENTS), encoding="utf-8")
    assert main(["issue", "homework.toml", "--students", "class.txt", "-o", "week"]) == 0
    return read_key(Path("week/key.json"))


def set_up_as(student, notebook="week/homework.ipynb"):
    state.reset()
    cells = [cell.source for cell in read_document(Path(notebook)).cells if cell.kind == "code"]
    for source in cells[:3]:
        exec(source.replace('"your id"', f'"{student}"'), {})


def test_a_notebook_shows_the_keys_numbers_and_holds_no_answer(week, capsys):
    for student in STUDENTS:
        set_up_as(student)
        for item in week.questions:
            assert (
                question(item.id).wording
                == item.in_variant(week.variants[student], shuffled=True).wording
            )
    hint("own.1")
    assert "Imagine 10,000 patients" in capsys.readouterr().out
    assert not question("own.1").check(0.5).understood
    notebook = Path("week/homework.ipynb").read_text(encoding="utf-8")
    packed = re.search(r'use_questions\(\\"(.*?)\\"', notebook)[1]
    held = notebook + zlib.decompress(base64.b64decode(packed)).decode()
    assert not re.search(r"## (Answer|Slips|Solution|Cases|Test|Rubric)|\[x\]|1 / one_in", held)
    assert "true_marks" not in held


def test_answers_are_marked_and_slips_reach_the_feedback_and_the_summary(week):
    Path("triage.md").unlink()  # the key has its own copy
    Path("in").mkdir()
    for student in STUDENTS[:2]:
        answers = {name: repr(answer) for name, answer in week.answers(student).items()}
        answers |= {"own.3": "average_precision", "own.5": "draw_residuals"}
        answers |= {"own.1": 'given("own.1").tpr'} if student == "s1" else {}
        cells = ["import numpy as np\nfrom mlevalkit.course import check, given"]
        cells += [find("04.4").working, find("09.9").working]
        cells += [f'check("{name}", {answer})' for name, answer in answers.items()]
        write_notebook(Path(f"in/{student}.ipynb"), cells)
    assert main(["grade", "in", "--key", "week/key.json", "-o", "grades.csv"]) == 0
    rows = rows_by_student(Path("grades.csv"))
    assert (rows["s0"]["total"], rows["s1"]["total"]) == ("6", "5")
    for name in ("grades-feedback/s1.txt", "grades-summary.html"):
        assert "is the recall: the chance of a mark" in Path(name).read_text(encoding="utf-8")


def test_a_file_goes_on_an_exam_and_a_faulty_one_is_refused(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("triage.md").write_text(TRIAGE, encoding="utf-8")
    Path("exam.toml").write_text('[[question]]\nfile = "triage.md"', encoding="utf-8")
    assert main(["exam", "exam.toml", "-o", "exam"]) == 0
    assert "is the recall" in Path("exam/answers-A.html").read_text(encoding="utf-8")
    assert "is the recall" not in Path("exam/version-A.html").read_text(encoding="utf-8")
    Path("triage.md").write_text(TRIAGE.replace("+ false_marks", "- false_marks"), "utf-8")
    assert main(["exam", "exam.toml", "-o", "other"]) == 1
    assert "the solution disagrees" in capsys.readouterr().err


def test_no_call_gives_the_verdict_that_an_assignment_withholds(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("homework.toml").write_text('[[question]]\nid = "03.1"', encoding="utf-8")
    Path("class.txt").write_text("s0", encoding="utf-8")
    assert (
        main(["issue", "homework.toml", "--students", "class.txt", "-o", "w", "--no-feedback"]) == 0
    )
    key = read_key(Path("w/key.json"))
    variant, right = key.variants["s0"], key.answers("s0")["03.1"]
    assert question("03.1", variant).check(right) == question("03.1", variant).check(right + 1)
    use_variant(variant, feedback=True)
    check("03.1", right)
    assert "Correct" not in capsys.readouterr().out
    use_variant(10**6 + 5, feedback=False)  # as an earlier release issued it
    assert not question("03.1").check(1).understood


def test_a_stored_key_and_notebook_with_question_files_still_agree():
    key = read_key(FROZEN / "week_3" / "key.json")
    set_up_as("s1", FROZEN / "week_3" / "class_notebook.json")
    stored = json.loads((FROZEN / "week_3" / "key.json").read_bytes())["students"]["s1"]
    assert state.variant == stored["variant"]
    assert question("own.1").text == key.questions[0].in_variant(state.variant, shuffled=True).text
