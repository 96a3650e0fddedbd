"""Keys and records that are in use depend on each released question's numbers, answer and slips."""

import json

import pytest

from mlevalkit_course.questions.catalogue import find
from mlevalkit_course.questions.kinds.calculation import Calculation
from mlevalkit_course.questions.kinds.choice import Choice
from mlevalkit_course.questions.kinds.function import Function
from tests.course.fingerprints import digest, rounded
from tests.course.helpers import FROZEN

RELEASED = json.loads((FROZEN / "questions_2.json").read_bytes())


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_question_keeps_its_variants(name):
    exercise, frozen = find(name), RELEASED[name]
    assert exercise.kind == {"paper": "calculation", "trial": "code"}.get(
        frozen["kind"], frozen["kind"]
    )
    ids = {slip.id for slip in exercise.slips}
    assert ids >= {*frozen.get("slips", ()), *frozen.get("later slips", ())}
    if isinstance(exercise, Calculation):
        steering = [slip.id for slip in exercise.slips if slip.steers]
        assert steering == frozen["slips"]
        for variant, expected in frozen["variants"].items():
            drawn = exercise.in_variant(int(variant)).draw
            wrong = [each.value for each in drawn.wrong[: len(steering)]]
            assert [digest(vars(drawn.data)), rounded(drawn.right), digest(wrong)] == expected
    elif isinstance(exercise, Function):
        assert digest(exercise.arguments) == frozen["cases"]
        assert digest([right for _, right in exercise.cases.worked]) == frozen["results"]
    elif isinstance(exercise, Choice):
        for variant, order in frozen["variants"].items():
            if not 0 < int(variant) < 10**6:  # practice draws from several situations
                situation = exercise.in_variant(int(variant), shuffled=True)
                assert (situation.number, situation.right_letter) == (1, frozen["answer"])
                assert "".join(situation.option_order.values()) == order
