"""Practice, the quiz and the record, by plain calls."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest

import mlevalkit as mk
from benchmarks import learners
from mlevalkit.course import (
    check,
    placement,
    practise,
    question,
    questions,
    quiz,
    reason,
    record,
    use_variant,
)
from mlevalkit_course.attempts import COURSE_MARKER, FILE_NAME, Attempt, add_line
from mlevalkit_course.kernel_state import state
from mlevalkit_course.lab_extension import LIVE_WIDGET, RUN_AGAIN, keep_still_pictures
from mlevalkit_course.questions.catalogue import find
from mlevalkit_course.showing import as_markdown
from mlevalkit_course.study import progress, quizzing
from mlevalkit_course.study.panel import Panel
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
    return posed.answer if posed.boards or isinstance(posed.answer, dict) else posed.draw.right


def test_checks_are_recorded_in_the_course_folder_and_counted(folder, capsys):
    check("01.1", 46 / 56)
    check("01.3", 0.5)
    check("01.5", ...)
    check("01.2", "nonsense")
    assert "✓ 1 of 14 solved" in (out := capsys.readouterr().out)
    assert "✗ 1 of 14 solved" in out
    assert (record().solved, record().tried) == ({"01.1"}, {"01.3"})
    assert len((folder / FILE_NAME).read_text(encoding="utf-8").splitlines()) == 2
    assert 'practise("01.3")' in record().next_step


def test_running_the_worked_solutions_solves_nothing(folder, monkeypatch):
    (folder / "solutions").mkdir()
    monkeypatch.chdir(folder / "solutions")
    check("01.1", 46 / 56)
    assert record().attempts == []


def test_a_questions_own_check_stores_nothing(folder):
    question("01.1").check(46 / 56)
    assert not (folder / FILE_NAME).exists()


def wrong_answer(posed):
    if posed.options:
        return next(letter for letter in posed.options if not posed.check(letter).correct)
    if posed.boards:
        spec = posed.boards[0]["spec"]
        lazy = [axis["start"] for axis in spec.get("axes", ())] * len(spec.get("handles", ()))
        sorted_alike = spec.get("boxes", [])[:1] * len(spec.get("cases", ()))
        return lazy or sorted_alike or "R" * spec["steps"][0] + "U" * spec["steps"][1]
    if isinstance(posed.answer, dict):
        return {"a": 7.7}
    return np.asarray(right_answer(posed)) + 7.7


def recall_for_precision(practice):
    posed = practice.question
    numbers = [value for value in vars(posed.given).values() if isinstance(value, int)]
    guesses = (a / b for a in numbers for b in {*numbers, *(a + c for c in numbers)})
    return next(each for each in guesses if posed.check(each).slip == "recall-for-precision")


def test_a_repeated_slip_stays_until_it_is_put_right_on_new_numbers():
    check("01.1", RECALL)
    check("01.1", RECALL)  # the same cell, run again
    check("01.1", 46 / 56)  # after feedback on the same numbers, which proves little
    assert not record().habits
    practice = practise("01.1", seed=0)
    practice.answer(recall_for_precision(practice))
    check("01.1", 46 / 56)  # the old cell again
    assert [habit.times for habit in record().habits] == [2]
    assert "01_confusion_matrix.ipynb#Out-of-whom?" in record().next_step
    practice.another()
    practice.answer(right_answer(practice.question))
    assert not record().habits


def test_run_all_changes_nothing(folder):
    def run_all():
        state.reset()
        check("00.A", 0.5)
        check("01.1", RECALL)
        check("01.7", right_answer(question("01.7")))
        reason("01.7", "It costs less.")
        return (folder / FILE_NAME).read_bytes(), repr(record())

    assert run_all() == run_all()
    assert [skill.section.lesson for skill in record().skills("weak")] == ["01"]


def test_a_decision_is_solved_only_with_its_reason():
    check("01.7", right_answer(question("01.7")))
    reason("01.7", ...)
    assert record().tried == {"01.7"}
    reason("01.7", "It costs less.")
    assert record().solved == {"01.7"}
    practice = practise("03.7")
    practice.answer(right_answer(practice.question))
    assert "write your reason" in practice.screen().reply
    assert "model answer" not in practice.screen().reply
    practice.act("answer", "", "It costs less.")
    assert "model answer" in practice.screen().reply
    assert record().solved == {"01.7", "03.7"}
    practice = practise("02.7")
    practice.answer(right_answer(practice.question))
    practice.solution()
    practice.answer("", reason="It ranks well.")
    assert "02.7" in record().solved


def solve(lessons, days_ago=0):
    at = (datetime.now(UTC) - timedelta(days_ago)).isoformat()
    for each in (each for lesson in lessons for each in questions(lesson)):
        add_line(Attempt(at, each, days_ago, True, "").line)


def test_a_failed_quiz_changes_the_record_and_its_misses_come_first():
    solve(range(1, 8))
    before = record().expected_score()
    assert before.score > 8
    assert "Start [lesson 08" in record().next_step
    sitting = quiz(seed=1)
    for posed in sitting.questions:
        sitting.answer(wrong_answer(posed))
    assert "Reread" in record().next_step
    assert "| 0 of 10 |" in record()._repr_markdown_()
    assert record().expected_score().score < before.score - 3
    practice, asked = practise(), set()
    for _ in range(10):
        asked.add(practice.question.id)
        practice.act("another")
    assert asked == {posed.id for posed in sitting.questions}
    for _ in range(10):  # they were passed over, so others get their turn
        assert practice.question.id not in asked
        practice.act("another")


def test_a_miss_brings_back_its_kin_and_returns_on_new_numbers():
    solve([1, 2, 3, 4])
    practice = practise("04.1")
    practice.answer(wrong_answer(practice.question))
    practice, asked = practise(), []
    for _ in range(5):
        asked.append(posed := practice.question)
        if not posed.starter:
            practice.answer((right_answer if asked[1:] else wrong_answer)(posed))
        practice.act("another")
    assert [asked[place].id for place in (0, 1, 4)] == ["04.1", "04.2", "04.1"]
    assert right_answer(asked[0]) != right_answer(asked[4])


def test_what_is_known_fades_and_lasts_longer_for_each_day_of_practice():
    solve([1], days_ago=10)
    assert len(record().skills("due")) == len(record().mastery.skills) > 0
    assert "To refresh" in record().next_step
    later = replace(record(), now=datetime.now(UTC) + timedelta(90))
    assert later.expected_score().score < record().expected_score().score - 1
    solve([1], days_ago=15)
    assert not record().skills("due")


def test_a_right_choice_may_be_a_guess_so_it_shows_less_than_a_right_number():
    now = datetime.now(UTC)

    def known_after(name):
        attempt = Attempt(now.isoformat(), name, 5, True, "")
        return progress.Record([attempt], now=now).mastery.known(find(name))

    assert known_after("01.6") < known_after("01.1") - 0.02


def test_the_next_step_can_be_done_in_a_browser(monkeypatch):
    assert question("02.8").needs
    at = datetime.now(UTC).isoformat()
    for each in set(questions(2)) - {"02.8"}:
        add_line(Attempt(at, each, 0, True, "").line)
    assert "02.8" in record().next_step
    monkeypatch.setattr(progress, "IN_BROWSER", True)
    assert "lesson 03" in record().next_step


def test_simulated_learners_get_their_weak_skills_and_a_range_that_holds():
    runs = [learners.simulate(seed, turns=40) for seed in range(6)]
    assert np.mean([run.weak_turns for run in runs]) > 1.5 * np.mean([r.weak_share for r in runs])
    assert max(gap for run in runs for gap in run.gaps) <= 5
    assert np.mean([run.held for run in runs]) >= 0.5


def test_another_keeps_code_for_the_same_question_and_leaves_one_with_no_other_numbers():
    practice = practise("04.7")
    assert "screening.samples" in practice.question.starter
    practice.act("another", practice.question.starter + "\n# mine")
    assert practice.screen().starter == practice.question.starter + "\n# mine"
    practice = practise("01.4")
    practice.act("answer", "def npv(:")
    practice.act("solution")
    assert "Solution" in practice.screen().reply
    practice.act("another")
    assert practice.question.id != "01.4"


def test_a_quiz_resumes_and_a_skip_can_be_taken_back(monkeypatch):
    monkeypatch.setattr(quizzing, "in_notebook", lambda: True)
    first = quiz(lessons=[4], size=3, new=True)
    first.answer(right_answer(first.question))
    assert quiz(lessons=[5], size=3).question.lesson == "05"
    sitting = quiz(lessons=[4], size=3)
    assert (sitting.questions, sitting.question) == (first.questions, first.questions[1])
    for action in ("skip", "skip", "skip"):  # the last is the second half of a double click
        sitting.act(action)
    assert (sitting.score, record().attempts) == (None, [])
    sitting.act("back")
    sitting.act("answer", str(right_answer(sitting.question)))
    assert "counted as wrong: 2." in sitting.screen().question
    sitting.act("answer")
    assert sitting.score == 2
    assert quiz(lessons=[4], size=3).screen() == sitting.screen()
    assert quiz(lessons=[4], size=3, new=True).score is None
    assert len(record().quizzes) == 1


@pytest.mark.parametrize("saved", ["quiz_1.jsonl", "quiz_2.jsonl"])
def test_a_stored_quiz_and_a_record_of_version_2_open(saved, folder):
    stored = (FROZEN / saved).read_bytes()
    (folder / quizzing.FILE_NAME).write_bytes(b"damaged\n" + stored)
    shutil.copy(FROZEN / "record_2.jsonl", folder / FILE_NAME)
    assert (record().solved, record().tried, record().skipped) == (
        {"01.7", "04.2"},
        {"01.1", "04.1"},
        0,
    )
    assert [len(each) for each in record().quizzes] == [1]
    assert "You have done 1" in repr(record())
    sitting = quiz(lessons=[4], size=2)
    sitting.skip()
    assert sitting.score == 1
    assert (folder / quizzing.FILE_NAME).read_bytes().startswith(b"damaged\n")


def test_a_program_goes_on_with_its_unfinished_quiz():
    first = quiz(lessons=[4], size=3, seed=1)
    first.skip()
    assert quiz(lessons=[4], size=3, seed=1).question == first.questions[1]
    assert quiz(lessons=[4], size=3, seed=1, new=True).question == first.questions[0]


def test_the_placement_quiz_says_what_to_skip_and_records_nothing():
    taken = placement(seed=1)
    assert len({posed.lesson for posed in taken.questions}) == 10
    for posed in taken.questions:
        taken.answer(posed.answer) if posed.lesson in ("01", "04") else taken.skip()
    in_full, to_skip = taken.screen().question.split("\n\n")[1].splitlines()
    assert re.findall(r"lesson (\d\d)", to_skip) == ["01", "04"]
    assert (in_full.count("[lesson"), record().attempts) == (8, [])


def test_a_double_click_counts_once():
    taken = quiz(lessons=[4], size=3)
    skip = Panel(taken).buttons["skip", "Skip"]
    skip.click()
    skip.click()
    assert taken.question == taken.questions[1]


@pytest.mark.parametrize("name", ["06.8", "08.8", "08.9"])
def test_supplied_code_is_no_attempt_until_it_is_changed(name):
    posed, names = question(name), {"np": np, "mk": mk}
    exec(posed.starter, names)
    assert posed.is_as_supplied(names[posed.function_name])
    assert not posed.is_as_supplied(posed.run_working()[posed.function_name])
    exec(re.sub(r"return (.*)", r"return 1 - (\1)", posed.starter), names)
    assert not posed.is_as_supplied(names[posed.function_name])


def test_the_record_gives_each_question_its_own_mistake():
    check("01.1", RECALL)
    check("04.1", question("04.1").wrong_answers[0].value)
    (habit,) = record().habits
    assert len(set(habit.causes.values())) == 2
    assert "In 01.1: Your answer is the recall" in repr(record())


def test_a_lessons_practice_goes_round_all_its_questions():
    practice, met = practise(lesson=4), set()
    for _ in range(14):
        met.add(practice.question.id)
        practice.another()
    assert met == {f"04.{number}" for number in range(1, 15)}


def test_the_solution_comes_after_an_attempt_and_a_copy_of_it_is_not_counted(capsys):
    practice = practise("04.1", seed=1)
    practice.solution()
    assert "Answer:" not in capsys.readouterr().out
    practice.answer(0.999)
    practice.solution()
    assert practice.question.solution.splitlines()[0] in capsys.readouterr().out
    practice.answer(right_answer(practice.question))
    assert practice.verdict.correct
    assert "does not count" in practice.screen().reply
    assert not record().solved


def test_practice_never_works_the_numbers_of_ones_own_coursework():
    use_variant(10**9)
    practice, own = practise("11.2", seed=0), find("11.2").in_variant(10**9).draw.right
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
    assert {int(posed.lesson) for posed in sitting.questions} == set(range(1, 8))
    sitting.answer("?")
    assert sitting.question == sitting.questions[0]
    sitting.skip()
    for posed in sitting.questions[1:-1]:
        sitting.answer(right_answer(posed))
    so_far = capsys.readouterr().out
    assert not any(word in so_far for word in ("Correct", *(q.id for q in sitting.questions)))
    assert (sitting.score, record().attempts) == (None, [])
    sitting.answer(right_answer(sitting.question))
    assert sitting.score == sum(each.correct for each in record().attempts) == 9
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
    assert "1 of 14 solved" in capsys.readouterr().out
    assert "could not be saved" in repr(record())


def test_a_record_past_the_limit_is_refused_and_kept(folder):
    with (folder / FILE_NAME).open("wb") as file:
        file.truncate(41 * 10**6)
    with pytest.raises(ValueError, match="over 40 MB"):
        record()
    assert (folder / FILE_NAME).stat().st_size == 41 * 10**6


def test_two_kernels_can_write_at_once():
    code = "from mlevalkit_course.attempts import Attempt, add_line, timestamp\n"
    code += "for n in range(300): add_line(Attempt(timestamp(), '01.1', n, True, '').line)"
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
    note = f"A still picture of how it opened: \n{RUN_AGAIN}"
    stills = [{"image/png": ""}, {"text/plain": RUN_AGAIN}, {"text/plain": note}]
    assert ([each["data"] for each in outputs] == stills) == ("mlevalkit" in source)


def test_under_ipywidgets_7_the_panel_writes_html_and_what_was_typed_stays_text(monkeypatch):
    monkeypatch.setattr("ipywidgets.__version__", "7.7.1")
    sitting = practise("04.1", plain=True)
    panel = Panel(sitting)
    sitting.answer("<b>one</b>")
    assert "<h3>04.1" in panel.question.value
    assert "&lt;b&gt;one" in panel.reply.value
