import csv

import pytest

from mlevalkit.classroom.grading.feedback import write_feedback
from mlevalkit.classroom.grading.marking import Graded
from mlevalkit.classroom.grading.submissions import Submission
from mlevalkit.classroom.grading.table import read_table, write_table
from mlevalkit.course.catalogue import exercises_of
from mlevalkit.course.judging import Verdict
from tests.course.helpers import rows_by_student


def result(student, correct=True, file=None):
    exercises = exercises_of("01")
    submission = Submission(file or f"{student}.ipynb", student, exercises=exercises)
    return Graded(submission, {each.id: Verdict(correct, "") for each in exercises}, [])


def edit(path, student, changes, *, encoding="utf-8", delimiter=","):
    """Change a row, and save as a spreadsheet does: a heading 01.3 becomes 1.3."""
    rows = rows_by_student(path)
    rows[student] |= changes
    rows = [
        {key.removeprefix("0") if " " not in key else key: value for key, value in row.items()}
        for row in rows.values()
    ]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, columns, delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize(
    "name", ["=1+1", "+x", "-x", "@x", " =x", "\tx", "007", "1e5", "3-4", "'x"]
)
def test_a_name_that_a_spreadsheet_would_change_is_marked_as_text(name, tmp_path):
    write_table([result(name)], tmp_path / "grades.csv")
    assert list(rows_by_student(tmp_path / "grades.csv")) == [f"'{name}"]
    assert read_table(tmp_path / "grades.csv")[0]["student"] == name


def test_other_names_are_kept_as_they_are(tmp_path):
    names = ["élève_01", "学生_02", 'a,"b"', "20431"]
    write_table([result(name) for name in names], tmp_path / "grades.csv")
    assert (tmp_path / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,total,out_of,")
    assert list(rows_by_student(tmp_path / "grades.csv")) == names


@pytest.mark.parametrize("style", [{}, {"encoding": "cp1252", "delimiter": ";"}])
def test_grading_again_keeps_what_the_instructor_entered(style, tmp_path):
    path = tmp_path / "grades.csv"
    write_table([result("élève_01", correct=False), result("student_02")], path)
    edit(path, "élève_01", {"01.7 reason": "2", "comment": "late", "01.1": "1"}, **style)
    edited = path.read_bytes()

    saved = write_table([result("élève_01", correct=False, file="again.ipynb")], path)
    row = rows_by_student(path)["élève_01"]
    assert (row["01.7 reason"], row["comment"], row["01.1"]) == ("2", "late", "0")
    assert "1.1" not in row
    assert (saved.changed_marks, saved.lost_rows) == (1, 1)
    assert saved.backup.read_bytes() == edited


def test_a_backup_is_made_only_for_a_change_and_never_replaced(tmp_path):
    path = tmp_path / "grades.csv"
    backups = [
        write_table([result("student_01", correct)], path).backup
        for correct in (True, True, False, True)
    ]
    names = [backup and backup.name for backup in backups]
    assert names == [None, None, "grades-backup-1.csv", "grades-backup-2.csv"]


def test_a_table_from_a_later_release_is_refused(tmp_path):
    path = tmp_path / "grades.csv"
    write_table([result("student_01")], path)
    edit(path, "student_01", {"format_version": "99"})
    with pytest.raises(ValueError, match="Upgrade"):
        write_table([result("student_01")], path)


def test_no_feedback_file_replaces_another_or_leaves_its_folder(tmp_path):
    write_feedback([result("a/b"), result("A_B"), result("../c")], tmp_path / "feedback")
    names = {path.name for path in (tmp_path / "feedback").iterdir()}
    assert names == {"a_b.txt", "A_B (2).txt", ".._c.txt"}
