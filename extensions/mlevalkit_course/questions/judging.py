"""Deciding whether an observed answer is right and, if not, what the learner was thinking."""

from mlevalkit_course.questions.calculations import judge_calculation
from mlevalkit_course.questions.functions import judge_function, judge_trial
from mlevalkit_course.questions.kinds import Calculation, Choice, CodeTask, Exercise, Function
from mlevalkit_course.questions.observing import Observation
from mlevalkit_course.questions.variants import option_order
from mlevalkit_course.questions.verdict import Verdict, not_understood, not_yet

__all__ = ["Verdict", "judge"]


def judge(exercise: Exercise, variant: int, seen: Observation, shuffled: bool = False) -> Verdict:
    if not seen:
        return Verdict(False, "not answered yet.", understood=False)
    if isinstance(exercise, Choice):
        situation = exercise.situation_in(variant)
        return _judge_choice(situation, option_order(situation, variant, shuffled), seen)
    if isinstance(exercise, Function):
        return judge_function(exercise, seen)
    if isinstance(exercise, CodeTask):
        return judge_trial(exercise, seen)
    if isinstance(exercise, Calculation):
        return judge_calculation(exercise, variant, seen)
    return Verdict(False, "A person marks this answer, by its rubric.", understood=False)


def _judge_choice(exercise: Choice, order: dict[str, str], seen: Observation) -> Verdict:
    letter = seen.get("text", "").strip(" ().\"'").lower()
    if letter not in order:
        letters = ", ".join(order)
        return not_understood(f"Answer with one letter: {letters}.")
    option = exercise.options[order[letter]]
    if order[letter] == exercise.answer:
        return Verdict(True, f"Correct. {option.reply}".strip())
    reply = option.reply or f"You chose “{option.text}”"
    return not_yet(reply, exercise.slip_for(order[letter]), f"Chose “{option.text}”")
