"""Exercises on regression measures."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlevalkit.course.dice import Dice
from mlevalkit.course.exercise import Calculation, Choice, Decision, Function, Given, Mistake
from mlevalkit.course.lessons.shared import Case
from mlevalkit.measures.regression import RegressionErrors, regression_errors
from mlevalkit.support.inputs import Array

MARGINS = range(0, 101, 10)


def _draw_forecasts(dice: Dice) -> Given:
    truth = np.array([dice.integer(10, 30) for _ in range(5)])
    misses = dice.shuffled([dice.integer(-4, -1), 0, *(dice.integer(1, 7) for _ in range(3))])
    return Given(truth=truth, predicted=truth + misses)


def _errors(d: Given, baseline: float | None = None) -> RegressionErrors:
    return regression_errors(d.truth, d.predicted, baseline)


averages = Calculation(
    id="09.1",
    draw=_draw_forecasts,
    answer=lambda d: [_errors(d).mae, _errors(d).rmse],
    mistakes=[
        Mistake(lambda d: [_errors(d).mae, _errors(d).mse], "has the MSE: take its root."),
        Mistake(
            lambda d: [abs(_errors(d).residuals.mean()), _errors(d).rmse],
            "lets misses of opposite signs cancel. Drop each sign before you average.",
        ),
        Mistake(
            lambda d: [_errors(d).mae, np.linalg.norm(_errors(d).residuals) / 5],
            "takes the root before dividing by the number of cases. The root comes last.",
        ),
        Mistake(
            lambda d: [_errors(d).rmse, _errors(d).mae],
            "has the two the wrong way round. RMSE is never the smaller one.",
        ),
    ],
    share=False,
    hints=["Write down the five residuals first.", "Read 'root mean squared' from right to left."],
)

whose_mean = Calculation(
    id="09.2",
    draw=lambda dice: Given(**vars(_draw_forecasts(dice)), training_mean=dice.integer(12, 17)),
    answer=lambda d: _errors(d, d.training_mean).rse,
    mistakes=[
        Mistake(lambda d: _errors(d).rse, "uses the test set's mean. The rule uses another."),
        Mistake(
            lambda d: _errors(d, d.training_mean).r2,
            "is 1 − RSE, the share of the baseline's error that has gone. RSE is what is left.",
        ),
        Mistake(lambda d: _errors(d, d.training_mean).rrse, "is the root of the RSE."),
        Mistake(lambda d: _errors(d, d.training_mean).rae, "is the RAE. Square the misses."),
    ],
    usable=lambda d: np.ptp(d.truth) > 5 and _errors(d, d.training_mean).rse < 1,
    hints=[
        "Treat the old rule as a second model, with its own five residuals.",
        "Divide the model's sum of squared residuals by the rule's.",
    ],
)

outlier = Calculation(
    id="09.3",
    draw=lambda dice: Given(
        flats=dice.pick([19, 24, 49, 99]), rmse=dice.integer(8, 15), miss=dice.integer(150, 400, 10)
    ),
    answer=lambda d: np.sqrt((d.flats * d.rmse**2 + d.miss**2) / (d.flats + 1)),
    mistakes=[
        Mistake(
            lambda d: (d.flats * d.rmse + d.miss) / (d.flats + 1),
            "is how MAE would change. RMSE averages the squares.",
        ),
        Mistake(
            lambda d: (d.flats * d.rmse**2 + d.miss**2) / (d.flats + 1),
            "is the new MSE. Take its root.",
        ),
        Mistake(
            lambda d: np.sqrt((d.rmse**2 + d.miss**2) / 2),
            "gives the one new case as much weight as all the old ones together.",
        ),
    ],
    share=False,
    hints=[
        "Undo the root and the mean, to get the old cases' sum of squared errors.",
        "Add the new square, and divide by the new number of cases.",
    ],
)


def _number_cases(dice: Dice) -> Iterator[Case]:
    """Negative values and repeats too, but neither side is constant."""
    for size in [2, 3, 4, 6, 11] * 8:
        case = {name: [dice.integer(-3, 9) for _ in range(size)] for name in ("y_true", "y_pred")}
        if all(len(set(values)) > 1 for values in case.values()):
            yield case


def _relative_to(y_true: Array, y_pred: Array, baseline: Any) -> float:
    return regression_errors(y_true, y_pred, baseline).rae


relative = Function(
    id="09.4",
    cases=_number_cases,
    answer=lambda y_true, y_pred: regression_errors(y_true, y_pred).rae,
    mistakes=[
        Mistake(
            lambda y_true, y_pred: _relative_to(y_true, y_pred, y_pred.mean()),
            "Your baseline predicts the mean of the predictions, not of the true values.",
        ),
        Mistake(
            lambda y_true, y_pred: _relative_to(y_true, y_pred, 0),
            "Your function divides by the size of the true values, so its baseline predicts 0.",
        ),
        Mistake(
            lambda y_true, y_pred: regression_errors(y_true, y_pred).rse,
            "Your function squares the residuals, which gives the RSE.",
        ),
        Mistake(
            lambda y_true, y_pred: regression_errors(y_true, y_pred).mae,
            "That is the MAE. Divide it by the baseline's.",
        ),
    ],
    hints=[
        "The baseline's residuals are `y_true - y_true.mean()`.",
        "Add up the absolute residuals of each, and then divide once.",
    ],
)

debiased = Function(
    id="09.5",
    cases=_number_cases,
    answer=lambda y_true, y_pred: np.std(y_true - y_pred),
    mistakes=[
        Mistake(
            lambda y_true, y_pred: regression_errors(y_true, y_pred).rmse,
            "That is the RMSE of the predictions as they are. Shift them first.",
        ),
        Mistake(
            lambda y_true, y_pred: (
                regression_errors(y_true, y_pred - np.mean(y_true - y_pred)).rmse
            ),
            "Your shift goes the wrong way, and doubles the bias.",
        ),
        Mistake(
            lambda y_true, y_pred: np.var(y_true - y_pred),
            "Nearly: that is the MSE. Take its root.",
        ),
    ],
    hints=[
        "Which one number is closest to all the residuals, in squared error?",
        "Subtract the residuals' mean from each residual, and take the RMSE of what is left.",
    ],
)

watch = Choice(
    id="09.6",
    answer="c",
    options={
        "a": "Squaring it changes nothing: the squared correlation is just as blind. It equals "
        "1 − RSE only once the predictions have had their best shift and scale.",
        "b": "Two hundred people pin a correlation down well. With a million, the same thing "
        "could still be wrong with the watch.",
        "c": "A watch that always reads 20 too low, or a tenth too high, has the same correlation "
        "as a perfect one. Ask for the MAE in the cuff's units, and for a residual plot.",
        "d": "Two measurements of a continuous quantity hardly ever match exactly, so that share "
        "would be near 0 for a good watch and a bad one alike.",
    },
    hints=[
        "Can you invent a useless watch whose correlation with the cuff is exactly 1?",
        "What does adding the same number to every reading do to the correlation?",
    ],
)


def _draw_clinic(dice: Dice) -> Given:
    from mlevalkit import datasets

    table = datasets.scores("diabetes").rename(columns={"linear": "predicted"})
    halves = {
        part: dice.rows(table.loc[table["part"] == part, ["progression", "predicted"]])
        for part in ("validation", "test")
    }
    return Given(**halves, cost_low=dice.integer(3, 6))


def _cost(patients: Any, margin: float, cost_low: float, cost_high: float = 1) -> float:
    residuals = patients.progression - patients.predicted - margin
    return float(np.where(residuals > 0, cost_low * residuals, -cost_high * residuals).mean())


def _margin(d: Given) -> int:
    return min(MARGINS, key=lambda margin: _cost(d.validation, margin, d.cost_low))


clinic = Decision(
    id="09.7",
    draw=_draw_clinic,
    answer=lambda d: _cost(d.test, _margin(d), d.cost_low),
    mistakes=[
        Mistake(
            lambda d: _cost(d.validation, _margin(d), d.cost_low),
            "is the cost on the validation patients, who chose the margin. Report the test half's.",
        ),
        Mistake(
            lambda d: _cost(d.test, 0, d.cost_low),
            "is the cost with no margin. Too low is the dearer error, so it pays to aim high.",
        ),
        Mistake(
            lambda d: _cost(d.test, 0, 1, d.cost_low),
            "has the two prices swapped. A residual above 0 means that the prediction is too low.",
        ),
    ],
    share=False,
    hints=[
        "With a margin, the residual is progression - (predicted + margin).",
        "np.where(residuals > 0, cost_low * residuals, -residuals) prices every patient.",
        "Find the margin with the lowest mean on validation, and use only that one on test.",
    ],
)

EXERCISES = [averages, whose_mean, outlier, relative, debiased, watch, clinic]
