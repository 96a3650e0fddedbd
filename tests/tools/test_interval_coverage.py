"""A small sample of benchmarks/coverage.py, at the cells where simpler intervals fail."""

import pytest

from benchmarks import coverage
from mlevalkit.measures.intervals import counts_interval

TRIALS = coverage.QUICK | coverage.SLOW


@pytest.mark.parametrize(
    ("name", "n", "near"),
    [
        ("`auroc_interval`", 20, True),
        ("`auroc_interval`, with groups", 10, False),
        ("Report: a share, by subject", 10, False),
        ("`kappa_interval`", 10, True),
        ("`corrected_prevalence_interval`, with groups", 10, False),
        ("`compare`, recall", 20, False),
        ("`bootstrap_interval`, a cost", 40, True),
        ("`bootstrap_interval`, the project's saving", 100, True),
    ],
)
def test_a_default_covers(name, n, near, monkeypatch):
    monkeypatch.setattr(coverage, "RESAMPLES", 200)
    holds, _ = coverage.simulated(TRIALS[name], n, near, trials=120, seed=1)
    assert holds >= 0.91  # 95%, less two standard errors of this simulation


def test_too_few_groups_cover_seldom_and_say_so():
    holds, or_warns = coverage.simulated(coverage.bootstrap_groups, 10, True, trials=30, seed=1)
    assert holds < 0.7 and or_warns == 1


def test_the_simulation_notices_an_interval_that_is_too_narrow():
    assert coverage.simulated(TRIALS['`auroc_interval`, "delong"'], 20, True, 120, seed=1)[0] < 0.85


@pytest.mark.parametrize("n", [10, 20, 100])
def test_the_reports_share_covers_near_the_boundary(n):
    assert coverage.exactly(counts_interval, n, near=True) > 0.95
