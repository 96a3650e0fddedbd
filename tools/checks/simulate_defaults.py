"""Does the report, with its defaults, avoid the mistakes of lessons 03, 07 and 10?

python -m tools.checks.simulate_defaults prints that table of docs/report.md.
"""

import argparse
from collections.abc import Callable
from statistics import NormalDist
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit, ndtr
from sklearn.naive_bayes import GaussianNB

import mlevalkit as mk
from mlevalkit.support.inputs import Array
from mlevalkit_review.reporting import estimates

SUBJECT = np.arange(40).repeat(15)


def numbers(*given: Any, **options: Any) -> dict[str, Any]:
    with patch.object(estimates, "BOOTSTRAP_ROWS", 0):  # slow, and none of these needs it
        return mk.report(*given, **options).numbers


def of_subjects(rng: Generator) -> Array:
    """A score that is 1 higher for odd subjects. A subject's rows share 81% of their noise."""
    return np.asarray(
        SUBJECT % 2 + 0.9 * rng.normal(size=40)[SUBJECT] + 0.19**0.5 * rng.normal(size=600)
    )


def covers_with_groups(rng: Generator) -> float:
    folds = mk.cross_validate(GaussianNB(), of_subjects(rng)[:, None], SUBJECT % 2, groups=SUBJECT)
    found = numbers(folds)["models"][0]["auroc"]
    return bool(found["low"] <= NormalDist().cdf(0.5**0.5) <= found["high"])


def covers_in_a_subgroup(rng: Generator) -> float:
    y, part = np.arange(300) % 2, rng.random(300) < 0.2
    folds = mk.cross_validate(GaussianNB(), rng.normal(y)[:, None], y)
    found = numbers(folds, by=part)["subgroups"][1]["models"][0]["auroc"]
    return bool(found["low"] <= NormalDist().cdf(0.5**0.5) <= found["high"])


def differ_with_an_id(rng: Generator) -> float:
    table = pd.DataFrame({"a": of_subjects(rng), "b": of_subjects(rng), "y": SUBJECT % 2})
    table.index = pd.Index(SUBJECT, name="patient_id")
    return bool(numbers(table.y, table[["a", "b"]])["comparisons"][0]["beyond_noise"])


def differ_over_folds(rng: Generator) -> float:
    """Two learners, each with twenty weak features of its own."""
    y = np.arange(200) % 2
    features = rng.normal(size=(2, 200, 20)) + 0.15 * y[:, None]
    results = {at: mk.cross_validate(GaussianNB(), X, y) for at, X in enumerate(features)}
    return bool(numbers(results)["comparisons"][0]["beyond_noise"])


def cost_understated(rng: Generator, as_probabilities: bool) -> float:
    """The true cost of the recommended threshold, less the cost that the report gives."""
    y = rng.random(200) < 0.3
    log_odds = rng.normal(y) - 0.5 + (shift := np.log(0.3 / 0.7))
    scores = expit(log_odds) if as_probabilities else log_odds
    found = numbers(y, scores, cost_fn=5)["models"][0]["cheapest"]
    cut = found["threshold"]
    cut = (np.log(cut / (1 - cut)) if as_probabilities else cut) + 0.5 - shift
    return float(0.7 * ndtr(-cut) + 5 * 0.3 * ndtr(cut - 1) - found["cost"])


TRIALS: dict[str, Callable[[Generator], float]] = {
    "Coverage of AUROC, grouped folds, 40 subjects of 15 rows": covers_with_groups,
    "Coverage of AUROC, a subgroup of 60 rows in 5 folds": covers_in_a_subgroup,
    "False alarms, a repeated `patient_id`": differ_with_an_id,
    "False alarms, two cross-validations": differ_over_folds,
    "True minus reported cost, probabilities": lambda rng: cost_understated(rng, True),
    "True minus reported cost, other scores": lambda rng: cost_understated(rng, False),
}


def mean_of(trial: Callable[[Generator], float], trials: int) -> float:
    rng = np.random.default_rng(0)
    return float(np.mean([trial(rng) for _ in range(trials)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=600, help="data sets for each row")
    trials = parser.parse_args().trials
    print("| Simulated | Mean |\n|---|--:|")
    for name, trial in TRIALS.items():
        print(f"| {name} | {mean_of(trial, trials):.3f} |", flush=True)


if __name__ == "__main__":
    main()
