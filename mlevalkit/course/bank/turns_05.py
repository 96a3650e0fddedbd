"""The your-turn cells of lesson 05."""

from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Slip
from mlevalkit.measures.binary import Confusion


def _f_beta(d: Given, beta_squared: float) -> float:
    return Confusion(tp=d.tp, fn=d.fn, fp=d.fp, tn=0).fbeta(beta_squared**0.5)


upside_down_twice = Calculation(
    id="05.A",
    title="Upside down, twice",
    section="By hand",
    text="""
        A model has a precision of {precision:.2f} and a recall of {recall:.2f}. What is their
        harmonic mean?
    """,
    draw=lambda dice: Given(precision=dice.hundredths(10, 35), recall=dice.hundredths(70, 95, 5)),
    answer=lambda d: 2 / (1 / d.precision + 1 / d.recall),
    slips=[
        Slip("arithmetic-mean", lambda d: (d.precision + d.recall) / 2, "is the arithmetic mean."),
        Slip(
            "reciprocal",
            lambda d: (1 / d.precision + 1 / d.recall) / 2,
            "is the mean of the reciprocals. Turn it back over.",
        ),
        Slip(
            "reciprocals-not-averaged",
            lambda d: 1 / (1 / d.precision + 1 / d.recall),
            "adds the reciprocals, but does not average them.",
        ),
    ],
    hints=["Turn both numbers upside down, and average them.", "Turn that average upside down."],
    working="""
        answer = 1 / ((1 / precision + 1 / recall) / 2)
    """,
    explanation="""
        The reciprocals are {1 / precision:.2f} and {1 / recall:.2f}. Their mean is {1 /
        answer:.2f}, which turned over is {answer:.3f}.
    """,
)

tilt_it = Calculation(
    id="05.B",
    title="Tilt it",
    section="Tilting it: F-beta",
    text="""
        A model has TP {tp}, FN {fn} and FP {fp}. What is its F-beta for beta = {beta}?
    """,
    draw=lambda dice: Given(
        tp=dice.integer(20, 45), fn=dice.integer(4, 12), fp=dice.integer(20, 40), beta=2
    ),
    answer=lambda d: _f_beta(d, d.beta**2),
    slips=[
        Slip(
            "beta-unsquared",
            lambda d: _f_beta(d, d.beta),
            "uses beta where the formula has beta squared.",
        ),
        Slip(
            "beta-reversed",
            lambda d: _f_beta(d, d.beta**-2),
            "puts the weight on the false alarms. A beta above 1 favours recall.",
        ),
        Slip("beta-ignored", lambda d: _f_beta(d, 1), "is F1."),
    ],
    hints=[
        "Square beta first.",
        "Use the formula in counts: it needs neither precision nor recall.",
    ],
    working="""
        hits = (1 + beta**2) * tp
        answer = hits / (hits + beta**2 * fn + fp)
    """,
    explanation="""
        That is {hits} / ({hits} + {beta**2 * fn} + {fp}), or {answer:.3f}.
    """,
)

EXERCISES = [upside_down_twice, tilt_it]
