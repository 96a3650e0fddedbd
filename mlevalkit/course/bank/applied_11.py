"""Fitting calibrators, and reading a reliability diagram."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlevalkit.course.bank.charts import Chart
from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, CodeTask, Decision, Slip, Symptom
from mlevalkit.course.bank.real_data import PARTS, scored_rows
from mlevalkit.measures.calibration import brier_score


def _draw_app(dice: Dice) -> Given:
    said = [0.1, 0.3, 0.5, 0.7, 0.9]
    seen = [dice.pick([0.2, 0.3]), 0.4, 0.5, dice.pick([0.5, 0.6]), dice.pick([0.6, 0.7, 0.8])]
    lines = {"The app": list(zip(said, seen, strict=True))}
    chart = Chart("Forecast probability", "Share of days with rain", lines, diagonal=True)
    return Given(chart=chart, forecast=dice.pick([0.7, 0.9]), days=dice.integer(40, 290, 10))


def _share(d: Given) -> float:
    return float(dict(d.chart.lines["The app"])[d.forecast])


app = Calculation(
    id="11.8",
    title="Read the diagram",
    section="By hand",
    text="""
        *Read the chart.* This is a weather app's reliability diagram, and every marked point lies
        on the grid. The app gave rain a probability of {forecast:.1f} on {days} days.

        On how many of those days did it stay dry?
    """,
    data_name="app",
    draw=_draw_app,
    answer=lambda d: (1 - _share(d)) * d.days,
    slips=[
        Slip(
            "forecast-believed",
            lambda d: (1 - d.forecast) * d.days,
            "is what the app expected. The chart shows what happened.",
        ),
        Slip("outcome-reversed", lambda d: _share(d) * d.days, "is the number of wet days."),
    ],
    tolerance=0,
    share=False,
    hints=[
        "Find the forecast along the bottom, and go up to the app's line.",
        "That height is the share of those days with rain. You want the others.",
    ],
    working="""
        wet = dict(points["The app"])[forecast]
        answer = round((1 - wet) * days)
    """,
    explanation="""
        It rained on {wet:.0%} of those days, so {answer} stayed dry, where the app expected
        {(1 - forecast) * days:.0f}. Its line is flatter than the diagonal: too bold at both ends.
    """,
)


def _draw_bank(dice: Dice) -> Given:
    halves = {part: scored_rows(dice, "german_credit", "bayes", part) for part in PARTS}
    return Given(**halves, low=dice.hundredths(5, 20, 5), high=dice.hundredths(80, 95, 5))


def _after_bands(d: Given, fitted_on: Any, measured_on: Any) -> float:
    known, new = (np.digitize(rows.score, [d.low, d.high]) for rows in (fitted_on, measured_on))
    shares = np.bincount(known, fitted_on.label) / np.bincount(known)
    return brier_score(measured_on.label, shares[new])


bands = Decision(
    id="11.9",
    title="The simplest calibrator",
    section="Repairing the probabilities",
    text="""
        *Fit a calibrator.* A naive Bayes model gives each loan a `score`, and is far too sure of
        itself. `label` is 1 for a bad risk. Cut the scores into three bands: below {low:.2f}, from
        there to below {high:.2f}, and the rest. Replace each score by the share of bad risks in its
        band, learned from the `validation` loans.

        What is the Brier score on the `test` loans?

        Then give your reason: what has the repair gained, and what has it given up?
    """,
    data_name="bank",
    draw=_draw_bank,
    answer=lambda d: _after_bands(d, d.validation, d.test),
    slips=[
        Slip(
            "not-corrected",
            lambda d: brier_score(d.test.label, d.test.score),
            "is the Brier score of the raw scores. Keep it for the comparison.",
        ),
        Slip(
            "measured-on-validation",
            lambda d: _after_bands(d, d.validation, d.validation),
            "is measured on the loans that the calibrator was fitted to.",
        ),
    ],
    more_slips=[
        Slip(
            "chosen-on-test",
            lambda d: _after_bands(d, d.test, d.test),
            "comes from learning the bands' shares on the test loans.",
        ),
    ],
    hints=[
        '`np.digitize(bank.test["score"], [bank.low, bank.high])` gives each loan a band: 0, 1 '
        "or 2.",
        "Find the mean label of each band in `validation`, and look those up for the test loans.",
    ],
    working="""
        edges, bad = [bank.low, bank.high], bank.test["label"]
        known = np.digitize(bank.validation["score"], edges)
        shares = np.array([bank.validation["label"][known == band].mean() for band in range(3)])
        repaired = shares[np.digitize(bank.test["score"], edges)]
        answer = mk.brier_score(bad, repaired)

        before = mk.brier_score(bad, bank.test["score"])
        areas = mk.auroc(bad, bank.test["score"]), mk.auroc(bad, repaired)
    """,
    explanation="""
        The Brier score goes from {before:.3f} to {answer:.3f}, where always giving the test loans'
        prevalence scores {np.var(bad):.3f}. The three bands now say {shares[0]:.2f},
        {shares[1]:.2f} and {shares[2]:.2f}, which are shares that were really seen. The price is
        that loans within a band are tied: the AUROC goes from {areas[0]:.3f} to {areas[1]:.3f}, and
        only two thresholds are left. I would use more bands, or isotonic regression, if the bank
        needs finer control.
    """,
    rubric=[
        "Compares the Brier score before and after, or with always giving the prevalence.",
        "Says that the order within each band is lost, and what that costs.",
        "Fits the calibrator on one set and measures it on the other, and says why.",
    ],
)


def _examine_calibrator(calibrate: Callable[..., Any]) -> list[float]:
    """In two simulated worlds whose true risks are known: one model too bold, and one too timid."""
    rng, gaps, outside = np.random.RandomState(0), [], False
    for boldness in (3, 0.4):
        log_odds = rng.normal(-0.5, 1.5, 6000)
        risks, scores = (1 / (1 + np.exp(-factor * log_odds)) for factor in (1, boldness))
        labels = (rng.uniform(size=6000) < risks).astype(int)
        said = np.ravel(calibrate(scores[:5000], labels[:5000], scores[5000:].copy()))
        if len(said) != 1000:
            return [1, False, True]
        gaps.append(np.mean(abs(said - risks[5000:])))
        outside |= bool(((said < 0) | (said > 1)).any())
    return [max(gaps), outside, False]


any_calibrator = CodeTask(
    id="11.10",
    title="A calibrator of your own",
    section="Repairing the probabilities",
    text="""
        *Fit a calibrator.* You get a few thousand `scores` with their `labels`. Return a calibrated
        probability for each of the `new_scores`, by any method and with any library.

        `check` tries it on two simulated models whose true risks it knows, one too bold and one too
        timid. For each, you must come within 0.04 of the truth on average.
    """,
    starter="""
        def calibrate(scores, labels, new_scores):
            return ...
    """,
    examine=_examine_calibrator,
    symptoms=[
        Symptom(
            "wrong-length",
            lambda gap, outside, wrong_length: wrong_length,
            "The result has the wrong size. Return one probability for each new score.",
        ),
        Symptom(
            "not-a-probability",
            lambda gap, outside, wrong_length: outside,
            "Some results lie outside 0 to 1. They must all be probabilities.",
        ),
        Symptom(
            "not-corrected",
            lambda gap, *others: gap > 0.04,
            "For one of the models you are {0:.3f} from the true risks on average. Learn from the "
            "labels what each level of score really means, in fine enough steps.",
        ),
    ],
    praise="You are at most {0:.3f} from the true risks on average.",
    hints=[
        "Sort the cases by score, and cut them into twenty equal groups.",
        "Each group has a mean score and a share of positives. `np.interp` joins those points.",
    ],
    working="""
        def calibrate(scores, labels, new_scores):
            groups = np.array_split(np.argsort(scores), 20)
            said = [scores[rows].mean() for rows in groups]
            seen = [labels[rows].mean() for rows in groups]
            return np.interp(new_scores, said, seen)
    """,
    explanation="""
        This is the reliability diagram, used as a lookup table. At work you would call
        scikit-learn's `IsotonicRegression(out_of_bounds="clip")`, which chooses the groups itself,
        and never lets the line go down.
    """,
)

EXERCISES = [app, bands, any_calibrator]
