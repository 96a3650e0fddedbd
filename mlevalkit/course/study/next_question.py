"""Which question comes next, and with which numbers."""

import random
from collections.abc import Iterable
from itertools import cycle, islice

from mlevalkit.course.bank.catalogue import exercises_of, find, lesson_numbers
from mlevalkit.course.bank.dice import FIRST_ISSUED, PUBLIC
from mlevalkit.course.bank.kinds import Calculation, Exercise
from mlevalkit.course.bank.question import Question, question
from mlevalkit.course.bank.values import far_apart
from mlevalkit.course.bank.variants import variant_of
from mlevalkit.course.notebooks.kernel_state import state
from mlevalkit.course.study.progress import Record

CORE = range(1, 8)
MOST_TRIES = 50


def lessons_met(record: Record) -> list[str]:
    return [lesson.number for lesson in record.lessons_begun if lesson.exercise_ids]


def next_exercise(pool: list[Exercise], record: Record, shown: list[str]) -> Exercise:
    """A question on a recurring slip first, then what has gone longest without being met.

    `shown` are this sitting's questions. None follows itself, and a skipped one goes to the back.
    """
    choices = [each for each in pool if [each.id] != shown[-1:]] or pool
    by_id = {each.id: each for each in choices}
    for habit in record.habits:
        for question_id in habit.questions:
            if question_id in by_id and question_id not in shown[-3:]:
                return by_id[question_id]
    place = {question_id: index for index, question_id in enumerate(shown)}
    return min(choices, key=lambda each: (place.get(each.id, -1), record.last_met.get(each.id, "")))


def practice_pool(record: Record) -> list[Exercise]:
    """The lessons that the learner has begun, and any your-turn question that they slip on."""
    lessons = lessons_met(record) or lesson_numbers()[:1]
    pool = [exercise for lesson in lessons for exercise in exercises_of(lesson)]
    slipped = dict.fromkeys(each for habit in record.habits for each in habit.questions)
    return pool + [find(each) for each in slipped if find(each) not in pool]


def fresh_question(exercise: Exercise, rng: random.Random, after: int = PUBLIC) -> Question:
    """New numbers, whose answer is neither the last one's nor that of the learner's coursework."""
    for _ in range(MOST_TRIES):
        variant = rng.randrange(1, FIRST_ISSUED)
        if not isinstance(exercise, Calculation) or all(
            far_apart(
                variant_of(exercise, variant).right,
                variant_of(exercise, other).right,
                exercise.tolerance,
            )
            for other in {after, state.variant} - {PUBLIC}
        ):
            break
    return question(exercise.id, variant, shuffled=True)


def quiz_exercises(lessons: Iterable[int | str], size: int, rng: random.Random) -> list[Exercise]:
    """Questions that take no code, spread evenly over the lessons, in no order."""
    decks = [
        [each for each in exercises_of(lesson) if each.kind in ("paper", "choice")]
        for lesson in lessons
    ]
    decks = [rng.sample(deck, len(deck)) for deck in rng.sample(decks, len(decks)) if deck]
    dealt = [deck[turn] for turn in range(max(map(len, decks))) for deck in decks if deck[turn:]]
    again = [each for each in dealt if isinstance(each, Calculation)]  # these have new numbers
    chosen = (dealt + list(islice(cycle(again), size)))[:size]
    return rng.sample(chosen, len(chosen))
