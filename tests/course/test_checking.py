"""What a learner sees. The public 01.1 is 46 spam and 10 genuine in the folder, 17 missed."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import mlevalkit as mk
from mlevalkit.course import given, record, require, use_variant


@pytest.fixture
def reply(capsys):
    def reply(exercise_id, answer):
        mk.check(exercise_id, answer)
        return " ".join(capsys.readouterr().out.split())

    return reply


@pytest.mark.parametrize(
    "answer",
    [
        46 / 56,
        0.821,
        Fraction(23, 28),
        "23/28",
        " 46 / 56 ",
        "82.1%",
        Decimal("0.8214"),
        np.float32(0.8214),
        pd.Series([0.8214]),
    ],
)
def test_any_form_of_the_right_number_is_accepted(reply, answer):
    assert reply("01.1", answer).startswith("01.1: Correct")


class EqualToEverything:
    def __eq__(self, other):
        return True


@pytest.mark.parametrize(
    ("exercise_id", "answer", "expected"),
    [
        ("01.1", 0.730, "is the recall"),
        ("01.1", 82.1, "looks like a percentage"),
        ("01.1", 0.82, "rounded too far"),
        ("01.1", 0.822, "a wrong method can land close"),
        ("01.1", 0.5, "too low"),
        ("01.1", 7, "between 0 and 1"),
        ("01.1", float("nan"), "division by zero"),
        ("01.1", [0.821, 0.821], "The answer is one number"),
        ("01.1", "1/0", "cannot be read"),
        ("01.1", 10**400, "cannot be read"),
        ("01.1", [[1], [1, 2]], "cannot be read"),
        ("01.1", EqualToEverything(), "cannot be read"),
        ("01.2", [[7, 2], [3, 4]], "is transposed"),
        ("01.2", [[7, 3], [2, 5]], "3 of the 4 places"),
        ("01.3", 129 / 819, "by all the cases"),
        ("01.4", 0.5, "the function itself"),
        ("01.6", "abc", "one letter"),
        ("01.6", 3, "one letter"),
        ("02.3", 13 / 21, "splits the ties"),
        ("05.1", 0.63, "arithmetic mean"),
        ("05.2", 4 * 56 / (4 * 56 + 3 * 12 + 59), "beta squared"),
        ("06.2", (10200, 3400), "oversampling before the split"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_answer_is_diagnosed(reply, exercise_id, answer, expected):
    text = reply(exercise_id, answer)
    assert "Not yet" in text
    assert expected in text
    assert f'hint("{exercise_id}")' in text


def not_implemented(y_true, y_pred):
    raise NotImplementedError


@pytest.mark.parametrize("answer", [..., None, "", (..., ...), lambda a, b: ..., not_implemented])
def test_a_blank_is_not_answered_yet(reply, answer):
    assert reply("01.4", answer) == "01.4: not answered yet."


def test_a_letter_may_be_written_in_any_usual_way(reply):
    assert "Correct" in reply("01.6", " (C) ")


def test_the_smallest_failing_case_is_shown(reply):
    def forgets_ties(labels, scores):
        return np.mean([p > n for p in scores[labels == 1] for n in scores[labels == 0]])

    text = reply("02.4", forgets_ties)
    assert "gives a tied pair nothing" in text
    assert "labels = [0, 1] scores = [0.8, 0.8] It should give 0.5. Yours gave 0." in text


def test_an_exception_is_reported_with_the_learners_own_line(reply):
    def broken(labels, scores):
        return np.stack([labels, scores[1:]])

    text = reply("02.4", broken)
    line = broken.__code__.co_firstlineno + 1
    assert "Yours stopped with ValueError" in text
    assert f"line {line}: return np.stack([labels, scores[1:]])" in text


def wraps_the_library(labels, scores):
    try:
        return roc_auc_score(labels, scores)
    except Exception:
        return 0.5


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (roc_auc_score, "calls sklearn"),
        (wraps_the_library, "calls sklearn"),
        (lambda labels, scores: mk.roc(labels, scores).auc, "calls mlevalkit"),
        (lambda labels, scores: 0.5, "same result whatever"),
        (lambda labels, scores: print("noise"), "Is a `return` missing?"),
        (lambda labels: 0.5, "TypeError"),
    ],
)
def test_a_function_that_does_not_do_the_work_fails(reply, function, expected):
    text = reply("02.4", function)
    assert text.startswith("02.4: Not yet")
    assert expected in text


def test_changing_the_data_or_the_arguments_does_not_change_the_exercise(reply):
    def scribbles(y_true, y_pred):
        cleared = y_true[y_pred == 0]
        y_true[:] = 9
        return np.mean(cleared == 0)

    given("01.2").truth[:] = 9
    assert given("01.2").truth.max() == 1
    assert "Correct" in reply("01.4", scribbles)


def test_hints_come_one_at_a_time(capsys):
    counts = []
    for _ in range(3):
        mk.hint("01.1")
        counts.append(capsys.readouterr().out.count("Hint "))
    assert counts == [1, 2, 2]


@pytest.mark.parametrize(
    ("exercise_id", "message"),
    [("01.99", "has 01.1 to 01.14"), ("77.1", "has no exercises"), ("precision", "in quotes")],
)
def test_an_unknown_id_says_what_exists(exercise_id, message):
    with pytest.raises(ValueError, match=message):
        mk.check(exercise_id, 0.5)


def test_a_variant_recognises_the_public_answer(reply):
    use_variant(5)
    assert "public notebook" in reply("01.1", 46 / 56)


def test_without_feedback_right_and_wrong_look_alike(reply):
    use_variant(5, feedback=False)
    assert reply("01.6", "c") == reply("01.6", "a")
    assert not record().attempts


@pytest.mark.parametrize("answer", [..., 0.730, "spam"])
def test_require_raises_unless_the_answer_is_right(answer):
    require("01.1", 0.821)
    with pytest.raises(AssertionError, match=r"01\.1"):
        require("01.1", answer)
