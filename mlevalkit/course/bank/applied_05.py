"""Tuning a threshold for F1."""

from typing import Any

import numpy as np

from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import OnData, Slip
from mlevalkit.course.bank.real_data import PARTS, scored_rows
from mlevalkit.course.bank.shared import counts_at
from mlevalkit.measures.curves import roc


def _best_for_f1(cases: Any) -> float:
    curve = roc(cases.label, cases.score)
    return float(curve.thresholds[np.argmax(curve.tp / (curve.tp + curve.fp + cases.label.sum()))])


tuned = OnData(
    id="05.9",
    title="The best F1, honestly",
    section="On real data",
    text="""
        *Tune a threshold.* A contest ranks models by F1, for finding the yeast proteins that leave
        the cell (`label` is 1). A protein is flagged when its `score` is at or above the
        threshold. Try each score in `validation` as the threshold, and keep the one with the best
        F1 (the highest, if several tie).

        What F1 does that threshold get on `test`?
    """,
    data_name="contest",
    draw=lambda dice: Given(
        **{part: scored_rows(dice, "yeast", "logistic", part) for part in PARTS}
    ),
    answer=lambda d: counts_at(d.test, _best_for_f1(d.validation)).f1,
    slips=[
        Slip(
            "chosen-on-test",
            lambda d: counts_at(d.test, _best_for_f1(d.test)).f1,
            "comes from choosing the threshold on the test set, where nothing does better.",
        ),
        Slip(
            "measured-on-validation",
            lambda d: counts_at(d.validation, _best_for_f1(d.validation)).f1,
            "is the F1 on the proteins that chose the threshold.",
        ),
    ],
    more_slips=[
        Slip(
            "default-threshold",
            lambda d: counts_at(d.test, 0.5).f1,
            "is the F1 at the default threshold of 0.5.",
        ),
        Slip(
            "threshold-for-result",
            lambda d: _best_for_f1(d.validation),
            "is the threshold. What does it score on the test set?",
        ),
    ],
    hints=[
        "Write a small function that gives the F1 of one table at one threshold.",
        "Give `max` the distinct validation scores from high to low, with that function as its "
        "key.",
    ],
    working="""
        def f1_at(cases, threshold):
            return mk.confusion(cases["label"], cases["score"] >= threshold).f1


        candidates = sorted(set(contest.validation["score"]), reverse=True)
        threshold = max(candidates, key=lambda each: f1_at(contest.validation, each))
        answer = f1_at(contest.test, threshold)
    """,
    explanation="""
        The validation proteins choose {threshold:.3f}, where their own F1 is
        {f1_at(contest.validation, threshold):.3f}. On the test proteins it scores {answer:.3f},
        against {f1_at(contest.test, 0.5):.3f} at the default threshold.

        The test set has only {contest.test["label"].sum()} positives, so one more hit or miss moves
        these figures by several hundredths. Do not read much into a small gap between them.
    """,
)

EXERCISES = [tuned]
