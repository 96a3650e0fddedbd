"""Exercises on intervals and tests."""

from collections.abc import Iterator
from math import comb, sqrt

import numpy as np

from mlevalkit.course.dice import Dice
from mlevalkit.course.exercise import Calculation, Choice, Decision, Function, Given, Mistake
from mlevalkit.course.lessons.shared import Case, counts_at, scored_rows
from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.intervals import wilson_interval
from mlevalkit.support.inputs import Array

Z = 1.96


def _error(share: float, cases: float) -> float:
    return sqrt(share * (1 - share) / cases)


def _of_recall(d: Given | Confusion) -> float:
    return _error(d.tp / (d.tp + d.fn), d.tp + d.fn)


standard_error = Calculation(
    id="10.1",
    draw=lambda dice: Given(
        tp=dice.integer(30, 60),
        fn=dice.integer(8, 20),
        fp=dice.integer(70, 150),
        tn=dice.integer(3000, 6000, 100),
    ),
    answer=_of_recall,
    mistakes=[
        Mistake(
            lambda d: _error(d.tp / (d.tp + d.fn), d.tp + d.fn + d.fp + d.tn),
            "takes n to be the whole test set. Recall is a share of which cases?",
        ),
        Mistake(lambda d: _of_recall(d) ** 2, "is the variance. Take its root."),
        Mistake(
            lambda d: Z * _of_recall(d),
            "is the margin of a 95% interval, which is 1.96 standard errors.",
        ),
        Mistake(
            lambda d: _error(d.tp / (d.tp + d.fp), d.tp + d.fp),
            "is the standard error of the precision.",
        ),
    ],
    hints=[
        "A share p of n cases has the standard error √(p(1 − p)/n).",
        "n is recall's denominator.",
    ],
)


def _positives_needed(d: Given) -> float:
    return float(Z**2 * d.recall * (1 - d.recall) / d.margin**2)


test_size = Calculation(
    id="10.2",
    draw=lambda dice: Given(
        recall=dice.hundredths(70, 90, 5),
        margin=dice.hundredths(3, 6),
        prevalence=dice.hundredths(2, 8),
    ),
    answer=lambda d: _positives_needed(d) / d.prevalence,
    mistakes=[
        Mistake(_positives_needed, "is the number of faulty parts. Most parts are sound."),
        Mistake(
            lambda d: _positives_needed(d) / d.prevalence / Z**2,
            "makes the margin one standard error. A 95% interval needs 1.96.",
        ),
        Mistake(
            lambda d: _positives_needed(d) / d.prevalence / Z,
            "leaves 1.96 unsquared. Square both sides when you solve for n.",
        ),
        Mistake(
            lambda d: 4 * _positives_needed(d) / d.prevalence,
            "takes the margin for the interval's whole width. It is the distance on each side.",
        ),
    ],
    share=False,
    hints=["Solve margin = 1.96 × √(p(1 − p)/n) for n.", "That n counts only the positives."],
)


def _tail(fewer: int, tosses: int) -> float:
    return float(sum(comb(tosses, heads) for heads in range(fewer + 1)) / 2**tosses)


disagreements = Calculation(
    id="10.3",
    draw=lambda dice: Given(
        both=dice.integer(150, 400),
        only_new=dice.integer(6, 12),
        only_old=dice.integer(1, 3),
        neither=dice.integer(10, 30),
    ),
    answer=lambda d: 2 * _tail(d.only_old, d.only_old + d.only_new),
    mistakes=[
        Mistake(
            lambda d: _tail(d.only_old, d.only_old + d.only_new),
            "is one tail. A split as uneven in the old model's favour would have counted too.",
        ),
        Mistake(
            lambda d: (
                2 * comb(d.only_old + d.only_new, d.only_old) / 2 ** (d.only_old + d.only_new)
            ),
            "is the chance of exactly this split. Add the splits that are more uneven still.",
        ),
        Mistake(
            lambda d: 2 * _tail(d.only_old + d.neither, d.only_old + d.only_new + 2 * d.neither),
            "compares the two totals of errors. A case that both get wrong favours neither.",
        ),
    ],
    hints=[
        "Only the cases on which the models disagree are tosses of the coin.",
        "Add comb(tosses, k) for k from 0 to the smaller count, divide by 2 ** tosses, and double.",
    ],
)


def _wald(successes: float, trials: float) -> list[float]:
    share = successes / trials
    return [share + side * Z * _error(share, trials) for side in (-1, 1)]


def _wilson(successes: int, trials: int) -> Array:
    interval = wilson_interval(successes, trials)
    return np.array([interval.low, interval.high])


wilson = Function(
    id="10.4",
    cases=lambda dice: (
        {"successes": successes, "trials": trials}
        for trials in (10, 1, 4, 50, 2000)
        for successes in (trials * 9 // 10, 0, trials, dice.integer(0, trials))
    ),
    answer=_wilson,
    mistakes=[
        Mistake(
            _wald,
            "That is Wald's interval: it takes the standard error at the share that was seen. "
            "Each candidate p has a standard error of its own.",
        ),
        Mistake(
            lambda successes, trials: np.clip(_wald(successes, trials), 0, 1),
            "That is Wald's interval, cut off at 0 and 1. Use each candidate's own standard error.",
        ),
        Mistake(
            lambda successes, trials: _wilson(successes, trials)[::-1],
            "Nearly: give the lower limit first.",
        ),
    ],
    tolerance=0.001,
    hints=[
        "Try every p in np.linspace(0, 1, 100_001) at once.",
        "Keep those with abs(successes / trials - p) <= 1.96 * np.sqrt(p * (1 - p) / trials).",
    ],
)


def _resample_cases(dice: Dice) -> Iterator[Case]:
    for count in [2, 2, 3, 4, 6] * 6:
        rows = [subject for subject in range(count) for _ in range(dice.integer(1, 3))]
        yield {
            "right": [dice.integer(0, 1) for _ in rows],
            "subjects": dice.shuffled(rows),
            "drawn": [dice.integer(0, count - 1) for _ in range(count)],
        }


resample = Function(
    id="10.5",
    cases=_resample_cases,
    answer=lambda right, subjects, drawn: np.concatenate(
        [right[subjects == subject] for subject in drawn]
    ).mean(),
    mistakes=[
        Mistake(
            lambda right, subjects, drawn: right[np.isin(subjects, drawn)].mean(),
            "Your function uses a subject once however often they were drawn. With replacement, "
            "a subject who is drawn twice counts twice.",
        ),
        Mistake(
            lambda right, subjects, drawn: right[drawn].mean(),
            "Your function treats `drawn` as row numbers. It holds subjects, not rows.",
        ),
        Mistake(
            lambda right, subjects, drawn: np.mean([right[subjects == s].mean() for s in drawn]),
            "Your function averages the subjects' accuracies. The measure here is the share of "
            "rows, so pool the rows first.",
        ),
    ],
    hints=[
        "`right[subjects == s]` holds the rows of subject s.",
        "Go through `drawn`, collect each one's rows in one list, and take its mean.",
    ],
)

repeats = Choice(
    id="10.6",
    answer="a",
    options={
        "a": "All the folds come from the same 300 patients, so repeating shrinks the plain "
        "standard error without adding any evidence. Use the corrected t-test.",
        "b": "Using the same folds for both is a strength: pairing cancels the luck that they "
        "share. Ask what the test assumes about one fold and the next.",
        "c": "A small difference can be real, and enough data would show it. How much data is "
        "there here?",
        "d": "More repeats would make this p-value smaller still, whichever method is better. "
        "That should worry you.",
    },
    hints=[
        "What would a million repeats do to this p-value?",
        "How many new patients does each repeat bring?",
    ],
)


def _draw_audit(dice: Dice) -> Given:
    patients = scored_rows(dice, "hypothyroid", "forest", "test")
    return Given(patients=patients, threshold=dice.hundredths(20, 40))


def _counts(d: Given) -> Confusion:
    return counts_at(d.patients, d.threshold)


def _lower(successes: float, failures: float) -> float:
    return wilson_interval(int(successes), int(successes + failures)).low


audit = Decision(
    id="10.7",
    draw=_draw_audit,
    answer=lambda d: _lower(_counts(d).tp, _counts(d).fn),
    mistakes=[
        Mistake(lambda d: _counts(d).recall, "is the estimate itself, not its lower limit."),
        Mistake(
            lambda d: _counts(d).recall - Z * _of_recall(_counts(d)),
            "is Wald's limit, which is too hopeful for a share near 1. Use Wilson's.",
        ),
        Mistake(
            lambda d: _lower(_counts(d).tp, _counts(d).fp),
            "is the lower limit of the precision. Recall's trials are the patients who are ill.",
        ),
        Mistake(
            lambda d: _lower(_counts(d).tp + _counts(d).tn, _counts(d).fp + _counts(d).fn),
            "is the lower limit of the accuracy. Healthy patients say nothing about recall.",
        ),
    ],
    hints=[
        "Count the four cells at the threshold, with mk.confusion.",
        "mk.wilson_interval(successes, trials).low, where the trials are TP + FN.",
    ],
)

EXERCISES = [standard_error, test_size, disagreements, wilson, resample, repeats, audit]
