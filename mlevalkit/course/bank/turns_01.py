"""The your-turn cells of lesson 01."""

from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Slip

count_one_cell = Calculation(
    id="01.A",
    title="Count one cell",
    section="By hand",
    text="""
        A smoke alarm was tried {trials} times. There was real smoke in {smoky} of the trials, and
        the alarm rang in {caught} of those. In all it rang {rang} times. Smoke is the positive
        class. How many true negatives are there?
    """,
    draw=lambda dice: Given(
        trials=dice.integer(80, 140, 10),
        smoky=dice.integer(20, 28),
        caught=dice.integer(13, 18),
        rang=dice.integer(21, 34),
    ),
    answer=lambda d: d.trials - d.smoky - (d.rang - d.caught),
    slips=[
        Slip(
            "all-negatives",
            lambda d: d.trials - d.smoky,
            "counts every trial without smoke. In some of them the alarm rang.",
        ),
        Slip(
            "all-quiet",
            lambda d: d.trials - d.rang,
            "counts every trial in which the alarm kept quiet. Some of them had smoke.",
        ),
        Slip(
            "hits-taken-twice",
            lambda d: d.trials - d.smoky - d.rang,
            "takes the hits away twice: they are among the smoky trials, and among the rings.",
        ),
    ],
    tolerance=0,
    share=False,
    hints=[
        "Draw the two-by-two table, and fill in TP first.",
        "The rings that were not hits are false alarms. The other smokeless trials are true "
        "negatives.",
    ],
    working="""
        false_alarms = rang - caught
        answer = trials - smoky - false_alarms
    """,
    explanation="""
        Of the {rang} rings, {false_alarms} were false alarms. The other {answer} of the {trials -
        smoky} trials without smoke are true negatives.
    """,
)

two_denominators = Calculation(
    id="01.B",
    title="Two denominators",
    section="Out of whom?",
    text="""
        A test gives TP {tp}, FN {fn}, FP {fp} and TN {tn}. Work out its recall and its precision,
        as a pair: `(recall, precision)`.
    """,
    draw=lambda dice: Given(
        tp=dice.integer(20, 45),
        fn=dice.integer(4, 14),
        fp=dice.integer(15, 40),
        tn=dice.integer(100, 200),
    ),
    answer=lambda d: [d.tp / (d.tp + d.fn), d.tp / (d.tp + d.fp)],
    slips=[
        Slip(
            "recall-for-precision",
            lambda d: [d.tp / (d.tp + d.fp), d.tp / (d.tp + d.fn)],
            "has the two the wrong way round. Recall starts from the truth, and precision from "
            "the prediction.",
        ),
        Slip(
            "divided-by-all",
            lambda d: [d.tp / (d.tp + d.fn + d.fp + d.tn)] * 2,
            "divides by all the cases. Each measure looks at only some of them.",
        ),
    ],
    hints=[
        "Both have TP on top.",
        "Recall is out of the actual positives. Precision is out of those who were flagged.",
    ],
    working="""
        answer = (tp / (tp + fn), tp / (tp + fp))
    """,
    explanation="""
        The {tp} hits are {answer[0]:.1%} of the {tp + fn} actual positives, and {answer[1]:.1%} of
        the {tp + fp} who were flagged.
    """,
)

EXERCISES = [count_one_cell, two_denominators]
