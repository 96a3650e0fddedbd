import pytest

from mlevalkit.classroom.answer_key import AnswerKey
from mlevalkit.classroom.grading.submissions import find_submissions
from tests.course.helpers import write_notebook

KEY = AnswerKey("01", ["01.1"], {"élève_01": 11, "student_02": 22})


def test_the_key_decides_the_variant_and_the_notebook_only_earns_a_note(tmp_path):
    write_notebook(tmp_path / "E\u0301LE\u0300VE_01.ipynb", ['use_variant(22)\ncheck("01.1", 1)'])
    (submission,) = find_submissions(tmp_path, key=KEY)
    assert (submission.student, submission.variant) == ("élève_01", 11)
    assert submission.notes == ["The notebook was issued to student_02."]


def test_a_renamed_file_is_not_graded_but_its_likely_owner_is_named(tmp_path):
    write_notebook(tmp_path / "final.ipynb", ['use_variant(22)\ncheck("01.1", 1)'])
    (submission,) = find_submissions(tmp_path, key=KEY)
    assert submission.document is None
    assert "Rename the file. The notebook was issued to student_02." in " ".join(submission.notes)


def test_an_issued_notebook_without_its_key_is_noted(tmp_path):
    write_notebook(tmp_path / "student_02.ipynb", ['use_variant(22)\ncheck("01.1", 1)'])
    (submission,) = find_submissions(tmp_path)
    assert submission.variant == 0
    assert "--key" in submission.notes[0]


def test_a_pattern_finds_the_student_and_hidden_files_are_skipped(tmp_path):
    for name in ("student_02_late/work", "student_02 (1)", ".ipynb_checkpoints/student_02"):
        write_notebook(tmp_path / f"{name}.ipynb", ['check("01.1", 1)'])
    submissions = find_submissions(tmp_path, key=KEY, student_pattern=r"(student_\d+)")
    assert [each.variant for each in submissions] == [22, 22]
    assert all("more than one file" in each.notes[0] for each in submissions)


@pytest.mark.parametrize(("lesson", "graded_as"), [(None, "02"), ("01", "01")])
def test_the_wrong_lesson_is_noted(lesson, graded_as, tmp_path):
    for name, checked in (("a", "01.1"), ("b", "01.1"), ("c", "02.1")):
        write_notebook(tmp_path / f"{name}.ipynb", [f'check("{checked}", 1)'])
    odd_one = find_submissions(tmp_path, lesson=lesson)[-1]
    assert odd_one.exercises[0].lesson == graded_as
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
def test_an_unreadable_file_becomes_a_note(content, tmp_path):
    (tmp_path / "student_01.ipynb").write_bytes(content)
    (submission,) = find_submissions(tmp_path, lesson="01")
    assert submission.document is None
    assert len(submission.notes) == 1
