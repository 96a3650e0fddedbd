"""Fitting a model to rank, and reading and drawing ROC curves."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlevalkit.course.bank.charts import Chart
from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.drawings import drawn_by, has_names, has_points, shapes_on
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, CodeTask, OnData, Slip, Symptom
from mlevalkit.course.bank.models import bayes_log_odds
from mlevalkit.course.bank.real_data import loans_in_halves, matrix_of
from mlevalkit.measures.areas import auroc
from mlevalkit.measures.curves import roc

FEATURES = ("duration_months", "amount", "age")


def _area(fitted_on: Any, measured_on: Any, cut: bool = False) -> float:
    X, new = (matrix_of(rows, FEATURES) for rows in (fitted_on, measured_on))
    scores = bayes_log_odds(X, fitted_on.label, new)
    return auroc(measured_on.label, scores > 0 if cut else scores)


first_fit = OnData(
    id="02.8",
    title="Fit it yourself",
    section="The usual mistake",
    text="""
        *Fit a model.* A bank knows only three things about each loan: `duration_months`, `amount`
        and `age`. `label` is 1 for a bad risk. Fit `GaussianNB()`, a simple model that is used
        like any other, to the `training` loans.

        How well does it rank the `test` loans? Give its AUROC.
    """,
    imports="from sklearn.naive_bayes import GaussianNB",
    needs=["scikit-learn"],
    data_name="bank",
    draw=lambda dice: Given(**loans_in_halves(dice, *FEATURES, "label")),
    answer=lambda d: _area(d.training, d.test),
    slips=[
        Slip(
            "labels-for-scores",
            lambda d: _area(d.training, d.test, cut=True),
            "comes from `predict`, which has already applied a threshold. AUROC needs the scores.",
        ),
        Slip(
            "ranking-reversed",
            lambda d: 1 - _area(d.training, d.test),
            "ranks by the probability of a good risk. `predict_proba` has a column for each class.",
        ),
    ],
    more_slips=[
        Slip(
            "training-score",
            lambda d: _area(d.training, d.training),
            "is measured on the loans that the model was fitted to.",
        ),
        Slip(
            "trained-on-test",
            lambda d: _area(d.test, d.test),
            "comes from fitting the model to the test loans.",
        ),
    ],
    hints=[
        'The features are `bank.training[["duration_months", "amount", "age"]]`.',
        "Take the second column of `predict_proba` on the test loans, and give it to `mk.auroc`.",
    ],
    working="""
        columns = ["duration_months", "amount", "age"]
        model = GaussianNB().fit(bank.training[columns], bank.training["label"])
        scores = model.predict_proba(bank.test[columns])[:, 1]
        answer = mk.auroc(bank.test["label"], scores)

        corner = mk.confusion(bank.test["label"], model.predict(bank.test[columns]))
    """,
    explanation="""
        Take one bad risk and one good one from the test loans, and the model gives the bad one the
        higher score {answer:.0%} of the time. Three columns do not say much.

        With `predict` in place of the scores you would have reported
        {corner.balanced_accuracy:.3f}, the area under a curve with a single corner.
    """,
)


def _draw_crossing(dice: Dice) -> Given:
    steep = [0, dice.hundredths(40, 50, 10), dice.hundredths(60, 70, 10), 0.8, 1]
    late = [0, dice.hundredths(10, 20, 10), 0.4, 1, 1]
    across = [0, 0.1, dice.hundredths(20, 30, 10), 0.5, 1]
    lines = {
        f"Model {name}": list(zip(across, heights, strict=True))
        for name, heights in zip("AB", dice.shuffled([steep, late]), strict=True)
    }
    chart = Chart("False positive rate", "True positive rate", lines, diagonal=True)
    negatives = dice.integer(1000, 4000, 500)
    allowed = round(negatives * dice.pick(across[1:3]))
    return Given(
        chart=chart, positives=dice.integer(40, 190, 10), negatives=negatives, allowed=allowed
    )


def _heights(d: Given) -> list[float]:
    fpr = d.allowed / d.negatives
    return [float(np.interp(fpr, *np.transpose(points))) for points in d.chart.lines.values()]


crossing = Calculation(
    id="02.9",
    title="Read the curves",
    section="Explore",
    text="""
        *Read the chart.* Two models look for leaks in water pipes. The network has {positives}
        leaking pipes and {negatives} sound ones, and the crews can dig up {allowed} sound pipes
        at most. Every marked point lies on the grid.

        With the better model for this job, how many leaks are found?
    """,
    data_name="pipes",
    draw=_draw_crossing,
    answer=lambda d: max(_heights(d)) * d.positives,
    slips=[
        Slip(
            "lower-curve",
            lambda d: min(_heights(d)) * d.positives,
            "uses the model that is lower at that FPR. It is higher only where the crews cannot "
            "go.",
        ),
        Slip(
            "rates-for-counts",
            lambda d: max(_heights(d)),
            "is the TPR. How many leaks is that?",
        ),
        Slip(
            "hits-for-misses",
            lambda d: (1 - max(_heights(d))) * d.positives,
            "is the number of leaks that are missed.",
        ),
    ],
    tolerance=0,
    share=False,
    hints=[
        "Turn the crews' limit into a false positive rate.",
        "Go up from that rate to the higher curve. Its height is a share of the leaks.",
    ],
    working="""
        fpr = allowed / negatives
        heights = [np.interp(fpr, *np.transpose(line)) for line in points.values()]
        answer = round(max(heights) * positives)
    """,
    explanation="""
        The limit is an FPR of {fpr:.1f}. There, model A has a TPR of {heights[0]:.1f} and model B
        of {heights[1]:.1f}. The higher finds {answer} of the {positives} leaks.

        The curves cross, so neither model is better everywhere. Compare them where you will work.
    """,
)


def _examine_curve(draw: Callable[..., Any]) -> list[bool]:
    labels = np.array([0, 1, 1, 0, 1, 0, 0, 1, 0])
    scores = np.array([0.3, 0.9, 0.6, 0.6, 0.8, 0.1, 0.7, 0.2, 0.4])
    ax, curve = drawn_by(draw, labels, scores), roc(labels, scores)

    def follows(across: Any, up: Any) -> bool:
        """With every point, or with only the corners, as scikit-learn gives them."""
        wanted = {*zip(across.round(6), up.round(6), strict=True)}
        return has_points(ax, across, up) or any(
            {*map(tuple, shape.round(6))} <= wanted
            and np.isclose(abs(np.trapezoid(shape[:, 1], shape[:, 0])), np.trapezoid(up, across))
            for shape in shapes_on(ax)
        )

    diagonal = any(np.ptp(s) > 0 and np.allclose(s[:, 0], s[:, 1]) for s in shapes_on(ax))
    right, swapped = follows(curve.fpr, curve.tpr), follows(curve.tpr, curve.fpr)
    return [right, swapped, diagonal, has_names(ax)]


drawing = CodeTask(
    id="02.10",
    title="Draw the curve",
    section="By hand",
    text="""
        *Draw it.* Draw the ROC curve of these labels and scores on the matplotlib axes `ax`, for
        a reader who has never met one. They need the curve, the line that guessing would give,
        and a name on each axis. You may use `mk.roc` for the points, but draw them yourself.

        To see your drawing, call it with `mk.plots.panels(1)` and a few cases of your own.
    """,
    needs=["matplotlib"],
    starter="""
        def draw_roc(ax, labels, scores):
            return ...
    """,
    examine=_examine_curve,
    symptoms=[
        Symptom(
            "axes-swapped",
            lambda right, swapped, *others: swapped and not right,
            "The curve is mirrored. The false positive rate runs across.",
        ),
        Symptom(
            "curve-missing",
            lambda right, *others: not right,
            "No line follows the curve. It runs from (0, 0) through each threshold's point.",
        ),
        Symptom(
            "baseline-left-out",
            lambda right, swapped, diagonal, named: not diagonal,
            "The curve is right. Now add the line that guessing would give.",
        ),
        Symptom(
            "axes-unnamed",
            lambda right, swapped, diagonal, named: not named,
            "The lines are right. A reader still needs a name on each axis.",
        ),
    ],
    praise="It has the curve, its baseline, and a name on each axis.",
    hints=[
        "`mk.roc(labels, scores)` has `.fpr` and `.tpr`, and `ax.plot` joins points.",
        "Guessing flags the same share of both classes. `ax.set(xlabel=..., ylabel=...)` names "
        "axes.",
    ],
    working="""
        def draw_roc(ax, labels, scores):
            curve = mk.roc(labels, scores)
            ax.plot(curve.fpr, curve.tpr, marker="o")
            ax.plot([0, 1], [0, 1], linestyle="--", color="grey")
            ax.set(xlabel="False positive rate", ylabel="True positive rate", aspect="equal")
    """,
    explanation="""
        Join the points with straight lines, not steps: tied cases make a diagonal. The dashed line
        tells a reader what no skill looks like, and equal scales keep it at 45 degrees.
    """,
)

EXERCISES = [first_fit, crossing, drawing]
