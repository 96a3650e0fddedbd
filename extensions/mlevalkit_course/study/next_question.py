"""Which question comes next, and with which numbers."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from numbers import Integral
from typing import Any, NamedTuple

from mlevalkit_course.kernel_state import state
from mlevalkit_course.questions import Question, exercises_of, find, lesson_numbers
from mlevalkit_course.study.mastery import traced_questions
from mlevalkit_course.study.progress import Record

TURNS_BETWEEN = 3  # before a question is asked again
MOST_MISSES_IN_A_ROW = 3  # then asking again will not help: the lesson has to be reread
TURNS_TO_HALF_NEED = 10  # a question that was just asked regains its need slowly
AFTER_PASSING_OVER_CODE = 0.25  # the learner may have no keyboard to hand
MOST_TRIES = 50


class Turn(NamedTuple):
    """A question that was shown, and whether the first attempt was right."""

    question: str
    right: bool | None  # None if it was passed over


class Urgency(NamedTuple):
    """The question with the greatest comes next. An earlier field outranks a later one."""

    rank: int  # 1 for a miss to ask again; below 0 if it was passed over, or missed too often
    need: float = 0
    is_by_hand: bool = False
    waited: float = 0


def next_question(pool: list[Question], record: Record, turns: Sequence[Turn]) -> Question:
    """A miss whose time has come, or else a question on the skill that is least likely known."""
    rest = min(TURNS_BETWEEN, len(pool) - 1, len(turns))
    resting = {turn.question for turn in turns[len(turns) - rest :]}
    passed = Counter(turn.question for turn in turns if turn.right is None)
    code_passed = sum(count for each, count in passed.items() if not find(each).is_by_hand)

    def urgency(question: Question) -> Urgency:
        asked_at = [place for place, turn in enumerate(turns) if turn.question == question.id]
        turns_since = len(turns) - asked_at[-1] if asked_at else 0
        recent = [turns[place].right for place in asked_at[-MOST_MISSES_IN_A_ROW:]]
        is_stuck = recent.count(False) == MOST_MISSES_IN_A_ROW
        if recent[-1:] == [False] and not is_stuck:
            return Urgency(rank=1, waited=turns_since)

        latest = record.latest.get(question.id)
        need = 1 - record.mastery.known(question)
        if asked_at:
            need *= turns_since / (turns_since + TURNS_TO_HALF_NEED)
        elif latest and not latest.is_unaided:
            need += 1  # a miss from an earlier day goes before any untried question
        if not question.is_by_hand:
            need *= AFTER_PASSING_OVER_CODE**code_passed
        waited = -latest.time.timestamp() if latest else 0
        return Urgency(-passed[question.id] - is_stuck, need, question.is_by_hand, waited)

    return max((each for each in pool if each.id not in resting), key=urgency)


def practice_pool(record: Record) -> list[Question]:
    """The lessons that the learner has begun, and any your-turn question that they missed."""
    lessons = record.lessons_met or lesson_numbers()[:1]
    pool = [question for lesson in lessons for question in exercises_of(lesson)]
    missed = [name for name, attempt in record.latest.items() if not attempt.is_unaided]
    return pool + [find(e) for e in missed if e in traced_questions() and find(e).is_turn]


def seeded(seed: Any) -> random.Random:
    return random.Random(int(seed) if isinstance(seed, Integral) else seed)


def fresh_question(question: Question, rng: random.Random, after: int | None = None) -> Question:
    """New numbers, whose answer is neither the last one's nor that of the learner's coursework."""
    others = {each for each in (after, state.variant or None) if each is not None}
    for _ in range(MOST_TRIES):
        posed = question.for_practice(rng)
        if all(posed.differs_from(question.in_variant(other)) for other in others):
            break
    return posed


def quiz_questions(decks: list[list[Question]], size: int, rng: random.Random) -> list[Question]:
    """Questions spread evenly over the lessons, in no order."""
    decks = [rng.sample(deck, len(deck)) for deck in rng.sample(decks, len(decks))]
    dealt = [deck[turn] for turn in range(max(map(len, decks))) for deck in decks if deck[turn:]]
    again = [each for each in dealt if not each.options]  # these have new numbers
    chosen = (dealt + list(islice(cycle(again), size)))[:size]
    return rng.sample(chosen, len(chosen))
