"""Small sets of labels and scores, and ways to count and order them."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from mlevalkit.measures.binary import Confusion, confusion
from mlevalkit.support.inputs import Array
from mlevalkit_course.questions.dice import Dice

Case = dict[str, Any]


def label_cases(dice: Dice) -> Iterator[Case]:
    """Every pair of label lists up to length 2, then longer ones at random."""
    for size in (1, 2):
        for truth, predicted in product(product((0, 1), repeat=size), repeat=2):
            yield {"y_true": list(truth), "y_pred": list(predicted)}
    for size in [3, 4, 5, 6, 9, 14] * 8:
        yield {name: [dice.integer(0, 1) for _ in range(size)] for name in ("y_true", "y_pred")}


def score_cases(dice: Dice) -> Iterator[Case]:
    """Labels of both classes with unsorted scores: ties, 0 and 1, and negative scores too."""
    for size in (2, 3):
        for labels in product((0, 1), repeat=size):
            if 0 < sum(labels) < size:
                for scores in product((0.8, 0.3), repeat=size):
                    yield {"labels": list(labels), "scores": list(scores)}
    for levels in ([0.0, 0.5, 1.0], [-2.5, -1.0, 0.0, 3.0], [n / 100 for n in range(100)]):
        for size in [3, 4, 5, 7, 12] * 3:
            positives = dice.integer(1, size - 1)
            yield {
                "labels": dice.shuffled([1] * positives + [0] * (size - positives)),
                "scores": [dice.pick(levels) for _ in range(size)],
            }


def ranked_table(dice: Dice, positives: int, negatives: int, *, ties: bool) -> tuple[Array, Array]:
    """Falling scores, and their labels, with the positives tending to come first."""
    size = positives + negatives
    levels = [n / 100 for n in range(5, 100, 10 if ties else 5)]
    scores = [dice.pick(levels) for _ in range(size)] if ties else dice.shuffled(levels)[:size]
    labels = [1] * positives + [0] * negatives
    labels.sort(key=lambda label: dice.integer(0, 100) - 30 * label)
    return np.array(sorted(scores, reverse=True)), np.array(labels)


def staircase(labels: Any, scores: Any) -> str:
    """The ROC curve as a `Path` is typed. Tied cases make one straight line.

    >>> staircase([1, 0, 1, 0], [0.9, 0.5, 0.5, 0.1])
    'U(UR)R'
    """
    labels, scores = np.asarray(labels), np.asarray(scores)
    tied = (labels[scores == score] for score in np.unique(scores)[::-1])
    lines = ("U" * each.sum() + "R" * (1 - each).sum() for each in tied)
    return "".join(f"({steps})" if len(set(steps)) > 1 else steps for steps in lines)


def counts_at(cases: Any, threshold: float) -> Confusion:
    return confusion(cases.label, cases.score >= threshold)


def in_listed_order(scores: Any) -> Array:
    """Scores with every tie split: of two equal scores, the one listed first becomes higher."""
    return -np.argsort(np.argsort(-np.asarray(scores), kind="stable"))


def untied(scores: Array, by: Array) -> Array:
    """Scores with every tie split: of two equal scores, the one with more of `by` is higher."""
    return np.argsort(np.lexsort((by, scores)))
