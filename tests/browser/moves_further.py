"""The moves for lessons 08 to 11, each with a value that is worked out independently."""

import numpy as np
from scipy import stats
from sklearn.metrics import brier_score_loss, log_loss

import mlevalkit as mk


def mean_best_of(tried, cases):
    below = stats.binom.cdf(np.arange(cases), cases, 0.7)
    return (1 - below**tried).sum() / cases


def wilson_coverage(positives, recall):
    total = 0
    for found in range(positives + 1):
        low, high = stats.binomtest(found, positives).proportion_ci(method="wilson")
        total += stats.binom.pmf(found, positives, recall) * (low <= recall <= high)
    return total


def scores_with_odds_times(factor):
    world = mk.widgets.Distortion()
    odds = factor * np.exp(world.log_odds)
    brier, loss = (score(world.labels, odds / (1 + odds)) for score in (brier_score_loss, log_loss))
    return f"Brier score {brier:.3f}, log loss {loss:.3f}"


MOVES = {
    "WinnersCurse": [
        ("tried", 2, "The best of 100 on 100 cases"),
        (
            "spread",
            -1,
            f"claims {mean_best_of(100, 100):.2f} on average, and its true accuracy is 0.70",
        ),
    ],
    # The other nineteen misses add up to 74, and their squares to 328.
    "Outlier": [
        ("shift", 8, f"RMSE {((328 + 100**2) / 20) ** 0.5:.2f}, MAE {(74 + 100) / 20:.2f}"),
        ("side", 1, "One prediction is 100 minutes"),
    ],
    "Coverage": [
        ("positives", -2, f"In the long run {wilson_coverage(5, 0.8):.1%} do"),
        # Of five positives, Wald's interval holds 0.8 when two, three or four are found.
        ("method", 1, f"In the long run {stats.binom.pmf([2, 3, 4], 5, 0.8).sum():.1%} do"),
    ],
    "Distortion": [
        ("boldness", -3, scores_with_odds_times(1)),
        ("factor", 2, scores_with_odds_times(5)),
    ],
}
