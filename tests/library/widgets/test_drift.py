"""Drift: what it must show as a browser moves it, and what it draws."""

import numpy as np
import pytest
from scipy.special import expit

import mlevalkit as mk
from mlevalkit.widgets.drift import measures_of_world, shifted_world


def moves():
    # With no link left, every case has the risk 1 / (1 + e^1.5), and the ranking is chance.
    return [("kind", 2, "The link moved by 50%"), ("amount", 2, "prevalence 0.18, AUROC 0.50")]


@pytest.mark.parametrize(
    ("kind", "centre", "slope", "copies"),
    [("prevalence", 0, 1.3, 3), ("inputs", 0.6, 1.3, 1), ("link", 0, 0.65, 1)],
)
def test_the_shifted_worlds_against_drawn_cases(kind, centre, slope, copies):
    rng = np.random.default_rng(0)
    x = rng.normal(centre, size=40_000)
    y, score = rng.random(len(x)) < expit(slope * x - 1.5), expit(1.3 * x - 1.5)
    y, score = (np.repeat(each, np.where(y, copies, 1)) for each in (y, score))
    flagged = score >= 0.3
    drawn = [score.mean(), y.mean(), mk.auroc(y, score), flagged[y].mean(), y[flagged].mean()]
    exact = measures_of_world(*shifted_world(kind, 0.5))
    assert list(exact.values()) == pytest.approx(drawn, abs=0.015)
