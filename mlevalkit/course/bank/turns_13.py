"""The your-turn cells of lesson 13."""

import numpy as np

from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Slip
from mlevalkit.measures.calibration import brier_score

brier_of_a_row = Calculation(
    id="13.A",
    title="One photo's Brier score",
    section="Scoring the probabilities",
    text="""
        For a fifth photo the camera says deer {deer:.2f}, fox {fox:.2f}, and wolf the rest. It was
        a fox. What is the Brier score of this one photo?
    """,
    draw=lambda dice: Given(deer=dice.hundredths(30, 55, 5), fox=dice.hundredths(10, 40, 5)),
    answer=lambda d: brier_score([1], [[d.deer, d.fox, 1 - d.deer - d.fox]], classes=range(3)),
    share=False,
    slips=[
        Slip(
            "true-class-only",
            lambda d: (1 - d.fox) ** 2,
            "is the gap for the fox alone. The other two columns have gaps too.",
        ),
        Slip("log-loss-for-brier", lambda d: -np.log(d.fox), "is the log loss."),
    ],
    hints=[
        "First find the probability of a wolf.",
        "The truth is 0 for deer, 1 for fox and 0 for wolf. Add up the three squared gaps.",
    ],
    working="""
        wolf = 1 - deer - fox
        answer = deer**2 + (1 - fox) ** 2 + wolf**2
    """,
    explanation="""
        A wolf was given {wolf:.2f}. The three squared gaps add up to {answer:.3f}.
    """,
)


price_a_report = Calculation(
    id="13.B",
    title="Price a report",
    section="The cheapest class",
    text="""
        Another photo gets deer {deer:.2f}, wolf {wolf:.2f}, and fox the rest. Reporting "deer"
        costs 2 if it is a fox and 40 if it is a wolf. What does that report cost on average?
    """,
    draw=lambda dice: Given(deer=dice.hundredths(55, 80, 5), wolf=dice.hundredths(3, 15)),
    answer=lambda d: 2 * (1 - d.deer - d.wolf) + 40 * d.wolf,
    share=False,
    slips=[
        Slip(
            "costs-left-out",
            lambda d: 1 - d.deer,
            "is the chance of being wrong. The two mistakes have different prices.",
        ),
        Slip("worst-case-only", lambda d: 40 * d.wolf, "prices the wolf alone. It might be a fox."),
    ],
    hints=[
        "If it is a deer, the report is free.",
        "Multiply each other price by its probability, and add.",
    ],
    working="""
        fox = 1 - deer - wolf
        answer = np.dot([deer, fox, wolf], [0, 2, 40])
    """,
    explanation="""
        The fox adds {2 * fox:.2f} and the wolf {40 * wolf:.2f}, which makes {answer:.2f}.
    """,
)

EXERCISES = [brier_of_a_row, price_a_report]
