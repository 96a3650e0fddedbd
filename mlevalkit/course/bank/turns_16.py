"""The your-turn cells of lesson 16."""

from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Slip
from mlevalkit.measures.base_rates import precision_at

selection_rate = Calculation(
    id="16.A",
    title="A third region",
    section="By hand",
    text="""
        In the east, {able:.0%} of the applicants are able. A test passes {tpr:.0%} of the able and
        {fpr:.0%} of the others. What is its selection rate there?
    """,
    draw=lambda dice: Given(
        able=dice.hundredths(15, 35, 5),
        tpr=dice.hundredths(70, 90, 5),
        fpr=dice.hundredths(6, 14, 2),
    ),
    answer=lambda d: d.fpr + d.able * (d.tpr - d.fpr),
    slips=[
        Slip("false-alarms-left-out", lambda d: d.able * d.tpr, "counts only the able who pass."),
        Slip(
            "precision-for-selection",
            lambda d: precision_at(d.able, d.tpr, d.fpr),
            "is the precision. The selection rate is out of everyone.",
        ),
    ],
    hints=[
        "Both hits and false alarms are selected.",
        "Weight each pass rate by its group's share of the applicants.",
    ],
    working="""
        hits = able * tpr
        answer = hits + (1 - able) * fpr
    """,
    explanation="""
        The hits are {hits:.3f} of all applicants and the false alarms {answer - hits:.3f}:
        {answer:.3f} in all.
    """,
)


price_of_parity = Calculation(
    id="16.B",
    title="The FPR that it would take",
    section="You cannot have them all",
    text="""
        A region has {able} able applicants and {others} others. The test passes {hits} of the able.
        What FPR would give it a precision of {precision:.2f}?
    """,
    draw=lambda dice: Given(
        able=200,
        others=dice.integer(500, 900, 100),
        hits=dice.integer(140, 180, 10),
        precision=dice.pick([0.6, 0.75, 0.8]),
    ),
    answer=lambda d: d.hits * (1 - d.precision) / (d.precision * d.others),
    slips=[
        Slip(
            "false-discovery-for-fpr",
            lambda d: 1 - d.precision,
            "is the share of the passes that are false. The FPR is out of the negatives.",
        ),
        Slip(
            "fpr-of-all",
            lambda d: d.hits * (1 / d.precision - 1) / (d.able + d.others),
            "divides the false alarms by all the applicants.",
        ),
    ],
    hints=[
        "How many passes in all would give that precision?",
        "Those that are not hits are false alarms. Out of whom is the FPR?",
    ],
    working="""
        false_alarms = hits / precision - hits
        answer = false_alarms / others
    """,
    explanation="""
        It may raise {false_alarms:.1f} false alarms among {others}: an FPR of {answer:.4f}.
    """,
)

EXERCISES = [selection_rate, price_of_parity]
