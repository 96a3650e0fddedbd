"""How well a learner knows each skill, by Bayesian knowledge tracing (Corbett and Anderson, 1994).

A skill is a section of a lesson. It is known or not, and each first attempt is a noisy sign of
which. As time passes, the estimate returns to the learner's level: the share of skills that they
know. That is estimated too, and so is how often they are right with and without the skill.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from mlevalkit_course.attempts import Attempt
from mlevalkit_course.questions import PUBLIC, Question, all_lessons, find
from mlevalkit_course.questions.lessons import LessonSection

# Every kind of learner that the model allows. The record decides how likely each one is.
LEVELS, RIGHT_IF_KNOWN, RIGHT_IF_NOT = np.array(
    list(product(np.linspace(0.05, 0.85, 9), [0.85, 0.97], [0.05, 0.2, 0.35]))
).T
LEARNT_PER_ATTEMPT = 0.05
CARRIED_OVER = 0.8  # from one attempt to the next, since a skill's questions differ
FIRST_HALF_LIFE = 7  # days; it doubles with each further day of right answers
LEVEL_HALF_LIFE = 14  # days
ATTEMPTS_TRACED = 10  # for each skill: an older one has no weight left
RIGHT_WITH_THE_LESSON_OPEN = 0.7  # in an exercise notebook, without knowing the skill by heart
SIMULATED_EXAMS = 4000


def skill_of(question: Question) -> LessonSection:
    return LessonSection(question.lesson, question.section)


@cache
def traced_questions() -> frozenset[str]:
    """Not those of lesson 00, which asks for a wrong answer to show what happens."""
    return frozenset(each for lesson in all_lessons() if lesson.exercise_ids for each in lesson.ids)


_question = cache(find)  # the bank's own, which do not change


@dataclass(frozen=True)
class Skill:
    section: LessonSection
    attempts: list[Attempt]  # the evidence, oldest first
    known: float  # the probability, now
    state: str  # "strong", "weak", or "due": it was strong, and its half-life has passed


class Mastery:
    def __init__(self, evidence: Iterable[Attempt], now: datetime) -> None:
        by_question: dict[str, list[Attempt]] = defaultdict(list)
        for attempt in evidence:
            by_question[attempt.question].append(attempt)
        by_skill: dict[LessonSection, list[Attempt]] = defaultdict(list)
        for question_id in sorted(by_question.keys() & traced_questions()):
            by_skill[skill_of(_question(question_id))] += by_question[question_id][
                -ATTEMPTS_TRACED:
            ]
        traces = {
            skill: _Trace(sorted(attempts, key=lambda each: each.at)[-ATTEMPTS_TRACED:], now)
            for skill, attempts in by_skill.items()
        }
        fit = sum((trace.log_likelihood for trace in traces.values()), np.zeros_like(LEVELS))
        self._level = np.exp(fit - fit.max()) / np.exp(fit - fit.max()).sum()
        self._known = {skill: trace.now for skill, trace in traces.items()}
        self.skills = [self._skill(skill, trace) for skill, trace in traces.items()]

    def _skill(self, section: LessonSection, trace: "_Trace") -> Skill:
        was_known = trace.attempts[-1].is_unaided
        state = "weak" if not was_known else "due" if trace.is_due else "strong"
        return Skill(section, trace.attempts, float(self._level @ trace.now), state)

    def known(self, question: Question) -> float:
        """The probability that its skill is known."""
        return float(self._level @ self._known.get(skill_of(question), LEVELS))

    def exam_scores(self, decks: Sequence[Sequence[Question]], size: int) -> NDArray[np.int_]:
        """The scores of simulated exams that draw evenly on the decks."""
        rng = np.random.default_rng(0)  # the same record gives the same range
        pool = [each for deck in decks for each in deck]
        chance = np.array([1 / len(deck) / len(decks) for deck in decks for _ in deck])
        skills = list(dict.fromkeys(map(skill_of, pool)))
        level = rng.choice(len(LEVELS), SIMULATED_EXAMS, p=self._level)
        known = np.array([self._known.get(skill, LEVELS) for skill in skills]).T[level]
        known = CARRIED_OVER * known + (1 - CARRIED_OVER) * LEVELS[level, None]
        knows = (rng.random(known.shape) < known)[:, [skills.index(skill_of(e)) for e in pool]]
        if_not = np.array([_right_if_not(each) for each in pool]).T[level]
        right = np.where(knows, RIGHT_IF_KNOWN[level, None], if_not)
        scores: NDArray[np.int_] = rng.binomial(size, right @ chance)
        return scores


@cache
def _right_if_not(question: Question) -> NDArray[np.float64]:
    return np.asarray(np.maximum(RIGHT_IF_NOT, question.guess_rate))


class _Trace:
    """The probability that one skill is known, for each kind of learner, `now`."""

    def __init__(self, attempts: list[Attempt], now: datetime) -> None:
        self.attempts, self.log_likelihood = attempts, np.zeros_like(LEVELS)
        ages = [max(0.0, (now - each.time).total_seconds() / 86_400) for each in attempts]
        known, last_age, half_life = LEVELS, ages[0], FIRST_HALF_LIFE
        right_days: set[str] = set()
        for attempt, age in zip(attempts, ages, strict=True):
            known = LEVELS + (known - LEVELS) * (
                CARRIED_OVER * 0.5 ** ((last_age - age) / half_life)
            )
            if_known, if_not = RIGHT_IF_KNOWN, _right_if_not(_question(attempt.question))
            if attempt.variant == PUBLIC:
                if_not = np.maximum(if_not, RIGHT_WITH_THE_LESSON_OPEN)
            if not attempt.is_unaided:
                if_known, if_not = 1 - if_known, 1 - if_not
            likelihood = if_not + known * (if_known - if_not)
            self.log_likelihood += np.log(likelihood) * 0.5 ** (age / LEVEL_HALF_LIFE)
            known = LEARNT_PER_ATTEMPT + (1 - LEARNT_PER_ATTEMPT) * if_known * known / likelihood
            right_days = right_days | {attempt.at[:10]} if attempt.is_unaided else set()
            last_age, half_life = age, FIRST_HALF_LIFE * 2 ** max(0, len(right_days) - 1)
        self.is_due = last_age > half_life
        self.now = LEVELS + (known - LEVELS) * 0.5 ** (last_age / half_life)
