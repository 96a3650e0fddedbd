"""Exercises on model selection and leaks."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from mlevalkit.course.dice import Dice
from mlevalkit.course.exercise import Calculation, Choice, Decision, Function, Given, Mistake
from mlevalkit.course.lessons.shared import Case
from mlevalkit.support.inputs import Array


def _draw_grid(dice: Dice) -> Given:
    return Given(
        **{name: np.array([dice.integer(68, 92) / 100 for _ in range(4)]) for name in "abc"}
    )


def _grid(d: Given) -> Array:
    return np.array([d.a, d.b, d.c])


choose = Calculation(
    id="08.1",
    draw=_draw_grid,
    answer=lambda d: _grid(d).mean(axis=1).max(),
    mistakes=[
        Mistake(lambda d: _grid(d).max(), "is the luckiest single fold. Use all four."),
        Mistake(
            lambda d: _grid(d).max(axis=0).mean(),
            "lets each fold have its own winner. You can ship only one setting.",
        ),
        Mistake(
            lambda d: _grid(d)[_grid(d).max(axis=1).argmax()].mean(),
            "is the mean of the setting with the best single fold. Compare the means themselves.",
        ),
        Mistake(
            lambda d: _grid(d).mean(axis=0).max(),
            "is the mean of the easiest fold. Average each setting over the folds.",
        ),
    ],
    hints=[
        "Each setting gets one number from its four folds.",
        "Take each row's mean, then the best.",
    ],
)

budget = Calculation(
    id="08.2",
    draw=lambda dice: Given(
        depths=dice.integer(3, 7),
        rates=dice.integer(3, 6),
        inner=dice.integer(3, 5),
        outer=dice.integer(5, 10),
    ),
    answer=lambda d: d.outer * (d.depths * d.rates * d.inner + 1),
    mistakes=[
        Mistake(
            lambda d: d.outer * d.depths * d.rates * d.inner,
            "counts the inner fits only. Which model is tested on each outer fold?",
        ),
        Mistake(
            lambda d: d.outer * ((d.depths + d.rates) * d.inner + 1),
            "adds the two lists of values. A grid tries every combination of them.",
        ),
        Mistake(
            lambda d: d.depths * d.rates * d.inner + 1,
            "is one search. Each outer fold needs a search of its own.",
        ),
        Mistake(
            lambda d: d.outer * d.depths * d.rates * d.inner + 1,
            "refits once. Each outer fold has its own winner to refit.",
        ),
    ],
    tolerance=0,
    share=False,
    hints=[
        "Count one search first: each combination on each inner fold, and then the refit.",
        "The whole search is repeated for each outer fold.",
    ],
)

lucky = Calculation(
    id="08.3",
    draw=lambda dice: Given(cases=dice.integer(6, 8), models=dice.integer(20, 60)),
    answer=lambda d: 1 - (1 - 0.5**d.cases) ** d.models,
    mistakes=[
        Mistake(lambda d: 0.5**d.cases, "is the chance for one model. There are many."),
        Mistake(
            lambda d: d.models * 0.5**d.cases,
            "adds up the models' chances, which counts twice the searches with two perfect models.",
        ),
        Mistake(
            lambda d: (1 - 0.5**d.cases) ** d.models, "is the chance that no model is perfect."
        ),
    ],
    hints=[
        "Find the chance that one model gets every case right, and so the chance that it does not.",
        "'At least one is perfect' is the opposite of 'every one of them fails'.",
    ],
)


def _subject_cases(dice: Dice) -> Iterator[Case]:
    for subjects, folds in product(([1, 1], [1, 2]), ([0, 0], [0, 1])):
        yield {"subjects": subjects, "folds": folds}
    for size in [3, 4, 6, 9, 14] * 6:
        yield {
            "subjects": [dice.integer(1, 1 + size // 2) for _ in range(size)],
            "folds": [dice.integer(0, 2) for _ in range(size)],
        }


def _leaks(subjects: Array, folds: Array) -> Array:
    return np.asarray(((subjects[:, None] == subjects) & (folds[:, None] != folds)).any(axis=1))


audit = Function(
    id="08.4",
    cases=_subject_cases,
    answer=lambda subjects, folds: _leaks(subjects, folds).mean(),
    mistakes=[
        Mistake(
            lambda subjects, folds: ((subjects[:, None] == subjects).sum(axis=1) > 1).mean(),
            "Your function counts every repeated subject. Rows that stay together in one fold do "
            "not leak.",
        ),
        Mistake(
            lambda subjects, folds: (
                len(set(subjects[_leaks(subjects, folds)])) / len(set(subjects))
            ),
            "Your function gives the share of subjects. The question asks for the share of rows.",
        ),
        Mistake(
            lambda subjects, folds: _leaks(subjects, folds).sum(),
            "Nearly: that is the number of rows. Divide it by the number of all rows.",
        ),
    ],
    hints=[
        "When a row in fold f is tested, the training subjects are `subjects[folds != f]`.",
        "For each row, ask whether its subject is among them. Take the mean of the answers.",
    ],
)


def _nested_cases(dice: Dice) -> Iterator[Case]:
    for folds, settings in [(1, 2), (2, 2), (2, 3), (3, 2), (4, 3), (5, 5)] * 5:
        yield {
            name: [[dice.hundredths(60, 90, 5) for _ in range(settings)] for _ in range(folds)]
            for name in ("inner", "outer")
        }


nested = Function(
    id="08.5",
    cases=_nested_cases,
    answer=lambda inner, outer: outer[range(len(outer)), inner.argmax(axis=1)].mean(),
    mistakes=[
        Mistake(
            lambda inner, outer: inner.max(axis=1).mean(),
            "Your function reports the scores that chose the winners: the winner's curse.",
        ),
        Mistake(
            lambda inner, outer: outer.max(axis=1).mean(),
            "Your function lets each outer fold choose its own winner, and then test it.",
        ),
        Mistake(
            lambda inner, outer: outer.mean(axis=0).max(),
            "Your function chooses by the outer scores, which is a plain search, not a nested one.",
        ),
        Mistake(
            lambda inner, outer: outer[:, inner.mean(axis=0).argmax()].mean(),
            "Your function chooses one winner for all the outer folds. But the other folds' "
            "searches have used this fold's rows: choose within each row.",
        ),
    ],
    hints=[
        "One table is only for choosing, and the other only for measuring.",
        "For outer fold i, the winner is `inner[i].argmax()`. Look it up in `outer[i]`.",
    ],
)

scans = Choice(
    id="08.6",
    answer="b",
    options={
        "a": "That would be the winner's curse, but the score comes from the outer folds, which "
        "took no part in the choice. Look at what a row is.",
        "b": "Each patient has many scans, so nearly every test scan has a near twin in training. "
        "The model may be recognising people. Both loops must keep each patient whole.",
        "c": "The scaler is inside the pipeline, so each fold refits it on its training rows. "
        "Compare the number of scans with the number of patients.",
        "d": "Refitting on everything is the right last step, and the reported score was not "
        "measured on that model. The fault is in the split.",
    },
    hints=["Whom will the model meet in use?", "Does a shuffled test fold consist of such people?"],
)


def _draw_voices(dice: Dice) -> Given:
    from mlevalkit import datasets

    return Given(sounds=dice.rows(datasets.vowel()))


def _nearest_is_right(d: Given, kept_apart: Array) -> float:
    from scipy.spatial.distance import cdist

    X, vowel = d.sounds.filter(like="log_area").to_numpy(), d.sounds.label.to_numpy()
    distance = np.where(kept_apart[:, None] == kept_apart, np.inf, cdist(X, X))
    return float(np.mean(vowel[distance.argmin(axis=1)] == vowel))


def _on_new_speakers(d: Given) -> float:
    return _nearest_is_right(d, d.sounds.speaker.to_numpy())


voices = Decision(
    id="08.7",
    draw=_draw_voices,
    answer=_on_new_speakers,
    mistakes=[
        Mistake(
            lambda d: _nearest_is_right(d, np.arange(len(d.sounds))),
            "comes from leaving out rows, so the test speaker is in the training set too.",
        ),
        Mistake(lambda d: 1 - _on_new_speakers(d), "is the share of errors, not the accuracy."),
    ],
    hints=[
        'The features are sounds.filter(like="log_area"). The speaker is no feature.',
        "Give mk.cross_validate the splitter LeaveOneGroupOut() and groups=sounds['speaker'].",
        "The result's .y_pred has a prediction for every row. Compare it with the labels.",
    ],
)

EXERCISES = [choose, budget, lucky, audit, nested, scans, voices]
