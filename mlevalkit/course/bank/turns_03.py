"""The your-turn cells of lesson 03."""

from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Slip


def _lazy_costs(d: Given) -> list[float]:
    return [d.prevalence * d.cost_fn, (1 - d.prevalence) * d.cost_fp]


price_a_threshold = Calculation(
    id="03.A",
    title="Price a threshold",
    section="By hand",
    text="""
        On {cases} cases, a threshold gives {fp} false alarms and {fn} misses. A false alarm costs
        €{cost_fp}, and a miss €{cost_fn}. What is the expected cost per case, in euros?
    """,
    draw=lambda dice: Given(
        cases=dice.integer(200, 500, 50),
        fp=dice.integer(15, 40),
        fn=dice.integer(3, 9),
        cost_fp=dice.integer(2, 6),
        cost_fn=dice.integer(20, 60, 5),
    ),
    answer=lambda d: (d.cost_fp * d.fp + d.cost_fn * d.fn) / d.cases,
    slips=[
        Slip(
            "costs-swapped",
            lambda d: (d.cost_fn * d.fp + d.cost_fp * d.fn) / d.cases,
            "has the two prices swapped.",
        ),
        Slip(
            "total-for-mean",
            lambda d: d.cost_fp * d.fp + d.cost_fn * d.fn,
            "is the whole bill. Share it among the cases.",
        ),
    ],
    share=False,
    hints=[
        "Price the false alarms, and price the misses.",
        "Divide the bill by all the cases, the free ones too.",
    ],
    working="""
        bill = cost_fp * fp + cost_fn * fn
        answer = bill / cases
    """,
    explanation="""
        The bill is €{bill}, which is €{answer:.3f} a case.
    """,
)

with_no_model = Calculation(
    id="03.B",
    title="With no model",
    section="Is that cost good?",
    text="""
        Now {prevalence:.0%} of cases are positive, a false alarm costs €{cost_fp}, and a miss
        €{cost_fn}. With no model, what is the lowest expected cost per case that you can reach?
    """,
    draw=lambda dice: Given(
        prevalence=dice.hundredths(4, 19),
        cost_fp=dice.integer(2, 6),
        cost_fn=dice.integer(20, 60, 5),
    ),
    answer=lambda d: min(_lazy_costs(d)),
    slips=[
        Slip(
            "dearer-baseline",
            lambda d: max(_lazy_costs(d)),
            "is the dearer of the two rules that need no model.",
        ),
        Slip(
            "both-errors",
            lambda d: sum(_lazy_costs(d)),
            "pays for both kinds of error. Each lazy rule makes only one kind.",
        ),
    ],
    share=False,
    hints=[
        "You can flag everybody, or nobody. Who is then treated wrongly?",
        "Multiply that group's share by its price, and take the cheaper rule.",
    ],
    working="""
        nobody, everybody = prevalence * cost_fn, (1 - prevalence) * cost_fp
        answer = min(nobody, everybody)
    """,
    explanation="""
        Flagging nobody costs €{nobody:.2f} a case, and flagging everybody €{everybody:.2f}. A model
        has to beat the lower.
    """,
)

EXERCISES = [price_a_threshold, with_no_model]
