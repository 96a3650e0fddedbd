"""Power: what it must show as a browser moves it, by enumeration."""

import numpy as np
from scipy import stats

from mlevalkit.widgets import Power


def enumerated_power(cases, gain, disagreement):
    wins, losses = np.mgrid[:200, :200]
    shares = [(disagreement + gain) / 2, (disagreement - gain) / 2, 1 - disagreement]
    counts = np.stack([wins, losses, cases - wins - losses], axis=-1)
    significant = 2 * stats.binom.cdf(losses, wins + losses, 0.5) < 0.05
    return stats.multinomial.pmf(counts, cases, shares)[significant].sum()


def moves():
    return [("cases", 2, f"1,000 cases the power is {enumerated_power(1000, 0.03, 0.15):.0%}")]


def test_the_readout_gives_the_power_over_every_possible_test_set():
    readout = Power().move(gain=0.05, disagreement=0.1, cases=500)
    assert f"the power is {enumerated_power(500, 0.05, 0.1):.0%}" in readout
