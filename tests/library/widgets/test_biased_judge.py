"""BiasedJudge: what it must show as a browser moves it, and that its curves match a simulation."""

import numpy as np
import pytest
from scipy import stats

from mlevalkit.widgets.biased_judge import win_rates


def moves():
    return [("length", 2, f"wins {stats.norm.cdf(2):.0%} when first")]


@pytest.mark.parametrize(("truth", "position", "length"), [(0.5, 1, 0), (0.3, 2, 0.5), (0.8, 0, 0)])
def test_the_rates_are_those_of_a_simulated_judge(truth, position, length):
    lead = np.random.default_rng(0).normal(size=200_000)
    lead -= np.quantile(lead, 1 - truth)
    first, second = lead + length + position > 0, lead + length - position > 0
    expected = first.mean(), np.mean([first, second])
    assert win_rates(truth, position, length) == pytest.approx(expected, abs=0.005)
