"""Fitting a regression, drawing its residuals, and choosing its measure."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlevalkit.course.bank.drawings import drawn_by, has_names, has_points, shapes_on
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Choice, CodeTask, OnData, Option, Slip, Symptom
from mlevalkit.course.bank.models import least_squares
from mlevalkit.course.bank.real_data import loans_in_halves, matrix_of
from mlevalkit.measures.regression import regression_errors

FEATURES = ("amount", "age")


def _both(d: Given, measured_on: Any, measure: str, baseline_from: Any) -> list[float]:
    X, new = (matrix_of(rows, FEATURES) for rows in (d.training, measured_on))
    truth, mean = measured_on.duration_months, baseline_from.duration_months.mean()
    guesses = least_squares(X, d.training.duration_months, new), np.full(len(truth), mean)
    return [getattr(regression_errors(truth, guess), measure) for guess in guesses]


months = OnData(
    id="09.8",
    title="A line against no line",
    section="Compared with what?",
    text="""
        *Fit and compare.* Fit `LinearRegression()` to the `training` loans, to predict
        `duration_months` from `amount` and `age`. Its rival always predicts the training loans'
        mean duration.

        What is the MAE of each on the `test` loans, in months? Answer with a pair: `(model,
        rival)`.
    """,
    imports="from sklearn.linear_model import LinearRegression",
    needs=["scikit-learn"],
    data_name="bank",
    draw=lambda dice: Given(**loans_in_halves(dice, *FEATURES, "duration_months")),
    answer=lambda d: _both(d, d.test, "mae", d.training),
    slips=[
        Slip(
            "training-score",
            lambda d: _both(d, d.training, "mae", d.training),
            "is measured on the loans that both were fitted to.",
        ),
        Slip(
            "squared-for-absolute",
            lambda d: _both(d, d.test, "rmse", d.training),
            "holds the RMSEs. The question asks for the mean absolute error.",
        ),
    ],
    more_slips=[
        Slip(
            "test-mean-baseline",
            lambda d: _both(d, d.test, "mae", d.test),
            "gives the rival the test loans' mean, which it could not have known.",
        ),
    ],
    share=False,
    hints=[
        'The features are `bank.training[["amount", "age"]]`.',
        "The rival's residuals are the test durations minus one number.",
    ],
    working="""
        columns, truth = ["amount", "age"], bank.test["duration_months"]
        known = bank.training["duration_months"]
        model = LinearRegression().fit(bank.training[columns], known)
        predicted = model.predict(bank.test[columns])
        answer = (np.mean(abs(truth - predicted)), np.mean(abs(truth - known.mean())))
    """,
    explanation="""
        The line misses by {answer[0]:.2f} months on average, and the rival by {answer[1]:.2f}. So
        the model leaves {answer[0] / answer[1]:.0%} of the error that you would have without it.
        The first figure alone would not have told you that.
    """,
)


def _examine_plot(draw: Callable[..., Any]) -> list[bool]:
    truth, predicted = np.array([[3.0, 7, 4, 12, 9, 20], [4, 5, 6.5, 10, 11, 14]])
    ax, residuals = drawn_by(draw, truth, predicted), truth - predicted
    level = any(len(shape) > 1 and not shape[:, 1].any() for shape in shapes_on(ax))
    return [
        has_points(ax, predicted, residuals),
        has_points(ax, truth, residuals) or has_points(ax, truth, -residuals),
        has_points(ax, predicted, -residuals),
        level,
        has_names(ax),
    ]


residual_plot = CodeTask(
    id="09.9",
    title="Draw the residuals",
    section="Going further: three shapes in a residual plot",
    text="""
        *Draw it.* On the matplotlib axes `ax`, draw the plot that shows whether a model is too high
        or too low for some of its predictions. Give it a dot for each case, a line where a perfect
        model's dots would lie, and a name on each axis.

        To see your drawing, call it with `mk.plots.panels(1)` and a few cases of your own.
    """,
    needs=["matplotlib"],
    starter="""
        def draw_residuals(ax, y_true, y_pred):
            return ...
    """,
    examine=_examine_plot,
    symptoms=[
        Symptom(
            "residuals-against-truth",
            lambda right, against_truth, *others: against_truth and not right,
            "The truth runs across. Against the truth, even a sound model's residuals slope.",
        ),
        Symptom(
            "sign",
            lambda right, against_truth, negated, *others: negated and not right,
            "The dots are upside down. A residual is the truth minus the prediction.",
        ),
        Symptom(
            "residuals-missing",
            lambda right, *others: not right,
            "The dots are not the residuals. Put predictions across, and residuals up.",
        ),
        Symptom(
            "baseline-left-out",
            lambda *seen: not seen[3],
            "The dots are right. Now add the level line of no error.",
        ),
        Symptom(
            "axes-unnamed",
            lambda *seen: not seen[4],
            "The dots and the line are right. A reader still needs a name on each axis.",
        ),
    ],
    praise="It has the residuals against the predictions, the line of no error, and both names.",
    hints=[
        "`ax.scatter` draws dots, and `ax.axhline` a level line.",
        "Across goes what you know when you use the model. Up goes truth minus prediction.",
    ],
    working="""
        def draw_residuals(ax, y_true, y_pred):
            ax.scatter(y_pred, y_true - y_pred)
            ax.axhline(0, color="grey")
            ax.set(xlabel="Prediction", ylabel="Truth − prediction")
    """,
    explanation="""
        A sound model leaves a level band around the line. Put the truth across, and its residuals
        slope upwards: a case's own noise is then in both coordinates.
    """,
)

late_trains = Choice(
    id="09.10",
    title="A refund by the minute",
    section="Three averages of the misses",
    text="""
        *Choose the measure.* A removal firm tells each customer when its van will come. It refunds
        one euro for each minute by which it is wrong, early or late. Most misses are small, and a
        few are hours long. The firm wants the model that will cost it least in refunds.

        By which measure should it choose?
    """,
    answer="b",
    options={
        "a": Option(
            "RMSE, since a few of the misses are so large.",
            "RMSE charges more per minute for a long miss. Does the firm?",
        ),
        "b": Option(
            "MAE, though it takes no special notice of the large misses.",
            "The bill is one euro times the sum of the absolute misses, so MAE is the bill per "
            "job.",
        ),
        "c": Option(
            "The median miss, since it ignores the freak days.",
            "The freak days are refunded too, minute for minute.",
        ),
        "d": Option(
            "R², since it compares each model with a baseline.",
            "On one test set, R² puts models in the same order as RMSE does. What does a miss "
            "cost?",
        ),
    },
    hints=[
        "Write down the firm's total bill as a formula.",
        "Does a miss of sixty minutes cost more than sixty misses of one?",
    ],
    explanation="""
        Every minute has the same price, so the mean refund *is* the MAE, and the answer is (b).

        RMSE (a) and R² (d) would suit a price that grew with the square of the miss. The median (c)
        would let a model be hours out on almost half of the jobs at no charge.
    """,
)

EXERCISES = [months, residual_plot, late_trains]
