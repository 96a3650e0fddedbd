"""The your-turn cells of lesson 14."""

from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Slip
from mlevalkit.measures.base_rates import precision_at

measured_recall = Calculation(
    id="14.A",
    title="Blame the perfect model",
    section="By hand",
    text="""
        Now {prevalence:.0%} of the cases are truly positive, and {flipped:.0%} of the labels are
        flipped at random. What recall does a perfect model measure?
    """,
    draw=lambda dice: Given(prevalence=dice.hundredths(8, 20), flipped=dice.hundredths(4, 15)),
    answer=lambda d: precision_at(d.prevalence, 1 - d.flipped, d.flipped),
    slips=[
        Slip(
            "precision-for-recall",
            lambda d: 1 - d.flipped,
            "is the precision, and the accuracy. Recall is out of the cases labelled positive.",
        ),
        Slip(
            "positives-not-flipped",
            lambda d: precision_at(d.prevalence, 1, d.flipped),
            "flips only the negatives. Some positives lose their label too.",
        ),
    ],
    hints=[
        "Picture a thousand cases. How many end up labelled positive, from each class?",
        "The model flags only those that are truly positive.",
    ],
    working="""
        kept = 1000 * prevalence * (1 - flipped)
        gained = 1000 * (1 - prevalence) * flipped
        answer = kept / (kept + gained)
    """,
    explanation="""
        Of a thousand cases, {kept:.1f} positives keep their label and {gained:.1f} negatives gain
        one. The recall is {answer:.3f}.
    """,
)


chance_agreement = Calculation(
    id="14.B",
    title="Agreeing without looking",
    section="Agreement, and agreement by chance",
    text="""
        Two other moderators say yes to {first:.0%} and {second:.0%} of the posts. On what share
        would they agree by chance?
    """,
    draw=lambda dice: Given(first=dice.hundredths(10, 25), second=dice.hundredths(15, 35, 5)),
    answer=lambda d: 1 - d.first - d.second + 2 * d.first * d.second,
    slips=[
        Slip(
            "yes-only",
            lambda d: d.first * d.second,
            "is the chance that both say yes. They also agree when both say no.",
        ),
        Slip("chance-is-half", lambda d: 0.5, "is right for fair coins. These two mostly say no."),
    ],
    hints=[
        "They can agree in two ways.",
        "Multiply their rates of yes, then their rates of no, and add.",
    ],
    working="""
        both_yes, both_no = first * second, (1 - first) * (1 - second)
        answer = both_yes + both_no
    """,
    explanation="""
        Both say yes on {both_yes:.4f} of the posts and both no on {both_no:.4f}: {answer:.3f} in
        all.
    """,
)

EXERCISES = [measured_recall, chance_agreement]
