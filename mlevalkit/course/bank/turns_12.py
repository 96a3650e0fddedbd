"""The your-turn cells of lesson 12."""

from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Slip


def _lazy_bills(d: Given) -> list[float]:
    return [d.cost_fn * d.positives, d.cases - d.positives]


the_number_to_beat = Calculation(
    id="12.A",
    title="The number to beat",
    section="Steps 1 and 2: the baseline and the measure",
    text="""
        Your own test set has {cases} cases, of which {positives} are positive. A false alarm costs
        1, and a miss {cost_fn}. What cost per case must your model beat?
    """,
    draw=lambda dice: Given(
        cases=dice.integer(400, 900, 50),
        positives=dice.integer(30, 110, 5),
        cost_fn=dice.integer(3, 14),
    ),
    answer=lambda d: min(_lazy_bills(d)) / d.cases,
    slips=[
        Slip(
            "dearer-baseline",
            lambda d: max(_lazy_bills(d)) / d.cases,
            "is the dearer of the two rules that need no model.",
        ),
        Slip(
            "total-for-mean",
            lambda d: min(_lazy_bills(d)),
            "is the whole bill. Share it among the cases.",
        ),
    ],
    share=False,
    hints=[
        "Price flagging nobody, and flagging everybody.",
        "Divide the lower bill by the number of cases.",
    ],
    working="""
        nobody, everybody = cost_fn * positives, cases - positives
        answer = min(nobody, everybody) / cases
    """,
    explanation="""
        Flagging nobody costs {nobody} in all, and flagging everybody {everybody}. The cheaper is
        {answer:.3f} a case.
    """,
)

the_saving = Calculation(
    id="12.B",
    title="The saving",
    section="Step 3: the threshold",
    text="""
        On {cases} test loans, refusing everyone would turn away {good} good customers, at a cost of
        1 each. At the chosen threshold, a model turns away {fp} good customers, and accepts {fn}
        bad ones at a cost of {cost_fn} each. How much does it save per loan?
    """,
    draw=lambda dice: Given(
        cases=dice.integer(500, 600, 20),
        good=dice.integer(330, 400, 10),
        fp=dice.integer(110, 160),
        fn=dice.integer(12, 26),
        cost_fn=5,
    ),
    answer=lambda d: (d.good - d.fp - d.cost_fn * d.fn) / d.cases,
    slips=[
        Slip(
            "baseline-left-out",
            lambda d: (d.fp + d.cost_fn * d.fn) / d.cases,
            "is the model's cost. The saving compares it with the baseline's.",
        ),
        Slip(
            "costs-left-out",
            lambda d: (d.good - d.fp - d.fn) / d.cases,
            "prices a bad loan like a refused good one.",
        ),
    ],
    share=False,
    hints=[
        "Work out the total cost of each policy.",
        "Divide their difference by the number of loans.",
    ],
    working="""
        with_model = fp + cost_fn * fn
        answer = (good - with_model) / cases
    """,
    explanation="""
        The model's bill is {with_model}, against {good}: a saving of {answer:.3f} a loan.
    """,
)

EXERCISES = [the_number_to_beat, the_saving]
