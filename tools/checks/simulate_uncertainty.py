"""Check intervals and tests in simulated worlds whose truth is known.

python -m tools.checks.simulate_uncertainty prints the two tables of docs/uncertainty.md.
"""

import argparse
import warnings
from collections.abc import Callable
from functools import partial
from statistics import NormalDist

import numpy as np
from joblib import Parallel, delayed
from numpy.random import Generator
from scipy.stats import ttest_rel

import mlevalkit as mk
from mlevalkit.support.inputs import Array

RESAMPLES = 500
ALPHA = 0.05

# A trial draws one test set, and says for each method whether the counted event happened.
CodeTask = Callable[[Generator], dict[str, bool]]


def recall(rng: Generator, positives: int) -> dict[str, bool]:
    return {"Wilson": 0.9 in mk.wilson_interval(rng.binomial(positives, 0.9), positives)}


def precision(rng: Generator) -> dict[str, bool]:
    sick = rng.random(3000) < 0.01
    flagged = rng.random(3000) < np.where(sick, 0.9, 0.01)
    truth = mk.precision_at(0.01, tpr=0.9, fpr=0.01)

    def measure(y_true: Array, y_pred: Array) -> float:
        return np.count_nonzero(y_true & y_pred) / np.count_nonzero(y_pred)

    redraw = partial(mk.bootstrap_interval, sick, flagged, measure=measure, resamples=RESAMPLES)
    return {
        "Wilson": truth in mk.wilson_interval((sick & flagged).sum(), flagged.sum()),
        "Bootstrap of rows": truth in redraw(seed=_seed(rng)),
        "Bootstrap within classes": truth in redraw(stratify=True, seed=_seed(rng)),
    }


def accuracy_of_subjects(rng: Generator) -> dict[str, bool]:
    subject = np.arange(30).repeat(20)
    right = rng.random(len(subject)) < rng.beta(4, 1, 30)[subject]  # the mean of Beta(4, 1) is 0.8
    redraw = partial(mk.bootstrap_interval, right, measure=np.mean, resamples=RESAMPLES)
    return {
        "Bootstrap of rows": 0.8 in redraw(seed=_seed(rng)),
        "Bootstrap of subjects": 0.8 in redraw(groups=subject, seed=_seed(rng)),
    }


def auroc(rng: Generator, truth: float, positives: int) -> dict[str, bool]:
    labels, scores, _ = _two_equal_models(rng, truth, positives)
    redrawn = mk.auroc_interval(labels, scores, "bootstrap", resamples=RESAMPLES, seed=_seed(rng))
    return {
        "DeLong": truth in mk.auroc_interval(labels, scores),
        "Bootstrap within classes": truth in redrawn,
    }


def paired_recall(rng: Generator, positives: int) -> dict[str, bool]:
    # Both models find 75% of the positives, A alone another 10%, and B alone 4%.
    kind = rng.choice(4, positives, p=[0.75, 0.1, 0.04, 0.11])
    a, b = np.isin(kind, [0, 1]), np.isin(kind, [0, 2])

    def share_found(y_true: Array, y_pred: Array) -> float:
        return np.count_nonzero(y_pred) / len(y_true)

    gap = mk.compare(np.ones(positives), a, b, share_found, seed=_seed(rng), resamples=RESAMPLES)
    return {"Paired bootstrap": 0.06 in gap}


def two_groups(rng: Generator, smaller: int) -> dict[str, bool]:
    a, b = (mk.wilson_interval(rng.binomial(n, p), n) for n, p in [(200, 0.8), (smaller, 0.7)])
    return {"Newcombe": 0.1 in mk.compare_groups(a, b)}


def two_groups_auroc(rng: Generator) -> dict[str, bool]:
    a, b = (mk.auroc_interval(*_two_equal_models(rng, area, 50)[:2]) for area in (0.8, 0.7))
    return {"Combined DeLong": 0.1 in mk.compare_groups(a, b)}


def judged(rng: Generator, prevalence: float, audited: int) -> dict[str, bool]:
    half = audited // 2
    tp, fp = (int(rng.binomial(half, rate)) for rate in (0.9, 0.3))
    flagged = rng.binomial(1000, 0.9 * prevalence + 0.3 * (1 - prevalence))
    audit = mk.Confusion(tp=tp, fn=half - tp, fp=fp, tn=half - fp)
    found = mk.corrected_prevalence_interval(flagged, 1000, audit, seed=_seed(rng))
    return {"Rogan-Gladen": prevalence in found}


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


def _seed(rng: Generator) -> int:
    return int(rng.integers(2**32))


COVERAGE: dict[str, CodeTask] = {
    "Recall 0.9, 100 positives": partial(recall, positives=100),
    "Recall 0.9, 5 positives": partial(recall, positives=5),
    "Precision at 1% prevalence, 3,000 rows": precision,
    "Accuracy 0.8, 30 subjects with 20 rows each": accuracy_of_subjects,
    "AUROC 0.8, 100 positives": partial(auroc, truth=0.8, positives=100),
    "AUROC 0.8, 5 positives": partial(auroc, truth=0.8, positives=5),
    "AUROC 0.99, 20 positives": partial(auroc, truth=0.99, positives=20),
    "Recalls 0.85 and 0.79, 100 shared positives": partial(paired_recall, positives=100),
    "Recalls 0.85 and 0.79, 20 shared positives": partial(paired_recall, positives=20),
    "Shares 0.8 and 0.7, groups of 200 and 100": partial(two_groups, smaller=100),
    "Shares 0.8 and 0.7, groups of 200 and 5": partial(two_groups, smaller=5),
    "AUROCs 0.8 and 0.7, groups with 50 positives each": two_groups_auroc,
    "Half are positive, audit of 200": partial(judged, prevalence=0.5, audited=200),
    "5% are positive, audit of 40": partial(judged, prevalence=0.05, audited=40),
}
FALSE_ALARMS: dict[str, CodeTask] = {
    "One test set, 100 positives": partial(same_test_set, positives=100),
    "One test set, 5 positives": partial(same_test_set, positives=5),
    "10 folds": partial(same_folds, folds=10, repeats=1),
    "5 folds, repeated 10 times": partial(same_folds, folds=5, repeats=10),
}


def rates(trial: CodeTask, trials: int, seed: int = 0) -> dict[str, float]:
    """How often each method's event happens."""
    rng = np.random.default_rng(seed)
    with warnings.catch_warnings():
        # An interval without width counts as a miss, which is what the table is there to show.
        warnings.filterwarnings("ignore", ".*no width")
        warnings.filterwarnings("ignore", ".*(is clipped|TPR equals FPR)")
        outcomes = [trial(rng) for _ in range(trials)]
    return {name: float(np.mean([outcome[name] for outcome in outcomes])) for name in outcomes[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description="Simulate coverage and false alarms.")
    parser.add_argument("--trials", type=int, default=2000, help="test sets for each row")
    trials = parser.parse_args().trials
    for heading, worlds in {"Coverage": COVERAGE, "False alarms": FALSE_ALARMS}.items():
        print(f"\n| Simulated world | Method | {heading} |\n|---|---|---|")
        results = Parallel(n_jobs=-1)(delayed(rates)(trial, trials) for trial in worlds.values())
        for world, result in zip(worlds, results, strict=True):
            for method, rate in result.items():
                print(f"| {world} | {method} | {rate:.1%} |")


if __name__ == "__main__":
    main()
