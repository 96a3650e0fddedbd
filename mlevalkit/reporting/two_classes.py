"""The numbers for two classes: from predicted labels, and from scores."""

import math

import numpy as np

from mlevalkit.measures.areas import average_precision
from mlevalkit.measures.base_rates import precision_at
from mlevalkit.measures.binary import CELLS, Confusion, confusion
from mlevalkit.measures.calibration import Reliability, brier_score, log_loss, reliability
from mlevalkit.measures.comparisons import compare_auroc
from mlevalkit.measures.curves import RocCurve, roc
from mlevalkit.measures.decisions import expected_cost, prices
from mlevalkit.measures.delong import auroc_interval
from mlevalkit.measures.intervals import wilson_interval
from mlevalkit.reporting.estimates import (
    BOOTSTRAP_ROWS,
    Extras,
    Numbers,
    against_majority,
    bare,
    bootstrapped,
    ranged,
    share,
)
from mlevalkit.reporting.inputs import Settings
from mlevalkit.support.inputs import Array

FEWEST_TO_BOOTSTRAP = 10  # cases of each class
DEFAULT_THRESHOLD = 0.5


def baseline(truth: Array, settings: Settings) -> Numbers:
    """What is reached with no model."""
    prevalence = float(truth.mean())
    numbers: Numbers = {"prevalence": prevalence, "majority": int(prevalence > 0.5)}
    constant = confusion(truth, np.full(len(truth), numbers["majority"]))
    numbers |= {"accuracy": constant.accuracy}
    numbers |= {"brier": brier_score(truth, np.full(len(truth), prevalence))}
    if settings.costs:
        everybody, nobody = prices(*settings.costs, settings.prevalence or prevalence)
        numbers |= {"cost_flag_everybody": everybody, "cost_flag_nobody": nobody}
    return numbers


def matrix_measures(cm: Confusion) -> Numbers:
    f1 = share(cm.tp, cm.tp + cm.fp + cm.fn)
    # F1 is 2J / (1 + J), where J is this plain share. So J's limits give F1's.
    f1 |= {"estimate": cm.f1} | {end: 2 * f1[end] / (1 + f1[end]) for end in ("low", "high")}
    return {
        **{cell: getattr(cm, cell) for cell in CELLS},
        "accuracy": share(cm.tp + cm.tn, cm.total),
        "recall": share(cm.tp, cm.tp + cm.fn),
        "specificity": share(cm.tn, cm.tn + cm.fp),
        "precision": share(cm.tp, cm.tp + cm.fp),
        "npv": share(cm.tn, cm.tn + cm.fn),
        "f1": f1,
        "balanced_accuracy": bare(cm.balanced_accuracy),
        "mcc": bare(cm.mcc),
    }


def _consequences(cm: Confusion, settings: Settings) -> Numbers:
    """The cost and the precision to expect in use, where the user said enough to tell."""
    numbers: Numbers = {"cost": None, "precision_in_use": None}
    if settings.costs:
        numbers["cost"] = expected_cost(
            fpr=cm.fpr,
            tpr=cm.tpr,
            prevalence=settings.prevalence or cm.prevalence,
            cost_fp=settings.costs[0],
            cost_fn=settings.costs[1],
        )
    if prevalence := settings.prevalence:
        # Each rate misses its limits 2.5% of the time, so both hold about 95% of the time or more.
        tpr = wilson_interval(int(cm.tp), int(cm.tp + cm.fn), level=0.975)
        fpr = wilson_interval(int(cm.fp), int(cm.fp + cm.tn), level=0.975)
        numbers["precision_in_use"] = bare(precision_at(prevalence, cm.tpr, cm.fpr))
        if cm.tp + cm.fp:
            numbers["precision_in_use"] |= {
                "low": precision_at(prevalence, tpr.low, fpr.high),
                "high": precision_at(prevalence, tpr.high, fpr.low),
                "method": "Wilson, on both rates",
            }
    return numbers


def of_labels(truth: Array, flagged: Array, settings: Settings) -> Numbers:
    cm = confusion(truth, flagged)
    p_value = against_majority(truth, flagged, int(cm.prevalence > 0.5))
    return {**matrix_measures(cm), **_consequences(cm, settings), "p_against_majority": p_value}


def labels_model(
    name: str, truth: Array, flagged: Array, settings: Settings, extras: Extras
) -> Numbers:
    extras.leave_out("Curves, calibration and the choice of a threshold need scores, not labels.")
    return {"matrix": of_labels(truth, flagged, settings)}


def labels_subgroup(truth: Array, flagged: Array, model: Numbers) -> Numbers:
    return {"matrix": matrix_measures(confusion(truth, flagged))}


def scores_model(
    name: str, truth: Array, scores: Array, settings: Settings, extras: Extras
) -> Numbers:
    curve = roc(truth, scores)
    lowest, highest = float(curve.scores[-1]), float(curve.scores[0])
    from_0_to_1 = lowest >= 0 and highest <= 1
    numbers: Numbers = {
        "distinct_scores": len(curve.scores),
        "lowest_score": lowest,
        "highest_score": highest,
        "auroc": ranged(auroc_interval(truth, scores)),
        "average_precision": _average_precision(truth, scores, curve, extras),
        "cheapest": _cheapest(curve, settings),
        **dict.fromkeys(
            ["threshold", "threshold_source", "best_here_for", "matrix", "calibration"]
        ),
    }
    extras.drawings[name] = {"curve": curve}
    if numbers["auroc"]["method"] is None:
        extras.leave_out(
            f"The AUROC of “{name}” has no interval. DeLong's method needs two cases of each "
            "class, and scores that are neither all equal nor perfectly separated."
        )

    if settings.threshold is not None:
        numbers |= {"threshold": settings.threshold, "threshold_source": "given"}
        numbers["best_here_for"] = _what_it_is_best_for(settings.threshold, curve, settings)
    elif from_0_to_1:
        numbers |= {"threshold": DEFAULT_THRESHOLD, "threshold_source": "default"}
    else:
        extras.leave_out(
            f"“{name}” has no confusion matrix, nor what follows from one. Its scores are not "
            f"between 0 and 1, so 0.5 is no natural threshold. Give one with --threshold."
        )
    if numbers["threshold"] is not None:
        numbers["matrix"] = of_labels(truth, scores >= numbers["threshold"], settings)

    if not from_0_to_1:
        extras.leave_out(
            f"“{name}” has no calibration: its scores run from {lowest:.4g} to {highest:.4g}, "
            "so they are not probabilities."
        )
    elif set(curve.scores[:3].tolist()) <= {0, 1}:
        extras.leave_out(f"“{name}” has no calibration: it holds nothing but 0 or 1.")
    else:
        bins = extras.drawings[name]["bins"] = reliability(truth, scores, strategy="quantile")
        numbers["calibration"] = _calibration(truth, scores, bins)
    return numbers


def scores_subgroup(truth: Array, scores: Array, model: Numbers) -> Numbers:
    numbers: Numbers = {"auroc": bare(math.nan), "average_precision": bare(math.nan)}
    if truth.min() < truth.max():
        numbers["auroc"] = ranged(auroc_interval(truth, scores))
        numbers["average_precision"] = bare(average_precision(truth, scores))
    numbers["brier"] = brier_score(truth, scores) if model["calibration"] else None
    if model["threshold"] is None:
        return {**numbers, "matrix": None}
    return numbers | labels_subgroup(truth, scores >= model["threshold"], model)


def auroc_gap(truth: Array, a: Array, b: Array, level: float) -> Numbers:
    test = compare_auroc(truth, a, b, level=level)
    limits = {"low": test.low, "high": test.high} if test.low < test.high else {}
    numbers = {"difference": test.difference, "low": math.nan, "high": math.nan, **limits}
    return {"measure": "auroc", "method": "DeLong", **numbers, "p_value": test.p_value}


def _average_precision(truth: Array, scores: Array, curve: RocCurve, extras: Extras) -> Numbers:
    estimate = curve.precision_recall().average_precision
    if min(curve.tp[-1], curve.fp[-1]) < FEWEST_TO_BOOTSTRAP:
        why = f"the bootstrap needs {FEWEST_TO_BOOTSTRAP} cases of each class"
    elif not extras.may_bootstrap:
        why = (
            f"the bootstrap is slow beyond {BOOTSTRAP_ROWS:,} scores in all. If you can wait, "
            "use mk.bootstrap_interval"
        )
    else:
        return bootstrapped(average_precision, truth, scores) | {"estimate": estimate}
    extras.leave_out(f"Average precision has no interval: {why}.")
    return bare(estimate)


def _cheapest(curve: RocCurve, settings: Settings) -> Numbers | None:
    if not settings.costs:
        return None
    point = curve.best(*settings.costs, settings.prevalence)
    cm = point.confusion
    cells = {cell: getattr(cm, cell) for cell in CELLS}
    return {"threshold": point.threshold, "cost": point.cost, **cells}


def _what_it_is_best_for(threshold: float, curve: RocCurve, settings: Settings) -> str | None:
    """The measure that `threshold` was evidently tuned for on these very cases, if any."""
    if threshold == float(f"{threshold:.2g}"):  # a round number may be best by chance
        return None
    f1 = 2 * curve.tp / (curve.tp + curve.fp + curve.tp[-1])
    best = {
        "accuracy": curve.best(),
        "balanced accuracy": curve.best(prevalence=0.5),
        "F1": curve.point(int(f1.argmax())),
    }
    if settings.costs:
        best = {"your costs": curve.best(*settings.costs, settings.prevalence), **best}
    for measure, point in best.items():
        if math.isclose(threshold, point.threshold, rel_tol=1e-5):  # six digits, as they are shown
            return measure
    return None


def _calibration(truth: Array, scores: Array, bins: Reliability) -> Numbers:
    from scipy.special import chdtrc, rel_entr

    # The likelihood-ratio (G) test that each bin's share of positives is what was predicted.
    surprise = rel_entr(bins.observed, bins.predicted)
    surprise += rel_entr(1 - bins.observed, 1 - bins.predicted)
    p_value = chdtrc(len(bins.counts), max(0, 2 * (bins.counts * surprise).sum()))
    rows = zip(bins.counts.tolist(), bins.predicted.tolist(), bins.observed.tolist(), strict=True)
    return {
        "brier": brier_score(truth, scores),
        "log_loss": log_loss(truth, scores),
        "error": bins.calibration_error,
        "p_value": float(p_value),
        "bins": [{"n": n, "predicted": said, "observed": seen} for n, said, seen in rows],
    }
