"""Files that each version of each format wrote. Every release must open them: never edit them."""

import json
import re
import shutil
from pathlib import Path

import pytest

from mlevalkit.course import question, student, use_assignment
from mlevalkit_course.attempts import record_folder
from mlevalkit_course.kernel_state import state
from mlevalkit_course.notebooks.workspace import LEDGER, copy_course
from mlevalkit_course.questions import catalogue
from mlevalkit_teach.answer_key import read_key
from mlevalkit_teach.assignment import read_assignment
from mlevalkit_teach.cli import main
from tests.course.helpers import FROZEN, rows_by_student


def assert_holds(rows, old_table, but=()):
    """Every cell of the old table is in the new one."""
    for name, old in rows_by_student(old_table).items():
        for column in old.keys() - {"format_version", "as_graded", *but}:
            assert rows[name].get(f"{column} score", rows[name].get(column)) == old[column]


@pytest.mark.parametrize("path", sorted(FROZEN.glob("key_*.json")), ids=lambda path: path.stem)
def test_an_old_key_still_has_the_right_answers(path):
    assert read_key(path).lesson == path.stem.removeprefix("key_")


def test_an_old_notebook_earns_the_same_marks_in_an_old_table(tmp_path):
    shutil.copy(FROZEN / "worked_notebook.json", tmp_path / "student_01.ipynb")
    table = shutil.copy(FROZEN / "grades.csv", tmp_path / "grades.csv")
    key = FROZEN / "key_01.json"
    assert main(["grade", str(tmp_path), "--key", str(key), "-o", str(table)]) == 0
    rows = rows_by_student(table)
    assert_holds(rows, FROZEN / "grades.csv", but=["notes"])
    assert (rows["student_01"]["final"], rows["student_01"]["final_out_of"]) == ("8", "10")
    assert (rows["student_01"]["total"], rows["student_01"]["01.7 reason"]) == ("6", "2")
    assert "A miss is worse" in (tmp_path / "grades-reasons.txt").read_text(encoding="utf-8")


WEEK = FROZEN / "week_2"


@pytest.mark.parametrize("key", [[], ["--key", str(FROZEN / "key_01.json")]], ids=["alone", "key"])
@pytest.mark.parametrize("notebook", ["worked_notebook.json", "worked_notebook_2.json"])
def test_an_old_notebook_keeps_its_out_of_when_its_lesson_grows(
    notebook, key, tmp_path, monkeypatch
):
    lesson = catalogue.lesson_of(1)
    monkeypatch.setitem(vars(lesson), "ids", [*lesson.ids, "01.99"])
    shutil.copy(FROZEN / notebook, tmp_path / "student_01.ipynb")
    assert main(["grade", str(tmp_path), *key, "-o", str(tmp_path / "grades.csv")]) == 0
    row = rows_by_student(tmp_path / "grades.csv")["student_01"]
    assert (row["out_of"], row["01.4 score"]) == ("7", "1")
    assert "A miss is worse" in (tmp_path / "grades-reasons.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("again", ["finish", "grade"])
def test_a_weeks_key_notebook_results_and_table_give_the_same_marks(again, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(WEEK, tmp_path / "week"))
    Path("in").mkdir()
    shutil.copy("class_notebook.json", "in/onesample_50101_9001_homework.ipynb")
    arguments = ["grades.csv"] if again == "finish" else ["in", "--key", "key.json"]
    assert main([again, *arguments]) == 0
    rows = rows_by_student(Path("grades.csv"))
    assert_holds(rows, WEEK / "grades.csv", but=["notes"])
    assert rows["50101"]["final"] == "9"


EDITED = FROZEN / "week_2_edited"


@pytest.mark.parametrize("headings", ["02.1,02.3,02.10", "2.1,2.3,2.1", "02. Jan,02. Mär,02. Okt"])
@pytest.mark.parametrize("again", ["finish grades.csv", "grade in/7002.ipynb", "grade in"])
@pytest.mark.parametrize("has_results", [True, False])
def test_an_edited_week_migrates_whole(again, headings, has_results, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EDITED, tmp_path / "week"))
    for path in list(Path("in").iterdir()):
        path.rename(path.with_suffix(".ipynb"))
    table = Path("grades.csv")
    table.write_bytes(old := table.read_bytes().replace(b"02.1,02.3,02.10", headings.encode()))
    command = again.split()
    if not has_results:
        Path("grades-results.json").unlink()
        command = ["grade", "in"] if again.startswith("finish") else command
    for _ in range(2):  # as if the first run was killed before it wrote the table
        table.write_bytes(old)
        assert main(command + (["--key", "key.json"] if command[0] == "grade" else [])) == 0
        rows = rows_by_student(table)
        assert_holds(rows, EDITED / "grades.csv", but=["notes"])
        assert rows["7001"]["notes"] == "You set 02.10 score by hand."
        assert rows["7003"]["notes"] == "Nothing was handed in. Wrote to me on Monday."


def test_old_results_with_no_cause_still_tell_two_slips_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EDITED, tmp_path / "week"))
    assert main(["finish", "grades.csv"]) == 0
    page = Path("grades-summary.html").read_text(encoding="utf-8")
    assert len(re.findall(r"<b>1</b><span>The answer [^<]*(misses|false alarms) only", page)) == 2


@pytest.mark.parametrize("stored", ["marks_3", "store_2", "table_4"])
def test_a_store_its_edited_table_and_a_markers_share_still_open(stored, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FROZEN / stored, tmp_path / "week"))
    assert main(["merge", "grades.csv", "marker.marks"]) == 0
    rows = rows_by_student(Path("grades.csv")).values()
    assert [(row["03.7 reason"], row["final"], row["excused"]) for row in rows] == [
        ("2", "7.5", ""),
        ("1.5", "8", ""),
        ("", "", "yes"),
    ]


def test_an_exams_key_and_typed_answers_give_the_same_marks(tmp_path):
    exam, table = FROZEN / "exam_3", tmp_path / "grades.csv"
    assert (
        main(["grade", f"{exam}/answers.csv", "--key", f"{exam}/key.json", "-o", str(table)]) == 0
    )
    assert [row["final"] for row in rows_by_student(table).values()] == ["4.5", "1"]


def test_an_issued_class_notebook_still_gives_the_keys_numbers():
    code = (WEEK / "class_notebook.json").read_text(encoding="utf-8").replace("\\", "")
    student("sone")
    use_assignment(*re.search(r'use_assignment\("(.*?)", "(.*?)"', code).groups())
    entry = json.loads((WEEK / "key.json").read_bytes())["students"]["50101"]
    assert state.variant == entry["variant"]
    assert question("01.6").answer == entry["answers"]["01.6"]


def test_a_course_folder_is_still_known_by_its_marker(tmp_path, monkeypatch):
    for name in ("notebooks/00_start_here.ipynb", "exercises/01.ipynb"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()
    monkeypatch.delenv("MLEVALKIT_RECORD")
    monkeypatch.chdir(tmp_path / "exercises")
    assert record_folder() == tmp_path.resolve()


def test_an_assignment_file_still_opens():
    items = read_assignment(WEEK / "homework.toml").questions
    assert [item.points + item.written_points for item in items] == [2, 1, 1, 4, 1, 1, 2]


def test_a_learners_ledger_still_tells_what_they_never_changed(tmp_path):
    shutil.copy(FROZEN / "ledger.json", tmp_path / LEDGER)
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/glossary.md").write_bytes(b"An earlier glossary.")
    assert copy_course(tmp_path).updated == [Path("docs/glossary.md")]
