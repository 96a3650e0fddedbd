"""Questions on regression measures."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Choice, Decision, Function, Option, Slip
from mlevalkit.course.bank.real_data import PARTS, bundled, table_of
from mlevalkit.course.bank.shared import Case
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
    title="Two averages",
    section="Three averages of the misses",
    text="""
        *On paper.* Here are five days' temperatures, in degrees, and their forecasts. Work out the
        MAE and the RMSE. Answer with a pair: `(mae, rmse)`.
    """,
    data_name="days",
    draw=_draw_forecasts,
    answer=lambda d: [_errors(d).mae, _errors(d).rmse],
    slips=[
        Slip(
            "root-missing",
            lambda d: [_errors(d).mae, _errors(d).mse],
            "has the MSE: take its root.",
        ),
        Slip(
            "signs-cancel",
            lambda d: [abs(_errors(d).residuals.mean()), _errors(d).rmse],
            "lets misses of opposite signs cancel. Drop each sign before you average.",
        ),
        Slip(
            "root-before-mean",
            lambda d: [_errors(d).mae, np.linalg.norm(_errors(d).residuals) / 5],
            "takes the root before dividing by the number of cases. The root comes last.",
        ),
        Slip(
            "pair-swapped",
            lambda d: [_errors(d).rmse, _errors(d).mae],
            "has the two the wrong way round. RMSE is never the smaller one.",
        ),
    ],
    share=False,
    more_slips=[
        Slip(
            "sample-divisor",
            lambda d: [_errors(d).mae, _errors(d).rmse * np.sqrt(5 / 4)],
            "divides by one less than the number of cases. RMSE is a plain mean.",
        ),
        Slip(
            "total-for-mean",
            lambda d: [5 * _errors(d).mae, np.sqrt(5) * _errors(d).rmse],
            "has totals. Divide by the number of days, and then take the root.",
        ),
        Slip(
            "signs-cancel",
            lambda d: [_errors(d).residuals.mean(), _errors(d).rmse],
            "lets misses of opposite signs cancel. Drop each sign before you average.",
        ),
        Slip(
            "root-of-mae",
            lambda d: [_errors(d).mae, np.sqrt(_errors(d).mae)],
            "takes the root of the MAE. Square the misses first.",
        ),
    ],
    hints=["Write down the five residuals first.", "Read 'root mean squared' from right to left."],
    working="""
        residuals = truth - predicted
        answer = (np.mean(abs(residuals)), np.sqrt(np.mean(residuals**2)))
    """,
    explanation="""
        The absolute misses add up to {abs(residuals).sum():.0f}, so the MAE is {answer[0]:.1f}
        degrees. Their squares add up to {(residuals**2).sum():.0f}, so the MSE is
        {answer[1] ** 2:.1f} and the RMSE {answer[1]:.2f} degrees.

        RMSE is the larger because the misses are unequal. The further it is above MAE, the more the
        error is concentrated in a few cases.
    """,
)

whose_mean = Calculation(
    id="09.2",
    title="Better than the old rule?",
    section="Whose mean?",
    text="""
        *On paper.* A bakery used to bake {training_mean} cakes every day, the mean demand in its
        training data. Below are the true demand on five test days, and a model's predictions.

        What is the model's relative squared error, with the old rule as the baseline?
    """,
    data_name="cakes",
    draw=lambda dice: Given(**vars(_draw_forecasts(dice)), training_mean=dice.integer(12, 17)),
    answer=lambda d: _errors(d, d.training_mean).rse,
    slips=[
        Slip(
            "test-mean-baseline",
            lambda d: _errors(d).rse,
            "uses the test set's mean. The rule uses another.",
        ),
        Slip(
            "complement",
            lambda d: _errors(d, d.training_mean).r2,
            "is 1 − RSE, the share of the baseline's error that has gone. RSE is what is left.",
        ),
        Slip(
            "needless-root", lambda d: _errors(d, d.training_mean).rrse, "is the root of the RSE."
        ),
        Slip(
            "absolute-for-squared",
            lambda d: _errors(d, d.training_mean).rae,
            "is the RAE. Square the misses.",
        ),
    ],
    usable=lambda d: np.ptp(d.truth) > 5 and _errors(d, d.training_mean).rse < 1,
    more_slips=[
        Slip(
            "baseline-left-out",
            lambda d: _errors(d).mse,
            "is the model's MSE. Divide it by the rule's.",
        ),
        Slip(
            "baseline-against-model",
            lambda d: _errors(d).mse / np.mean((d.predicted - d.training_mean) ** 2),
            "compares the rule with the predictions. Its errors are measured from the truth.",
        ),
    ],
    hints=[
        "Treat the old rule as a second model, with its own five residuals.",
        "Divide the model's sum of squared residuals by the rule's.",
    ],
    working="""
        of_model = np.sum((truth - predicted) ** 2)
        of_rule = np.sum((truth - training_mean) ** 2)
        answer = of_model / of_rule
    """,
    explanation="""
        The model's squared errors add up to {of_model:.0f} and the rule's to {of_rule:.0f}, so the
        RSE is {answer:.3f}. That is below 1: the model beats the rule.

        Against the test days' own mean it would be
        {mk.regression_errors(truth, predicted).rse:.3f}. That baseline is tougher, but the baker
        could not have used it, since it is known only afterwards.
    """,
)

outlier = Calculation(
    id="09.3",
    title="One penthouse",
    section="Three averages of the misses",
    text="""
        *On paper.* A model of house prices has an RMSE of {rmse} thousand on {flats} flats. One
        more is added to the test set, a penthouse, which it misses by {miss} thousand.

        What is the RMSE now, in thousands?
    """,
    draw=lambda dice: Given(
        flats=dice.pick([19, 24, 49, 99]), rmse=dice.integer(8, 15), miss=dice.integer(150, 400, 10)
    ),
    answer=lambda d: np.sqrt((d.flats * d.rmse**2 + d.miss**2) / (d.flats + 1)),
    slips=[
        Slip(
            "absolute-for-squared",
            lambda d: (d.flats * d.rmse + d.miss) / (d.flats + 1),
            "is how MAE would change. RMSE averages the squares.",
        ),
        Slip(
            "root-missing",
            lambda d: (d.flats * d.rmse**2 + d.miss**2) / (d.flats + 1),
            "is the new MSE. Take its root.",
        ),
        Slip(
            "groups-unweighted",
            lambda d: np.sqrt((d.rmse**2 + d.miss**2) / 2),
            "gives the one new case as much weight as all the old ones together.",
        ),
    ],
    share=False,
    more_slips=[
        Slip(
            "new-case-uncounted",
            lambda d: np.sqrt(d.rmse**2 + d.miss**2 / d.flats),
            "divides by the old number of flats. There is one more now.",
        ),
        Slip(
            "mean-for-total",
            lambda d: np.sqrt((d.rmse**2 + d.miss**2) / (d.flats + 1)),
            "counts the old MSE once. It is the mean of many flats' squares.",
        ),
        Slip(
            "square-left-out",
            lambda d: np.sqrt((d.flats * d.rmse + d.miss**2) / (d.flats + 1)),
            "does not square the old RMSE.",
        ),
    ],
    hints=[
        "Undo the root and the mean, to get the old cases' sum of squared errors.",
        "Add the new square, and divide by the new number of cases.",
    ],
    working="""
        squares = flats * rmse**2 + miss**2
        answer = np.sqrt(squares / (flats + 1))
    """,
    explanation="""
        Roots cannot be averaged, so go back to the sum of squares: {flats * rmse**2:.0f} for the
        old flats and {miss**2:.0f} for the penthouse alone. The RMSE becomes {answer:.1f} thousand,
        of whose square one case supplies {miss**2 / squares:.0%}.

        The same case adds less than {np.ceil(miss / (flats + 1)):.0f} thousand to the MAE. If two
        models swap places when one row is dropped, look at that row before you choose.
    """,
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
    title="Relative absolute error",
    section="Compared with what?",
    text="""
        *Write the function.* Return the RAE, with the mean of `y_true` as the baseline. The true
        values are never all the same.
    """,
    cases=_number_cases,
    answer=lambda y_true, y_pred: regression_errors(y_true, y_pred).rae,
    slips=[
        Slip(
            "baseline-from-predictions",
            lambda y_true, y_pred: _relative_to(y_true, y_pred, y_pred.mean()),
            "Your baseline predicts the mean of the predictions, not of the true values.",
        ),
        Slip(
            "zero-baseline",
            lambda y_true, y_pred: _relative_to(y_true, y_pred, 0),
            "Your function divides by the size of the true values, so its baseline predicts 0.",
        ),
        Slip(
            "squared-for-absolute",
            lambda y_true, y_pred: regression_errors(y_true, y_pred).rse,
            "Your function squares the residuals, which gives the RSE.",
        ),
        Slip(
            "baseline-left-out",
            lambda y_true, y_pred: regression_errors(y_true, y_pred).mae,
            "That is the MAE. Divide it by the baseline's.",
        ),
        Slip(
            "abs-missing",
            lambda y_true, y_pred: np.sum(y_true - y_pred) / np.sum(abs(y_true - y_true.mean())),
            "Your function lets the model's misses cancel. An `abs` is missing.",
        ),
        Slip(
            "abs-missing",
            lambda y_true, y_pred: (
                abs(np.sum(y_true - y_pred)) / np.sum(abs(y_true - y_true.mean()))
            ),
            "Your function takes `abs` after the sum, when the misses have already cancelled.",
        ),
        Slip(
            "ratios-averaged",
            lambda y_true, y_pred: np.mean(abs(y_true - y_pred) / abs(y_true - y_true.mean())),
            "Your function averages each case's own ratio. Divide the two totals, once.",
        ),
        Slip(
            "baseline-against-model",
            lambda y_true, y_pred: (
                np.sum(abs(y_true - y_pred)) / np.sum(abs(y_pred - y_true.mean()))
            ),
            "Your function measures the baseline from the predictions. Its errors are from the "
            "truth.",
        ),
        Slip(
            "median-baseline",
            lambda y_true, y_pred: _relative_to(y_true, y_pred, np.median(y_true)),
            "Your baseline predicts the median. The question asks for the mean.",
        ),
    ],
    hints=[
        "The baseline's residuals are `y_true - y_true.mean()`.",
        "Add up the absolute residuals of each, and then divide once.",
    ],
    working="""
        def relative_absolute_error(y_true, y_pred):
            return np.sum(abs(y_true - y_pred)) / np.sum(abs(y_true - y_true.mean()))
    """,
    explanation="""
        It is one division of two totals, not a mean of each case's own ratio, which would blow up
        whenever a true value lay near the mean.

        If all the true values were the same, the baseline would be perfect and the denominator 0.
        `mk.regression_errors` then gives `nan`, and says why.
    """,
)

debiased = Function(
    id="09.5",
    title="How much is just bias?",
    section="Perfect correlation, useless predictions",
    text="""
        *Write the function.* A thermometer may be steady but read too high. Add to all the
        predictions the one constant that makes their RMSE lowest, and return that RMSE.
    """,
    cases=_number_cases,
    answer=lambda y_true, y_pred: np.std(y_true - y_pred),
    slips=[
        Slip(
            "not-shifted",
            lambda y_true, y_pred: regression_errors(y_true, y_pred).rmse,
            "That is the RMSE of the predictions as they are. Shift them first.",
        ),
        Slip(
            "shift-reversed",
            lambda y_true, y_pred: (
                regression_errors(y_true, y_pred - np.mean(y_true - y_pred)).rmse
            ),
            "Your shift goes the wrong way, and doubles the bias.",
        ),
        Slip(
            "root-missing",
            lambda y_true, y_pred: np.var(y_true - y_pred),
            "Nearly: that is the MSE. Take its root.",
        ),
        Slip(
            "sample-divisor",
            lambda y_true, y_pred: np.std(y_true - y_pred, ddof=1),
            "Your function divides by n − 1, as `ddof=1` does. RMSE is a plain mean.",
        ),
        Slip(
            "shift-for-error",
            lambda y_true, y_pred: np.mean(y_true - y_pred),
            "Your function returns the shift. Apply it, and return the RMSE.",
        ),
        Slip(
            "median-shift",
            lambda y_true, y_pred: (
                regression_errors(y_true, y_pred + np.median(y_true - y_pred)).rmse
            ),
            "Your function shifts by the median residual, which is best for MAE, not for RMSE.",
        ),
        Slip(
            "bias-subtracted",
            lambda y_true, y_pred: (
                regression_errors(y_true, y_pred).rmse - abs(np.mean(y_true - y_pred))
            ),
            "Your function subtracts the bias from the RMSE. It is their squares that add up.",
        ),
        Slip(
            "shift-unsigned",
            lambda y_true, y_pred: (
                regression_errors(y_true, y_pred + np.mean(abs(y_true - y_pred))).rmse
            ),
            "Your function shifts by the MAE. The shift needs the residuals' signs.",
        ),
    ],
    hints=[
        "Which one number is closest to all the residuals, in squared error?",
        "Subtract the residuals' mean from each residual, and take the RMSE of what is left.",
    ],
    working="""
        def rmse_after_best_shift(y_true, y_pred):
            shift = np.mean(y_true - y_pred)
            return np.sqrt(np.mean((y_true - (y_pred + shift)) ** 2))
    """,
    explanation="""
        The mean is the constant with the least squared error, so the best shift is the mean
        residual, called the **bias**. What remains is the residuals' spread, and MSE = bias² +
        spread². A large bias is good news, because it is easy to mend.

        Use this as a diagnosis only. To report the mended model's error, learn the shift on
        validation data, and measure on other cases.
    """,
)

watch = Choice(
    id="09.6",
    title="The watch that replaces the cuff",
    section="Perfect correlation, useless predictions",
    text="""
        *Find the flaw.* A maker compares its watch with a doctor's cuff on 200 people who were not
        in its training data. It advertises: "Blood pressure readings have a correlation of 0.97
        with the cuff, so you can rely on the number on your wrist."

        What is wrong?
    """,
    answer="c",
    options={
        "a": Option(
            "The correlation needs squaring before it says how accurate the readings are.",
            "Squaring it changes nothing: the squared correlation is just as blind. It equals 1 − "
            "RSE only once the predictions have had their best shift and scale.",
        ),
        "b": Option(
            "Two hundred people cannot pin a correlation down.",
            "Two hundred people pin a correlation down well. With a million, the same thing could "
            "still be wrong with the watch.",
        ),
        "c": Option(
            "The readings could all be far too high or too low.",
            "A watch that always reads 20 too low, or a tenth too high, has the same correlation "
            "as a perfect one. Ask for the MAE in the cuff's units, and for a residual plot.",
        ),
        "d": Option(
            "What counts is the share of exact matches.",
            "Two measurements of a continuous quantity hardly ever match exactly, so that share "
            "would be near 0 for a good watch and a bad one alike.",
        ),
    },
    hints=[
        "Can you invent a useless watch whose correlation with the cuff is exactly 1?",
        "What does adding the same number to every reading do to the correlation?",
    ],
    explanation="""
        Correlation asks whether people with higher pressure get higher readings. It is unchanged if
        every reading is 20 too low, and then a person who needs treatment is told that all is well.
        That is (c). The claim is about the *number*, so it needs a measure in the same units, such
        as MAE.

        The squared correlation, (a), is just as blind, though it is often printed as "R²". More
        people, (b), would measure the wrong thing more precisely. And exact matches, (d), are rare
        for any device.
    """,
)


def _draw_clinic(dice: Dice) -> Given:
    from sklearn.datasets import load_diabetes  # it has no licence that lets us bundle a copy

    scores = bundled("diabetes_scores")
    table = table_of(progression=load_diabetes().target, predicted=scores.linear)
    halves = {part: dice.rows(table[scores.part == part]) for part in PARTS}
    return Given(**halves, cost_low=dice.integer(3, 6))


def _cost(patients: Any, margin: float, cost_low: float, cost_high: float = 1) -> float:
    residuals = patients.progression - patients.predicted - margin
    return float(np.where(residuals > 0, cost_low * residuals, -cost_high * residuals).mean())


def _margin(d: Given) -> int:
    return min(MARGINS, key=lambda margin: _cost(d.validation, margin, d.cost_low))


clinic = Decision(
    id="09.7",
    title="When too low is worse than too high",
    section="On real data",
    text="""
        *Decide, on real data.* A clinic plans care from predicted diabetes progression. Each point
        by which a prediction is too low costs {cost_low} units, and each point too high costs 1. So
        it will add a safety margin to every prediction: a multiple of ten, from 0 to 100.

        Choose the margin with the lowest mean cost on `validation`. What is its mean cost per
        patient on `test`?

        Then give your reason: should the clinic use the margin, even though it changes the MAE?
    """,
    data_name="clinic",
    needs=["scikit-learn"],
    draw=_draw_clinic,
    answer=lambda d: _cost(d.test, _margin(d), d.cost_low),
    slips=[
        Slip(
            "measured-on-validation",
            lambda d: _cost(d.validation, _margin(d), d.cost_low),
            "is the cost on the validation patients, who chose the margin. Report the test half's.",
        ),
        Slip(
            "no-margin",
            lambda d: _cost(d.test, 0, d.cost_low),
            "is the cost with no margin. Too low is the dearer error, so it pays to aim high.",
        ),
        Slip(
            "costs-swapped",
            lambda d: _cost(d.test, 0, 1, d.cost_low),
            "has the two prices swapped. A residual above 0 means that the prediction is too low.",
        ),
    ],
    share=False,
    more_slips=[
        Slip(
            "chosen-on-test",
            lambda d: min(_cost(d.test, margin, d.cost_low) for margin in MARGINS),
            "comes from choosing the margin on the test patients.",
        ),
        Slip(
            "margin-for-cost",
            _margin,
            "is the margin itself. What does it cost on the test patients?",
        ),
        Slip(
            "costs-left-out",
            lambda d: _cost(d.test, _margin(d), 1),
            "is the MAE, which prices both directions alike.",
        ),
    ],
    hints=[
        "With a margin, the residual is progression - (predicted + margin).",
        "A residual above 0 is multiplied by `clinic.cost_low`, and one below 0 only loses its "
        "sign. `np.where` does both at once.",
        "Find the margin with the lowest mean on validation, and use only that one on test.",
    ],
    working="""
        def cost(patients, margin):
            missed_by = patients["progression"] - (patients["predicted"] + margin)
            return np.where(missed_by > 0, clinic.cost_low * missed_by, -missed_by).mean()


        margin = min(range(0, 101, 10), key=lambda margin: cost(clinic.validation, margin))
        answer = cost(clinic.test, margin)

        plain = mk.regression_errors(clinic.test["progression"], clinic.test["predicted"])
        padded = mk.regression_errors(clinic.test["progression"], clinic.test["predicted"] + margin)
    """,
    explanation="""
        {if answer < cost(clinic.test, 0)}Yes.{else}These data do not show that it should.{end} The
        validation patients choose a margin of {margin:.0f}, which takes the cost on the test
        patients from {cost(clinic.test, 0):.0f} to {answer:.0f} units each. The MAE
        {if padded.mae > plain.mae}gets worse{else}moves{end}, from {plain.mae:.0f} to
        {padded.mae:.0f}, but MAE prices both directions alike and the clinic does not. The padded
        number should be labelled as a planning figure, since it is no longer the best guess of a
        patient's future.
    """,
    rubric=[
        "Chooses the margin on the validation patients, and reports the test patients' cost.",
        "Compares that cost with the cost of no margin.",
        "Explains that MAE and RMSE treat too high and too low alike, and so do not settle this "
        "decision.",
    ],
)

NOTEBOOK = "09_regression_measures"
TITLE = "Regression measures"
EXERCISES = [averages, whose_mean, outlier, relative, debiased, watch, clinic]
