import csv
import sys
from dataclasses import replace

import pytest

from mlevalkit.classroom.assignment import bank_item
from mlevalkit.classroom.gradebook.outputs import Outputs
from mlevalkit.classroom.gradebook.table import read_table
from mlevalkit.classroom.grading.results import Batch, MarkedWork
from mlevalkit.course.judging import Verdict
from tests.course.helpers import rows_by_student

ITEMS = {"01.1": bank_item("01.1", points=2), "01.7": bank_item("01.7")}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "grades.csv"


def result(student, correct=True):
    verdicts = dict.fromkeys(ITEMS, Verdict(correct, ""))
    return MarkedWork(student, list(ITEMS), verdicts, file=f"{student}.ipynb")


def write(path, *results):
    results = [result(each) if isinstance(each, str) else each for each in results]
    return "\n".join(Outputs(path).write_all(Batch("Week", ITEMS, results)))


def edit(path, student, changes, *, encoding="utf-8", delimiter=","):
    """Change a row, and save as a spreadsheet does: sorted anew, with the heading 01.3 as 1.3."""
    rows = rows_by_student(path)
    rows[student] |= changes
    rows = [
        {key.removeprefix("0") if " " not in key else key: value for key, value in row.items()}
        for row in reversed(rows.values())
    ]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, columns, delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize(
    "name", ["=1+1", "+x", "-x", "@x", " =x", "\tx", "007", "1e5", "3-4", "'x"]
)
def test_a_name_that_a_spreadsheet_would_change_is_marked_as_text(name, path):
    write(path, name)
    assert list(rows_by_student(path)) == [f"'{name}"]
    assert read_table(path)[0]["student"] == name


def test_other_names_are_kept_as_they_are(path):
    names = ["élève_01", "学生_02", 'a,"b"', "20431"]
    write(path, *names)
    assert path.read_bytes().startswith(b"\xef\xbb\xbfstudent,total,out_of,")
    assert list(rows_by_student(path)) == names


@pytest.mark.parametrize("style", [{}, {"encoding": "cp1252", "delimiter": ";"}])
@pytest.mark.parametrize(
    ("changes", "final"),
    [
        ({"01.7 reason": "1,5", "mine": "=A1"}, "1.5"),
        ({"01.1": "1"}, "2"),
        ({"01.1": "1", "total": "1"}, "2"),
        ({"01.1": "0.5"}, "1"),
        ({"total": "1"}, "1"),
        ({"override": "5", "01.7 reason": "1"}, "5"),
        ({"final": "4"}, "4"),
        ({"01.7 reason": "4"}, ""),
        ({"01.7 reason": "good"}, ""),
    ],
)
def test_grading_again_keeps_what_the_instructor_entered(changes, final, style, path):
    write(path, result("学生", correct=False), "老师")
    edit(path, "学生", changes, **style)
    edited = path.read_bytes()
    for _ in range(2):
        write(path, replace(result("学生", correct=False), file="again.ipynb"), "老师")
        row, other = rows_by_student(path).values()
        assert changes.items() <= row.items()
        assert (row["final"], other["final"]) == (final, "3")
        assert "1.1" not in row
    assert path.with_name("grades-backup-1.csv").read_bytes() == edited


def test_an_unedited_mark_follows_the_new_result(path):
    write(path, result("a", correct=False))
    assert "2 automatic mark(s) differ" in write(path, "a")
    assert rows_by_student(path)["a"]["final"] == "3"


def test_a_version_1_table_keeps_odd_columns_its_edited_total_and_lost_names(path):
    path.write_bytes(
        b"student,total,out_of,1.1,1.7,01.7 reason,,x,x,final,file,notes,format_version\n"
        b"??,0,2,0,0,1,a,b,c,A+,??.ipynb,,1,past the end\n"
        b"??,1,2,1,1,2,,,,,??.ipynb,,1\n"
    )
    write(path, "学生", result("老师", correct=False))
    header, first, second = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    assert header[7:12] == ["", "x", "x", "final (yours)", ""]
    assert (first[1], first[5]) == ("1", "2")
    assert second[5:12] == ["1", "", "a", "b", "c", "A+", "past the end"]


def test_a_row_that_has_gone_keeps_its_entries_but_not_its_feedback(path):
    write(path, "a", "b", "c")
    edit(path, "b", {"01.7 reason": "2"})
    path.with_name("grades-feedback").joinpath("mine.txt").write_text("My own notes.")
    write(path, "a")
    assert {s: row["01.7 reason"] for s, row in rows_by_student(path).items()} == {
        "a": "",
        "b": "2",
    }
    assert {each.stem for each in path.with_name("grades-feedback").iterdir()} == {"a", "mine"}


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_a_private_table_stays_private_and_so_does_its_backup(path):
    write(path, "a")
    path.chmod(0o600)
    write(path, "b")
    for name in ("grades.csv", "grades-backup-1.csv", "grades-feedback/b.txt"):
        assert (path.parent / name).stat().st_mode & 0o777 == 0o600


def test_a_backup_is_made_only_for_a_change_and_never_replaced(path):
    said = [write(path, result("a", correct)) for correct in (True, True, False, True)]
    assert ["is kept as" in each for each in said] == [False, False, True, True]
    assert len(list(path.parent.glob("*backup*"))) == 2


def test_a_table_from_a_later_release_is_refused(path):
    write(path, "a")
    edit(path, "a", {"format_version": "99"})
    with pytest.raises(ValueError, match="Upgrade"):
        Outputs(path).refuse_unwritable()


@pytest.mark.parametrize("name", [".~lock.grades.csv#", "grades-feedback", "grades-summary.html/x"])
def test_an_output_that_is_locked_or_in_the_way_is_found_beforehand(name, path):
    (path.parent / name).parent.mkdir(exist_ok=True)
    (path.parent / name).touch()
    with pytest.raises((ValueError, OSError), match="grades"):
        Outputs(path).refuse_unwritable()


def test_no_feedback_file_replaces_another_or_leaves_its_folder(path):
    write(path, "a/b", "A_B", "../c")
    names = {each.name for each in path.with_name("grades-feedback").iterdir()}
    assert names == {"a_b.txt", "A_B (2).txt", ".._c.txt"}
