"""The measures beside scikit-learn, SciPy and numpy, on simulated scores, with input checks on."""

import os
import subprocess
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

import mlevalkit as mk
from benchmarks.timing import Line, side_by_side

MILLION = 1_000_000
AREAS: dict[str, tuple[Any, Any]] = {
    "AUROC": (mk.auroc, metrics.roc_auc_score),
    "Average precision": (mk.average_precision, metrics.average_precision_score),
}


def simulated(rows: int, prevalence: float) -> tuple[Any, Any]:
    """Shuffled 0/1 labels, and probabilities that rank them with an AUROC near 0.85."""
    rng = np.random.default_rng(0)
    labels = rng.permutation(np.arange(rows) < rows * prevalence).astype(np.int64)
    return labels, 1 / (1 + np.exp(-rng.normal(1.5 * labels)))


def race(
    work: str,
    ours: Callable[[], Any],
    theirs: Callable[[], Any],
    faster: float | None = None,
    **timing: int,
) -> Line:
    """Check that both give the same answer, then time them."""
    assert_allclose(ours(), theirs(), rtol=1e-10, atol=1e-12, err_msg=work)
    return Line(work, "scikit-learn", *side_by_side(ours, theirs, **timing), faster=faster)


def areas(rows: int, prevalence: float, faster: float) -> Iterator[Line]:
    data, calls = simulated(rows, prevalence), 200 if rows < 1000 else 1
    for name, (ours, theirs) in AREAS.items():
        work = f"{name}, {rows:,} rows, {prevalence:.0%} positive"
        yield race(work, partial(ours, *data), partial(theirs, *data), faster, calls=calls)


def whole_curve() -> Iterator[Line]:
    def ours(labels: Any, scores: Any) -> Any:
        curve = mk.roc(labels, scores)
        return curve.fpr, curve.tpr, curve.thresholds

    for prevalence in (0.01, 0.5):
        data = simulated(MILLION, prevalence)
        theirs = partial(metrics.roc_curve, *data, drop_intermediate=False)
        work = f"ROC curve, 1,000,000 rows, {prevalence:.0%} positive"
        yield race(work, partial(ours, *data), theirs, faster=3)


def every_measure(rows: int) -> Iterator[Line]:
    """Each measure that has a peer. Amounts must only keep up, as both sides do the same sums."""
    rng, (y, p) = np.random.default_rng(0), simulated(rows, 0.3)
    guess, amounts = (p >= 0.7).astype(np.int64), rng.normal(size=(2, rows))
    kind, table = rng.permutation(rows) % 10, rng.dirichlet(np.ones(10), rows)
    likeliest = table.argmax(axis=1)

    def of_matrix(name: str) -> Callable[..., Any]:
        return lambda *data: getattr(mk.confusion(*data), name)

    def of_errors(name: str) -> Callable[..., Any]:
        return lambda *data: getattr(mk.regression_errors(*data), name)

    pairs: dict[str, tuple[Any, Any, Any]] = {
        "Accuracy": ((y, guess), of_matrix("accuracy"), metrics.accuracy_score),
        "Balanced accuracy": (
            (y, guess),
            of_matrix("balanced_accuracy"),
            metrics.balanced_accuracy_score,
        ),
        "Precision": ((y, guess), of_matrix("precision"), metrics.precision_score),
        "Recall": ((y, guess), of_matrix("recall"), metrics.recall_score),
        "F1": ((y, guess), of_matrix("f1"), metrics.f1_score),
        "MCC": ((y, guess), of_matrix("mcc"), metrics.matthews_corrcoef),
        "AUROC": ((y, p), *AREAS["AUROC"]),
        "Average precision": ((y, p), *AREAS["Average precision"]),
        "Brier score": ((y, p), mk.brier_score, metrics.brier_score_loss),
        "Log loss": ((y, p), mk.log_loss, metrics.log_loss),
        "Reliability": (
            (y, p),
            lambda *data: mk.reliability(*data).observed,
            lambda *data: calibration_curve(*data, n_bins=10, strategy="uniform")[0],
        ),
        "Matrix, 10 classes": (
            (kind, likeliest),
            lambda *data: mk.multiclass_confusion(*data).counts,
            metrics.confusion_matrix,
        ),
        "Macro F1, 10 classes": (
            (kind, likeliest),
            lambda *data: mk.multiclass_confusion(*data).macro_f1,
            partial(metrics.f1_score, average="macro"),
        ),
        "Kappa, 10 classes": ((kind, likeliest), mk.cohen_kappa, metrics.cohen_kappa_score),
        "Top-3 accuracy, 10 classes": (
            (kind, table),
            partial(mk.top_k_accuracy, k=3),
            partial(metrics.top_k_accuracy_score, k=3),
        ),
        "Log loss, 10 classes": ((kind, table), mk.log_loss, metrics.log_loss),
        "Brier score, 10 classes": ((kind, table), mk.brier_score, metrics.brier_score_loss),
        "AUROC, 10 classes": (
            (kind, table),
            mk.multiclass_auroc,
            partial(metrics.roc_auc_score, multi_class="ovr"),
        ),
        "RMSE": (amounts, of_errors("rmse"), metrics.root_mean_squared_error),
        "MAE": (amounts, of_errors("mae"), metrics.mean_absolute_error),
        "R²": (amounts, of_errors("r2"), metrics.r2_score),
    }
    for name, (data, ours, theirs) in pairs.items():
        work, faster = f"{name}, {rows:,} rows", 1 if data is amounts else 2
        timing = {"rounds": 5, "calls": 10 if rows < 1000 else 1}
        yield race(work, partial(ours, *data), partial(theirs, *data), faster, **timing)


def confusion_counts() -> Iterator[Line]:
    labels, scores = simulated(MILLION, 0.1)
    guesses = (scores >= 0.7).astype(np.int64)
    yield race(
        "Confusion counts, 1,000,000 rows",
        lambda: mk.confusion(labels, guesses).matrix(positive_first=False),
        lambda: metrics.confusion_matrix(labels, guesses),
        faster=20,
    )


def bootstrap() -> Iterator[Line]:
    labels, scores = simulated(10_000, 0.1)
    by_class, grouped_labels = (scores[labels == 1], scores[labels == 0]), np.sort(labels)[::-1]
    limits = {}

    def ours() -> None:
        interval = mk.auroc_interval(labels, scores, method="bootstrap", resamples=2000)
        limits["ours"] = interval.low, interval.high

    def theirs() -> None:
        limits["theirs"] = stats.bootstrap(
            by_class,
            lambda *classes: metrics.roc_auc_score(grouped_labels, np.concatenate(classes)),
            n_resamples=2000,
            vectorized=False,
            method="percentile",
            random_state=0,
        ).confidence_interval

    ours()  # as for the other rows, the first call's imports are not timed
    times = side_by_side(ours, theirs, rounds=3)
    # The random draws differ, which moves a limit by about 2% of the interval's width.
    assert_allclose(limits["ours"], limits["theirs"], atol=0.08 * np.ptp(limits["theirs"]))
    work = "Bootstrap interval of AUROC, 10,000 rows, 10% positive, 2,000 resamples"
    yield Line(work, "SciPy over scikit-learn", *times, faster=40)


def grouped_bootstrap() -> Iterator[Line]:
    labels, _ = simulated(MILLION, 0.5)
    plain = partial(mk.bootstrap_interval, labels, measure=np.mean, resamples=100)
    grouped = partial(plain, groups=np.arange(MILLION) // 5)
    work = "Bootstrap of 200,000 groups, 1,000,000 rows, 100 resamples"
    yield Line(work, "our bootstrap of rows", *side_by_side(grouped, plain, rounds=3), within=3)


def many_classes() -> Iterator[Line]:
    truth, noise = np.random.default_rng(0).integers(2000, size=(2, 100_000))
    guess = np.where(noise % 2, truth, noise)
    yield race(
        "Macro F1, 2,000 classes, 100,000 rows",
        lambda: mk.multiclass_confusion(truth, guess).macro("f1"),
        lambda: metrics.f1_score(truth, guess, average="macro"),
        faster=2,
        rounds=3,
    )


def ten_million() -> Iterator[Line]:
    labels, scores = simulated(10 * MILLION, 0.01)
    tracemalloc.start()
    area = mk.auroc(labels, scores)
    memory = tracemalloc.get_traced_memory()[1] / scores.nbytes
    tracemalloc.stop()
    assert_allclose(area, metrics.roc_auc_score(labels, scores), rtol=1e-10)
    times = side_by_side(lambda: mk.auroc(labels, scores), lambda: np.sort(scores))
    also = f"extra memory under 3× the scores (is {memory:.2f}×)", memory < 3
    yield Line(
        "AUROC, 10,000,000 rows, 1% positive", "one `np.sort`", *times, within=2.5, also=also
    )


def importing() -> Iterator[Line]:
    # An installed package has its bytecode cached, as numpy's is.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}

    def seconds(module: str) -> float:
        code = f"from time import perf_counter as t; s = t(); import {module}; print(t() - s)"
        return float(subprocess.check_output([sys.executable, "-c", code], env=environment))

    ours, theirs = np.median([[seconds("mlevalkit"), seconds("numpy")] for _ in range(21)], axis=0)
    yield Line("`import mlevalkit`", "`import numpy`", ours, theirs, within=1.5)


def awkward_inputs() -> Iterator[Line]:
    labels, scores = simulated(MILLION, 0.1)
    weights = np.random.default_rng(1).random(MILLION)
    words = pd.Series(np.where(labels, "spam", "ham"))
    variants: dict[str, tuple[Any, ...]] = {
        "11 distinct scores": (labels, scores.round(1), {}, {}),
        "float32 scores": (labels, scores.astype(np.float32), {}, {}),
        "weights": (labels, scores, {"weights": weights}, {"sample_weight": weights}),
        "text labels in a Series": (words, pd.Series(scores), {"positive": "spam"}, {}),
        "Python lists": (labels.tolist(), scores.tolist(), {}, {}),
    }
    for name, (y, score, our_options, their_options) in variants.items():
        ours = partial(mk.auroc, y, score, **our_options)
        theirs = partial(metrics.roc_auc_score, y, score, **their_options)
        yield race(f"AUROC, 1,000,000 rows, {name}", ours, theirs, rounds=3)
    guessed_words = pd.Series(np.where(scores >= 0.7, "spam", "ham"))
    yield race(
        "Confusion counts, 1,000,000 rows, text labels in Series",
        lambda: mk.confusion(words, guessed_words, "spam").matrix(positive_first=False),
        lambda: metrics.confusion_matrix(words, guessed_words),
        rounds=3,
    )
    guesses = scores >= 0.7
    yield race(
        "Confusion counts, 1,000,000 rows, weights",
        lambda: mk.confusion(labels, guesses, weights=weights).matrix(positive_first=False),
        lambda: metrics.confusion_matrix(labels, guesses, sample_weight=weights),
        rounds=3,
    )


JOBS: dict[str, Callable[[], Iterator[Line]]] = {
    "rare": partial(areas, MILLION, 0.01, faster=15),
    "even": partial(areas, MILLION, 0.5, faster=5),
    "small": partial(areas, 100, 0.5, faster=25),
    "every-small": partial(every_measure, 100),
    "every-large": partial(every_measure, 500_000),
    "curve": whole_curve,
    "confusion": confusion_counts,
    "bootstrap": bootstrap,
    "groups": grouped_bootstrap,
    "classes": many_classes,
    "huge": ten_million,
    "import": importing,
    "awkward": awkward_inputs,
}
