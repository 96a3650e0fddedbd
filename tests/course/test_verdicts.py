"""There is one path from an answer to a verdict, and a variant's number is decoded once."""

import pytest

from mlevalkit.course import Verdict, check, question, use_variant
from mlevalkit_course.audits.question import Audit
from mlevalkit_course.questions import Variant

RIGHT = 46 / 56


@pytest.mark.parametrize(
    ("answer", "status", "score"),
    [(RIGHT, "correct", 1), (0.73, "wrong", 0), (..., "blank", 0), ("many", "unreadable", 0)],
)
def test_a_verdict_has_a_status_and_a_score(answer, status, score):
    verdict = question("01.1").check(answer)
    assert (verdict.status, verdict.score) == (status, score)


@pytest.mark.parametrize("variant", [0, 7, 10**12])
def test_with_no_feedback_both_checks_withhold_the_verdict(variant, capsys):
    right = question("01.1", variant).answer
    use_variant(variant, feedback=False)
    check("01.1", right)
    assert "feedback comes with your marks" in capsys.readouterr().out
    for posed in (question("01.1"), question("01.1", variant)):
        assert posed.check(right).status == "sealed"
        assert "Answer" not in posed.solution
    assert question("01.1", 8).check(right).understood, "practice goes on"


@pytest.mark.parametrize(("name", "answer"), [("01.1", "many"), ("01.6", "z"), ("01.4", 3)])
def test_a_sealed_question_still_says_what_it_cannot_read(name, answer):
    assert question(name, 3 * 10**13).check(answer).status == "unreadable"


@pytest.mark.parametrize(
    ("number", "issued", "sealed", "first_situation"),
    [
        (0, False, False, True),
        (10**6 - 1, False, False, False),
        (10**6, True, False, True),
        (10**13 + 10**6, True, False, False),
        (2 * 10**13 + 10**6, True, True, True),
        (3 * 10**13 + 10**6, True, True, False),
    ],
)
def test_what_a_variant_may_show(number, issued, sealed, first_situation):
    variant = Variant(number)
    found = variant.is_issued, variant.is_sealed, variant.keeps_first_situation
    assert found == (issued, sealed, first_situation)


@pytest.mark.parametrize(
    ("stored", "status", "score"),
    [
        ({"correct": True, "message": "Correct: 0.5."}, "correct", 1),
        ({"correct": False, "message": "Not yet. 3 is too high.", "slip": "sign"}, "wrong", 0),
        ({"correct": False, "message": "Half.", "score": 0.5}, "partly", 0.5),
        ({"correct": False, "message": "No answer was given.", "understood": False}, "blank", 0),
        ({"correct": False, "message": "Not yet. Eh?", "understood": False}, "unreadable", 0),
    ],
)
def test_a_verdict_that_was_stored_with_no_status_gets_one(stored, status, score):
    verdict = Verdict.from_stored(stored)
    assert (verdict.status, verdict.score, verdict.message) == (status, score, stored["message"])
    assert Verdict.from_stored(vars(verdict)) == verdict


def test_in_issued_work_no_trying_in_turn_finds_a_letter_or_a_number():
    assert {question("01.6", 10**12).check(letter).status for letter in "abcd"} == {"sealed"}
    posed = question("04.1", 10**12)
    high, low = (posed.check(posed.answer * factor).message for factor in (1.377, 0.613))
    assert high.partition(" is ")[2] == low.partition(" is ")[2]
    assert posed.check(posed.answer).correct


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("01.1", "46/56 = 0.821"),
        ("01.1", "precision ≈ 82.1%"),
        ("01.2", "[[7 3] [2 4]]"),
        ("01.2", "[[ 7  3]\n [ 2  4]]"),
    ],
)
def test_working_and_rows_as_numpy_prints_them_are_read(name, typed):
    assert question(name).check(typed).correct


@pytest.mark.parametrize("estimate", [(..., ...), (0.8, 0.6), ("96", "98")])
def test_an_audit_with_no_readable_range_earns_the_rest(estimate):
    audit = Audit.of_seed(7, lesson=6)
    key = audit.case["key"]
    answer = {"flaws": list(key["planted"]), "estimate": estimate, "decision": key["decision"]}
    verdict = audit.check(answer)
    assert (verdict.status, verdict.score) == ("unreadable", 0.75)
    assert key["decision"] in verdict.given
