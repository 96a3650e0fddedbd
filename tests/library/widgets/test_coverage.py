"""Coverage: what it must show as a browser moves it, and what it draws."""

import numpy as np
from scipy import stats

from mlevalkit import widgets


def wilson_coverage(positives, recall):
    total = 0
    for found in range(positives + 1):
        low, high = stats.binomtest(found, positives).proportion_ci(method="wilson")
        total += stats.binom.pmf(found, positives, recall) * (low <= recall <= high)
    return total


def moves():
    return [
        ("positives", -2, f"In the long run {wilson_coverage(5, 0.8):.1%} do"),
        # Of five positives, Wald's interval holds 0.8 when two, three or four are found.
        ("method", 1, f"In the long run {stats.binom.pmf([2, 3, 4], 5, 0.8).sum():.1%} do"),
    ]


def test_exactly_the_intervals_that_miss_are_crossed():
    view = widgets.Coverage()
    view.frame(positives=10, recall=0.9, method="Wald")
    for holds, (bars, _) in view.groups.items():
        low, high, _ = np.reshape(bars.get_ydata(), (-1, 3)).T
        assert set((low <= 0.9) & (high >= 0.9)) == {holds}
    places = np.concatenate([dots.get_xdata() for _, dots in view.groups.values()])
    assert set(places[~np.isnan(places)]) == set(range(1, 51))
