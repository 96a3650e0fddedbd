"""Planned studies are run, exactly or by simulation, to see that they keep their promises."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint, samplesize_confint_proportion

import mlevalkit as mk


@pytest.mark.parametrize("level", [0.9, 0.95, 0.99])
@pytest.mark.parametrize(("share", "margin"), [(0.9, 0.03), (0.5, 0.05), (0.02, 0.005)])
def test_the_sample_size_gives_the_margin(share, margin, level):
    cases = mk.sample_size(share, margin, level)
    assert cases >= np.ceil(samplesize_confint_proportion(share, margin, 1 - level))
    found = mk.wilson_interval(round(share * cases), cases, level)
    assert (found.high - found.low) / 2 == pytest.approx(margin, rel=0.03)


def test_near_1_the_sample_size_is_that_of_wilsons_interval():
    def half_width(cases):
        low, high = proportion_confint(0.99 * cases, cases, method="wilson")
        return (high - low) / 2

    assert mk.sample_size(0.99, 0.05) == 43
    assert half_width(43) <= 0.05 < half_width(42)


@pytest.mark.parametrize(("gain", "disagreement"), [(0.02, 0.35), (0.009, 0.15), (0.05, 0.9)])
def test_a_large_comparison_has_its_power(gain, disagreement):
    cases = mk.comparison_size(gain, disagreement)
    assert cases * disagreement > 2000
    assert exact_power(cases, gain, disagreement, 0.05) == pytest.approx(0.8, abs=0.001)


def test_pass_at_k_with_a_million_attempts():
    assert mk.pass_at_k(10**6, 3, 5 * 10**5) == pytest.approx(0.875, abs=1e-5)
    assert mk.pass_at_k(10**6, 4 * 10**5, 5 * 10**5) == 1


def exact_power(cases, gain, disagreement, alpha):
    differing = np.arange(cases + 1)
    fewer = stats.binom.ppf(alpha / 2, differing, 0.5)
    fewer -= 2 * stats.binom.cdf(fewer, differing, 0.5) >= alpha
    significant = stats.binom.cdf(fewer, differing, (1 - gain / disagreement) / 2)
    return stats.binom.pmf(differing, cases, disagreement) @ significant


@pytest.mark.parametrize(("power", "level"), [(0.8, 0.95), (0.9, 0.95), (0.8, 0.99), (0.5, 0.95)])
@pytest.mark.parametrize(
    ("gain", "disagreement"),
    [(0.03, 0.15), (0.01, 0.02), (0.02, 0.12), (0.1, 0.15), (0.2, 0.3), (0.3, 0.8), (0.05, 0.05)],
)
def test_a_planned_comparison_has_its_power(gain, disagreement, power, level):
    cases = mk.comparison_size(gain, disagreement, power, level)
    assert exact_power(cases, gain, disagreement, 1 - level) == pytest.approx(power, abs=0.03)


def test_mcnemar_finds_the_planned_gain():
    rng, cases = np.random.default_rng(0), mk.comparison_size(0.1, 0.2)
    kinds = rng.choice(3, (1500, cases), p=[0.15, 0.05, 0.8])
    found = [mk.mcnemar(kind < 3, kind != 1, kind != 0).p_value < 0.05 for kind in kinds]
    assert np.mean(found) == pytest.approx(0.8, abs=0.03)


@pytest.mark.parametrize(("ours", "theirs"), [("holm", "holm"), ("bh", "fdr_bh")])
def test_adjusted_p_values_agree_with_statsmodels(ours, theirs):
    rng = np.random.default_rng(0)
    for tests in (1, 2, 7, 40):
        p = (rng.random(tests) ** 3).round(2)  # with ties and zeros
        assert mk.adjust_p_values(p, ours) == pytest.approx(multipletests(p, method=theirs)[1])


def test_the_corrections_hold_their_error_rates():
    z = np.random.default_rng(0).normal(size=(3000, 20)) + 3 * (np.arange(20) < 5)
    p = 2 * stats.norm.sf(abs(z))
    holm, bh = (np.array([mk.adjust_p_values(row, m) < 0.05 for row in p]) for m in ("holm", "bh"))
    assert 0.03 < holm[:, 5:].any(axis=1).mean() < 0.055
    false_share = bh[:, 5:].sum(axis=1) / np.maximum(1, bh.sum(axis=1))
    assert false_share.mean() == pytest.approx(0.05 * 15 / 20, abs=0.006)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (mk.sample_size, (90, 0.03), "Write 5% as 0.05"),
        (mk.sample_size, (1, 0.03), "share must lie between"),
        (mk.sample_size, (0.9, 0), "margin must lie between"),
        (mk.comparison_size, (0.2, 0.1), "gains only on the cases where the two differ"),
        (mk.comparison_size, (0, 0.1), "gain must lie between"),
        (mk.comparison_size, (0.03, 15), "disagreement must be"),
        (mk.comparison_size, (0.03, 0.1, 1), "power must lie between"),
        (mk.comparison_size, (1e-6, 0.5), "over a billion"),
        (mk.adjust_p_values, ([0.1, 1.2],), "from 0 to 1"),
        (mk.adjust_p_values, ([0.1, np.nan],), "missing"),
        (mk.adjust_p_values, ([0.1], "fdr"), "'holm' or 'bh'"),
    ],
)
def test_impossible_input_is_explained(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
