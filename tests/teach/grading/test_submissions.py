import io
from dataclasses import replace

import pytest

from mlevalkit_course.notebooks.notebook_format import Cell, Document, reason_cell
from mlevalkit_teach.answer_key import AnswerKey
from mlevalkit_teach.assignment import bank_question
from mlevalkit_teach.grading import unpacking
from mlevalkit_teach.grading.submissions import find_submissions
from mlevalkit_teach.roster import Student
from tests.course.helpers import write_notebook
from tests.teach.helpers import write_zip

STUDENTS = [Student("élève_01", "Deux, Échantillon"), Student("student_02", aliases=["502"])]
KEY = AnswerKey(
    "",
    [bank_question("01.1")],
    {s.id: s for s in STUDENTS},
    {"élève_01": 11, "student_02": 22},
    "01",
)
SECONDS = ['use_variant(22)\ncheck("01.1", 1)']


@pytest.fixture
def found(tmp_path, tmp_path_factory):
    def find(source=tmp_path, **options):
        scratch = tmp_path_factory.mktemp("scratch")
        files = unpacking.handed_in_files(source, scratch, lambda path: False)
        return [each for each in find_submissions(files, **options)[0] if each.file]

    return find


@pytest.mark.parametrize(
    "name",
    [
        "E\u0301LE\u0300VE_01.ipynb",
        "élève_01/work.ipynb",
        "deuxéchantillon_LATE_77_9001_hw_1_2.ipynb",
        "Échantillon Deux_7001_assignsubmission_file_/hw.ipynb",
        "week/Échantillon Deux_7001_assignsubmission_file_hw.ipynb",
        "Home_work 1_élève_01_attempt_2026-03-01-09-15-00_hw.ipynb",
    ],
)
def test_the_files_name_decides_and_the_notebook_only_earns_a_note(name, found, tmp_path):
    write_notebook(tmp_path / name, SECONDS)
    (submission,) = found(key=KEY)
    assert (submission.student, submission.variant) == ("élève_01", 11)
    assert submission.notes == ["The notebook was issued to student_02."]


@pytest.mark.parametrize("claim", ["use_variant(22)", "student(502)", "student(' Student_02')"])
def test_a_name_that_says_nothing_leaves_it_to_the_notebook(claim, found, tmp_path):
    write_notebook(tmp_path / "final.ipynb", [claim])
    (submission,) = found(key=KEY)
    assert (submission.student, submission.variant) == ("student_02", 22)


def test_a_copy_never_takes_the_place_of_its_owners_file(found, tmp_path):
    for name in ("a_copy", "student_02"):
        write_notebook(tmp_path / f"{name}.ipynb", SECONDS)
    own, copy = found(key=KEY)
    assert (own.file, copy.path) == ("student_02.ipynb", None)
    assert "Rename the file. The notebook was issued to student_02." in " ".join(copy.notes)


@pytest.mark.parametrize(
    ("code", "key", "note"),
    [
        (SECONDS[0], None, "--key"),
        ('check("01.1", 1)', KEY, "never issued"),
        ("student('nobody')", KEY, "no id from the class list"),
        ("student(502)\nuse_assignment('old', '')", replace(KEY, code="new"), "another key"),
    ],
)
def test_a_notebook_with_other_numbers_is_noted(code, key, note, found, tmp_path):
    write_notebook(tmp_path / "student_02.ipynb", [code])
    assert note in found(key=key)[0].notes[0]


def test_blackboards_latest_attempt_counts_and_its_receipts_do_not(found, tmp_path):
    for day in ("02", "01"):
        start = tmp_path / f"HW_502_attempt_2026-03-{day}-09-15-00"
        write_notebook(start.with_name(f"{start.name}_hw.ipynb"), SECONDS)
        start.with_suffix(".txt").write_text("Name: ...")
    (submission,) = found(key=KEY)
    assert "03-02" in submission.file
    assert "03-01" in submission.notes[0]


def test_a_pattern_finds_the_student_and_hidden_files_are_skipped(found, tmp_path):
    for name in ("student_02_late/work", ".ipynb_checkpoints/student_02"):
        write_notebook(tmp_path / f"{name}.ipynb", SECONDS)
    (submission,) = found(key=KEY, student_pattern=r"(student_\d+)")
    assert (submission.is_named, submission.notes) == (True, [])


@pytest.mark.parametrize("name", ["../a.ipynb", "/a.ipynb", "C:/a.ipynb", "a\\..\\..\\b", "big"])
def test_an_unsafe_zip_is_refused_and_a_students_own_costs_only_them(
    name, found, tmp_path, monkeypatch
):
    for limits in ("CLASS_LIMITS", "STUDENT_LIMITS"):
        monkeypatch.setattr(unpacking, limits, (10, 1))
    files = {name: bytes(2 * 10**6 if name == "big" else 1)}
    with pytest.raises(ValueError, match=r"leads out|over 10 files or 1 MB"):
        found(write_zip(tmp_path / "a.zip", files))
    own = write_zip(io.BytesIO(), files).getvalue()
    (submission,) = found(write_zip(tmp_path / "a.zip", {"student_02.zip": own}), key=KEY)
    assert submission.notes[0].startswith("The zip was not opened")


@pytest.mark.parametrize(("lesson", "graded_as"), [(None, "02"), ("01", "01")])
def test_the_wrong_lesson_is_noted(lesson, graded_as, found, tmp_path):
    for name, checked in (("a", "01.1"), ("b", "01.1"), ("c", "02.1")):
        write_notebook(tmp_path / f"{name}.ipynb", [f'check("{checked}", 1)'])
    odd_one = found(lesson=lesson)[-1]
    assert odd_one.questions[0].id[:2] == graded_as
    assert odd_one.notes == ["The notebook is for lesson 02, not lesson 01."]


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"%PDF\xff\xfe",
        b"[]",
        b"[" * 100_000,
        b'{"cells": [1]}',
        b'{"cells": [{"cell_type": "code", "source": 5}]}',
        b'{"cells": [], "metadata": {"mlevalkit": {"format_version": 99}}}',
    ],
    ids=range(7),
)
def test_an_unreadable_file_becomes_a_note(content, found, tmp_path):
    (tmp_path / "student_01.ipynb").write_bytes(content)
    (submission,) = found(lesson="01")
    assert submission.path is None
    assert len(submission.notes) == 1


@pytest.mark.parametrize(
    "prompt", [reason_cell("01.7"), Cell("markdown", "**Your reason (01.7).**", "")]
)
@pytest.mark.parametrize(
    ("kind", "source"),
    [
        ("markdown", "A miss is worse."),
        ("raw", "A miss is worse."),
        ("code", "A miss is worse."),
        ("code", "# A miss is worse."),
        ("code", '"""A miss is worse."""'),
    ],
)
def test_a_reason_in_new_cells_under_the_prompt_is_kept(prompt, kind, source):
    added = [
        (kind, source),
        ("code", "x = 1"),
        ("markdown", "## So\nEager."),
        ("markdown", "## Next"),
    ]
    cells = [prompt, *(Cell(*each, "") for each in added), Cell("markdown", "Not this.", "")]
    assert Document(cells, {}).reason("01.7") == "A miss is worse.\n\n## So\nEager."
