"""How often each of the report's findings fires on a simulated model that is sound."""

import argparse
from collections import Counter
from unittest import mock

import numpy as np

import mlevalkit as mk
from mlevalkit.support.inputs import Array
from mlevalkit_review.reporting import estimates

WORLDS = [(200, 0.3, 1000), (2000, 0.3, 500), (2000, 0.05, 500), (1_000_000, 0.05, 10)]


def sound_model(
    rng: np.random.Generator, rows: int, prevalence: float = 0.3
) -> tuple[Array, Array]:
    """Labels and their true probabilities. The classes lie two deviations apart: AUROC 0.92."""
    labels = (rng.random(rows) < prevalence).astype(int)
    log_odds = 2 * rng.normal(2 * labels - 1) + np.log(prevalence / (1 - prevalence))
    return labels, 1 / (1 + np.exp(-log_odds))


def false_alarms(rows: int, prevalence: float, repeats: int) -> Counter[str]:
    """The threshold is the most accurate on separate validation data, as the course advises."""
    rng, fired = np.random.default_rng(0), Counter[str]()
    with mock.patch.object(estimates, "BOOTSTRAP_ROWS", 0):  # slow, and no finding reads it
        for _ in range(repeats):
            threshold = mk.roc(*sound_model(rng, rows, prevalence)).best().threshold
            report = mk.report(*sound_model(rng, rows, prevalence), threshold=threshold)
            fired.update(finding.id for finding in report.findings)
    return fired


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    print("| Rows | Positive | Repeats | Findings that ever fired |\n|--:|--:|--:|---|")
    for rows, prevalence, repeats in WORLDS:
        fired = false_alarms(rows, prevalence, repeats)
        rates = ", ".join(f"`{name}` {count / repeats:.1%}" for name, count in fired.most_common())
        print(f"| {rows:,} | {prevalence:.0%} | {repeats:,} | {rates or 'none'} |", flush=True)


if __name__ == "__main__":
    main()
