"""Slips that any question can meet, and the evidence that it takes to name one."""

import re

import numpy as np
import pytest

from mlevalkit.course import question, questions
from mlevalkit_course.questions.catalogue import find
from mlevalkit_course.questions.parse_answer import read_typed


@pytest.mark.parametrize(
    ("question_id", "answer"),
    [
        ("08.2", "1,305"),
        ("08.2", "1 305 models"),
        ("08.2", (1, 305)),
        ("03.1", "€9.41"),
        ("03.1", "9,41 €"),
        ("01.1", "46 / (46 + 10)"),
        ("01.1", "0,821"),
        ("17.2", "7.35 percentage points"),
        ("16.1", "33.1 points"),
        ("01.1", "82.1 per cent"),
        ("13.2", "about 9.4 cents"),
        ("07.1", "16 and 735"),
        ("07.1", "16 models, and 735 rows"),
        ("07.1", "16,735"),
        ("07.1", "(16, 735)"),
        ("06.2", "10,200, 1,750"),
        ("06.2", "(10200,1750)"),
        ("01.2", "[[7, 3], [2, 4]]"),
        ("02.1", iter([0.5, 0.75])),
        ("02.1", {"fpr": 0.5, "tpr": 0.75}.values()),
    ],
)
def test_an_answer_is_read_as_it_was_meant(question_id, answer):
    assert question(question_id).check(answer).correct


TYPED = """30/40 = 0.75|0.75.|75 %|5k|0,75|three|0.7 0.8|0.7, 0.8|(0.75|.75|1e-2|0.75 approx|3:4
about .75|1/2/3|0.75 (30/40)|-|3/|0.7 or 0.8|€1,305.50|1 305 models|sqrt(2)/(1 + (3 - 1))|−0.5|2**-3
recall = 3/4 = 75%|(0.5, 3/4)|[0.5, 0.75]|[0.5 0.75]|0.5; 75%|16 and 735|16 models, and 735 rows
[[7 2] [3 2]]|[[7, 2], [3, 2]]|[[7,2],[3,2]|7 2 3 2|7, 2; 3, 2|[7, 2], [3, 2]|((7, 2), (3, 2))
0..75|TP=7, FN=2, FP=3, TN=2|12.5 percentage points|7."""


@pytest.mark.parametrize("name", ["01.1", "02.1", "01.2"])
def test_the_homework_page_doubts_what_the_grader_cannot_read(name):
    posed, texts = question(name), [*re.split(r"[|\n]", TYPED), "1," * 60 + "!"]
    doubted = {text for text in texts if not re.search(posed.boxes[0].pattern, text)}
    unread = {text for text in texts if posed.check(text).status == "unreadable"}
    assert doubted <= unread
    lists_of_another_length = {"7, 2; 3, 2", "((7, 2), (3, 2))", "€1,305.50"}
    assert unread - doubted == (lists_of_another_length if name == "02.1" else set())


@pytest.mark.parametrize("text", ["1.305k", "1.305 thousand models", "1305 hundredths"])
def test_a_scale_is_not_dropped_like_a_unit(text):
    assert question("08.2").check(text).status == "unreadable"


@pytest.mark.parametrize("text", ["__import__('os')", "9 ** 9 ** 9", "[1] * 9", "x", "1," * 2000])
def test_only_arithmetic_is_worked_out(text):
    with pytest.raises(ValueError, match=r"not a number|too long"):
        read_typed(text)


def test_an_endless_iterator_is_refused():
    assert not question("01.1").check(iter(float, 1)).understood


@pytest.mark.parametrize(
    ("question_id", "answer", "slip"),
    [
        ("04.1", 1 - 0.11639, "complement"),
        ("05.1", 1 / 0.45714, "reciprocal"),
        ("09.3", 633, "decimal-place"),
        ("03.1", 0.0941, "decimal-place"),
        ("03.7", find("03.7").in_variant(0).draw.right * 1543, "total-for-mean"),
        ("01.1", 0.73, "recall-for-precision"),
        ("01.3", 0.76, "false-discovery-for-fpr"),  # 0.763, rounded
        ("01.3", 0.977, None),  # two different causes give it
        ("16.1", 0, "equal-rates-equal-precision"),
        ("01.3", 0.17, "rounded"),
        ("01.1", 73.0, None),  # two figures are too few for two slips
        ("01.3", 76.3, "false-discovery-for-fpr"),  # as a percentage
        ("10.2", 384.16 / 1.96, "positives-for-all"),  # and 1.96 unsquared
        ("03.1", 0.15 * 20 + 0.12 * 600, None),  # 75: two figures again
        ("08.7", 0.93, "subject-leak"),
        ("08.7", 0.9871, "subject-leak"),
        ("11.7", 0, None),
        ("01.1", 0.824, None),
    ],
)
def test_a_slip_is_named_on_enough_evidence_only(question_id, answer, slip):
    verdict = question(question_id).check(answer)
    assert (verdict.correct, verdict.slip) == (False, slip)


def test_two_answers_that_a_general_slip_also_gives_get_their_own_cause():
    assert question("13.1", 638).check(0.634).slip == "classes-merged"
    assert question("17.2", 890).check(0.7).slip == "ratio-for-difference"


def test_a_number_with_no_cause_is_seldom_given_one():
    rng, named = np.random.default_rng(0), []
    for posed in (question(each) for each in questions()):
        if posed.kind == "calculation" and (right := posed.draw.right).size == 1:
            guesses = (float(f"{right * 3 ** rng.uniform(-1, 1):.4g}") for _ in range(40))
            named += [posed.check(guess).slip is not None for guess in guesses]
    assert np.mean(named) < 0.05


def walks_row_by_row(labels, scores):
    labels = labels[np.argsort(scores, kind="stable")[::-1]]
    return np.mean(np.cumsum(labels)[labels == 1] / (np.flatnonzero(labels) + 1))


def yields_points(labels, scores):
    for threshold in [np.inf, *sorted(set(scores), reverse=True)]:
        yield [np.mean(scores[labels == label] >= threshold) for label in (0, 1)]


def test_a_function_is_told_what_its_failing_cases_share():
    verdict = question("04.4").check(walks_row_by_row)
    assert verdict.slip == "ties-split"
    assert "right unless scores are tied" in verdict.message


@pytest.mark.parametrize(
    ("question_id", "function", "slip"),
    [
        ("09.4", lambda y, p: np.sum(y - p) / np.sum(abs(y - y.mean())), "abs-missing"),
        ("09.5", lambda y, p: np.std(y - p, ddof=1), "sample-divisor"),
        ("09.5", lambda y, p: round(np.std(y - p), 1), "rounded"),
        ("01.4", lambda y, p: np.mean(y[p == 0]), "complement"),
        ("02.5", yields_points, None),
    ],
)
def test_a_functions_slip_is_named(question_id, function, slip):
    verdict = question(question_id).check(function)
    assert (verdict.correct, verdict.slip) == (slip is None, slip)


def test_what_a_function_prints_is_shown_for_the_failing_case_only():
    def prints(labels, scores):
        print("got", len(labels))
        return 0.5

    assert question("02.4").check(prints).message.endswith("It printed:\n    got 2")


@pytest.mark.parametrize(
    ("question_id", "lines", "slip"),
    [
        ("02.10", "c = mk.roc(a, b); ax.plot(c.tpr, c.fpr)", "axes-swapped"),
        ("02.10", "c = mk.roc(a, b); ax.plot(c.fpr[1:], c.tpr[1:] * 0.9)", "curve-missing"),
        ("02.10", "ax.plot(*roc_curve(a, b)[:2])", "baseline-left-out"),
        ("02.10", "ax.plot(*roc_curve(a, b)[:2]); ax.axline((0, 0), slope=1)", "axes-unnamed"),
        ("09.9", "ax.scatter(a, a - b)", "residuals-against-truth"),
        ("09.9", "ax.plot(b, b - a, 'o')", "sign"),
        ("09.9", "ax.scatter(b, a)", "residuals-missing"),
        ("09.9", "ax.plot(b, a - b, 'o')", "baseline-left-out"),
        ("09.9", "ax.scatter(b, a - b); ax.hlines(0, 0, 20)", "axes-unnamed"),
    ],
)
def test_a_drawing_is_judged_by_what_is_on_it(question_id, lines, slip):
    names = {}
    exec("import mlevalkit as mk; from sklearn.metrics import roc_curve", names)
    exec(f"def draw(ax, a, b):\n    {lines}\n    return ...", names)
    assert question(question_id).check(names["draw"]).slip == slip
