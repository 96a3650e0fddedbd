"""Exercises on thresholds and costs."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlevalkit.course.dice import Dice
from mlevalkit.course.exercise import Calculation, Choice, Decision, Function, Given, Mistake
from mlevalkit.course.lessons.shared import Case, half_of, score_cases
from mlevalkit.measures.binary import confusion
from mlevalkit.measures.curves import roc
from mlevalkit.support.inputs import Array

gearboxes = Calculation(
    id="03.1",
    draw=lambda dice: Given(
        prevalence=dice.hundredths(2, 8),
        tpr=dice.hundredths(70, 90, 5),
        fpr=dice.hundredths(4, 12),
        cost_fp=dice.integer(20, 60, 10),
        cost_fn=dice.integer(500, 900, 100),
    ),
    answer=lambda d: (
        d.prevalence * (1 - d.tpr) * d.cost_fn + (1 - d.prevalence) * d.fpr * d.cost_fp
    ),
    mistakes=[
        Mistake(
            lambda d: (1 - d.tpr) * d.cost_fn + d.fpr * d.cost_fp,
            "leaves out the prevalence. Each rate applies to its own class, and the classes "
            "differ in size.",
        ),
        Mistake(
            lambda d: (
                d.prevalence * (1 - d.tpr) * d.cost_fp + (1 - d.prevalence) * d.fpr * d.cost_fn
            ),
            "has the two costs swapped. Which error is a faulty gearbox that gets through?",
        ),
        Mistake(
            lambda d: d.prevalence * d.tpr * d.cost_fn + (1 - d.prevalence) * d.fpr * d.cost_fp,
            "charges for the faults that are found. It is the missed ones that cost money.",
        ),
        Mistake(
            lambda d: d.prevalence * (1 - d.tpr) * d.cost_fn + d.fpr * d.cost_fp,
            "applies the false positive rate to all the gearboxes. Only the sound ones can be "
            "false alarms.",
        ),
    ],
    share=False,
    hints=[
        "Imagine 10,000 gearboxes. How many are faulty, and how many of those are missed?",
        "Count the false alarms among the sound ones too. Price both, and divide by 10,000.",
    ],
)

slope = Calculation(
    id="03.2",
    draw=lambda dice: Given(
        prevalence=dice.hundredths(2, 10),
        cost_fp=dice.integer(4, 15),
        cost_fn=dice.integer(30, 90, 5),
    ),
    answer=lambda d: d.cost_fp * (1 - d.prevalence) / (d.cost_fn * d.prevalence),
    mistakes=[
        Mistake(
            lambda d: d.cost_fn * d.prevalence / (d.cost_fp * (1 - d.prevalence)),
            "is upside down. If false alarms cost more in all, must a step to the right earn "
            "more TPR, or less?",
        ),
        Mistake(
            lambda d: d.cost_fp / d.cost_fn,
            "holds the costs alone, which is right only when the classes are equally common.",
        ),
        Mistake(
            lambda d: (1 - d.prevalence) / d.prevalence,
            "holds the prevalence alone, which is right only when the errors cost the same.",
        ),
        Mistake(
            lambda d: d.cost_fn * (1 - d.prevalence) / (d.cost_fp * d.prevalence),
            "pairs each cost with the wrong class. False positives happen among the negatives.",
        ),
    ],
    share=False,
    hints=[
        "Per customer, what does it cost to raise the FPR from 0 to 1?",
        "What is saved by raising the TPR from 0 to 1? Along the line the two must balance.",
    ],
)


def _share_for_loose(d: Given) -> float:
    return float((d.budget - d.strict_fpr) / (d.loose_fpr - d.strict_fpr))


mixing = Calculation(
    id="03.3",
    draw=lambda dice: Given(
        strict_fpr=dice.hundredths(2, 6),
        strict_tpr=dice.hundredths(40, 60, 5),
        loose_fpr=dice.hundredths(20, 30),
        loose_tpr=dice.hundredths(80, 95, 5),
        budget=dice.hundredths(9, 16),
    ),
    answer=lambda d: d.strict_tpr + _share_for_loose(d) * (d.loose_tpr - d.strict_tpr),
    mistakes=[
        Mistake(
            lambda d: d.loose_tpr - _share_for_loose(d) * (d.loose_tpr - d.strict_tpr),
            "gives each scanner the other's share of the parcels. Check which FPR that mixture "
            "has.",
        ),
        Mistake(
            lambda d: (d.strict_tpr + d.loose_tpr) / 2,
            "is the half-and-half mixture. Is its FPR the one that is allowed?",
        ),
        Mistake(
            lambda d: d.strict_tpr,
            "is the strict scanner alone, which leaves part of the allowance unused.",
        ),
        Mistake(
            _share_for_loose,
            "is the share of parcels to send to the loose scanner. One step is left: what TPR "
            "does that give?",
        ),
    ],
    hints=[
        "Random mixtures of two classifiers lie on the straight line between their ROC points.",
        "How far along that line is the allowed FPR? The TPR has gone just as far.",
    ],
)


def _cost_cases(dice: Dice) -> Iterator[Case]:
    for case in score_cases(dice):
        cost_fp, cost_fn = dice.pick([(1, 1), (1, 1), (1, 4), (3, 1), (2, 3)])
        yield case | {"cost_fp": cost_fp, "cost_fn": cost_fn}


def _cheapest(labels: Any, scores: Any, cost_fp: float, cost_fn: float) -> float:
    return roc(labels, scores).best(cost_fp, cost_fn).threshold


def _never_nobody(labels: Array, scores: Array, cost_fp: float, cost_fn: float) -> float:
    curve = roc(labels, scores)
    return float(curve.thresholds[1 + np.argmin((cost_fp * curve.fp - cost_fn * curve.tp)[1:])])


cheapest = Function(
    id="03.4",
    cases=_cost_cases,
    answer=_cheapest,
    mistakes=[
        Mistake(
            lambda labels, scores, fp, fn: _cheapest(labels, scores, fn, fp),
            "Your function has the two costs swapped. A false positive is a negative that is "
            "flagged.",
        ),
        Mistake(
            _never_nobody,
            "Your function never tries flagging nobody, which is sometimes the cheapest choice.",
        ),
        Mistake(
            lambda labels, scores, fp, fn: _cheapest(labels, scores, fp, fn + 1e-6),
            "Nearly: among equally cheap thresholds your function takes the lowest.",
        ),
        Mistake(
            lambda labels, scores, fp, fn: roc(labels, scores).best(fp, fn, 0.5).threshold,
            "Your function prices the two error rates, as if the classes were the same size. It "
            "is each error that costs money.",
        ),
    ],
    tolerance=0,
    hints=[
        'The candidates are float("inf") and then the distinct scores, from high to low.',
        "For each one, count the false positives and the false negatives, and price them.",
        "Replace the best so far only when a candidate is strictly cheaper.",
    ],
)


def _rates_traded(d: Given) -> float:
    return float((d.new_fpr - d.old_fpr) / (d.new_tpr - d.old_tpr))


break_even = Calculation(
    id="03.5",
    draw=lambda dice: Given(
        prevalence=dice.hundredths(1, 5),
        old_fpr=dice.hundredths(1, 4),
        old_tpr=dice.hundredths(55, 70, 5),
        new_fpr=dice.hundredths(8, 15),
        new_tpr=dice.hundredths(80, 95, 5),
    ),
    answer=lambda d: _rates_traded(d) * (1 - d.prevalence) / d.prevalence,
    mistakes=[
        Mistake(
            _rates_traded,
            "compares the changes in the two rates. A point of FPR is many more claims than a "
            "point of TPR.",
        ),
        Mistake(
            lambda d: d.prevalence / (1 - d.prevalence) / _rates_traded(d),
            "is upside down: it is a false alarm's cost as a share of a missed fraud's.",
        ),
        Mistake(
            lambda d: d.new_fpr * (1 - d.prevalence) / (d.new_tpr * d.prevalence),
            "is where the new model breaks even with doing nothing. Its rival is the old model.",
        ),
    ],
    share=False,
    hints=[
        "Imagine 10,000 claims. How many more frauds does the new model catch?",
        "How many more false alarms does it raise? At break-even, the two changes cost the same.",
    ],
)

promise = Choice(
    id="03.6",
    answer="d",
    options={
        "a": "0.5 is only a default. Moving the threshold to meet a requirement is what "
        "thresholds are for. On which data was it moved?",
        "b": "AUROC sums up every threshold, and the service will run at just one. Precision and "
        "recall there are the right things to report, if they are measured fairly.",
        "c": "The training posts are the worst place to choose: the model has seen them, so its "
        "scores for them are too good.",
        "d": "The threshold was picked because it just reached 90% on these posts, luck "
        "included, so they cannot also vouch for it. Choose on validation data, then measure "
        "once on the test set.",
    },
    hints=[
        "Choosing a threshold is a small piece of training.",
        "Could this procedure ever have reported a precision below 90%?",
    ],
)


MODELS = ["logistic", "forest"]


def _draw_service(dice: Dice) -> Given:
    return Given(
        validation=half_of(dice, "hypothyroid", "validation")[["label", *MODELS]],
        test=half_of(dice, "hypothyroid", "test")[["label", *MODELS]],
        cost_fp=dice.integer(50, 90, 10),
        cost_fn=dice.integer(400, 900, 50),
    )


def _ranked_on(d: Given, cases: Any) -> list[tuple[float, str, float]]:
    """Each model's cost, name and threshold at its best, cheapest first."""
    thresholds = {
        name: _cheapest(cases.label, cases[name], d.cost_fp, d.cost_fn) for name in MODELS
    }
    return sorted((_cost(d, cases, *choice), *choice) for choice in thresholds.items())


def _cost(d: Given, cases: Any, model: str, threshold: float) -> float:
    counts = confusion(cases.label, cases[model] >= threshold)
    return float((d.cost_fp * counts.fp + d.cost_fn * counts.fn) / counts.total)


def _cost_on_test(d: Given, place: int) -> float:
    _, model, threshold = _ranked_on(d, d.validation)[place]
    return _cost(d, d.test, model, threshold)


service = Decision(
    id="03.7",
    draw=_draw_service,
    usable=lambda d: len({cost for cost, _, _ in _ranked_on(d, d.validation)}) == len(MODELS),
    answer=lambda d: _cost_on_test(d, place=0),
    mistakes=[
        Mistake(
            lambda d: _ranked_on(d, d.test)[0][0],
            "comes from choosing on the test set. No choice does better there, so the figure is "
            "too hopeful.",
        ),
        Mistake(
            lambda d: _ranked_on(d, d.validation)[0][0],
            "is the cost on the validation set, where the choice was made. Now carry that model "
            "and threshold over to the test set.",
        ),
        Mistake(
            lambda d: _cost_on_test(d, place=1),
            "is an honest estimate, but for the model that is dearer on the validation set.",
        ),
        Mistake(
            lambda d: _cost(d, d.test, _ranked_on(d, d.validation)[0][1], 0.5),
            "is the cost at the default threshold of 0.5, which knows nothing of the prices.",
        ),
    ],
    share=False,
    hints=[
        "mk.roc(labels, scores).best(cost_fp=..., cost_fn=...) has a .threshold and a .cost. "
        "Which set should make the choice?",
        "Apply the winner's threshold to its scores in the test set. Price FP and FN, and divide "
        "by the number of patients.",
    ],
)

EXERCISES = [gearboxes, slope, mixing, cheapest, break_even, promise, service]
