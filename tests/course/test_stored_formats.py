"""Files that version 1 of each format wrote. Every release must open them: never edit them."""

import shutil

import pytest

from mlevalkit.classroom.answer_key import read_key
from mlevalkit.cli import main
from tests.course.helpers import FROZEN, rows_by_student


@pytest.mark.parametrize("path", sorted(FROZEN.glob("key_*.json")), ids=lambda path: path.stem)
def test_an_old_key_still_has_the_right_answers(path):
    assert read_key(path).lesson == path.stem.removeprefix("key_")


def test_an_old_notebook_earns_the_same_marks_in_an_old_table(tmp_path):
    shutil.copy(FROZEN / "worked_notebook.json", tmp_path / "student_01.ipynb")
    table = shutil.copy(FROZEN / "grades.csv", tmp_path / "grades.csv")
    key = FROZEN / "key_01.json"
    assert main(["grade", str(tmp_path), "--key", str(key), "-o", str(table)]) == 0
    rows = rows_by_student(table)
    assert rows == rows_by_student(FROZEN / "grades.csv")
    assert (rows["student_01"]["total"], rows["student_01"]["01.7 reason"]) == ("6", "2")
    assert "A miss is worse" in (tmp_path / "grades-reasons.txt").read_text(encoding="utf-8")
