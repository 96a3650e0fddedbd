"""The your-turn cells of lesson 07."""

from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Slip

one_round = Calculation(
    id="07.A",
    title="One round",
    section="By hand",
    text="""
        You cross-validate on {rows} rows, with {k} folds. In one round, how many rows does the
        model train on, and how many is it tested on? Give a pair: `(training, test)`.
    """,
    draw=lambda dice: Given(rows=dice.integer(240, 1200, 120), k=dice.pick([3, 4, 5, 6, 8, 10])),
    answer=lambda d: [d.rows - d.rows / d.k, d.rows / d.k],
    slips=[
        Slip(
            "trained-on-one-fold",
            lambda d: [d.rows / d.k, d.rows - d.rows / d.k],
            "trains on one fold. That is the part that is held out.",
        ),
        Slip(
            "trained-on-test",
            lambda d: [d.rows, d.rows / d.k],
            "trains on every row, the test fold included.",
        ),
    ],
    tolerance=0,
    share=False,
    hints=["How large is one fold?", "One fold is the test, and all the others are for training."],
    working="""
        test = rows // k
        answer = (rows - test, test)
    """,
    explanation="""
        A fold has {test} rows, and the other {k - 1} folds have {answer[0]}.
    """,
)

count_the_fits = Calculation(
    id="07.B",
    title="Count the fits",
    section="How many folds?",
    text="""
        One fit takes {seconds} seconds. You run {k}-fold cross-validation {repeats} times, with a
        new shuffle each time, and then fit the final model. How many seconds does it all take?
    """,
    draw=lambda dice: Given(
        seconds=dice.integer(3, 12), k=dice.pick([5, 10]), repeats=dice.integer(2, 6)
    ),
    answer=lambda d: d.seconds * (d.k * d.repeats + 1),
    slips=[
        Slip(
            "refit-left-out",
            lambda d: d.seconds * d.k * d.repeats,
            "leaves out the final model. None of the folds' models is the one that you keep.",
        ),
        Slip(
            "repeats-left-out",
            lambda d: d.seconds * (d.k + 1),
            "counts one shuffle. Each needs new models.",
        ),
    ],
    tolerance=0,
    share=False,
    hints=[
        "Each fold of each shuffle has its own model.",
        "Add the one that is fitted to all the data.",
    ],
    working="""
        fits = k * repeats + 1
        answer = seconds * fits
    """,
    explanation="""
        That is {fits} fits, and {answer} seconds.
    """,
)

EXERCISES = [one_round, count_the_fits]
