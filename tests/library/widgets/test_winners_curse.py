"""WinnersCurse: what it must show as a browser moves it, and what it draws."""

import numpy as np
import pytest
from scipy import stats
from scipy.stats import binom

from mlevalkit import widgets
from mlevalkit.widgets.winners_curse import TRIED, simulate


def mean_best_of(tried, cases):
    below = stats.binom.cdf(np.arange(cases), cases, 0.7)
    return (1 - below**tried).sum() / cases


def moves():
    return [
        ("tried", 2, "The best of 100 on 100 cases"),
        (
            "spread",
            -1,
            f"claims {mean_best_of(100, 100):.2f} on average, and its true accuracy is 0.70",
        ),
    ]


def test_the_winners_claim_is_the_mean_of_a_maximum():
    below = binom.cdf(np.arange(50), 50, 0.7)
    exact = [(1 - below**tried).sum() / 50 for tried in TRIED]
    assert simulate(50, 0).winner_measured == pytest.approx(exact, abs=0.006)
    assert simulate(50, 0).winner_true == pytest.approx(0.7)


def test_the_marked_winner_is_the_highest_dot():
    view = widgets.WinnersCurse()
    view.frame(tried=50)
    dots = view.settings.get_xydata()
    assert len(dots) == 50
    assert view.winner.get_xydata().tolist() == [dots[dots[:, 1].argmax()].tolist()]
