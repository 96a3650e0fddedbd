"""The your-turn cells of lesson 15."""

from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Slip
from mlevalkit.measures.judges import corrected_prevalence

score_a_reply = Calculation(
    id="15.A",
    title="From two probabilities to a score",
    section="From replies to scores",
    text="""
        For one word, the model starts its reply with "yes" with probability {yes:.2f}, with "no"
        with probability {no:.2f}, and otherwise with something else. What is the score?
    """,
    draw=lambda dice: Given(yes=dice.hundredths(8, 24), no=dice.hundredths(35, 60, 5)),
    answer=lambda d: 1 / (1 + d.no / d.yes),
    slips=[
        Slip(
            "not-rescaled",
            lambda d: d.yes,
            'is the probability of "yes" among all replies. Set it against "no" alone.',
        ),
        Slip("odds-for-share", lambda d: d.yes / d.no, "is the odds. Turn them into a share."),
    ],
    hints=[
        "Leave the other replies out of it.",
        'Of the probability that goes to the two answers, what share goes to "yes"?',
    ],
    working="""
        answer = yes / (yes + no)
    """,
    explanation="""
        The two answers have {yes + no:.2f} between them, and "yes" has a share {answer:.3f} of
        that.
    """,
)


correct_a_judge = Calculation(
    id="15.B",
    title="Correct a judge",
    section="A model as a judge",
    text="""
        Another judge has a TPR of {tpr:.2f} and an FPR of {fpr:.2f}. It passes {passed:.0%} of the
        answers. What share is good?
    """,
    draw=lambda dice: Given(
        tpr=dice.hundredths(85, 95, 5),
        fpr=dice.hundredths(20, 40, 5),
        passed=dice.hundredths(50, 70, 2),
    ),
    answer=lambda d: corrected_prevalence(d.passed, d.tpr, d.fpr),
    slips=[
        Slip("not-corrected", lambda d: d.passed, "is the judge's own figure."),
        Slip(
            "not-rescaled",
            lambda d: d.passed - d.fpr,
            "takes off the FPR, but does not divide by TPR − FPR.",
        ),
        Slip(
            "correction-reversed",
            lambda d: d.passed * d.tpr + (1 - d.passed) * d.fpr,
            "runs the formula forwards. The pass rate is its result, not its input.",
        ),
    ],
    hints=[
        "With no good answers it would pass the FPR, and with only good ones the TPR.",
        "How far along from the one to the other is its pass rate?",
    ],
    working="""
        answer = (passed - fpr) / (tpr - fpr)
    """,
    explanation="""
        The pass rate is {passed - fpr:.2f} above the FPR, out of a possible {tpr - fpr:.2f}: a
        share of {answer:.3f}.
    """,
)

EXERCISES = [score_a_reply, correct_a_judge]
