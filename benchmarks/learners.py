"""Try the model of the learner on simulated learners: `python -m benchmarks.learners [how many]`.

Each has done lessons 01 to 07, practises, and takes a quiz. Some of their skills are weak, which
the model is not told. They do not follow the model's own rules: each skill has its own chance of a
right answer, questions differ in difficulty, and a miss teaches a little. No person was tested.
"""

import random
import sys
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np

from mlevalkit_course.attempts import Attempt
from mlevalkit_course.questions import Question, exercises_of
from mlevalkit_course.study.mastery import skill_of
from mlevalkit_course.study.next_question import (
    MOST_MISSES_IN_A_ROW,
    Turn,
    next_question,
    quiz_questions,
)
from mlevalkit_course.study.progress import CORE, Record


@dataclass(frozen=True)
class Run:
    weak_share: float  # of the questions
    weak_turns: float  # the share of turns that they got
    gaps: list[int]  # turns from a miss to its return
    rested: int  # misses that were the third in a row, or later
    error: float  # the quiz's score less the expected one
    held: bool
    claimed: float


def simulate(seed: int, weak: float = 0.2, learning: float = 0.05, turns: int = 60) -> Run:
    rng, start = random.Random(seed), datetime(2027, 1, 1, tzinfo=UTC)
    pool = [each for lesson in CORE for each in exercises_of(lesson)]
    skills = list(dict.fromkeys(map(skill_of, pool)))
    weak_skills = set(rng.sample(skills, round(weak * len(skills))))
    chance = {e: rng.uniform(0.1, 0.5) if e in weak_skills else rng.uniform(0.8, 1) for e in skills}
    difficulty = {each.id: rng.uniform(-0.1, 0.1) for each in pool}
    attempts: list[Attempt] = []

    def so_far() -> Record:
        return Record(list(attempts), now=start + timedelta(minutes=3 * len(attempts)))

    def attempt(question: Question) -> bool:
        right = rng.random() < chance[skill_of(question)] - difficulty[question.id]
        chance[skill_of(question)] += 0 if right else learning * (1 - chance[skill_of(question)])
        attempts.append(
            Attempt(so_far().now.isoformat(), question.id, 1 + len(attempts), right, "")
        )
        return right

    for each in pool:
        attempt(each)
    taken: list[Turn] = []
    for _ in range(turns):
        question = next_question(pool, so_far(), taken)
        taken.append(Turn(question.id, attempt(question)))
    expected = so_far().expected_score(CORE)
    score = sum(map(attempt, quiz_questions(so_far().quiz_decks(CORE), 10, rng)))
    weak_ids = {each.id for each in pool if skill_of(each) in weak_skills}
    return Run(
        len(weak_ids) / len(pool),
        sum(turn.question in weak_ids for turn in taken) / turns,
        *_returns(taken),
        score - expected.score,
        expected.low <= score <= expected.high,
        expected.claimed,
    )


def _returns(taken: list[Turn]) -> tuple[list[int], int]:
    gaps, rested = [], 0
    for place, turn in enumerate(taken[:-5]):
        own = [each.right for each in taken[: place + 1] if each.question == turn.question]
        if own[-MOST_MISSES_IN_A_ROW:].count(False) == MOST_MISSES_IN_A_ROW:
            rested += 1
        elif not turn.right:
            later = [each.question for each in taken[place + 1 :]] + [turn.question]
            gaps.append(later.index(turn.question) + 1)
    return gaps, rested


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] else 200
    print(
        "| Weak skills | A miss teaches | Their turns, over their share | Longest wait for a miss "
        "| Misses rested | Range: claimed, held | Score less expected |"
    )
    for weak, learning in [
        (0.1, 0.05),
        (0.2, 0),
        (0.2, 0.05),
        (0.2, 0.2),
        (0.4, 0.05),
        (0.7, 0.05),
    ]:
        runs = [simulate(seed, weak, learning) for seed in range(count)]
        mean = {
            name: np.mean([vars(run)[name] for run in runs])
            for name in vars(runs[0])
            if name != "gaps"
        }
        gaps = [gap for run in runs for gap in run.gaps]
        lift = mean["weak_turns"] / mean["weak_share"]
        print(
            f"| {weak:.0%} | {learning:.0%} | {lift:.1f} | {max(gaps)} "
            f"| {mean['rested'] / (mean['rested'] + len(gaps) / count):.0%} "
            f"| {mean['claimed']:.0%}, {mean['held']:.0%} | {mean['error']:+.2f} |"
        )


if __name__ == "__main__":
    main()
