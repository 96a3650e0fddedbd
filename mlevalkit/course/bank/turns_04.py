"""The your-turn cells of lesson 04."""

import numpy as np

from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Slip
from mlevalkit.course.bank.shared import ranked_table
from mlevalkit.measures.base_rates import precision_at
from mlevalkit.measures.binary import confusion


def _point(d: Given) -> list[float]:
    counts = confusion(d.labels, np.arange(len(d.labels)) < d.flagged)
    return [counts.recall, counts.precision]


send_them_all_through = Calculation(
    id="04.A",
    title="Send them all through",
    section="By hand",
    text="""
        Of {people} drivers who are stopped, {prevalence:.1%} are over the limit. A breath test
        flags {tpr:.0%} of those, and {fpr:.0%} of the others. What share of the flagged drivers is
        over the limit?
    """,
    draw=lambda dice: Given(
        people=10_000,
        prevalence=dice.integer(5, 30, 5) / 1000,
        tpr=dice.hundredths(80, 96, 2),
        fpr=dice.hundredths(2, 7),
    ),
    answer=lambda d: precision_at(d.prevalence, d.tpr, d.fpr),
    slips=[
        Slip(
            "recall-for-precision",
            lambda d: d.tpr,
            "is the recall. The question starts from the flagged drivers.",
        ),
        Slip(
            "prevalence-left-out",
            lambda d: d.tpr / (d.tpr + d.fpr),
            "would be right if half of all drivers were over the limit.",
        ),
    ],
    hints=[
        "Count the drivers in each group, and then the flags in each.",
        "Divide the true flags by all the flags.",
    ],
    working="""
        hits = people * prevalence * tpr
        false_alarms = people * (1 - prevalence) * fpr
        answer = hits / (hits + false_alarms)
    """,
    explanation="""
        About {hits:.0f} flags are true and {false_alarms:.0f} are false, so the share is
        {answer:.1%}.
    """,
)

a_point_on_the_pr_curve = Calculation(
    id="04.B",
    title="A point on the PR curve",
    section="The precision-recall curve",
    text="""
        These cases are sorted by score, and label 1 is positive. Which point of the PR curve have
        you reached once the first {flagged} are flagged? Give a pair: `(recall, precision)`.
    """,
    draw=lambda dice: Given(
        **vars(ranked_table(dice, dice.integer(3, 6), dice.integer(5, 6), ties=False)),
        flagged=dice.integer(3, 8),
    ),
    answer=lambda d: _point(d),
    slips=[
        Slip(
            "axes-swapped",
            lambda d: _point(d)[::-1],
            "has the two the wrong way round. Recall runs across, and comes first.",
        ),
        Slip(
            "fpr-for-precision",
            lambda d: [_point(d)[0], np.sum(d.labels[: d.flagged] == 0) / np.sum(d.labels == 0)],
            "has the FPR in place of the precision.",
        ),
    ],
    data_name="cases",
    hints=[
        "Count the positives among the flagged cases.",
        "Divide that by all the positives, and then by all the flagged cases.",
    ],
    working="""
        hits = labels[:flagged].sum()
        answer = (hits / labels.sum(), hits / flagged)
    """,
    explanation="""
        The {flagged} flagged cases hold {hits} of the {labels.sum()} positives.
    """,
)

EXERCISES = [send_them_all_through, a_point_on_the_pr_curve]
