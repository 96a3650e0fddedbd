"""Which question comes next, and with which numbers."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from numbers import Integral
from typing import Any, NamedTuple

from mlevalkit_course.kernel_state import state
from mlevalkit_course.questions.catalogue import exercises_of, find, lesson_numbers
from mlevalkit_course.questions.dice import FIRST_ISSUED
from mlevalkit_course.questions.kinds import Calculation, Choice, Exercise
from mlevalkit_course.questions.question import Question, question
from mlevalkit_course.questions.values import far_apart
from mlevalkit_course.questions.variants import variant_of
from mlevalkit_course.study.mastery import traced_questions
from mlevalkit_course.study.progress import Record, is_on_paper

TURNS_BETWEEN = 3  # before a question is asked again
MOST_MISSES_IN_A_ROW = 3  # then asking again will not help: the lesson has to be reread
MOST_TRIES = 50


class Turn(NamedTuple):
    """A question that was shown in this sitting, and whether the first attempt was right."""

    question: str
    right: bool | None  # None if it was passed over


def next_exercise(pool: list[Exercise], record: Record, turns: Sequence[Turn]) -> Exercise:
    """A miss whose time has come, or else a question on the skill that is least likely known."""
    resting = {
        turn.question
        for turn in turns[len(turns) - min(TURNS_BETWEEN, len(pool) - 1, len(turns)) :]
    }
    passed = Counter(turn.question for turn in turns if turn.right is None)
    code_passed = sum(count for each, count in passed.items() if not is_on_paper(find(each)))

    def urgency(exercise: Exercise) -> tuple[float, ...]:
        own = [place for place, turn in enumerate(turns) if turn.question == exercise.id]
        latest = record.latest.get(exercise.id)
        recent = [turns[place].right for place in own[-MOST_MISSES_IN_A_ROW:]]
        is_stuck = recent.count(False) == MOST_MISSES_IN_A_ROW
        if recent[-1:] == [False] and not is_stuck:
            return 1, -own[-1]
        need = 1 - record.mastery.known(exercise)
        need += bool(latest and not latest.is_unaided and not own)  # a miss from before
        need *= (len(turns) - own[-1]) / (len(turns) - own[-1] + 10) if own else 1
        need *= 1 if is_on_paper(exercise) else 0.25**code_passed
        waited = -latest.time.timestamp() if latest else 0
        return -passed[exercise.id] - is_stuck, need, is_on_paper(exercise), waited

    return max((each for each in pool if each.id not in resting), key=urgency)


def practice_pool(record: Record) -> list[Exercise]:
    """The lessons that the learner has begun, and any your-turn question that they missed."""
    lessons = record.lessons_met or lesson_numbers()[:1]
    pool = [exercise for lesson in lessons for exercise in exercises_of(lesson)]
    missed = [name for name, attempt in record.latest.items() if not attempt.is_unaided]
    return pool + [find(e) for e in missed if e in traced_questions() and find(e).is_turn]


def seeded(seed: Any) -> random.Random:
    return random.Random(int(seed) if isinstance(seed, Integral) else seed)


def fresh_question(exercise: Exercise, rng: random.Random, after: int | None = None) -> Question:
    """New numbers, whose answer is neither the last one's nor that of the learner's coursework."""
    others = {each for each in (after, state.variant or None) if each is not None}
    for _ in range(MOST_TRIES):
        variant = rng.randrange(1, FIRST_ISSUED)
        if all(_differ(exercise, variant, other) for other in others):
            break
    return question(exercise.id, variant, shuffled=True)


def _differ(exercise: Exercise, one: int, other: int) -> bool:
    if isinstance(exercise, Calculation):
        rights = (variant_of(exercise, one).right, variant_of(exercise, other).right)
        return far_apart(*rights, exercise.tolerance)
    if isinstance(exercise, Choice) and exercise.others:
        return exercise.situation_in(one) is not exercise.situation_in(other)
    return True


def quiz_exercises(decks: list[list[Exercise]], size: int, rng: random.Random) -> list[Exercise]:
    """Questions spread evenly over the lessons, in no order."""
    decks = [rng.sample(deck, len(deck)) for deck in rng.sample(decks, len(decks))]
    dealt = [deck[turn] for turn in range(max(map(len, decks))) for deck in decks if deck[turn:]]
    again = [each for each in dealt if isinstance(each, Calculation)]  # these have new numbers
    chosen = (dealt + list(islice(cycle(again), size)))[:size]
    return rng.sample(chosen, len(chosen))
