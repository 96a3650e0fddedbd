"""Exercises on calibration."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlevalkit.course.dice import Dice
from mlevalkit.course.exercise import Calculation, Choice, Decision, Function, Given, Mistake
from mlevalkit.course.lessons.shared import Case, scored_rows
from mlevalkit.measures.calibration import adjust_prevalence, brier_score, cost_threshold, log_loss
from mlevalkit.support.inputs import Array

SAMPLE_PREVALENCE = 0.3  # of bad loans, in the German credit data


def _draw_week(dice: Dice) -> Given:
    rained = dice.shuffled([1, 1, 0, 0, 0])
    forecast = [dice.hundredths(10 + 30 * wet, 60 + 30 * wet, 10) for wet in rained]
    return Given(forecast=np.array(forecast), rained=np.array(rained))


brier = Calculation(
    id="11.1",
    draw=_draw_week,
    answer=lambda d: brier_score(d.rained, d.forecast),
    mistakes=[
        Mistake(lambda d: abs(d.forecast - d.rained).mean(), "averages the gaps unsquared."),
        Mistake(lambda d: 5 * brier_score(d.rained, d.forecast), "is the sum. Take the mean."),
        Mistake(
            lambda d: brier_score(d.rained, d.forecast) ** 0.5,
            "takes a root, as RMSE does. The Brier score has none.",
        ),
        Mistake(
            lambda d: brier_score(d.rained, 1 - d.forecast),
            "measures each forecast's distance from what did not happen.",
        ),
    ],
    hints=["A day's gap is the forecast minus the outcome, 0 or 1.", "Average the squared gaps."],
)

inspection = Calculation(
    id="11.2",
    draw=lambda dice: Given(cost_fp=dice.integer(20, 90, 10), cost_fn=dice.integer(150, 600, 50)),
    answer=lambda d: cost_threshold(cost_fp=d.cost_fp, cost_fn=d.cost_fn),
    mistakes=[
        Mistake(
            lambda d: cost_threshold(cost_fp=d.cost_fn, cost_fn=d.cost_fp),
            "has the costs swapped. Dear misses should make you quicker to flag.",
        ),
        Mistake(
            lambda d: d.cost_fp / d.cost_fn,
            "is the odds at the threshold. A stop is wasted only when the machine is sound.",
        ),
        Mistake(lambda d: 0.5, "is right only when the two errors cost the same."),
    ],
    hints=[
        "At probability p, write down the mean cost of stopping, and of carrying on.",
        "Solve cost_fp × (1 − p) = cost_fn × p.",
    ],
)


def _odds(d: Given) -> float:
    return float(d.score / (1 - d.score))


undersampled = Calculation(
    id="11.3",
    draw=lambda dice: Given(kept=dice.pick([10, 20, 25, 40, 50]), score=dice.hundredths(70, 95)),
    answer=lambda d: _odds(d) / (_odds(d) + d.kept),
    mistakes=[
        Mistake(lambda d: d.score / d.kept, "divides the probability. It is the odds that scale."),
        Mistake(lambda d: _odds(d) / d.kept, "is the right odds. Turn them into a probability."),
        Mistake(
            lambda d: _odds(d) / (_odds(d) + 1 / d.kept),
            "corrects in the wrong direction. Fraud is rarer in the world than in training.",
        ),
    ],
    hints=[
        "Picture 100 training payments with this score. How many are fraud, and how many honest?",
        "Each honest one stands for several that were thrown away. Put those back.",
    ],
)


def _forecast_cases(dice: Dice) -> Iterator[Case]:
    for size in [1, 2, 3, 5, 8, 15] * 6:
        levels = [dice.hundredths(5, 95, 5) for _ in range(3)]
        yield {
            "labels": [dice.integer(0, 1) for _ in range(size)],
            "probabilities": [dice.pick(levels) for _ in range(size)],
        }


loss = Function(
    id="11.4",
    cases=_forecast_cases,
    answer=log_loss,
    mistakes=[
        Mistake(
            lambda labels, p: np.mean(-labels * np.log(p)),
            "Your function charges only for the positives, so always saying 1 would be perfect. "
            "A negative case was given the probability 1 − p.",
        ),
        Mistake(lambda labels, p: -log_loss(labels, p), "Nearly: a loss is minus the logarithm."),
        Mistake(
            lambda labels, p: log_loss(labels, p) / np.log(2),
            "That is the loss in bits. The question asks for the natural logarithm, np.log.",
        ),
        Mistake(
            lambda labels, p: log_loss(labels, p) * len(p), "Nearly: take the mean, not the sum."
        ),
    ],
    hints=[
        "First find the probability that was given to what really happened.",
        "That is np.where(labels == 1, probabilities, 1 - probabilities).",
    ],
)


def _gap_of_each_case(labels: Array, p: Array) -> Array:
    return np.array([labels[p == value].mean() - value for value in p])


gap = Function(
    id="11.5",
    cases=_forecast_cases,
    answer=lambda labels, p: abs(_gap_of_each_case(labels, p)).mean(),
    mistakes=[
        Mistake(
            lambda labels, p: abs(labels - p).mean(),
            "Your function compares each case with its own outcome, which even true probabilities "
            "fail. Compare each group's probability with its share of positives.",
        ),
        Mistake(
            lambda labels, p: abs(labels.mean() - p.mean()),
            "Your function lets one group's excess cancel another's shortfall. Drop the signs.",
        ),
        Mistake(
            lambda labels, p: np.mean([abs(labels[p == value].mean() - value) for value in set(p)]),
            "Your function counts a group of one as much as a large one. Weight them by size.",
        ),
    ],
    hints=[
        "For each value in set(probabilities), `labels[probabilities == value]` is its group.",
        "Add up group size × abs(group mean − value), and divide by the number of cases.",
    ],
)

too_good = Choice(
    id="11.6",
    answer="d",
    options={
        "a": "A high AUROC says nothing about calibration, in either direction. Ask which cases "
        "each step has seen.",
        "b": "Isotonic regression suits a forest well, given thousands of cases. Swapping the "
        "calibrator would leave the same flaw.",
        "c": "Finer bins would look just as perfect on these cases. Why are they bound to?",
        "d": "Isotonic regression sets each step to the share of positives among its own cases, "
        "so on them it always lies on the diagonal. Draw the diagram on a third, untouched set.",
    },
    hints=[
        "The forest never saw those patients. Did anything else?",
        "What height does isotonic regression give to each step of its staircase?",
    ],
)


def _draw_bank(dice: Dice) -> Given:
    loans = scored_rows(dice, "german_credit", "forest", "test")
    return Given(loans=loans, prevalence=dice.hundredths(5, 9))


def _refused(probability: Any) -> int:
    return int((probability >= cost_threshold(cost_fp=1, cost_fn=5)).sum())


def _at_the_bank(d: Given) -> Any:
    return adjust_prevalence(d.loans.score, old=SAMPLE_PREVALENCE, new=d.prevalence)


bank = Decision(
    id="11.7",
    draw=_draw_bank,
    answer=lambda d: _refused(_at_the_bank(d)),
    mistakes=[
        Mistake(
            lambda d: _refused(d.loans.score),
            "takes the scores as they are, for a world in which 30% of loans go bad.",
        ),
        Mistake(
            lambda d: _refused(
                adjust_prevalence(d.loans.score, old=d.prevalence, new=SAMPLE_PREVALENCE)
            ),
            "has the old and the new prevalence swapped. The risks should fall.",
        ),
        Mistake(
            lambda d: (_at_the_bank(d) >= 0.5).sum(),
            "cuts the corrected risks at 0.5, which suits equal costs only.",
        ),
        Mistake(
            lambda d: len(d.loans) - _refused(_at_the_bank(d)), "is the number of loans accepted."
        ),
    ],
    tolerance=0,
    share=False,
    hints=[
        "There are two steps: correct the probabilities, then apply the threshold from the costs.",
        "See mk.adjust_prevalence and mk.cost_threshold. A bad loan is the positive class.",
    ],
)

EXERCISES = [brier, inspection, undersampled, loss, gap, too_good, bank]
