"""Exercises on base rates and precision-recall curves."""

from typing import Any

import numpy as np

from mlevalkit.course.dice import Dice
from mlevalkit.course.exercise import Calculation, Choice, Decision, Function, Given, Mistake
from mlevalkit.course.lessons.shared import (
    counts_at,
    in_listed_order,
    ranked_table,
    score_cases,
    scored_rows,
)
from mlevalkit.measures.areas import auroc, average_precision
from mlevalkit.measures.base_rates import precision_at
from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.curves import precision_recall
from mlevalkit.support.inputs import Array

essays = Calculation(
    id="04.1",
    draw=lambda dice: Given(
        one_in=dice.pick([40, 50, 80, 100, 125, 200]),
        tpr=dice.hundredths(85, 98),
        fpr=dice.hundredths(2, 6),
    ),
    answer=lambda d: precision_at(1 / d.one_in, d.tpr, d.fpr),
    mistakes=[
        Mistake(
            lambda d: d.tpr,
            "is the recall: the chance of a flag, given a copied essay. The question runs the "
            "other way.",
        ),
        Mistake(
            lambda d: 1 - d.fpr,
            "is the specificity. A small rate of false alarms among very many honest essays can "
            "still be most of the alarms.",
        ),
        Mistake(
            lambda d: d.tpr / (d.tpr + d.fpr),
            "would be right if half of all essays were copied. The base rate is missing.",
        ),
        Mistake(
            lambda d: d.tpr / (d.fpr * (d.one_in - 1)),
            "divides the true alarms by the false ones. Divide by all the alarms.",
        ),
    ],
    hints=[
        "Imagine 100,000 essays. How many are copied, and how many are honest?",
        "Count the flags in each group. What share of all the flags comes from the first?",
    ],
)


def _true_alarms(d: Given) -> float:
    return float(d.payments / d.one_in * d.tpr)


payments = Calculation(
    id="04.2",
    draw=lambda dice: Given(
        payments=1_000_000,
        one_in=dice.pick([250, 400, 500, 800, 1000, 2000]),
        tpr=dice.hundredths(60, 90, 5),
        precision=dice.hundredths(20, 40, 5),
    ),
    answer=lambda d: _true_alarms(d) * (1 / d.precision - 1) / (d.payments * (1 - 1 / d.one_in)),
    mistakes=[
        Mistake(
            lambda d: 1 - d.precision,
            "is the share of alerts that may be false. The FPR is a share of the honest payments.",
        ),
        Mistake(
            lambda d: (1 / d.precision - 1) / (d.one_in - 1),
            "assumes that every fraud is caught. Fewer true alerts leave room for fewer false "
            "ones.",
        ),
        Mistake(
            lambda d: d.tpr / d.precision / (d.one_in - 1),
            "counts all the alerts as false ones. Take the true alerts away first.",
        ),
        Mistake(
            lambda d: d.tpr * (1 - d.precision) / (d.one_in - 1),
            "takes the false alerts as a share of the true alerts. They are that share of all "
            "the alerts.",
        ),
    ],
    hints=[
        "How many true alerts are there in a day?",
        "At the precision asked for, how many alerts may there be in all? The rest are false.",
        "Divide the false alerts by the number of honest payments.",
    ],
)


def _under_straight_lines(labels: Array, scores: Array) -> float:
    curve = precision_recall(labels, scores)
    return float(np.trapezoid([1, *curve.precision], [0, *curve.recall]))


def _mean_of_all_precisions(labels: Array, scores: Array) -> float:
    return float(np.mean(precision_recall(labels, scores).precision))


search = Calculation(
    id="04.3",
    draw=lambda dice: ranked_table(dice, dice.integer(3, 4), dice.integer(6, 8), ties=False),
    answer=lambda d: average_precision(d.labels, d.scores),
    mistakes=[
        Mistake(
            lambda d: _mean_of_all_precisions(d.labels, d.scores),
            "averages the precision at every row. Only the rows at which recall rises count.",
        ),
        Mistake(
            lambda d: _under_straight_lines(d.labels, d.scores),
            "joins the points with straight lines. Average precision uses steps.",
        ),
        Mistake(
            lambda d: auroc(d.labels, d.scores),
            "is the area under the ROC curve, not under the precision-recall curve.",
        ),
        Mistake(
            lambda d: average_precision(d.labels, d.scores) * d.labels.mean(),
            "divides by the number of rulings. How many precisions did you add up?",
        ),
    ],
    hints=[
        "Read down the list, and stop at each relevant ruling.",
        "At each stop, note the share of the rulings so far that are relevant. Take the mean.",
    ],
)

area_function = Function(
    id="04.4",
    cases=score_cases,
    answer=average_precision,
    mistakes=[
        Mistake(
            lambda labels, scores: average_precision(labels, in_listed_order(scores)),
            "Your function splits ties by the order of the rows. Cases with equal scores are "
            "flagged together.",
        ),
        Mistake(
            _mean_of_all_precisions,
            "Your function gives every threshold the same weight. Each should count by the recall "
            "that it adds.",
        ),
        Mistake(
            _under_straight_lines,
            "Your function joins the points with straight lines. Average precision uses steps.",
        ),
    ],
    hints=[
        "Each positive adds the same amount of recall, so you need one precision per positive.",
        "For a positive with score s, take the precision among the cases with `scores >= s`.",
    ],
)

halfway = Calculation(
    id="04.5",
    draw=lambda dice: Given(
        positives=100,
        strict_tp=dice.integer(16, 30, 2),
        strict_fp=dice.integer(2, 8, 2),
        loose_tp=dice.integer(70, 90, 2),
        loose_fp=dice.integer(400, 900, 20),
    ),
    answer=lambda d: (
        (d.strict_tp + d.loose_tp) / (d.strict_tp + d.loose_tp + d.strict_fp + d.loose_fp)
    ),
    mistakes=[
        Mistake(
            lambda d: np.mean(
                [d.strict_tp / (d.strict_tp + d.strict_fp), d.loose_tp / (d.loose_tp + d.loose_fp)]
            ),
            "lies on the straight line between the two precision-recall points. Counts mix in a "
            "straight line, but their ratio does not.",
        ),
        Mistake(
            lambda d: (d.strict_tp + d.loose_tp) / 2 / d.positives,
            "is the mixture's recall. Its precision needs the false alarms too.",
        ),
        Mistake(
            lambda d: (d.strict_tp + d.loose_tp) / (d.strict_fp + d.loose_fp),
            "divides the true alarms by the false ones. Divide by all the alarms.",
        ),
    ],
    hints=[
        "Work with counts. On average, how many true alarms does the mixture raise?",
        "It also raises half of each setting's false alarms. Now form the precision.",
    ],
)

two_hospitals = Choice(
    id="04.6",
    answer="a",
    options={
        "a": "Precision falls with prevalence even when the model treats each class exactly as "
        "before, and the unchanged ROC curve suggests that it does. Average precisions compare "
        "models only at the same prevalence.",
        "b": "Neither measure is the right one everywhere. The low precision is real, and the "
        "family doctors will feel it. The question is what caused it.",
        "c": "Dropping healthy patients would raise the figure, and make it describe a practice "
        "that does not exist. The doctors would still meet all those false alarms.",
        "d": "If the model ranked these patients worse, the ROC curve would have dropped too. "
        "What else differs between the two places?",
    },
    hints=[
        "What is the average precision of random guessing in each place?",
        "Which of the two curves depends on how common the positives are?",
    ],
)


def _draw_screening(dice: Dice) -> Given:
    return Given(
        samples=scored_rows(dice, "breast_cancer", "forest", "test"),
        threshold=dice.hundredths(20, 45, 5),
        prevalence=dice.integer(5, 15) / 1000,
    )


def _measured(d: Given) -> Confusion:
    return counts_at(d.samples, d.threshold)


def _precision_with(d: Given, fpr: float) -> Any:
    return precision_at(d.prevalence, _measured(d).recall, fpr)


screening = Decision(
    id="04.7",
    draw=_draw_screening,
    answer=lambda d: _precision_with(d, _measured(d).fpr),
    mistakes=[
        Mistake(
            lambda d: _measured(d).precision,
            "is the precision in this data, where more than a third of the samples are "
            "malignant. It does not carry over. Which two rates do?",
        ),
        Mistake(
            lambda d: _precision_with(d, _measured(d).fp / _measured(d).total),
            "comes from an FPR that is divided by all the samples, not by the benign ones.",
        ),
        Mistake(
            lambda d: _measured(d).precision * d.prevalence / _measured(d).prevalence,
            "shrinks the precision in proportion to the prevalence. Go back to the two rates, and "
            "count true and false alarms.",
        ),
    ],
    hints=[
        "Measure the TPR and the FPR at the threshold. Those describe the model.",
        "Combine them with the new prevalence as in exercise 04.1, or with mk.precision_at.",
    ],
)

EXERCISES = [essays, payments, search, area_function, halfway, two_hospitals, screening]
