"""On simulated sound models: false alarms on subgroups, periods and precision in use, and how
often the intervals hold the truth where subjects repeat."""

import argparse
from collections import Counter
from unittest import mock

import numpy as np
from scipy.special import expit, ndtr

import mlevalkit as mk
from mlevalkit.support.inputs import Array
from mlevalkit_review.reporting import estimates

WATCHED = ("weak_subgroup", "weak_period", "precision_falls_in_use")


def sliced_false_alarms(
    apart: float, groups: int, repeats: int, task: str = "binary"
) -> Counter[str]:
    """2,000 cases, with classes `apart` deviations apart in every subgroup and period."""
    rng, fired = np.random.default_rng(0), Counter[str]()
    for _ in range(repeats):
        truth, by = rng.random(2000) < 0.3, rng.integers(groups, size=2000)
        scores = expit(apart * rng.normal(apart * (truth - 0.5)) + np.log(0.3 / 0.7))
        classes = rng.integers(3, size=2000)
        y, predicted = {
            "binary": (truth, scores),
            "labels": (truth, scores >= 0.3),
            "multiclass": (
                classes,
                (apart * np.eye(3)[classes] + rng.normal(size=(2000, 3))).argmax(1),
            ),
            "regression": (scores, scores + rng.standard_t(3, 2000) / 10),
        }[task]
        prevalence = 0.3 if task in ("binary", "labels") else None
        times = rng.integers(groups, size=2000)
        with mock.patch.object(estimates, "BOOTSTRAP_ROWS", 0):  # slow, and no finding reads it
            report = mk.report(y, predicted, task=task, by=by, time=times, prevalence=prevalence)
        fired.update(finding.id for finding in report.findings)
    return fired


def repeated_subjects(rng: np.random.Generator, count: int) -> tuple[Array, Array, Array]:
    """A subject has one label and 1 to 15 rows, which share 64% of their noise."""
    subjects = np.arange(count).repeat(rng.integers(1, 16, count))
    truth = (rng.random(count) < 0.3)[subjects].astype(int)
    noise = 0.8 * rng.normal(size=count)[subjects] + 0.6 * rng.normal(size=len(subjects))
    return truth, expit(truth - 0.5 + noise + np.log(0.3 / 0.7)), subjects


def coverage(count: int, repeats: int, by_subject: bool) -> list[float]:
    """The shares of reports whose AUROC and recall hold the truth, and that fault calibration."""
    rng, held = np.random.default_rng(0), []
    for _ in range(repeats):
        truth, scores, subjects = repeated_subjects(rng, count)
        with mock.patch.object(estimates, "BOOTSTRAP_ROWS", 0):
            report = mk.report(
                truth, scores, threshold=0.3, subject=subjects if by_subject else None
            )
        model = report.numbers["models"][0]
        pairs = [(model["auroc"], ndtr(0.5**0.5)), (model["matrix"]["recall"], ndtr(0.5))]
        alarm = any(finding.id == "poor_calibration" for finding in report.findings)
        held.append([*(found["low"] <= true <= found["high"] for found, true in pairs), alarm])
    return list(np.mean(held, axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.report_findings", description=__doc__
    )
    parser.add_argument("--repeats", type=int, default=500)
    repeats = parser.parse_args().repeats
    print(f"| Task | Classes apart | Groups | {' | '.join(WATCHED)} |\n|---{'|--:' * 5}|")
    worlds = [("binary", 2.0, 20), ("binary", 0.7, 4), ("binary", 0.7, 20)]
    for task, apart, groups in worlds + [
        (t, 0.7, 20) for t in ("labels", "multiclass", "regression")
    ]:
        fired = sliced_false_alarms(apart, groups, repeats, task)
        rates = " | ".join(f"{fired[name] / repeats:.1%}" for name in WATCHED)
        print(f"| {task} | {apart} | {groups} | {rates} |", flush=True)
    print(
        f"\n| Subjects | --subject | AUROC held | Recall held | poor_calibration |\n{'|--:' * 5}|"
    )
    for count in (40, 200):
        for by_subject in (False, True):
            rates = " | ".join(f"{share:.1%}" for share in coverage(count, repeats, by_subject))
            print(f"| {count} | {'yes' if by_subject else 'no'} | {rates} |", flush=True)


if __name__ == "__main__":
    main()
