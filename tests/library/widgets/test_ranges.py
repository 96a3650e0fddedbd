"""Ranges: what it must show as a browser moves it, and that its curve is the audit's own score."""

import numpy as np
import pytest
from scipy import optimize, stats

from mlevalkit.widgets.ranges import mean_score
from mlevalkit_course.audits.marking import interval_score


def moves():
    return [("half_width", 3, f"holds the truth {2 * stats.norm.cdf(0.05 / 0.04) - 1:.0%}")]


def test_the_curve_is_the_mean_of_the_audits_score_and_is_lowest_at_80_per_cent():
    truths = stats.norm.ppf((np.arange(4000) + 0.5) / 4000, scale=0.04)
    for half in (0, 0.03, 0.1):
        simulated = np.mean([interval_score(-half, half, truth) for truth in truths])
        assert mean_score(half, 0.04) == pytest.approx(simulated, abs=1e-3)
    best = optimize.minimize_scalar(mean_score, bounds=(0, 0.2), args=(0.04,)).x
    assert best == pytest.approx(stats.norm.ppf(0.9, scale=0.04), abs=1e-4)
