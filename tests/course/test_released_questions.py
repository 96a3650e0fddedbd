"""Keys and records that are in use depend on each released question's numbers, answer and slips."""

import json

import pytest

from mlevalkit_course.questions.catalogue import find
from mlevalkit_course.questions.kinds import Calculation, Choice, Function
from mlevalkit_course.questions.variants import cases_of, option_order, variant_of, worked_cases_of
from tests.course.fingerprints import digest, rounded
from tests.course.helpers import FROZEN

RELEASED = json.loads((FROZEN / "questions_2.json").read_bytes())


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_question_keeps_its_variants(name):
    exercise, frozen = find(name), RELEASED[name]
    assert exercise.kind == frozen["kind"]
    ids = {slip.id for slip in exercise.slips}
    assert ids >= {*frozen.get("slips", ()), *frozen.get("later slips", ())}
    if isinstance(exercise, Calculation):
        steering = [slip.id for slip in exercise.slips if slip.steers]
        assert steering == frozen["slips"]
        for variant, expected in frozen["variants"].items():
            drawn = variant_of(exercise, int(variant))
            wrong = [each.value for each in drawn.wrong[: len(steering)]]
            assert [digest(vars(drawn.data)), rounded(drawn.right), digest(wrong)] == expected
    elif isinstance(exercise, Function):
        assert digest(cases_of(exercise)) == frozen["cases"]
        assert digest([right for _, right in worked_cases_of(exercise)]) == frozen["results"]
    elif isinstance(exercise, Choice):
        for variant, order in frozen["variants"].items():
            if not 0 < int(variant) < 10**6:  # practice draws from several situations
                situation = exercise.situation_in(int(variant))
                assert (situation.number, situation.answer) == (1, frozen["answer"])
                assert "".join(option_order(situation, int(variant), True).values()) == order
