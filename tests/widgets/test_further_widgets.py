"""What the widgets of lessons 08 to 11 draw, and the claims that those lessons make of them."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import binom

from mlevalkit import widgets
from mlevalkit.widgets.winners_curse import TRIED, simulate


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


@pytest.mark.parametrize(("side", "place"), [("truth", [40, 140]), ("prediction", [140, 40])])
def test_the_outlier_moves_on_the_chosen_side(side, place):
    view = widgets.Outlier()
    view.frame(shift=100, side=side)
    assert view.dot.get_xydata().tolist() == [place]
    assert view.readings.texts[0].get_text() == f"{(328 + 100**2) / 20:.2f}"


def test_exactly_the_intervals_that_miss_are_crossed():
    view = widgets.Coverage()
    view.frame(positives=10, recall=0.9, method="Wald")
    for holds, (bars, _) in view.groups.items():
        low, high, _ = np.reshape(bars.get_ydata(), (-1, 3)).T
        assert set((low <= 0.9) & (high >= 0.9)) == {holds}
    places = np.concatenate([dots.get_xdata() for _, dots in view.groups.values()])
    assert set(places[~np.isnan(places)]) == set(range(1, 51))


def test_distortion_keeps_auroc_and_never_beats_the_truth():
    view = widgets.Distortion()
    shown = {}
    for position in product(*(slider.values for slider in view.sliders)):
        view.move(*position)
        shown[position] = [float(text.get_text()) for text in view.readings.texts]
    auroc, brier, loss = np.array(list(shown.values())).T
    assert shown[1, 1] == [auroc.min(), brier.min(), loss.min()]
    assert auroc.min() == auroc.max()
