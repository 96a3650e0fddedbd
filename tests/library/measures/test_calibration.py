import math

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

import mlevalkit as mk


@pytest.mark.parametrize("strategy", ["uniform", "quantile"])
@pytest.mark.parametrize("seed", range(8))
def test_agrees_with_scikit_learn(seed, strategy):
    rng = np.random.default_rng(seed)
    probability = rng.beta(1, 3, 200).round(1 + seed % 2).clip(0.01, 0.99)  # ties, some on edges
    if strategy == "quantile":  # on ties we differ from scikit-learn on purpose
        probability = rng.beta(1, 3, 200)
    truth = rng.random(200) < probability
    bins = mk.reliability(truth, probability, bins=3 + seed, strategy=strategy)
    observed, predicted = calibration_curve(truth, probability, n_bins=3 + seed, strategy=strategy)
    assert bins.observed == pytest.approx(observed, abs=1e-12)
    assert bins.predicted == pytest.approx(predicted, abs=1e-12)
    assert bins.counts.sum() == 200
    brier, loss = metrics.brier_score_loss(truth, probability), metrics.log_loss(truth, probability)
    assert mk.brier_score(truth, probability) == pytest.approx(brier, abs=1e-12)
    assert mk.log_loss(truth, probability) == pytest.approx(loss, abs=1e-12)


def test_bins_have_counts_and_wilson_intervals_and_empty_ones_are_left_out():
    bins = mk.reliability(list("nnyyn"), [0, 0, 1, 1, 1], positive="y", level=0.8)
    assert bins.counts.tolist() == [2, 3]
    expected = mk.wilson_interval(2, 3, 0.8)
    assert (bins.low[1], bins.high[1]) == (expected.low, expected.high)
    assert bins.calibration_error == pytest.approx(3 / 5 * 1 / 3)


def test_one_class_is_enough():
    assert mk.brier_score([0, 0], [0.5, 0]) == 0.125
    assert mk.reliability([0, 0], [0.5, 0.5], strategy="quantile").observed.tolist() == [0]


def test_log_loss_of_certainties():
    assert str(mk.log_loss([1, 0], [1, 0])) == "0.0"
    with pytest.warns(UserWarning, match="1 of 2 cases"):
        assert mk.log_loss([1, 1], [1, 0]) == math.inf


def test_adjusting_agrees_with_bayes_rule_and_can_be_undone():
    x = np.linspace(-3, 3, 13)

    def posterior(prevalence):
        positive = prevalence * stats.norm.pdf(x, 1)
        return positive / (positive + (1 - prevalence) * stats.norm.pdf(x))

    adjusted = mk.adjust_prevalence(posterior(0.3), old=0.3, new=0.05)
    assert adjusted == pytest.approx(posterior(0.05))
    assert mk.adjust_prevalence(adjusted, old=0.05, new=0.3) == pytest.approx(posterior(0.3))
    assert mk.adjust_prevalence([0, 1], old=0.3, new=0.05).tolist() == [0, 1]


def test_at_the_cost_threshold_both_decisions_cost_the_same():
    threshold = mk.cost_threshold(cost_fp=2, cost_fn=7)
    assert 2 * (1 - threshold) == pytest.approx(7 * threshold)


@pytest.mark.parametrize("measure", [mk.reliability, mk.brier_score, mk.log_loss])
def test_scores_that_are_no_probabilities_are_refused(measure):
    with pytest.raises(ValueError, match=r"2 out-of-range values.*predict_proba"):
        measure([1, 0, 1], [0.5, -1, 3])
    with pytest.raises(ValueError, match="swapped"):
        measure([0.5, 0.2, 0.9], [1, 0, 1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mk.reliability([1], [0.5], bins=0), "1 or more"),
        (lambda: mk.reliability([1], [0.5], strategy="equal"), "'uniform' or 'quantile'"),
        (lambda: mk.adjust_prevalence(0.5, old=0, new=0.1), "leaves one class"),
        (lambda: mk.adjust_prevalence(0.5, old=0.3, new=5), "Write 5% as 0.05"),
        (lambda: mk.adjust_prevalence([[0.4, 0.6]], old=0.3, new=0.1), r"\[:, 1\]"),
        (lambda: mk.cost_threshold(cost_fp=0, cost_fn=0), "above 0"),
    ],
)
def test_bad_options(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_huge_tie_at_the_top_does_not_swallow_the_other_bins():
    probability = np.repeat([0.9, 0.9, 0.65, 0.75, 0.75], [883, 37, 40, 39, 1])
    truth = np.repeat([1, 0, 0, 0, 1], [883, 37, 40, 39, 1])
    bins = mk.reliability(truth, probability, strategy="quantile")
    assert bins.counts.tolist() == [80, 920]
    assert bins.calibration_error == pytest.approx((883 - 0.9 * 920 + 0.7 * 80 - 1) / 1000)


@pytest.mark.parametrize("seed", range(40))
def test_quantile_bins_are_the_same_with_the_classes_swapped(seed):
    rng = np.random.default_rng(seed)
    levels = np.arange(17) / 16  # exact in binary, so 1 - p loses nothing
    probability = rng.choice(levels, rng.integers(1, 42), p=rng.dirichlet(np.full(17, 0.3)))
    truth = rng.random(len(probability)) < 0.5
    for bins in (1, 2, 5, 10):
        one = mk.reliability(truth, probability, bins, "quantile")
        other = mk.reliability(~truth, 1 - probability, bins, "quantile")
        assert one.counts.tolist() == other.counts[::-1].tolist()
        assert one.calibration_error == pytest.approx(other.calibration_error)
