"""Exercises on cross-validation."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mlevalkit.course.dice import Dice
from mlevalkit.course.exercise import Calculation, Choice, Decision, Function, Given, Mistake
from mlevalkit.course.lessons.shared import Case
from mlevalkit.measures.curves import roc
from mlevalkit.support.inputs import Array

# Given which rows are held out, says which rows a rule is learned from.
Learner = Callable[[Array], Array]

budget = Calculation(
    id="07.1",
    draw=lambda dice: Given(
        rows=dice.integer(400, 1600, 40), k=dice.pick([4, 5, 8, 10]), repeats=dice.integer(2, 6)
    ),
    answer=lambda d: [d.k * d.repeats, d.rows - d.rows / d.k],
    mistakes=[
        Mistake(
            lambda d: [d.k * d.repeats, d.rows / d.k],
            "trains each model on one fold. That is the part that is held out.",
        ),
        Mistake(
            lambda d: [d.k * d.repeats, d.rows],
            "trains each model on every row, which leaves nothing unseen to test it on.",
        ),
        Mistake(
            lambda d: [d.k, d.rows - d.rows / d.k],
            "counts one round. Every new shuffle needs new models.",
        ),
        Mistake(
            lambda d: [d.repeats, d.rows - d.rows / d.k],
            "counts one model a round. A model that was trained on a fold cannot be tested on it.",
        ),
    ],
    tolerance=0,
    share=False,
    hints=[
        "In one round, every fold is held out once, and a fresh model is trained each time.",
        "That model is trained on all the folds but one.",
    ],
)

memoriser = Calculation(
    id="07.2",
    draw=lambda dice: Given(repeated=dice.hundredths(20, 45), routine=dice.hundredths(60, 80)),
    answer=lambda d: d.repeated + (1 - d.repeated) * d.routine,
    mistakes=[
        Mistake(
            lambda d: d.routine,
            "is what it scores on tickets that it has never seen. Some of these it has.",
        ),
        Mistake(
            lambda d: d.repeated,
            "counts every new ticket as an error. Its fixed guess is often right.",
        ),
        Mistake(
            lambda d: d.repeated + (1 - d.repeated) / 2,
            "has it toss a coin on new tickets. It always gives the more common answer.",
        ),
        Mistake(lambda d: 1, "is its accuracy on the training set. Most test tickets are new."),
    ],
    hints=[
        "Split the test set in two: the copies and the new tickets.",
        "Find the accuracy on each part, and weight it by that part's share.",
    ],
)


def _draw_alerts(dice: Dice) -> Given:
    flagged = dice.shuffled([dice.integer(1, 2), *(dice.integer(8, 20) for _ in range(3))])
    right = [count if count <= 2 else dice.integer(3, count // 2 + 1) for count in flagged]
    return Given(tp=np.array(right), fp=np.array(flagged) - right)


def _mean_of_folds(d: Given) -> float:
    return float(np.mean(d.tp / (d.tp + d.fp)))


def _pooled(d: Given) -> float:
    return float(d.tp.sum() / (d.tp + d.fp).sum())


two_averages = Calculation(
    id="07.3",
    draw=_draw_alerts,
    answer=lambda d: [_mean_of_folds(d), _pooled(d)],
    mistakes=[
        Mistake(
            lambda d: [_pooled(d), _mean_of_folds(d)],
            "has the two the wrong way round. Pooling adds up the counts before it divides.",
        ),
        Mistake(
            lambda d: [_mean_of_folds(d)] * 2,
            "gives the mean of the folds twice. To pool, add up the counts first, then divide.",
        ),
        Mistake(
            lambda d: [_pooled(d)] * 2,
            "gives the pooled precision twice. Averaging the counts is pooling too: for the "
            "mean of the folds, divide within each fold first.",
        ),
    ],
    hints=[
        "For the first number, work out four precisions and take their mean.",
        "For the second, treat the four folds as one test set.",
    ],
)


def _fold_cases(dice: Dice) -> Iterator[Case]:
    for size in [2, 3, 4, 5, 7, 12] * 8:
        labels = [dice.pick([0, 0, 1]) for _ in range(size)]
        yield {"labels": labels, "k": dice.integer(2, min(size, 4))}


def _restarting(labels: Array, k: int) -> Array:
    places: Array = np.where(labels, np.cumsum(labels), np.cumsum(1 - labels)) - 1
    return places % k


def _dealt(labels: Array, k: int) -> Array:
    places: Array = np.argsort(np.argsort(-labels, kind="stable"))
    return places % k


stratify = Function(
    id="07.4",
    cases=_fold_cases,
    answer=_dealt,
    mistakes=[
        Mistake(
            lambda labels, k: np.arange(len(labels)) % k,
            "Your function deals the rows without looking at their labels, so one fold could get "
            "every positive.",
        ),
        Mistake(
            _restarting,
            "Your function goes back to fold 0 for the negatives, so the first folds grow too "
            "large. Carry on from where the positives stopped.",
        ),
        Mistake(
            lambda labels, k: _dealt(1 - labels, k),
            "Your folds are stratified, but you dealt the negatives first. Start with the "
            "positives.",
        ),
        Mistake(
            lambda labels, k: _dealt(labels, k) + 1, "Nearly: number the folds from 0, not from 1."
        ),
    ],
    tolerance=0,
    hints=[
        "Make one list of row numbers: the positives' rows, then the negatives'.",
        "The row at place i of that list goes to fold i % k. Store that at the row's own position.",
    ],
)


def _validation_cases(dice: Dice) -> Iterator[Case]:
    for case in _fold_cases(dice):
        folds = [row % case["k"] for row in range(len(case["labels"]))]
        yield {"labels": case["labels"], "folds": dice.shuffled(folds)}


def _hits(labels: Array, folds: Array, learn_from: Learner) -> list[Array]:
    masks = [folds == fold for fold in np.unique(folds)]
    return [labels[held] == (labels[learn_from(held)].mean() > 0.5) for held in masks]


def _mean_accuracy(learn_from: Learner) -> Callable[[Array, Array], Any]:
    return lambda labels, folds: np.mean([fold.mean() for fold in _hits(labels, folds, learn_from)])


baseline = Function(
    id="07.5",
    cases=_validation_cases,
    answer=_mean_accuracy(np.logical_not),
    mistakes=[
        Mistake(
            _mean_accuracy(np.ones_like),
            "Your function finds the majority among all the rows, so the held-out labels leak "
            "into training.",
        ),
        Mistake(
            _mean_accuracy(np.copy),
            "Your function finds the majority in the held-out fold itself: it trains on the test "
            "rows.",
        ),
        Mistake(
            lambda labels, folds: np.concatenate(_hits(labels, folds, np.logical_not)).mean(),
            "Your function pools the predictions. That is a fair estimate too, but the question "
            "asks for the mean of the folds' accuracies.",
        ),
        Mistake(
            lambda labels, folds: _mean_accuracy(np.logical_not)(1 - labels, folds),
            "Nearly: when the training rows are split evenly, your function predicts 1.",
        ),
    ],
    hints=[
        "For each fold, `labels[folds != fold]` is the training set.",
        "The prediction is 1 if the mean of those labels is above 0.5. Score it on the other rows.",
    ],
)

backwards = Choice(
    id="07.6",
    answer="d",
    options={
        "a": "Leave-one-out trains on all the rows but one, which is more than any other split "
        "does. And too little data would pull AUROC towards 0.5, not far below it.",
        "b": "A single held-out patient has no pair to be ranked against, so a fold has no AUROC "
        "to average. But you are looking in the right place: how were the folds combined?",
        "c": "Each patient was scored by a model that had never seen them, so the model has not "
        "memorised them. Think about how the 40 training sets differ from each other.",
        "d": "Holding out a positive leaves fewer positives to train on, so that model scores "
        "everyone a little lower. With a weak signal this shift decides the pooled ranking. Use "
        "stratified folds, and work out AUROC within each.",
    },
    hints=[
        "What share of the training set relapsed when a patient who relapsed is held out? And "
        "when one who did not is?",
        "Imagine a model that only ever predicts its training set's prevalence.",
    ],
)


def _draw_laboratory(dice: Dice) -> Given:
    from mlevalkit import datasets

    patients = dice.rows(datasets.hypothyroid()[["tsh", "label"]].dropna())
    order = np.array(dice.shuffled(range(len(patients))))
    folds = np.empty_like(order)
    folds[order] = _dealt(patients.label.to_numpy()[order], 5)
    return Given(patients=patients.assign(fold=folds), cost_fn=dice.integer(4, 12))


def _total_cost(learn_from: Learner) -> Callable[[Given], float]:
    def total(d: Given) -> float:
        tsh, labels, folds = (d.patients[name].to_numpy() for name in ("tsh", "label", "fold"))
        cost = 0
        for fold in np.unique(folds):
            held = folds == fold
            rows = learn_from(held)
            flagged = tsh[held] >= roc(labels[rows], tsh[rows]).best(1, d.cost_fn).threshold
            cost += np.where(labels[held], d.cost_fn * ~flagged, flagged).sum()
        return float(cost)

    return total


laboratory = Decision(
    id="07.7",
    draw=_draw_laboratory,
    answer=_total_cost(np.logical_not),
    mistakes=[
        Mistake(
            _total_cost(np.ones_like),
            "comes from one cut-off chosen on all the patients, who then also judge it. Choose "
            "afresh for each fold, without that fold.",
        ),
        Mistake(
            _total_cost(np.copy),
            "comes from choosing each cut-off on the held-out fold itself. Choose it on the other "
            "four.",
        ),
        Mistake(
            lambda d: _total_cost(np.logical_not)(d) / 5,
            "is the mean cost of a fold. The question asks for the total over all five.",
        ),
    ],
    tolerance=0,
    share=False,
    hints=[
        'For each fold, patients[patients["fold"] != fold] is the training set.',
        "TSH is the score: mk.roc(label, tsh).best(cost_fp=1, cost_fn=...) has a .threshold.",
        "Apply that threshold to the held-out fold, and add FP + cost_fn × FN to a running total.",
    ],
)

EXERCISES = [budget, memoriser, two_averages, stratify, baseline, backwards, laboratory]
