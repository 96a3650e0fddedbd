"""The your-turn cells of lesson 10."""

import numpy as np

from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Slip

one_standard_error = Calculation(
    id="10.A",
    title="One standard error",
    section="By hand: an interval for a share",
    text="""
        Suppose that a model's true recall is {recall:.2f}. A test set has {cases} cases, of which
        {positives} are positive. What is the standard error of the recall that it measures?
    """,
    draw=lambda dice: Given(
        recall=dice.hundredths(60, 90, 5),
        cases=dice.integer(1000, 3000, 500),
        positives=dice.integer(30, 120, 10),
    ),
    answer=lambda d: np.sqrt(d.recall * (1 - d.recall) / d.positives),
    slips=[
        Slip(
            "n-is-all-cases",
            lambda d: np.sqrt(d.recall * (1 - d.recall) / d.cases),
            "takes n to be the whole test set. Recall is a share of which cases?",
        ),
        Slip(
            "root-missing",
            lambda d: d.recall * (1 - d.recall) / d.positives,
            "is the variance. Take its root.",
        ),
    ],
    hints=["Use √(p(1 − p)/n).", "n is the measure's own denominator."],
    working="""
        answer = np.sqrt(recall * (1 - recall) / positives)
    """,
    explanation="""
        With n = {positives} it is {answer:.4f}. The negatives do not enter into it.
    """,
)

count_the_tosses = Calculation(
    id="10.B",
    title="Count the tosses",
    section="Comparing two models",
    text="""
        On the same cases, model A makes {errors_a} errors and model B makes {errors_b}. Both are
        wrong on {shared} of the cases. How many tosses of the coin does McNemar's test have, and
        how many of them does A win? Give a pair: `(tosses, wins)`.
    """,
    draw=lambda dice: Given(
        errors_a=dice.integer(22, 30), errors_b=dice.integer(32, 44), shared=dice.integer(12, 19)
    ),
    answer=lambda d: [d.errors_a + d.errors_b - 2 * d.shared, d.errors_b - d.shared],
    slips=[
        Slip(
            "agreements-counted",
            lambda d: [d.errors_a + d.errors_b, d.errors_b],
            "counts the cases that both get wrong. Those favour neither.",
        ),
        Slip(
            "losses-for-wins",
            lambda d: [d.errors_a + d.errors_b - 2 * d.shared, d.errors_a - d.shared],
            "counts the cases that A loses. It wins where only B is wrong.",
        ),
    ],
    tolerance=0,
    share=False,
    hints=[
        "How many cases does only A get wrong? And only B?",
        "Those two groups are all the tosses.",
    ],
    working="""
        only_a, only_b = errors_a - shared, errors_b - shared
        answer = (only_a + only_b, only_b)
    """,
    explanation="""
        Only A is wrong on {only_a} cases and only B on {only_b}, so A wins {only_b} of {answer[0]}
        tosses.
    """,
)

EXERCISES = [one_standard_error, count_the_tosses]
