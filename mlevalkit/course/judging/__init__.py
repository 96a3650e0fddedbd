"""Deciding whether an observed answer is right and, if not, what the learner was thinking."""

from mlevalkit.course.bank.kinds import Calculation, Choice, CodeTask, Exercise, Function
from mlevalkit.course.bank.variants import option_order
from mlevalkit.course.judging.calculations import judge_calculation
from mlevalkit.course.judging.functions import judge_function, judge_trial
from mlevalkit.course.judging.observing import Observation
from mlevalkit.course.judging.verdict import Verdict, not_understood, not_yet

__all__ = ["Verdict", "judge"]


def judge(exercise: Exercise, variant: int, seen: Observation, shuffled: bool = False) -> Verdict:
    if not seen:
        return Verdict(False, "not answered yet.", understood=False)
    if isinstance(exercise, Choice):
        return _judge_choice(exercise, option_order(exercise, variant, shuffled), seen)
    if isinstance(exercise, Function):
        return judge_function(exercise, seen)
    if isinstance(exercise, CodeTask):
        return judge_trial(exercise, seen)
    assert isinstance(exercise, Calculation)
    return judge_calculation(exercise, variant, seen)


def _judge_choice(exercise: Choice, order: dict[str, str], seen: Observation) -> Verdict:
    letter = seen.get("text", "").strip(" ().\"'").lower()
    if letter not in order:
        letters = ", ".join(f'"{option}"' for option in order)
        return not_understood(f"Answer with one letter: {letters}.")
    reply = exercise.options[order[letter]].reply
    if order[letter] == exercise.answer:
        return Verdict(True, f"Correct. {reply}")
    return not_yet(reply, f"{exercise.id}{order[letter]}")
