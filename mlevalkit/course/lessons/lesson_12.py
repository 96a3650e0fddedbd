"""Exercises on evaluating a model from start to finish."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlevalkit.course.dice import Dice
from mlevalkit.course.exercise import Calculation, Choice, Decision, Function, Given, Mistake
from mlevalkit.course.lessons.shared import Case, counts_at, counts_of
from mlevalkit.measures.base_rates import precision_at
from mlevalkit.measures.curves import roc
from mlevalkit.support.inputs import Array


def _draw_matrix(dice: Dice) -> Given:
    return Given(
        tp=dice.integer(30, 60),
        fn=dice.integer(20, 40),
        fp=dice.integer(6, 18),
        tn=dice.integer(700, 950, 10),
    )


errors_removed = Calculation(
    id="12.1",
    draw=_draw_matrix,
    answer=lambda d: 1 - (d.fp + d.fn) / (d.tp + d.fn),
    mistakes=[
        Mistake(lambda d: counts_of(d).accuracy, "is the accuracy, which ignores the baseline."),
        Mistake(
            lambda d: counts_of(d).recall,
            "is the recall. The model also makes errors that the baseline never makes.",
        ),
        Mistake(
            lambda d: (d.tp - d.fp) / counts_of(d).total,
            "is the gain in accuracy. Divide by the baseline's errors, not by all cases.",
        ),
    ],
    hints=["Which cases does the baseline get wrong?", "Count the errors of each, and compare."],
)


def _draw_sample(dice: Dice) -> Given:
    tp, fp = dice.integer(150, 185), dice.integer(8, 24)
    return Given(tp=tp, fn=200 - tp, fp=fp, tn=200 - fp, prevalence=dice.hundredths(2, 6))


in_use = Calculation(
    id="12.2",
    draw=_draw_sample,
    answer=lambda d: precision_at(d.prevalence, counts_of(d).tpr, counts_of(d).fpr),
    mistakes=[
        Mistake(
            lambda d: counts_of(d).precision, "is the precision in the file, where half are faulty."
        ),
        Mistake(
            lambda d: d.prevalence * d.tp / (d.prevalence * d.tp + d.fp),
            "counts false alarms among all the boards. Only the sound ones can raise one.",
        ),
        Mistake(lambda d: counts_of(d).recall, "is the recall, which prevalence leaves alone."),
    ],
    hints=[
        "Which two rates carry over from the file to the factory?",
        "Picture a day's boards, and count the true alarms and the false ones.",
    ],
)


def _grouped_cases(dice: Dice) -> Iterator[Case]:
    for size in [2, 3, 4, 6, 9, 14] * 8:
        yield {
            "labels": dice.shuffled([1] + [dice.integer(0, 1) for _ in range(size - 1)]),
            "flagged": [dice.integer(0, 1) for _ in range(size)],
            "groups": [dice.integer(1, 3) for _ in range(size)],
        }


def _recalls(labels: Array, flagged: Array, groups: Array) -> list[float]:
    return [flagged[(groups == group) & (labels == 1)].mean() for group in set(groups[labels == 1])]


def _lowest_with_zeros(labels: Array, flagged: Array, groups: Array) -> float:
    some_group_lacks_positives = set(groups) != set(groups[labels == 1])
    return 0 if some_group_lacks_positives else min(_recalls(labels, flagged, groups))


worst_group = Function(
    id="12.3",
    cases=_grouped_cases,
    answer=lambda *columns: min(_recalls(*columns)),
    mistakes=[
        Mistake(
            _lowest_with_zeros,
            "Your function gives a group with no positives a recall of 0. It has none: skip it.",
        ),
        Mistake(
            lambda labels, flagged, groups: flagged[labels == 1].mean(),
            "That is the recall of all the cases together. Work it out for each group.",
        ),
        Mistake(
            lambda *columns: np.mean(_recalls(*columns)),
            "That is the mean over the groups, which can hide the one that is served worst.",
        ),
    ],
    hints=[
        "For one group, pick out the rows that are in it and are positive.",
        "The mean of `flagged` over those rows is its recall, if there are any such rows.",
    ],
)

inverted = Choice(
    id="12.4",
    answer="b",
    options={
        "a": "Guessing gives an AUROC near one half, and this interval is nowhere near that. "
        "The scores know a great deal. About what?",
        "b": "scikit-learn sorts the classes, so column 1 is the probability of 'stayed'. Take "
        "the column that model.classes_ gives for 'left'.",
        "c": "AUROC compares positives with negatives, so their numbers do not shift it.",
        "d": "AUROC is taken over every threshold. Moving one cannot change it.",
    },
    hints=[
        "What would the AUROC be if the order of the scores were reversed?",
        "In what order does scikit-learn put the columns of predict_proba?",
    ],
)

many_groups = Choice(
    id="12.5",
    answer="c",
    options={
        "a": "Precision has its own interval in each branch, and the same trouble would follow. "
        "How was this branch picked?",
        "b": "A wrong average is not the problem, and subgroups are worth looking at. Think about "
        "how many were looked at.",
        "c": "Each interval misses one time in twenty, so among forty equal branches about two "
        "will stand out. Treat it as a lead, and check it on new cases.",
        "d": "Wilson's interval suits a share of a few dozen cases. Each one may be right, and "
        "the conclusion still wrong.",
    },
    hints=[
        "Suppose that the model is equally good in every branch. What would the table look like?",
        "How often does a 95% interval miss?",
    ],
)


def _draw_project(dice: Dice) -> Given:
    from mlevalkit import datasets

    table = datasets.scores("hypothyroid").rename(columns={"logistic": "score"})
    table["sex"] = datasets.hypothyroid()["sex"]
    validation, test = (
        dice.rows(table.loc[table["part"] == part, ["label", "score", "sex"]])
        for part in ("validation", "test")
    )
    return Given(validation=validation, test=test, cost_fn=dice.integer(10, 40))


def _cost(d: Given, chosen_on: Any, measured_on: Any) -> float:
    threshold = roc(chosen_on.label, chosen_on.score).best(1, d.cost_fn).threshold
    return counts_at(measured_on, threshold).cost(1, d.cost_fn)


capstone = Decision(
    id="12.6",
    draw=_draw_project,
    answer=lambda d: _cost(d, d.validation, d.test),
    mistakes=[
        Mistake(
            lambda d: _cost(d, d.test, d.test),
            "is the cheapest cost with hindsight: its threshold was chosen on the test cases.",
        ),
        Mistake(
            lambda d: _cost(d, d.validation, d.validation),
            "is the cost on the cases that chose the threshold. Measure it on the others.",
        ),
        Mistake(
            lambda d: counts_at(d.test, 0.5).cost(1, d.cost_fn),
            "is the cost at the default threshold, which takes no notice of the prices.",
        ),
    ],
    share=False,
    hints=[
        "One table chooses the threshold, and the other measures it.",
        "Use mk.roc(...).best on the first, then mk.confusion(...).cost on the second.",
    ],
)

EXERCISES = [errors_removed, in_use, worst_group, inverted, many_groups, capstone]
