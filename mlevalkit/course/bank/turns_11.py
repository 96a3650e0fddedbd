"""The your-turn cells of lesson 11."""

import numpy as np

from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Slip

one_forecast_two_prices = Calculation(
    id="11.A",
    title="One forecast, two prices",
    section="Two scores for probabilities",
    text="""
        A forecaster gives rain a probability of {forecast:.2f}, and the day stays dry. What does
        that day add to the Brier score's sum, and to the log loss's? Use `np.log`, and give a pair:
        `(brier, log_loss)`.
    """,
    draw=lambda dice: Given(forecast=dice.hundredths(60, 97)),
    answer=lambda d: [d.forecast**2, -np.log(1 - d.forecast)],
    slips=[
        Slip(
            "outcome-reversed",
            lambda d: [(1 - d.forecast) ** 2, -np.log(d.forecast)],
            "scores the forecast as if it had rained.",
        ),
        Slip(
            "sign",
            lambda d: [d.forecast**2, np.log(1 - d.forecast)],
            "lacks the minus sign. A loss is minus the logarithm.",
        ),
    ],
    share=False,
    hints=[
        "The outcome is 0. How far is the forecast from it?",
        "What probability did the forecaster give to a dry day?",
    ],
    working="""
        answer = ((forecast - 0) ** 2, -np.log(1 - forecast))
    """,
    explanation="""
        The gap is {forecast:.2f}, whose square is {answer[0]:.3f}. A dry day was given {1 -
        forecast:.2f}, which costs {answer[1]:.2f}.
    """,
)

two_average_prices = Calculation(
    id="11.B",
    title="Two average prices",
    section="From costs to a threshold",
    text="""
        A part is faulty with probability {risk:.2f}. Scrapping a sound part costs €{cost_fp}, and
        shipping a faulty one €{cost_fn}. What does each action cost on average? Give a pair:
        `(scrap, ship)`.
    """,
    draw=lambda dice: Given(
        risk=dice.hundredths(5, 25), cost_fp=dice.integer(4, 9), cost_fn=dice.integer(30, 80, 10)
    ),
    answer=lambda d: [(1 - d.risk) * d.cost_fp, d.risk * d.cost_fn],
    slips=[
        Slip(
            "outcome-reversed",
            lambda d: [d.risk * d.cost_fp, (1 - d.risk) * d.cost_fn],
            "pairs each price with the wrong chance. Scrapping is a waste only if the part is "
            "sound.",
        ),
        Slip(
            "always-wasted",
            lambda d: [d.cost_fp, d.risk * d.cost_fn],
            "charges for scrapping even when the part is faulty.",
        ),
    ],
    share=False,
    hints=[
        "When is each action a mistake?",
        "Multiply each price by the chance that it has to be paid.",
    ],
    working="""
        answer = ((1 - risk) * cost_fp, risk * cost_fn)
    """,
    explanation="""
        Scrapping costs €{answer[0]:.2f} on average, and shipping €{answer[1]:.2f}. Take the
        cheaper.
    """,
)

EXERCISES = [one_forecast_two_prices, two_average_prices]
