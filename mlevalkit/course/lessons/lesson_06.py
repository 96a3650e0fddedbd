"""Exercises on imbalanced data."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlevalkit.course.dice import Dice
from mlevalkit.course.exercise import Calculation, Choice, Decision, Function, Given, Mistake
from mlevalkit.course.lessons.shared import Case, counts_at, label_cases, scored_rows
from mlevalkit.measures.binary import confusion
from mlevalkit.measures.curves import roc
from mlevalkit.support.inputs import Array

drives = Calculation(
    id="06.1",
    draw=lambda dice: Given(drives=dice.integer(4000, 9000, 500), failed=dice.integer(90, 250, 10)),
    answer=lambda d: (d.drives - d.failed) / d.failed,
    mistakes=[
        Mistake(
            lambda d: d.drives / d.failed,
            "makes the failed drives weigh as much as all the drives, themselves included. They "
            "should match the healthy ones.",
        ),
        Mistake(
            lambda d: d.failed / (d.drives - d.failed),
            "makes the rare class count for even less. It would be the weight of a healthy drive, "
            "if a failed one had weight 1.",
        ),
        Mistake(
            lambda d: d.drives / (2 * d.failed),
            'is scikit-learn\'s "balanced" weight, which goes with a weight of about a half for '
            "the other class. Here a healthy drive keeps weight 1.",
        ),
    ],
    share=False,
    hints=[
        "What is the total weight of the healthy drives?",
        "Share that same total out among the failed drives.",
    ],
)


def _split(d: Given, training_pool: float, test_pool: float) -> list[float]:
    return [training_pool * (1 - d.test_share), test_pool * d.test_share]


sizes = Calculation(
    id="06.2",
    draw=lambda dice: Given(
        rows=dice.integer(3000, 9000, 500),
        frauds=dice.integer(100, 300, 20),
        test_share=dice.hundredths(20, 30, 5),
    ),
    answer=lambda d: _split(d, 2 * (d.rows - d.frauds), d.rows),
    mistakes=[
        Mistake(
            lambda d: _split(d, 2 * (d.rows - d.frauds), 2 * (d.rows - d.frauds)),
            "comes from oversampling before the split. The test set would then be half fraud, "
            "made of copies of training rows.",
        ),
        Mistake(
            lambda d: _split(d, 2 * d.frauds, d.rows),
            "comes from undersampling: you dropped honest claims and did not copy frauds.",
        ),
        Mistake(lambda d: _split(d, d.rows, d.rows), "is the split before any oversampling."),
        Mistake(
            lambda d: _split(d, 2 * d.rows - d.frauds, d.rows),
            "adds one copy for every honest claim, on top of the frauds that were there. Stop "
            "when the classes are level.",
        ),
    ],
    tolerance=0,
    share=False,
    hints=[
        "Which comes first, the split or the copying? Which set must look like the real world?",
        "Count the honest claims in the training set. Oversampling brings the frauds up to that.",
    ],
)


def _weighted_cases(dice: Dice) -> Iterator[Case]:
    for case in label_cases(dice):
        weights = [dice.pick([0, 0.5, 1, 2, 3, 10]) for _ in case["y_true"]]
        if np.dot(weights, case["y_pred"]) > 0:
            yield case | {"weights": weights}


weighted_precision = Function(
    id="06.3",
    cases=_weighted_cases,
    answer=lambda truth, predicted, weights: confusion(truth, predicted, weights=weights).precision,
    mistakes=[
        Mistake(
            lambda truth, predicted, weights: confusion(truth, predicted).precision,
            "Your function ignores the weights. A case of weight 3 should count as three cases.",
        ),
        Mistake(
            lambda truth, predicted, weights: weights @ (truth * predicted) / predicted.sum(),
            "Your function weights the numerator only. Copies of a case would swell the "
            "denominator too.",
        ),
        Mistake(
            lambda truth, predicted, weights: confusion(truth, predicted, weights=weights).recall,
            "Your function gives the weighted recall: it divides by the actual positives.",
        ),
    ],
    hints=[
        "Wherever plain precision counts cases, add up their weights instead.",
        "`weights[y_pred == 1].sum()` is the denominator.",
    ],
)

thinned = Calculation(
    id="06.4",
    draw=lambda dice: Given(
        one_in=dice.integer(20, 60, 5),
        tp=dice.integer(150, 185),
        fp=dice.integer(8, 25),
    ),
    answer=lambda d: d.tp / (d.tp + d.one_in * d.fp),
    mistakes=[
        Mistake(
            lambda d: d.tp / (d.tp + d.fp),
            "is the precision on the undersampled test set, whose prevalence is false.",
        ),
        Mistake(
            lambda d: d.tp / (d.tp + d.fp) / d.one_in,
            "scales the whole precision down. Only one of its two counts was thinned.",
        ),
        Mistake(
            lambda d: d.one_in * d.tp / (d.one_in * d.tp + d.fp),
            "scales up the wrong class. It was the harmless logins that were dropped.",
        ),
    ],
    hints=[
        "Each harmless login in this test set stands for how many real ones?",
        "Give the false positives that weight, leave the true positives alone, and form the "
        "precision again.",
    ],
)


def _split_cases(dice: Dice) -> Iterator[Case]:
    for size in [2, 3, 4, 6, 9] * 10:
        held_out = dice.integer(1, size // 2)
        yield {
            "labels": [dice.pick([0, 0, 1]) for _ in range(size)],
            "in_test": dice.shuffled([True] * held_out + [False] * (size - held_out)),
            "times": dice.integer(1, 3),
        }


def _rows(repeats: Array) -> Array:
    return np.repeat(np.arange(len(repeats)), repeats)


oversample = Function(
    id="06.5",
    cases=_split_cases,
    answer=lambda labels, in_test, times: _rows(np.where(labels, times, 1) * ~in_test),
    mistakes=[
        Mistake(
            lambda labels, in_test, times: _rows(np.where(labels, times, 1) - in_test),
            "Your function oversamples before the split: it sets a test row aside, but its copies "
            "stay in the training set.",
        ),
        Mistake(
            lambda labels, in_test, times: _rows(np.where(labels, times, 1)),
            "Your function never sets the test rows aside, so the model would train on them.",
        ),
        Mistake(
            lambda labels, in_test, times: _rows(np.where(labels, times + 1, 1) * ~in_test),
            "Nearly: each positive appears once too often. The original is one of the `times`.",
        ),
        Mistake(
            lambda labels, in_test, times: _rows(times * ~in_test),
            "Your function repeats the negatives too, which leaves the balance as it was.",
        ),
    ],
    tolerance=0,
    hints=[
        "Loop over `range(len(labels))`, and skip a test row before doing anything else.",
        "`rows += [row] * times` adds a row number several times.",
    ],
)

rails = Choice(
    id="06.6",
    answer="b",
    options={
        "a": "Recall looks only at the positives, so it is a fair measure at any prevalence. The "
        "trouble lies in which positives it was measured on.",
        "b": "Each crack was copied about 50 times before the split, so nearly every test crack "
        "has twins in the training set, and a forest can memorise them. Split first, then "
        "oversample the training part only.",
        "c": "Undersampling is another remedy, not a more honest one. In the same place in the "
        "recipe it would still give the test set a false prevalence. Look at the order of steps.",
        "d": "A larger test set would be drawn from the same pool of rows. What is in that pool?",
    },
    hints=[
        "How many different cracks are there, and how many rows of them after the first step?",
        "Pick one crack in the test set. Has the model seen it before?",
    ],
)


def _draw_ward(dice: Dice) -> Given:
    return Given(
        validation=scored_rows(dice, "hypothyroid", "logistic", "validation"),
        test=scored_rows(dice, "hypothyroid", "logistic", "test"),
        recall=dice.hundredths(86, 95),
    )


def _threshold_from(d: Given, cases: Any) -> float:
    curve = roc(cases.label, cases.score)
    return float(curve.thresholds[np.argmax(curve.tpr >= d.recall)])


def _one_obvious_threshold(d: Given) -> bool:
    """If the next threshold found more positives for free, a learner could fairly prefer it."""
    curve = roc(d.validation.label, d.validation.score)
    first = np.argmax(curve.tpr >= d.recall)
    return bool(curve.fp[first + 1] > curve.fp[first])


def _outcome(cases: Any, threshold: float) -> list[float]:
    counts = counts_at(cases, threshold)
    return [counts.recall, counts.precision]


def _on_balanced_test_set(d: Given) -> list[float]:
    counts = counts_at(d.test, _threshold_from(d, d.validation))
    return [counts.recall, counts.recall / (counts.recall + counts.fpr)]


ward = Decision(
    id="06.7",
    draw=_draw_ward,
    usable=_one_obvious_threshold,
    answer=lambda d: _outcome(d.test, _threshold_from(d, d.validation)),
    mistakes=[
        Mistake(
            lambda d: _outcome(d.test, _threshold_from(d, d.test)),
            "comes from choosing the threshold on the test set, where it cannot miss the target.",
        ),
        Mistake(
            lambda d: _outcome(d.validation, _threshold_from(d, d.validation)),
            "is measured on the validation set, where the threshold was chosen.",
        ),
        Mistake(
            lambda d: _outcome(d.test, 0.5),
            "is the result at the default threshold. Keep it for the comparison.",
        ),
        Mistake(
            _on_balanced_test_set,
            "comes from balancing the test set. The clinic's patients will not be balanced.",
        ),
        Mistake(
            lambda d: _outcome(d.test, _threshold_from(d, d.validation))[::-1],
            "has precision first. Give the recall first.",
        ),
    ],
    hints=[
        "On the validation set's ROC curve, .constrained(min_recall=...) has a .threshold.",
        "On the test set's curve, .at(threshold) has .recall and .precision.",
    ],
)

EXERCISES = [drives, sizes, weighted_precision, thinned, oversample, rails, ward]
