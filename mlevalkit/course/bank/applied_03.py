"""Tuning a threshold to a limit."""

from typing import Any

import numpy as np

from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Decision, Slip
from mlevalkit.course.bank.real_data import PARTS, scored_rows
from mlevalkit.course.bank.shared import counts_at
from mlevalkit.measures.curves import roc


def _draw_desk(dice: Dice) -> Given:
    halves = {part: scored_rows(dice, "german_credit", "logistic", part) for part in PARTS}
    return Given(**halves, limit=dice.hundredths(8, 20))


def _threshold(d: Given, cases: Any, of_all: bool = False) -> float:
    counted = cases.score if of_all else cases.score[cases.label == 0]
    within_limit = (counted >= cases.score[:, None]).mean(axis=1) <= d.limit
    return float(np.min(cases.score[within_limit]))


def _outcome(cases: Any, threshold: float) -> list[float]:
    counts = counts_at(cases, threshold)
    return [counts.fpr, counts.recall]


desk = Decision(
    id="03.8",
    title="A promise to good customers",
    section="Going further: a limit instead of prices",
    text="""
        *Tune a threshold.* A bank refuses a loan when its `score` is at or above a threshold.
        `label` is 1 for a bad risk. The bank has promised to refuse at most {limit:.0%} of its good
        customers.

        Take the lowest score that keeps the promise on the `validation` loans, as the threshold.
        What happens on the `test` loans? Answer with a pair: `(fpr, tpr)`.

        Then give your reason: is the promise safe, and what would you tell the bank?
    """,
    data_name="bank",
    draw=_draw_desk,
    answer=lambda d: _outcome(d.test, _threshold(d, d.validation)),
    slips=[
        Slip(
            "chosen-on-test",
            lambda d: _outcome(d.test, _threshold(d, d.test)),
            "comes from choosing the threshold on the test loans, where it cannot break the "
            "promise.",
        ),
        Slip(
            "measured-on-validation",
            lambda d: _outcome(d.validation, _threshold(d, d.validation)),
            "is measured on the loans that chose the threshold.",
        ),
        Slip(
            "divided-by-all",
            lambda d: _outcome(d.test, _threshold(d, d.validation, of_all=True)),
            "limits the share of all loans that are refused. The promise is about good customers.",
        ),
    ],
    more_slips=[
        Slip(
            "highest-of-equals",
            lambda d: _outcome(
                d.test,
                roc(d.validation.label, d.validation.score).constrained(max_fpr=d.limit).threshold,
            ),
            "uses the highest threshold that catches as many, as `constrained` does. That is a "
            "sound choice, but this question asks for the lowest that keeps the promise.",
        ),
    ],
    hints=[
        "The validation loans' ROC curve has `.thresholds` and `.fpr`, from high to low.",
        "Keep the thresholds whose FPR is within the limit, and apply the last to the test loans.",
    ],
    working="""
        curve = mk.roc(bank.validation["label"], bank.validation["score"])
        threshold = curve.thresholds[curve.fpr <= bank.limit].min()
        outcome = mk.confusion(bank.test["label"], bank.test["score"] >= threshold)
        answer = (outcome.fpr, outcome.recall)
    """,
    explanation="""
        The threshold is {threshold:.3f}. On the test loans it catches {outcome.recall:.0%} of the
        bad risks, and refuses {outcome.fpr:.1%} of the good customers, which is
        {if outcome.fpr > bank.limit}over{else}within{end} the limit of {bank.limit:.0%}. Whichever
        side it falls, the promise is not safe. The threshold was pushed right up to the limit on
        one sample, so other samples will fall on both sides of it. I would aim some points below
        the limit, and keep counting refusals.
    """,
    rubric=[
        "Compares the test FPR with the limit, and says what share of bad risks is caught.",
        "Sees that a threshold tuned to the very limit will often break it on new loans.",
        "Proposes a margin, more data or monitoring, and does not retune on the test loans.",
    ],
)

EXERCISES = [desk]
