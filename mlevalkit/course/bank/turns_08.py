"""The your-turn cells of lesson 08."""

import numpy as np

from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Slip

choose_by_the_mean = Calculation(
    id="08.A",
    title="Choose by the mean",
    section="By hand: choose by the mean",
    text="""
        Two settings, `a` and `b`, have these accuracies on the same three folds. Choose one. What
        is its mean accuracy?
    """,
    draw=lambda dice: Given(
        **{name: np.array([dice.hundredths(70, 95) for _ in range(3)]) for name in "ab"}
    ),
    answer=lambda d: max(d.a.mean(), d.b.mean()),
    slips=[
        Slip(
            "chosen-by-best-fold",
            lambda d: max(d.a, d.b, key=max).mean(),
            "is the mean of the setting with the best single fold. Compare the means.",
        ),
        Slip(
            "winner-per-fold",
            lambda d: np.maximum(d.a, d.b).mean(),
            "lets each fold have its own winner. You can keep only one setting.",
        ),
    ],
    data_name="cases",
    hints=["Each setting gets one number.", "Average each row, and take the higher."],
    working="""
        answer = max(np.mean(a), np.mean(b))
    """,
    explanation="""
        The means are {np.mean(a):.3f} for `a` and {np.mean(b):.3f} for `b`.
    """,
)

rows_for_an_inner_fit = Calculation(
    id="08.B",
    title="Rows for an inner fit",
    section="Nested cross-validation",
    text="""
        A search with {inner} folds is nested inside {outer} outer folds, on {rows} rows. On how
        many rows is one of the search's candidate models trained?
    """,
    draw=lambda dice: Given(
        rows=dice.integer(720, 5760, 720), inner=dice.integer(3, 4), outer=dice.pick([5, 6, 10])
    ),
    answer=lambda d: d.rows * (1 - 1 / d.outer) * (1 - 1 / d.inner),
    slips=[
        Slip(
            "search-sees-all",
            lambda d: d.rows * (1 - 1 / d.inner),
            "lets the search see the outer test fold.",
        ),
        Slip(
            "inner-fold-left-out",
            lambda d: d.rows * (1 - 1 / d.outer),
            "is all that the search is given. It holds out one of its own folds too.",
        ),
    ],
    tolerance=0,
    share=False,
    hints=[
        "First set one outer fold aside.",
        "The search then holds out one of its folds from what is left.",
    ],
    working="""
        for_search = rows - rows // outer
        answer = for_search - for_search // inner
    """,
    explanation="""
        The search gets {for_search} rows, and each candidate trains on {answer} of them.
    """,
)

EXERCISES = [choose_by_the_mean, rows_for_an_inner_fit]
