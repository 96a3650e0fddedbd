"""A small sample of benchmarks/coverage.py, at the cells where simpler intervals fail."""

import pytest

import mlevalkit as mk
from benchmarks import coverage
from mlevalkit.measures import direct

TRIALS = coverage.QUICK | coverage.SLOW


@pytest.mark.parametrize(
    ("name", "n", "near"),
    [
        ("`auroc_interval`", 20, True),
        ("`auroc_interval`, with groups", 10, False),
        ("Report: a share, by subject", 10, False),
        ("`kappa_interval`", 10, True),
        ("`corrected_prevalence_interval`, with groups", 10, False),
        ("`corrected_prevalence_interval`, judged in groups", 20, False),
        ("`bootstrap_interval`, a share in groups", 10, True),
        ("`bootstrap_interval`, recall in groups", 10, True),
        ("`compare`, recall", 20, False),
        ("`bootstrap_interval`, a cost", 40, True),
        ("`bootstrap_interval`, the project's saving", 100, True),
    ],
)
def test_a_default_covers(name, n, near, monkeypatch):
    monkeypatch.setattr(coverage, "RESAMPLES", 200)
    holds, _ = coverage.simulated(TRIALS[name], n, near, trials=120, seed=1)
    assert holds >= 0.91  # 95%, less two standard errors of this simulation


def test_two_equal_models_seldom_differ_on_five_positives():
    assert coverage.simulated(coverage.two_aurocs, 5, False, trials=1000)[0] > 0.93


def test_a_heavy_tailed_mean_error_is_covered():
    assert coverage.simulated(TRIALS["Report: a mean error"], 20, True, trials=1000)[0] > 0.93


@pytest.mark.parametrize(
    ("name", "n"),
    [
        ("Report: a share, by subject", 100),
        ("Report: RMSE", 10),
        ("Report: RMSE", 100),
        ("Report: a difference in MAE", 20),
        ("`compare_auroc`, unequal models", 20),
    ],
)
def test_a_formula_covers_where_a_few_cases_decide(name, n):
    assert coverage.simulated(TRIALS[name], n, True, trials=1000)[0] >= 0.93


@pytest.mark.parametrize(
    ("name", "n"),
    [
        ("`bootstrap_interval`, RMSE", 20),
        ("`bootstrap_interval`, R²", 100),
        ("`bootstrap_interval`, correlation", 100),
        ("`bootstrap_interval`, AUROC", 20),
        ("`bootstrap_interval`, macro F1", 20),
        ("`compare`, MAE", 20),
        ("`compare`, RMSE", 100),
    ],
)
def test_the_bootstrap_covers_from_its_fewest_cases_on(name, n, monkeypatch):
    monkeypatch.setattr(coverage, "RESAMPLES", 50)
    monkeypatch.setattr(direct, "JACKKNIFE_PARTS", 50)
    assert coverage.simulated(TRIALS[name], n, True, trials=100)[0] >= 0.89  # 93%, less the noise


def test_the_simulation_notices_an_interval_that_is_too_narrow():
    assert coverage.simulated(TRIALS['`auroc_interval`, "delong"'], 20, True, 120, seed=1)[0] < 0.85


@pytest.mark.parametrize("n", [10, 20, 100])
def test_a_share_covers_near_the_boundary(n):
    assert coverage.exactly(mk.wilson_interval, n, near=True)[0] > 0.95
