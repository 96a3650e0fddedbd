"""How often each test finds a difference between two simulated models that are equally good.

python -m tools.checks.simulate_uncertainty prints that table of docs/uncertainty.md.
"""

import argparse
from collections.abc import Callable
from functools import partial
from statistics import NormalDist

import numpy as np
from numpy.random import Generator
from scipy.stats import ttest_rel

import mlevalkit as mk
from mlevalkit.support.inputs import Array

ALPHA = 0.05

# A trial draws one test set, and says for each method whether the counted event happened.
Trial = Callable[[Generator], dict[str, bool]]


def same_test_set(rng: Generator, positives: int) -> dict[str, bool]:
    labels, a, b = _two_equal_models(rng, 0.8, positives)
    return {
        "Paired DeLong": mk.compare_auroc(labels, a, b).p_value < ALPHA,
        "McNemar": mk.mcnemar(labels, a >= 1, b >= 1).p_value < ALPHA,
    }


def same_folds(rng: Generator, folds: int, repeats: int) -> dict[str, bool]:
    # Two nearest-mean learners, each with five features of its own, all equally informative.
    labels = np.arange(200) % 2 == 1
    features = rng.normal(size=(2, 200, 5)) + 0.4 * labels[:, None]
    tests = [np.arange(folds)[:, None] == rng.permutation(200) % folds for _ in range(repeats)]
    a, b = ([_nearest_mean(X, labels, test) for test in np.vstack(tests)] for X in features)
    return {
        "Plain t-test": ttest_rel(a, b).pvalue < ALPHA,
        "Corrected t-test": mk.corrected_t_test(a, b, test_share=1 / folds).p_value < ALPHA,
    }


def _nearest_mean(X: Array, y: Array, test: Array) -> float:
    negative, positive = X[~test & ~y].mean(axis=0), X[~test & y].mean(axis=0)
    predicted = (X[test] - (positive + negative) / 2) @ (positive - negative) > 0
    return float(np.mean(predicted == y[test]))


def _two_equal_models(rng: Generator, area: float, positives: int) -> tuple[Array, Array, Array]:
    labels = np.arange(positives + 200) < positives
    shared, own_a, own_b = rng.normal(scale=0.5**0.5, size=(3, len(labels)))
    signal = labels * 2**0.5 * NormalDist().inv_cdf(area) + shared
    return labels, signal + own_a, signal + own_b


FALSE_ALARMS: dict[str, Trial] = {
    "One test set, 100 positives": partial(same_test_set, positives=100),
    "One test set, 5 positives": partial(same_test_set, positives=5),
    "10 folds": partial(same_folds, folds=10, repeats=1),
    "5 folds, repeated 10 times": partial(same_folds, folds=5, repeats=10),
}


def rates(trial: Trial, trials: int, seed: int = 0) -> dict[str, float]:
    """How often each method's event happens."""
    rng = np.random.default_rng(seed)
    outcomes = [trial(rng) for _ in range(trials)]
    return {name: float(np.mean([outcome[name] for outcome in outcomes])) for name in outcomes[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description="Simulate the tests' false alarms.")
    parser.add_argument("--trials", type=int, default=2000, help="test sets for each row")
    trials = parser.parse_args().trials
    print("| Simulated world | Method | False alarms |\n|---|---|---|")
    for world, trial in FALSE_ALARMS.items():
        for method, rate in rates(trial, trials).items():
            print(f"| {world} | {method} | {rate:.1%} |")


if __name__ == "__main__":
    main()
