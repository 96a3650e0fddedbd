import csv
import os
import sqlite3
import sys
from dataclasses import replace

import pytest

from mlevalkit_course.questions.verdict import Verdict
from mlevalkit_teach.cli import main
from mlevalkit_teach.gradebook.outputs import Outputs
from mlevalkit_teach.gradebook.store import Store
from mlevalkit_teach.gradebook.table import read_table
from tests.course.helpers import rows_by_student
from tests.teach.helpers import edit, grade, mark, result, save_rows


@pytest.fixture
def path(tmp_path):
    return tmp_path / "grades.csv"


@pytest.mark.parametrize(
    "name", ["=1+1", "+x", "-x", "@x", " =x", "\tx", "007", "1e5", "3-4", "'x"]
)
def test_a_name_that_a_spreadsheet_would_change_is_marked_as_text(name, path):
    grade(path, name)
    assert list(rows_by_student(path)) == [f"'{name}"]
    assert read_table(path).rows[0]["student"] == name


def test_other_names_are_kept_as_they_are(path):
    names = ["élève_01", "学生_02", 'a,"b"', "20431"]
    grade(path, *names)
    assert path.read_bytes().startswith(b"\xef\xbb\xbfstudent,final,final_out_of,")
    assert list(rows_by_student(path)) == names


@pytest.mark.parametrize("style", [{}, {"encoding": "ascii", "delimiter": ";"}, {"header_at": 2}])
@pytest.mark.parametrize(
    ("changes", "final"),
    [
        ({"01.7 reason": "1,5", "mine": "=A1"}, "1.5"),
        ({"01.1 score": "1"}, "2"),
        ({"01.1 score": "1", "total": "1"}, "2"),
        ({"01.1 score": "0.5"}, "1"),
        ({"total": "1"}, "1"),
        ({"override": "5", "01.7 reason": "1"}, "5"),
        ({"final": "4"}, "4"),
        ({"01.7 reason": "4"}, ""),
        ({"01.7 reason": "good"}, ""),
    ],
)
def test_grading_again_keeps_what_the_instructor_entered(changes, final, style, path):
    grade(path, result("学生", correct=False), "老师")
    edit(path, "学生", changes, **style)
    edited = path.read_bytes()
    for _ in range(2):
        grade(path, replace(result("学生", correct=False), file="again.ipynb"), "老师")
        row, other = rows_by_student(path).values()
        assert all(row[name] == cell.replace(",", ".") for name, cell in changes.items())
        assert (row["final"], other["final"]) == (final, "3")
    assert path.with_name("grades-backup-1.csv").read_bytes() == edited


def test_an_unedited_mark_follows_the_new_result(path):
    grade(path, result("a", correct=False))
    assert "2 automatic mark(s) differ" in grade(path, "a")
    assert rows_by_student(path)["a"]["final"] == "3"


def test_a_version_1_table_keeps_odd_columns_its_edited_total_and_lost_names(path):
    path.write_bytes(
        b"student,total,out_of,1.1,1.7,01.7 reason,,x,x,final,file,notes,format_version\n"
        b"??,0,2,0,0,1,a,b,c,A+,??.ipynb,,1,past the end\n"
        b"??,1,2,1,1,2,,,,,??.ipynb,,1\n"
    )
    grade(path, "学生", result("老师", correct=False))
    header, second, first = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    assert header[7:12] == ["", "x", "x", "final (yours)", ""]
    assert first[3:6] + first[12:13] == [
        "1",
        "1",
        "2",
        "1",
    ]  # scores that were set by hand, and total
    assert second[5:12] == ["1", "", "a", "b", "c", "A+", "past the end"]


def test_a_version_1_score_that_was_set_by_hand_stays_and_its_total_follows(path):
    path.write_bytes(
        b"student,total,out_of,01.1,01.7,file,notes,format_version\na,0,2,1,0,a.ipynb,,1"
    )
    for changes, final in (({}, "2"), ({"01.7 score": "1"}, "3")):
        if changes:
            edit(path, "a", changes)
        grade(path, result("a", correct=False))
        assert rows_by_student(path)["a"]["final"] == final


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text.split("\n", 1)[1].encode(), "not a table of marks"),
        (lambda text: text.replace("01.7 reason", "reason").encode(), "Put the heading back"),
        (lambda text: text.replace("as_graded", "x").encode(), "does not have the as_graded"),
        (lambda text: text.replace("\na,", "\nb,").encode(), "cell of another row"),
        (lambda text: (text + text.splitlines()[1]).encode(), "cell of another row"),
    ],
)
def test_a_table_that_is_not_understood_is_never_written_over(spoil, message, path, capsys):
    grade(path, "a", "b")
    edit(path, "a", {"01.7 comment": "Résumé"})
    path.write_bytes(spoil(path.read_bytes().decode()))
    before = {each: each.read_bytes() for each in path.parent.glob("*.*")}
    assert main(["finish", str(path)]) == 1
    assert message in capsys.readouterr().err
    assert {each: each.read_bytes() for each in path.parent.glob("*.*")} == before


def test_a_deleted_table_comes_back_whole(path):
    grade(path, "a", "b")
    rows = [*rows_by_student(path).values(), {"student": "mean", "total": "=AVERAGE(B2:B3)"}]
    rows[0] |= {"mine": "x", "01.7 reason": "1"}
    save_rows(path, rows)
    grade(path, "b")
    whole = path.read_bytes()
    path.unlink()
    assert main(["finish", str(path)]) == 0
    assert path.read_bytes() == whole
    assert b"=AVERAGE" in whole


def test_typed_notes_outlive_ours_and_lost_letters_are_no_edit(path):
    grade(path, result("a", notes=["Ours."]))
    mark(path, "a", comment="好", mark="1")
    grade(path, result("a", notes=["Ours."]))
    edit(path, "a", {"notes": "Ours. Mine.", "late": "ill"}, encoding="ascii")
    grade(path, "a")
    row = rows_by_student(path)["a"]
    assert (row["notes"], row["late"], row["01.7 comment"]) == ("Mine.", "ill", "好")


def test_a_mark_stays_with_the_answer_that_it_was_for(path):
    grade(path, result("a", correct=False))
    edit(path, "a", {"01.1 score": "0.5", "01.7 reason": "3", "01.7 comment": "Good"})
    assert "1 written or unreadable answer(s) await" in grade(path, result("a", reason="Another."))
    row = rows_by_student(path)["a"]
    assert [row[c] for c in ("01.1 score", "01.7 reason", "01.7 comment")] == ["1", "", ""]
    assert "For an earlier answer, 01.7 reason was '3'" in row["notes"]


def test_an_unknown_files_marks_follow_it_to_its_student(path):
    grade(path, result("final", is_stranger=True))
    edit(path, "final", {"01.7 reason": "2"})
    grade(path, "a")
    assert {s: row["01.7 reason"] for s, row in rows_by_student(path).items()} == {"a": "2"}


def test_a_part_mark_reaches_the_table_the_feedback_and_the_summary(path):
    work = result("a")
    grade(path, replace(work, verdicts=work.verdicts | {"01.1": Verdict.scored(0.25, "")}))
    row = rows_by_student(path)["a"]
    assert (row["01.1 score"], row["total"], row["final"]) == ("0.25", "1.25", "1.5")
    assert "[0.5/2]" in path.with_name("grades-feedback").joinpath("a.txt").read_text("utf-8")
    assert "<b>25%</b>" in path.with_name("grades-summary.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("facts", "typed", "final"),
    [
        ({"received": "2026-03-01 23:59:40"}, {}, "3"),
        ({"received": "2026-03-02 00:00"}, {}, "2.4"),
        ({"received": "2026-03-04 10:00"}, {"extension": "2"}, "2.4"),
        ({"received": "2026-03-04 10:00"}, {"extension": "2026-03-04"}, "3"),
        ({"received": "2026-03-04 10:00"}, {"extension": "3/4/2026"}, "3"),
        ({"received": "2026-03-06 10:00"}, {"extension": "3/4/2026"}, ""),
        ({"received": "2026-03-16 10:00"}, {"extension": "3/15/26 5:00 PM"}, "2.4"),
        ({"received": "2026-03-06 10:00"}, {"extension": "05.03.2026"}, "2.4"),
        ({}, {}, ""),
        ({}, {"late": "0"}, "3"),
        ({"attempt": 9001}, {}, "3"),
        ({"attempt": 9001}, {"excused": "n"}, "3"),
        ({"attempt": 9001}, {"excused": "perhaps"}, ""),
        ({}, {"override": "95"}, ""),
        ({}, {"override": "7 bonus"}, "7"),
        ({"received": "2026-03-04 10:00"}, {"late": ""}, "3"),
        ({"received": "2026-04-04 10:00"}, {}, "0"),
        ({"received": "2026-04-04 10:00"}, {"override": "5"}, "5"),
        ({"late": True}, {}, ""),
        ({"late": True}, {"late": "2"}, "1.8"),
        ({"file": ""}, {"extension": "2"}, ""),
        ({}, {"excused": "x"}, ""),
    ],
)
def test_the_late_rule(facts, typed, final, path):
    grade(path, result("a", **facts))
    assert main(["finish", str(path), "--due", "2026-03-01", "--late-penalty", "10"]) == 0
    edit(path, "a", typed)
    assert main(["finish", str(path)]) == 0
    assert rows_by_student(path)["a"]["final"] == final


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_a_private_table_stays_private_and_so_does_its_backup(path):
    grade(path, "a")
    path.chmod(0o600)
    grade(path, "b")
    for name in ("grades.csv", "grades-backup-1.csv", "grades-feedback/b.txt"):
        assert (path.parent / name).stat().st_mode & 0o777 == 0o600


def test_a_backup_is_made_only_for_a_change_and_never_replaced(path):
    works = result("a"), result("a"), result("a", False), result("a", reason="New.")
    said = [grade(path, work) for work in works]
    assert ["is kept as" in each for each in said] == [False, False, True, True]
    assert len(list(path.parent.glob("*backup*"))) == 2


def test_a_table_from_a_later_release_is_refused(path):
    grade(path, "a")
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
    grade(path, "a/b", "A_B", "../c")
    names = {each.name for each in path.with_name("grades-feedback").iterdir()}
    assert names == {"a_b.txt", "A_B (2).txt", ".._c.txt"}


def test_a_row_that_was_added_by_hand_stays_when_its_student_is_graded(path):
    grade(path, "a")
    save_rows(path, [*rows_by_student(path).values(), {"student": "b", "notes": "Joins soon."}])
    for _ in range(2):
        grade(path, "b")
    assert [row["student"] for row in read_table(path).rows] == ["a", "b", "b"]


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "utf-16"])
def test_a_plain_csv_is_read_and_what_its_encoding_lost_is_no_edit(encoding, path):
    grade(path, "a")
    mark(path, "a", comment="Résumé: ≥ 3\n好")
    grade(path, "a")
    edit(path, "a", {"01.7 reason": "2"}, encoding=encoding)
    grade(path, "a")
    row = rows_by_student(path)["a"]
    assert (row["01.7 comment"], row["final"]) == ("Résumé: ≥ 3\n好", "5")


@pytest.mark.parametrize("column", ["override", "final", "01.1 score", "01.7 reason", "total"])
def test_the_same_open_copy_can_take_an_edit_back(column, path):
    grade(path, result("a", correct=False))
    (row,) = rows_by_student(path).values()
    for typed in ({column: "1"}, {}, {column: "1"}, {}):
        save_rows(path, [row | typed], encoding="utf-8-sig")  # as Excel does, to the same bytes
        assert main(["finish", str(path)]) == 0
        now = rows_by_student(path)["a"]
        assert (now | {"as_graded": ""} == row | {"as_graded": ""}) == (not typed)


def test_an_old_copy_that_is_put_back_undoes_no_mark(path):
    grade(path, "a")
    (row,), old = rows_by_student(path).values(), path.rename(path.with_name("old.csv"))
    save_rows(path, [row | {"override": "1"}])
    grade(path, "a")
    os.utime(old, (0, path.stat().st_mtime - 60))
    old.replace(path)
    assert "which stand: override of a" in grade(path, "a")
    assert rows_by_student(path)["a"]["final"] == "1"


def test_another_copy_takes_nothing_back_and_is_told_so(path):
    grade(path, "a", "b")
    written, (a, b) = path.read_bytes(), rows_by_student(path).values()
    save_rows(path, [a | {"override": "1"}, b | {"01.7 comment": "Good"}])
    grade(path, "a")
    path.write_bytes(written)
    assert "which stand: override of a, 01.7 comment of b" in grade(path, "a")
    save_rows(path, [a, b | {"override": "2"}])
    path.with_suffix(".xlsx").touch()
    said = grade(path, "a")
    assert all(words in said for words in ("override of a", "grades.xlsx are not", "b (3 to 2)"))
    assert [row["final"] for row in rows_by_student(path).values()] == ["1", "2"]


def test_a_full_disk_during_a_run_is_an_error_in_words(path, monkeypatch):
    def full(store):
        raise sqlite3.OperationalError("database or disk is full")

    grade(path, "a")
    monkeypatch.setattr(Store, "commit", full)
    with pytest.raises(ValueError, match="disk is full"):
        Store(Outputs(path).beside("store.sqlite")).keep_unfinished(result("a"))
