"""How often each 95% confidence interval holds the true value: the table of docs/uncertainty.md.

A trial draws one test set with `n` positives, `near` the boundary or away from it. It returns an
interval and the true value.
"""

import argparse
import warnings
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import stats
from scipy.special import ndtr, ndtri

import mlevalkit as mk
from mlevalkit.measures import intervals
from mlevalkit.measures.by_name import function_of
from mlevalkit.measures.subjects import Subjects
from mlevalkit.support.inputs import Array
from mlevalkit_review.reporting import estimates, f1_interval
from mlevalkit_review.reporting.tasks import regression

SIZES, NEGATIVES, RESAMPLES = (10, 20, 100, 1000), 200, 400
Outcome = tuple[Any, float]
Trial = Callable[[Generator, int, bool], Outcome]


def rate(near: bool) -> float:
    return 0.99 if near else 0.8


def scored(rng: Generator, n: int, area: float) -> tuple[Array, Array, Array]:
    """Labels, and the scores of two equally good models, which share half of their noise."""
    labels = np.arange(n + NEGATIVES) < n
    shared, a, b = rng.normal(scale=0.5**0.5, size=(3, len(labels)))
    signal = labels * 2**0.5 * ndtri(area) + shared
    return labels, signal + a, signal + b


def decided(rng: Generator, n: int, near: bool) -> tuple[Array, Array, mk.Confusion]:
    """Labels, decisions and the expected matrix. Recall and specificity are both `rate`."""
    labels = rng.random(n + NEGATIVES) < (share := n / (n + NEGATIVES))
    while labels.sum() < 2:
        labels = rng.random(n + NEGATIVES) < share
    flagged = labels == (rng.random(len(labels)) < rate(near))
    return labels, flagged, mk.expected_confusion(share, rate(near), 1 - rate(near))


def in_subjects(rng: Generator, n: int, near: bool) -> tuple[Array, Array]:
    """Whether each row is right, and its subject. Subjects differ, and have 1 to 15 rows."""
    subject = np.arange(n).repeat(rng.integers(1, 16, n))
    return rng.random(len(subject)) < rng.beta(5 * rate(near), 5 - 5 * rate(near), n)[
        subject
    ], subject


def resampled(rng: Generator, *data: Array, **options: Any) -> mk.Interval:
    seed = int(rng.integers(2**32))
    return mk.bootstrap_interval(*data, resamples=RESAMPLES, seed=seed, **options)


def f1(rng: Generator, n: int, near: bool) -> Outcome:
    labels, flagged, true = decided(rng, n, near)
    return f1_interval.f1_interval(mk.confusion(labels, flagged)), true.f1


def precision_in_use(rng: Generator, n: int, near: bool) -> Outcome:
    labels, flagged, true = decided(rng, n, near)
    found = f1_interval.precision_interval_at(0.02, mk.confusion(labels, flagged))
    return found, mk.precision_at(0.02, true.tpr, true.fpr)


def kappa(rng: Generator, n: int, near: bool) -> Outcome:
    a, b, true = decided(rng, n, near)
    chance = true.prevalence * (true.tp + true.fp) + (1 - true.prevalence) * (true.tn + true.fn)
    return mk.kappa_interval(a, b), (true.accuracy - chance) / (1 - chance)


def auroc(rng: Generator, n: int, near: bool, method: str = "logit") -> Outcome:
    labels, scores, _ = scored(rng, n, rate(near))
    return mk.auroc_interval(labels, scores, method, resamples=RESAMPLES), rate(near)


def auroc_by_subject(rng: Generator, n: int, near: bool) -> Outcome:
    """`n` positive subjects and twice as many negative. Their rows share 64% of their noise."""
    subject = np.arange(3 * n).repeat(rng.integers(1, 16, 3 * n))
    noise = 0.8 * rng.normal(size=3 * n)[subject] + 0.6 * rng.normal(size=len(subject))
    scores = (subject < n) * 2**0.5 * ndtri(rate(near)) + noise
    return mk.auroc_interval(subject < n, scores, groups=subject), rate(near)


def share_by_subject(rng: Generator, n: int, near: bool) -> Outcome:
    right, subject = in_subjects(rng, n, near)
    return Subjects(subject).share(right), rate(near)


def two_aurocs(rng: Generator, n: int, near: bool) -> Outcome:
    return mk.compare_auroc(*scored(rng, n, rate(near))), 0


def two_groups(rng: Generator, n: int, near: bool) -> Outcome:
    a, b = (mk.wilson_interval(rng.binomial(k, p), k) for k, p in [(n, rate(near)), (200, 0.7)])
    return mk.compare_groups(a, b), rate(near) - 0.7


def paired(rng: Generator, n: int, near: bool) -> tuple[Array, float]:
    """For each case, 0 if only A is right, 1 if only B is, 2 if both are and 3 if neither is."""
    chances = [0.03, 0.005, 0.96, 0.005] if near else [0.1, 0.04, 0.75, 0.11]
    return rng.choice(4, n, p=chances), chances[0] - chances[1]


def two_recalls(rng: Generator, n: int, near: bool) -> Outcome:
    kind, truth = paired(rng, n, near)
    y, a, b = kind >= 0, kind % 2 == 0, kind % 3 > 0

    def recall(y: Array, flagged: Array) -> float:
        return int(np.count_nonzero(y & flagged)) / max(1, int(np.count_nonzero(y)))

    return mk.compare(y, a, b, recall, seed=int(rng.integers(2**32)), resamples=RESAMPLES), truth


def two_accuracies(rng: Generator, n: int, near: bool) -> Outcome:
    kind, truth = paired(rng, n, near)
    return intervals.paired_interval(int(sum(kind == 0)), int(sum(kind == 1)), n), truth


def wins(rng: Generator, n: int, near: bool) -> Outcome:
    chances = np.array([0.98, 0.01, 0.01] if near else [0.5, 0.2, 0.3])
    return mk.win_rate(rng.choice([1, 0.5, 0], n, p=chances)), float(chances @ [1, 0.5, 0])


def judged(rng: Generator, n: int, near: bool, in_groups: bool = False) -> Outcome:
    """The judge's TPR is 0.8 and its FPR 0.2. Half of the judged cases are positive, or 2%."""
    (right, subject), truth = in_subjects(rng, 2 * n, False), 0.02 if near else 0.5
    if not in_groups:
        right, subject = rng.random(2 * n) < 0.8, np.arange(2 * n)
    flagged, audit = rng.binomial(1000, 0.2 + 0.6 * truth), (subject < n, (subject < n) == right)
    groups = subject if in_groups else None
    return mk.corrected_prevalence_interval(flagged, 1000, audit, groups=groups), truth


def judged_in_groups(rng: Generator, n: int, near: bool) -> Outcome:
    """`n` groups are judged, and 200 single cases of each class are audited."""
    truth, sizes = 0.02 if near else 0.5, rng.integers(1, 16, n)
    flagged = rng.binomial(sizes, 0.2 + 0.6 * rng.beta(truth, 1 - truth, n))
    tp, fp = rng.binomial(200, [0.8, 0.2])
    audit = mk.Confusion(tp=tp, fn=200 - tp, fp=fp, tn=200 - fp)
    return mk.corrected_prevalence_interval(flagged, sizes, audit), truth


def bootstrap_recall_in_groups(rng: Generator, n: int, near: bool) -> Outcome:
    def recall(y: Array, flagged: Array) -> float:
        return int(np.count_nonzero(y & flagged)) / max(1, int(np.count_nonzero(y)))

    right, subject = in_subjects(rng, 2 * n, near)
    labels = subject < n
    return resampled(rng, labels, labels == right, measure=recall, groups=subject), rate(near)


def bootstrap_cost(rng: Generator, n: int, near: bool) -> Outcome:
    def cost(y: Array, flagged: Array) -> float:
        return (10 * np.count_nonzero(y > flagged) + np.count_nonzero(y < flagged)) / len(y)

    labels, flagged, true = decided(rng, n, near)
    return resampled(rng, labels, flagged, measure=cost), true.cost(cost_fn=10)


def project_saving(rng: Generator, n: int, near: bool) -> Outcome:
    """The project's rule, on `n` birds. It takes blood from a quarter, and is seldom wrong."""

    def saving(took_blood: Array, is_wrong: Array) -> float:
        return 1 - (np.count_nonzero(took_blood) + 10 * np.count_nonzero(is_wrong)) / n

    wrong = 0.01 if near else 0.05
    kind = rng.choice(3, n, p=[0.25, wrong, 0.75 - wrong])
    return resampled(rng, kind == 0, kind == 1, measure=saving), 0.75 - 10 * wrong


def average_precision(rng: Generator, n: int, near: bool) -> Outcome:
    labels, scores, _ = scored(rng, n, rate(near))
    recall = (np.arange(2000) + 0.5) / 2000
    fpr = ndtr(ndtri(recall) - 2**0.5 * ndtri(rate(near)))
    truth = float(np.mean(n * recall / (n * recall + NEGATIVES * fpr)))
    return resampled(rng, labels, scores, measure="average_precision"), truth


def bootstrap_groups(rng: Generator, n: int, near: bool) -> Outcome:
    right, subject = in_subjects(rng, n, near)
    found = resampled(rng, right, measure=lambda r: np.count_nonzero(r) / len(r), groups=subject)
    return found, rate(near)


def mean_error(rng: Generator, n: int, near: bool, bootstrap: bool) -> Outcome:
    """The MAE of normal errors or, in place of a boundary, of errors with a heavy tail."""
    sizes = rng.lognormal(size=n) if near else abs(rng.normal(size=n))
    truth = np.exp(0.5) if near else (2 / np.pi) ** 0.5
    if bootstrap:
        return resampled(rng, sizes, measure=lambda each: each.sum() / len(each)), truth
    return estimates.mean_of(sizes, None, low=0), truth


def amounts(rng: Generator, n: int, near: bool) -> tuple[Array, Array, Array]:
    """The truth, a model with normal or lognormal errors, and a noisier model."""
    errors = rng.lognormal(size=n) * rng.choice([-1, 1], n) if near else rng.normal(size=n)
    predicted = 3 * rng.normal(size=n)
    return predicted + errors, predicted, predicted + errors + 1.5 * rng.normal(size=n)


def report_rmse(rng: Generator, n: int, near: bool) -> Outcome:
    found = regression.error_intervals(mk.regression_errors(*amounts(rng, n, near)[:2]), None)
    return found["rmse"], np.e if near else 1


def two_maes(rng: Generator, n: int, near: bool) -> Outcome:
    """The first model's errors are twice the size of the second's, and half of them is shared."""
    shared, a, b = rng.lognormal(size=(3, n)) if near else abs(rng.normal(size=(3, n)))
    test = regression.RegressionTask.paired_test
    found = test.gap(np.zeros(n), shared + a, (shared + b) / 2, 0.95, None)
    return found, np.exp(0.5) if near else (2 / np.pi) ** 0.5


def ranked(rng: Generator, n: int, near: bool) -> tuple[Array, Array, Array]:
    """As `scored`, but the second model has a fifth less signal."""
    labels, a, b = scored(rng, n, rate(near))
    return labels, a, b - 0.2 * labels * 2**0.5 * ndtri(rate(near))


def three_classes(rng: Generator, n: int, near: bool) -> tuple[Array, Array]:
    truth = np.repeat([0, 1, 2], [n, 2 * n, 3 * n])
    is_wrong = rng.random(6 * n) > rate(near)
    return truth, (truth + is_wrong * rng.integers(1, 3, 6 * n)) % 3


def of_any_measure(world: Callable[..., Any], measure: str, is_difference: bool = False) -> Trial:
    """The true value is taken from 2,000 test sets together."""

    @cache
    def truth(n: int, near: bool) -> float:
        rng = np.random.default_rng(1)
        y, *models = map(
            np.concatenate, zip(*(world(rng, n, near) for _ in range(2000)), strict=True)
        )
        values = [function_of(measure)(y, model) for model in models]
        return values[0] - values[1] if is_difference else values[0]

    def trial(rng: Generator, n: int, near: bool) -> Outcome:
        data, size = world(rng, n, near), 1000 if world is amounts else n
        if is_difference:
            y, a, b = data
            return mk.compare(y, a, b, measure, resamples=RESAMPLES), truth(size, near)
        return resampled(rng, *data[:2], measure=measure), truth(size, near)

    return trial


def unequal_aurocs(rng: Generator, n: int, near: bool) -> Outcome:
    return mk.compare_auroc(*ranked(rng, n, near)), rate(near) - ndtr(0.8 * ndtri(rate(near)))


EXACT: dict[str, Callable[..., mk.Interval]] = {
    "`wilson_interval`": mk.wilson_interval,
    "`wilson_interval`, not modified": partial(mk.wilson_interval, modified=False),
}
QUICK: dict[str, Trial] = {
    "Report: F1": f1,
    "Report: precision in use": precision_in_use,
    "Report: a share, by subject": share_by_subject,
    "Report: a difference in accuracy": two_accuracies,
    "Report: a mean error": partial(mean_error, bootstrap=False),
    "Report: a difference in MAE": two_maes,
    "Report: RMSE": report_rmse,
    "`auroc_interval`": auroc,
    "`auroc_interval`, with groups": auroc_by_subject,
    '`auroc_interval`, "delong"': partial(auroc, method="delong"),
    "`compare_auroc`": two_aurocs,
    "`compare_auroc`, unequal models": unequal_aurocs,
    "`compare_groups`": two_groups,
    "`kappa_interval`": kappa,
    "`win_rate`": wins,
}
SLOW: dict[str, Trial] = {
    "`corrected_prevalence_interval`": judged,
    "`corrected_prevalence_interval`, with groups": partial(judged, in_groups=True),
    "`corrected_prevalence_interval`, judged in groups": judged_in_groups,
    "`compare`, recall": two_recalls,
    "`bootstrap_interval`, a cost": bootstrap_cost,
    "`bootstrap_interval`, the project's saving": project_saving,
    "`bootstrap_interval`, average precision": average_precision,
    "`bootstrap_interval`, a share in groups": bootstrap_groups,
    "`bootstrap_interval`, recall in groups": bootstrap_recall_in_groups,
    "`bootstrap_interval`, a mean error": partial(mean_error, bootstrap=True),
    "`bootstrap_interval`, RMSE": of_any_measure(amounts, "rmse"),
    "`bootstrap_interval`, R²": of_any_measure(amounts, "r2"),
    "`bootstrap_interval`, correlation": of_any_measure(amounts, "correlation"),
    "`bootstrap_interval`, AUROC": of_any_measure(ranked, "auroc"),
    "`bootstrap_interval`, macro F1": of_any_measure(three_classes, "macro_f1"),
    "`compare`, MAE": of_any_measure(amounts, "mae", is_difference=True),
    "`compare`, RMSE": of_any_measure(amounts, "rmse", is_difference=True),
    "`compare`, AUROC": of_any_measure(ranked, "auroc", is_difference=True),
    '`auroc_interval`, "bootstrap"': partial(auroc, method="bootstrap"),
}


def exactly(interval: Callable[..., mk.Interval], n: int, near: bool) -> tuple[float, float]:
    """How often the interval holds the truth, and its mean width."""
    found = [interval(k, n) for k in range(n + 1)]
    outcomes = [(rate(near) in each, each.high - each.low) for each in found]
    holds, width = (stats.binom.pmf(range(n + 1), n, rate(near)) @ np.array(outcomes)).tolist()
    return holds, width


def simulated(trial: Trial, n: int, near: bool, trials: int, seed: int = 0) -> tuple[float, float]:
    """As `exactly`, from simulated test sets. Those that get no interval are left out."""
    rng, outcomes = np.random.default_rng(seed), []
    for _ in range(trials):
        with warnings.catch_warnings(action="ignore"):
            found, truth = trial(rng, n, near)
        if not np.isnan(found.low):
            outcomes.append((found.low <= truth <= found.high, found.high - found.low))
    if not outcomes:
        return np.nan, np.nan
    holds, widths = zip(*outcomes, strict=True)
    return float(np.mean(holds)), float(np.mean(widths))


def cell(holds: float, width: float) -> str:
    return "none" if np.isnan(holds) else f"{100 * holds:.0f}/{width:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.coverage", description=__doc__)
    parser.add_argument(
        "words", nargs="*", help="run only the rows with one of these in their name"
    )
    parser.add_argument("--trials", type=int, default=2000, help="a slow row gets a fifth as many")
    arguments = parser.parse_args()
    cells = [(n, near) for near in (False, True) for n in SIZES]
    headings = [f"{'Near' if near else 'Away'} {n:,}" for n, near in cells]
    print(f"| Interval | {' | '.join(headings)} |\n|---{'|--:' * len(cells)}|")
    for name in EXACT | QUICK | SLOW:
        if arguments.words and not any(word in name for word in arguments.words):
            continue
        if name in EXACT:
            row = [cell(*exactly(EXACT[name], *each)) for each in cells]
        else:
            trials = arguments.trials // 5 if name in SLOW else arguments.trials
            row = [cell(*simulated((QUICK | SLOW)[name], *each, trials)) for each in cells]
        print(f"| {name} | {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
