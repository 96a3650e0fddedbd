"""The your-turn cells of lesson 02."""

from math import comb

import numpy as np

from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Slip
from mlevalkit.course.bank.shared import ranked_table
from mlevalkit.measures.areas import auroc
from mlevalkit.measures.binary import confusion


def _point(d: Given) -> list[float]:
    counts = confusion(d.labels, np.arange(len(d.labels)) < d.flagged)
    return [counts.fpr, counts.recall]


the_next_point = Calculation(
    id="02.A",
    title="The next point",
    section="By hand",
    text="""
        These cases are sorted by score, and label 1 is positive. Which ROC point have you reached
        once the first {flagged} are flagged? Give a pair: `(fpr, tpr)`.
    """,
    draw=lambda dice: Given(
        **vars(ranked_table(dice, dice.integer(3, 4), dice.integer(5, 7), ties=False)),
        flagged=dice.integer(3, 6),
    ),
    answer=lambda d: _point(d),
    slips=[
        Slip(
            "axes-swapped",
            lambda d: _point(d)[::-1],
            "has the two rates the wrong way round. FPR runs across, and comes first.",
        ),
        Slip(
            "divided-by-all",
            lambda d: np.bincount(d.labels[: d.flagged], minlength=2) / len(d.labels),
            "divides by all the cases. Each rate looks at one class only.",
        ),
    ],
    data_name="cases",
    hints=[
        "Count the negatives and the positives among the flagged cases.",
        "Divide each count by the size of its own class.",
    ],
    working="""
        fp, tp = np.sum(labels[:flagged] == 0), np.sum(labels[:flagged] == 1)
        answer = (fp / np.sum(labels == 0), tp / np.sum(labels == 1))
    """,
    explanation="""
        The flagged cases hold {fp} of the {np.sum(labels == 0)} negatives and {tp} of the
        {np.sum(labels == 1)} positives.
    """,
)

pairs_in_order = Calculation(
    id="02.B",
    title="Pairs in order",
    section="The area",
    text="""
        Here is another ranking, with no ties. Count the pairs that are in the right order. What is
        the AUROC?
    """,
    draw=lambda dice: ranked_table(dice, dice.integer(3, 4), dice.integer(4, 7), ties=False),
    answer=lambda d: auroc(d.labels, d.scores),
    slips=[
        Slip(
            "ranking-reversed",
            lambda d: 1 - auroc(d.labels, d.scores),
            "is the share of pairs in the wrong order.",
        ),
        Slip(
            "all-pairs",
            lambda d: (
                auroc(d.labels, d.scores)
                * d.labels.sum()
                * (1 - d.labels).sum()
                / comb(len(d.labels), 2)
            ),
            "divides by every pair of cases. Only pairs of one positive and one negative count.",
        ),
    ],
    data_name="cases",
    hints=[
        "For each positive, count the negatives to its right.",
        "Divide the total by positives × negatives.",
    ],
    working="""
        positives, negatives = scores[labels == 1], scores[labels == 0]
        wins = sum(np.sum(score > negatives) for score in positives)
        answer = wins / (len(positives) * len(negatives))
    """,
    explanation="""
        The positive scores higher in {wins} of the {len(positives) * len(negatives)} pairs, so the
        AUROC is {answer:.3f}.
    """,
)

EXERCISES = [the_next_point, pairs_in_order]
