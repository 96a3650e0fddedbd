"""Practice, the quiz and the record, by plain calls."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mlevalkit.course import check, practise, question, quiz, reason, record, use_variant
from mlevalkit.course.bank.catalogue import find
from mlevalkit.course.bank.variants import variant_of
from mlevalkit.course.lab_extension import LIVE_WIDGET, RUN_AGAIN, keep_still_pictures
from mlevalkit.course.notebooks.showing import as_markdown
from mlevalkit.course.study.attempts import COURSE_MARKER, FILE_NAME
from mlevalkit.course.study.panel import Panel
from tests.course.helpers import FROZEN

RECALL = 46 / 63  # in place of the precision, in the public 01.1


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "notebooks").mkdir()
    (tmp_path / COURSE_MARKER).touch()
    (tmp_path / "exercises").mkdir()
    monkeypatch.chdir(tmp_path / "exercises")
    monkeypatch.delenv("MLEVALKIT_RECORD")
    return tmp_path


def right_answer(posed):
    if posed.options:
        return next(letter for letter in posed.options if posed.check(letter).correct)
    return variant_of(find(posed.id), posed.variant).right


def test_checks_are_recorded_in_the_course_folder_and_counted(folder, capsys):
    check("01.1", 46 / 56)
    check("01.3", 0.5)
    check("01.5", ...)
    check("01.2", "nonsense")
    assert "✓ 1 of 8 solved" in (out := capsys.readouterr().out)
    assert "✗ 1 of 8 solved" in out
    assert (record().solved, record().tried) == ({"01.1"}, {"01.3"})
    assert len((folder / FILE_NAME).read_text(encoding="utf-8").splitlines()) == 2
    assert "exercise 01.2" in record().next_step


def test_a_questions_own_check_stores_nothing(folder):
    question("01.1").check(46 / 56)
    assert not (folder / FILE_NAME).exists()


def test_a_repeated_slip_comes_first_until_it_is_put_right_on_new_numbers():
    check("02.2", 0.1)
    check("01.1", RECALL)
    assert not record().habits
    check("01.1", RECALL)
    check("01.1", 46 / 56)  # after feedback on the same numbers, which proves little
    assert "01_confusion_matrix.ipynb#Out-of-whom?" in record()._repr_markdown_()
    practice = practise()
    assert practice.question.id == "01.1"
    practice.answer(right_answer(practice.question))
    assert not record().habits


def test_otherwise_practice_takes_what_has_not_been_met_for_longest():
    ids = [f"01.{number}" for number in (3, 1, 2, 4, 5, 6, 7, 8)]
    for each in ids:
        check(each, "a" if question(each).options else (lambda a, b: 9) if each == "01.4" else 9e9)
    check("01.2", [[9, 9], [9, 9]])
    practice = practise()
    assert practice.question.id == "01.3"
    practice.another()
    assert practice.question.id == "01.1"


def test_a_lessons_practice_goes_round_all_its_questions():
    practice, met = practise(lesson=4), set()
    for _ in range(9):
        met.add(practice.question.id)
        practice.another()
    assert met == {f"04.{number}" for number in range(1, 10)}


def test_the_solution_comes_after_an_attempt_and_a_copy_of_it_is_not_counted(capsys):
    practice = practise("04.1", seed=1)
    practice.solution()
    assert "Answer:" not in capsys.readouterr().out
    practice.answer(0.999)
    practice.solution()
    assert practice.question.solution.splitlines()[0] in capsys.readouterr().out
    practice.answer(right_answer(practice.question))
    assert practice.verdict.correct
    assert not record().solved


def test_practice_never_works_the_numbers_of_ones_own_coursework():
    use_variant(10**9)
    practice, own = practise("11.2", seed=0), variant_of(find("11.2"), 10**9).right
    for _ in range(200):  # it has only some sixty answers
        assert not practice.question.check(own).correct
        practice.act("another")


def test_code_in_the_box_is_run():
    practice = practise("01.4")
    practice.act("answer", practice.question.starter)
    assert practice.verdict is None
    practice.act("answer", "def npv(y_true, y_pred):\n    return y_true[")
    assert "SyntaxError" in practice.verdict.message
    practice.act("answer", "def npv(t, p):\n    return np.mean(t[p == 0] == 0)")
    assert record().solved == {"01.4"}


def test_a_quiz_mixes_lessons_and_holds_its_feedback(capsys):
    sitting = quiz(lessons=range(1, 8), size=10, seed=0)
    assert {posed.lesson for posed in sitting.questions} == set(range(1, 8))
    sitting.answer("?")
    assert sitting.question == sitting.questions[0]
    sitting.skip()
    for posed in sitting.questions[1:-1]:
        sitting.answer(right_answer(posed))
    so_far = capsys.readouterr().out
    assert not any(word in so_far for word in ("Correct", *(q.id for q in sitting.questions)))
    assert (sitting.score, record().attempts) == (None, [])
    sitting.answer(right_answer(sitting.question))
    assert sitting.score == len(record().solved) == 9
    assert f"“{find(sitting.questions[0].id).section}”" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: practise(4), "lesson=4"),
        (lambda: practise(lesson=40), "These do"),
        (lambda: practise("04.1", lesson=4), "or a lesson"),
        (lambda: quiz(size=0), "from 1 to"),
        (lambda: quiz(lessons=[]), "Name a lesson"),
    ],
)
def test_a_bad_call_says_what_to_write(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_stored_record_opens_and_a_damaged_line_costs_only_itself(folder):
    stored = (FROZEN / "record_1.jsonl").read_bytes()
    (folder / FILE_NAME).write_bytes(b'\xff\x00\n[]\n{"format_version": 9}\n' + stored + b'{"at')
    check("04.1", 0.1164)
    assert record().solved == {"01.1", "01.A", "04.1"}
    assert [habit.slip for habit in record().habits] == ["ties-split"]
    assert "4 line(s)" in repr(record())


def test_a_record_from_elsewhere_is_merged_without_counting_twice(folder):
    for name in (FILE_NAME, "mlevalkit-record (1).jsonl"):
        shutil.copy(FROZEN / "record_1.jsonl", folder / name)
    assert len(record().attempts) == 4


def test_a_folder_that_cannot_be_written_to_does_not_break_check(folder, capsys):
    (folder / FILE_NAME).mkdir()  # unlike a mode, this stops root too
    check("01.1", 46 / 56)
    assert "1 of 8 solved" in capsys.readouterr().out
    assert "could not be saved" in repr(record())


def test_two_kernels_can_write_at_once():
    code = "from mlevalkit.course.study.attempts import note_attempt as note\n"
    code += "for variant in range(300): note('01.1', variant, True, None)"
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    kernels = [subprocess.Popen([sys.executable, "-c", code], env=environment) for _ in range(2)]
    assert [kernel.wait() for kernel in kernels] == [0, 0]
    assert (len(record().attempts), record().skipped) == (600, 0)


def test_a_model_answer_follows_a_reason_but_never_in_coursework(capsys):
    reason("01.7", "\n")
    assert "Rubric" not in capsys.readouterr().out
    reason("01.7", "The eager rule.")
    assert "Rubric" in capsys.readouterr().out
    use_variant(10**9)
    reason("01.7", "The eager rule.")
    assert "Rubric" not in capsys.readouterr().out


def test_a_learners_text_stays_text():
    shown = as_markdown("'<img src=x> *a* [b](c)' cannot be read.\n    <b>code</b>")
    assert shown.startswith("'&#60;img src=x&#62; &#42;a&#42; &#91;b&#93;(c)'")
    assert shown.endswith("\n\n    <b>code</b>")


@pytest.mark.parametrize("source", ["import mlevalkit", "import other"])
def test_only_a_course_notebook_is_saved_without_its_widgets(source):
    outputs = [
        {"data": {LIVE_WIDGET: {"model_id": "1"}, kind: ""}} for kind in ("image/png", "text/plain")
    ]
    cells = [{"source": source, "outputs": outputs}]
    keep_still_pictures({"type": "notebook", "content": {"cells": cells}})
    stills = [{"data": {"image/png": ""}}, {"data": {"text/plain": RUN_AGAIN}}]
    assert (outputs == stills) == ("mlevalkit" in source)


def test_under_ipywidgets_7_the_panel_writes_html_and_what_was_typed_stays_text(monkeypatch):
    monkeypatch.setattr("ipywidgets.__version__", "7.7.1")
    sitting = practise("04.1", plain=True)
    panel = Panel(sitting)
    sitting.answer("<b>one</b>")
    assert "<h3>04.1" in panel.question.value
    assert "&lt;b&gt;one" in panel.reply.value
