"""A short run of the simulation behind docs/uncertainty.md."""

import math
import re
from pathlib import Path

import pytest

from tools.checks import simulate_uncertainty as simulation

WORLDS = simulation.FALSE_ALARMS
MANUAL = (Path(__file__).parents[2] / "docs/uncertainty.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("world", WORLDS)
def test_another_seed_gives_the_documented_rates(world):
    trials = 120
    for method, rate in simulation.rates(WORLDS[world], trials, seed=1).items():
        documented = float(re.search(rf"\| {world} \| {method} \| ([\d.]+)% \|", MANUAL)[1]) / 100
        error = math.sqrt(documented * (1 - documented) / trials)
        assert rate == pytest.approx(documented, abs=3 * error + 0.01), method
