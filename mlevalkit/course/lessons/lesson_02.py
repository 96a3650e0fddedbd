"""Exercises on ROC curves and the area under them."""

from typing import Any

import numpy as np

from mlevalkit.course.dice import Dice
from mlevalkit.course.exercise import Calculation, Choice, Decision, Function, Given, Mistake
from mlevalkit.course.lessons.shared import in_listed_order, ranked_table, score_cases, scored_rows
from mlevalkit.measures.areas import auroc
from mlevalkit.measures.binary import Confusion, confusion
from mlevalkit.measures.curves import roc
from mlevalkit.support.inputs import Array


def _draw_reviews(dice: Dice) -> Given:
    table = ranked_table(dice, dice.integer(3, 5), dice.integer(6, 8), ties=False)
    return Given(**vars(table), threshold=float(table.scores[dice.integer(3, 6)]))


def _flagged(d: Given) -> Confusion:
    return confusion(d.labels, d.scores >= d.threshold)


def _point(counts: Confusion) -> list[float]:
    return [counts.fpr, counts.recall]


reviews = Calculation(
    id="02.1",
    draw=_draw_reviews,
    answer=lambda d: _point(_flagged(d)),
    mistakes=[
        Mistake(
            lambda d: _point(_flagged(d))[::-1],
            "has the two rates the wrong way round. An ROC point is (FPR, TPR): across, then up.",
        ),
        Mistake(
            lambda d: _point(confusion(d.labels, d.scores > d.threshold)),
            "leaves out the review whose score equals the threshold. It is flagged too.",
        ),
        Mistake(
            lambda d: [_flagged(d).fp / len(d.labels), _flagged(d).recall],
            "has an FPR that is divided by all the cases. Each rate looks at one class only.",
        ),
        Mistake(
            lambda d: [_flagged(d).fp, _flagged(d).tp],
            "holds counts. An ROC curve plots rates: divide each by the size of its class.",
        ),
        Mistake(
            lambda d: [1 - _flagged(d).precision, _flagged(d).precision],
            "divides by the reviews flagged, as precision does. Both ROC rates start from the "
            "truth.",
        ),
    ],
    hints=[
        "Draw a line through the table just after the score that equals the threshold.",
        "FPR is the flagged share of the genuine reviews. TPR is the flagged share of the fakes.",
    ],
)


def _corners(d: Given) -> tuple[Array, Array]:
    return np.array([0, d.strict_fpr, d.loose_fpr, 1]), np.array([0, d.strict_tpr, d.loose_tpr, 1])


def _area(d: Given, heights: slice) -> float:
    fpr, tpr = _corners(d)
    return float(np.diff(fpr) @ tpr[heights])


LEFT, RIGHT = slice(None, -1), slice(1, None)

traffic_light = Calculation(
    id="02.2",
    draw=lambda dice: Given(
        strict_fpr=dice.hundredths(5, 20, 5),
        strict_tpr=dice.hundredths(40, 65, 5),
        loose_fpr=dice.hundredths(30, 50, 5),
        loose_tpr=dice.hundredths(80, 95, 5),
    ),
    answer=lambda d: (_area(d, LEFT) + _area(d, RIGHT)) / 2,
    mistakes=[
        Mistake(
            lambda d: _area(d, LEFT),
            "is the area under a staircase below the curve. Patients who share a colour are "
            "tied, so each step is a diagonal.",
        ),
        Mistake(
            lambda d: _area(d, RIGHT),
            "is the area under a staircase above the curve, as if the urgent patients came first "
            "within each colour. Tied cases make a diagonal.",
        ),
        Mistake(
            lambda d: np.trapezoid(_corners(d)[1][:3], _corners(d)[0][:3]),
            "stops at the second point. There is one more threshold: the one that flags everyone.",
        ),
    ],
    hints=[
        "Sketch the curve. It has four points, and the question gives the middle two.",
        "Cut the area into three strips. Each is its width times the mean of its two heights.",
    ],
)


def _share_of_pairs(labels: Any, scores: Any, tie: float) -> float:
    labels, scores = np.asarray(labels), np.asarray(scores)
    gaps = np.subtract.outer(scores[labels == 1], scores[labels == 0])
    return float(np.mean(gaps > 0) + tie * np.mean(gaps == 0))


pairs = Calculation(
    id="02.3",
    draw=lambda dice: ranked_table(dice, dice.integer(3, 4), dice.integer(5, 7), ties=True),
    usable=lambda d: auroc(d.labels, d.scores) > 0.6,
    answer=lambda d: auroc(d.labels, d.scores),
    mistakes=[
        Mistake(
            lambda d: _share_of_pairs(d.labels, d.scores, tie=0),
            "gives a tied pair nothing. The model has not got such a pair wrong, nor right.",
        ),
        Mistake(
            lambda d: _share_of_pairs(d.labels, d.scores, tie=1),
            "counts a tied pair as correctly ordered. The model has not ordered it at all.",
        ),
        Mistake(
            lambda d: auroc(d.labels, in_listed_order(d.scores)),
            "splits the ties in the order in which they happen to be listed. No threshold can "
            "separate equal scores.",
        ),
        Mistake(
            lambda d: auroc(d.labels, -d.scores),
            "is the share of pairs in the wrong order. A high score should mean a real signal.",
        ),
    ],
    hints=[
        "Every pair has one positive and one negative. How many pairs are there?",
        "For each positive, count the negatives with a lower score, and add a half for each "
        "negative with the same score.",
    ],
)

area_function = Function(
    id="02.4",
    cases=score_cases,
    answer=auroc,
    mistakes=[
        Mistake(
            lambda labels, scores: _share_of_pairs(labels, scores, tie=0),
            "Your function gives a tied pair nothing. What is a tie worth?",
        ),
        Mistake(
            lambda labels, scores: _share_of_pairs(labels, scores, tie=1),
            "Your function counts a tied pair as correctly ordered. What is a tie worth?",
        ),
        Mistake(
            lambda labels, scores: auroc(labels, in_listed_order(scores)),
            "Your function splits ties by the order of the rows, so shuffling them would change "
            "its result.",
        ),
        Mistake(
            lambda labels, scores: auroc(labels, -scores),
            "Your function counts the pairs in which the negative has the higher score.",
        ),
    ],
    hints=[
        "`scores[labels == 1]` holds the positives' scores.",
        "Use one loop inside another, and add 1, 0.5 or 0 for each pair.",
    ],
)


def _points(labels: Array, scores: Array) -> Array:
    curve = roc(labels, scores)
    return np.column_stack([curve.fpr, curve.tpr])


curve_function = Function(
    id="02.5",
    cases=score_cases,
    answer=_points,
    mistakes=[
        Mistake(
            lambda labels, scores: _points(labels, in_listed_order(scores)),
            "Your function splits ties: it makes a point for each case, not for each distinct "
            "score. No threshold can separate equal scores.",
        ),
        Mistake(
            lambda labels, scores: _points(labels, scores)[1:],
            "Your curve lacks its first point, where nobody is flagged.",
        ),
        Mistake(
            lambda labels, scores: _points(labels, scores)[:, ::-1],
            "Your points are (TPR, FPR). The false positive rate comes first.",
        ),
        Mistake(
            lambda labels, scores: _points(labels, scores) * [np.mean(labels == 0), 1],
            "Your FPR is divided by all the cases, so the curve never reaches (1, 1).",
        ),
        Mistake(
            lambda labels, scores: np.vstack([[0, 0], _points(labels, scores)[:-1]]),
            "Your function flags scores above the threshold only. A score equal to it is flagged "
            "too.",
        ),
    ],
    hints=[
        "`sorted(set(scores), reverse=True)` gives the thresholds.",
        "Start a list with (0, 0). For each threshold, `flagged = scores >= threshold`.",
        "`flagged[labels == 0].mean()` is the flagged share of the negatives.",
    ],
)

hard_labels = Choice(
    id="02.6",
    answer="b",
    options={
        "a": "AUROC depends only on the order of the scores, so any scale will do. Look at what "
        "is passed as the score for each model.",
        "b": "predict returns 0 or 1, so A's curve has one corner, and its ranking within each "
        "group is thrown away. Pass A's decision_function, and compare again.",
        "c": "One test set for both models is what makes a comparison fair. What differs between "
        "the two lines of code?",
        "d": "Each axis of an ROC curve is a rate within one class, so the classes need not be the "
        "same size. What differs between the two lines of code?",
    },
    hints=[
        "What kinds of value do predict and predict_proba return?",
        "How many distinct thresholds does each model's curve get?",
    ],
)


def _draw_grades(dice: Dice) -> Given:
    loans = scored_rows(dice, "german_credit", "logistic", "validation")
    edges = [dice.hundredths(12, 25), dice.hundredths(45, 65)]
    return Given(loans=loans.assign(grade=1 + np.digitize(loans.score, edges)))


grades = Decision(
    id="02.7",
    draw=_draw_grades,
    answer=lambda d: auroc(d.loans.label, d.loans.grade),
    mistakes=[
        Mistake(
            lambda d: auroc(d.loans.label, d.loans.score),
            "is the AUROC of the full score. Keep it for the comparison: the question asks about "
            "the grade.",
        ),
        Mistake(
            lambda d: _share_of_pairs(d.loans.label, d.loans.grade, tie=0),
            "gives nothing to the many pairs that share a grade. What is a tie worth?",
        ),
        Mistake(
            lambda d: auroc(d.loans.label, -d.loans.grade),
            "ranks the grades the wrong way round. The positives are the bad risks, and grade 3 "
            "is the riskiest.",
        ),
    ],
    hints=[
        "A grade is a score like any other. It only has a lot of ties.",
        "Pass the label and grade columns to mk.auroc, or to your own function.",
    ],
)

EXERCISES = [reviews, traffic_light, pairs, area_function, curve_function, hard_labels, grades]
