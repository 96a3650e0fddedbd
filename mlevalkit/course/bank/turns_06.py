"""The your-turn cells of lesson 06."""

from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Slip

level_the_classes = Calculation(
    id="06.A",
    title="Level the classes",
    section="By hand",
    text="""
        A training set has {rows} rows, of which {positives} are positive. How many rows has it once
        the classes are level, by undersampling and by oversampling? Give a pair: `(under, over)`.
    """,
    draw=lambda dice: Given(rows=dice.integer(400, 900, 50), positives=dice.integer(21, 59)),
    answer=lambda d: [2 * d.positives, 2 * (d.rows - d.positives)],
    slips=[
        Slip(
            "under-for-oversampling",
            lambda d: [2 * (d.rows - d.positives), 2 * d.positives],
            "has the two swapped. Undersampling throws rows away.",
        ),
        Slip(
            "one-class-counted",
            lambda d: [d.positives, d.rows - d.positives],
            "counts the rows of one class. There are two.",
        ),
    ],
    tolerance=0,
    share=False,
    hints=[
        "Which class keeps its size under each remedy?",
        "The other class ends up at that size too.",
    ],
    working="""
        answer = (2 * positives, 2 * (rows - positives))
    """,
    explanation="""
        Undersampling keeps {positives} of each class, and oversampling brings both to {rows -
        positives}.
    """,
)

twins_across_the_split = Calculation(
    id="06.B",
    title="Twins across the split",
    section="The usual mistake",
    text="""
        Each positive is copied until it fills {copies} rows. Only then does each row go to the test
        set, with probability {test_share:.2f}. Pick a positive test row. What is the chance that at
        least one of its twins is in the training set?
    """,
    draw=lambda dice: Given(copies=dice.integer(3, 4), test_share=dice.hundredths(20, 50)),
    answer=lambda d: 1 - d.test_share ** (d.copies - 1),
    slips=[
        Slip("one-try", lambda d: 1 - d.test_share, "is the chance for one twin. It has more."),
        Slip(
            "row-is-own-twin",
            lambda d: 1 - d.test_share**d.copies,
            "counts the row itself as a twin. That one is known to be in the test set.",
        ),
    ],
    hints=[
        "How many twins has the row?",
        "It is safe only if every one of them lands in the test set too.",
    ],
    working="""
        answer = 1 - test_share ** (copies - 1)
    """,
    explanation="""
        All {copies - 1} twins land in the test set only {1 - answer:.1%} of the time. Otherwise the
        model has already seen the case.
    """,
)

EXERCISES = [level_the_classes, twins_across_the_split]
