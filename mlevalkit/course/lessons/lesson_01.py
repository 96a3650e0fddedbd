"""Exercises on the confusion matrix."""

from typing import Any

import numpy as np

from mlevalkit.course.dice import Dice
from mlevalkit.course.exercise import Calculation, Choice, Decision, Function, Given, Mistake
from mlevalkit.course.lessons.shared import label_cases, scored_rows
from mlevalkit.measures.binary import Confusion, confusion

inbox = Calculation(
    id="01.1",
    draw=lambda dice: Given(
        messages=dice.integer(300, 500, 10),
        caught=dice.integer(40, 90),
        missed=dice.integer(15, 35),
        wrongly_binned=dice.integer(3, 12),
    ),
    answer=lambda d: d.caught / (d.caught + d.wrongly_binned),
    mistakes=[
        Mistake(
            lambda d: d.caught / (d.caught + d.missed),
            "is the recall: you divided by the actual positives. Which cases does precision "
            "look at?",
        ),
        Mistake(
            lambda d: 1 - (d.missed + d.wrongly_binned) / d.messages,
            "is the accuracy, which looks at every message. Precision looks only at some.",
        ),
        Mistake(
            lambda d: d.caught / d.messages,
            "divides by all the messages. Most of them never went near the spam folder.",
        ),
        Mistake(
            lambda d: d.wrongly_binned / (d.caught + d.wrongly_binned),
            "is the share of the spam folder that should not be there. Precision counts the "
            "part that should.",
        ),
    ],
    hints=[
        "Precision asks: when the filter says spam, how often is it right?",
        "Count everything in the spam folder, rightly there or not. That is the denominator.",
    ],
)


def _draw_welds(dice: Dice) -> Given:
    pairs = [(1, 1), (1, 0), (0, 1), (0, 0)]
    counts = [dice.integer(2, 4), dice.integer(1, 3), dice.integer(1, 4), dice.integer(4, 7)]
    truth, predicted = np.array(dice.shuffled(np.repeat(pairs, counts, axis=0).tolist())).T
    return Given(truth=truth, predicted=predicted)


def _matrix(d: Given, truth: str, positive_first: bool) -> Any:
    return confusion(d.truth, d.predicted).matrix(truth, positive_first)


welds = Calculation(
    id="01.2",
    draw=_draw_welds,
    answer=lambda d: _matrix(d, "rows", positive_first=False),
    mistakes=[
        Mistake(
            lambda d: _matrix(d, "columns", positive_first=False),
            "is transposed: your rows are the predictions. scikit-learn gives each true class "
            "a row.",
        ),
        Mistake(
            lambda d: _matrix(d, "rows", positive_first=True),
            "has the right counts, with the positive class first. scikit-learn sorts the "
            "labels, so which comes first?",
        ),
        Mistake(
            lambda d: _matrix(d, "columns", positive_first=True),
            "has the right counts in the layout of many medical books: truth in columns, "
            "positive first. scikit-learn differs on both points.",
        ),
    ],
    tolerance=0,
    share=False,
    hints=[
        "Go through the welds one at a time, and keep a tally of TP, FN, FP and TN.",
        "In scikit-learn, row i and column j counts the cases with truth i and prediction j.",
        "The first row holds the sound welds: those passed, then those flagged.",
    ],
)

scanner = Calculation(
    id="01.3",
    draw=lambda dice: Given(
        tp=dice.integer(30, 60),
        fp=dice.integer(70, 140),
        fn=dice.integer(4, 15),
        tn=dice.integer(400, 700),
    ),
    answer=lambda d: d.fp / (d.fp + d.tn),
    mistakes=[
        Mistake(
            lambda d: d.fp / (d.tp + d.fp + d.fn + d.tn),
            "divides the false positives by all the cases. A bag with a banned item can never "
            "be a false positive, so should it be in the denominator?",
        ),
        Mistake(
            lambda d: d.fp / (d.fp + d.tp),
            "is the share of alarms that are false, which is 1 - precision. The false positive "
            "rate starts from the truth, not from the alarm.",
        ),
        Mistake(
            lambda d: d.fn / (d.fn + d.tn),
            "comes from reading the matrix transposed. In this table the rows are what the "
            "scanner said.",
        ),
        Mistake(
            lambda d: d.tn / (d.fp + d.tn),
            "is the specificity: the harmless bags that were let through. You want the others.",
        ),
        Mistake(
            lambda d: d.fn / (d.fn + d.tp),
            "is the false negative rate: the share of banned items that were missed.",
        ),
    ],
    hints=[
        "Label the four cells TP, FP, FN and TN first. Read the headings: where is the truth?",
        "The false positive rate is the share of the actual negatives that set off an alarm.",
    ],
)

npv = Function(
    id="01.4",
    cases=label_cases,
    answer=lambda truth, predicted: confusion(truth, predicted).npv,
    mistakes=[
        Mistake(
            lambda truth, predicted: confusion(truth, predicted).specificity,
            "Your function gives the specificity: it divides by the actual negatives. NPV starts "
            "from what was predicted.",
        ),
        Mistake(
            lambda truth, predicted: confusion(truth, predicted).precision,
            "Your function gives the precision. NPV asks the same question of the other "
            "prediction.",
        ),
        Mistake(
            lambda truth, predicted: np.nan_to_num(confusion(truth, predicted).npv),
            "Nearly: your function gives 0 when nothing is predicted negative. That would mean "
            '"every all-clear was wrong", but none was given.',
        ),
        Mistake(
            lambda truth, predicted: np.mean((truth == 0) & (predicted == 0)),
            "Your function divides the true negatives by all the cases.",
        ),
    ],
    hints=[
        "NPV asks: when the model says negative, how often is it right?",
        "`y_true[y_pred == 0]` holds the truth about the cases that were given the all-clear.",
        'If that array is empty, return float("nan"). Otherwise find its share of zeros.',
    ],
)

leaflet = Calculation(
    id="01.5",
    draw=lambda dice: Given(
        patients=dice.integer(2000, 6000, 1000),
        ill=dice.integer(200, 500, 100),
        sensitivity=dice.hundredths(70, 92),
        accuracy=dice.hundredths(86, 94),
    ),
    usable=lambda d: (1 - d.accuracy) * d.patients > (1 - d.sensitivity) * d.ill + 20,
    answer=lambda d: (1 - d.accuracy) * d.patients - (1 - d.sensitivity) * d.ill,
    mistakes=[
        Mistake(
            lambda d: (1 - d.accuracy) * d.patients,
            "is the number of errors of both kinds. Some of those are ill people who were missed.",
        ),
        Mistake(
            lambda d: (1 - d.sensitivity) * d.ill,
            "is the number of false negatives. It is a useful step: what are the other errors?",
        ),
        Mistake(
            lambda d: (1 - d.accuracy) * (d.patients - d.ill),
            "treats the accuracy as if it were the specificity. Accuracy is about all the "
            "patients, ill and healthy together.",
        ),
        Mistake(
            lambda d: (1 - d.sensitivity) * (d.patients - d.ill),
            "applies the sensitivity to the healthy. It says nothing about them.",
        ),
    ],
    tolerance=0,
    share=False,
    hints=[
        "Draw an empty two-by-two table, and fill in the row of the ill from the sensitivity.",
        "The accuracy tells you how many errors there were in all: FN + FP.",
    ],
)

pumps = Choice(
    id="01.6",
    answer="c",
    options={
        "a": "More readings make a figure steadier. They cannot make it a measure of anything "
        "but the kind of case that was measured. Which cases were those?",
        "b": "With about as many faulty pumps as sound ones, always giving one answer scores "
        "near 50%, so the baseline does not explain 98%. Look at the order of the steps.",
        "c": "The model was trained on the very readings that it had got wrong, and then tested "
        "on them. That measures memory. The honest figure for the new model needs fresh readings.",
        "d": "Reading the errors is a good habit, and by itself it changes neither the model nor "
        "its score. What did the team do with them next?",
    },
    hints=[
        "A test set stands in for cases that the model has never met.",
        "Follow one misclassified test reading through the story. Where does it end up?",
    ],
)


def _draw_clinic(dice: Dice) -> Given:
    cases = scored_rows(dice, "hypothyroid", "logistic", "validation")
    cases["strict"] = (cases.score >= dice.hundredths(40, 60)).astype(int)
    cases["eager"] = (cases.score >= dice.hundredths(4, 10)).astype(int)
    return Given(patients=cases.drop(columns="score"))


def _rule(d: Given, name: str) -> Confusion:
    return confusion(d.patients.label, d.patients[name])


def _alarms_per_patient_found(d: Given) -> float:
    eager, strict = _rule(d, "eager"), _rule(d, "strict")
    return (eager.fp - strict.fp) / (eager.tp - strict.tp)


clinic = Decision(
    id="01.7",
    draw=_draw_clinic,
    answer=_alarms_per_patient_found,
    mistakes=[
        Mistake(
            lambda d: 1 / _alarms_per_patient_found(d),
            "is upside down: it is the extra patients found for each extra false alarm.",
        ),
        Mistake(
            lambda d: _rule(d, "eager").fp / _rule(d, "eager").tp,
            "is the eager rule's average. The strict rule finds most of those patients anyway: "
            "count only what the switch changes.",
        ),
        Mistake(
            lambda d: _alarms_per_patient_found(d) + 1,
            "counts every extra patient flagged, the ill among them. Only the healthy ones are "
            "false alarms.",
        ),
    ],
    share=False,
    hints=[
        'mk.confusion(patients["label"], patients["eager"]) counts the four cells for one rule.',
        "Subtract the two rules' FP, and subtract their TP. Then divide one by the other.",
    ],
)

EXERCISES = [inbox, welds, scanner, npv, leaflet, pumps, clinic]
