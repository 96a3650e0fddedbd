"""The your-turn cells of lesson 00."""

from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Slip

your_first_check = Calculation(
    id="00.A",
    title="Your first check",
    section="Predict",
    text="""
        A model was right on {right} of {cases} cases. What share is that? Give `{right} / {cases}`
        as your answer. Then try a wrong one, to see what happens.
    """,
    draw=lambda dice: Given(right=dice.integer(31, 49), cases=dice.integer(52, 70)),
    answer=lambda d: d.right / d.cases,
    slips=[
        Slip(
            "complement",
            lambda d: 1 - d.right / d.cases,
            "is the share on which the model was wrong.",
        ),
        Slip(
            "reciprocal",
            lambda d: d.cases / d.right,
            "is upside down. A share is the part divided by the whole.",
        ),
    ],
    hints=["A share is the part divided by the whole.", "Python divides with a slash."],
    working="""
        answer = right / cases
    """,
    explanation="""
        {right} out of {cases} is {answer:.3f}.
    """,
)

doing_nothing = Calculation(
    id="00.B",
    title="Doing nothing",
    section="Predict",
    text="""
        Of {parts} parts from a factory, {faulty} are faulty. A model calls every part sound. What
        is its accuracy, as a share between 0 and 1?
    """,
    draw=lambda dice: Given(parts=dice.integer(300, 900, 50), faulty=dice.integer(11, 39)),
    answer=lambda d: 1 - d.faulty / d.parts,
    slips=[
        Slip(
            "complement", lambda d: d.faulty / d.parts, "is the share of parts that it gets wrong."
        ),
        Slip(
            "coin-for-majority",
            lambda d: 0.5,
            "is what tossing a coin would score. This model gives the same answer every time.",
        ),
    ],
    hints=[
        "Which parts does the model get right?",
        "Divide their number by the number of all the parts.",
    ],
    working="""
        answer = (parts - faulty) / parts
    """,
    explanation="""
        It is right about all {parts - faulty} sound parts, so its accuracy is {answer:.1%}, and it
        finds no fault at all.
    """,
)

EXERCISES = [your_first_check, doing_nothing]
