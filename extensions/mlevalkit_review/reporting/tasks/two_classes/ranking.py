"""Scores read as a ranking: the two curves, their areas, and what can be wrong with them."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np
from matplotlib.axes import Axes

from mlevalkit.measures.areas import average_precision
from mlevalkit.measures.averaging import average_roc
from mlevalkit.measures.comparisons import compare_auroc
from mlevalkit.measures.curves import RocCurve, roc
from mlevalkit.measures.definitions import Measure
from mlevalkit.measures.delong import linear_auroc, logit_interval
from mlevalkit.measures.ranking import ScoredCases, scored_cases
from mlevalkit.measures.subjects import Subjects, among
from mlevalkit.support.formats import amount
from mlevalkit.support.inputs import Array
from mlevalkit_review.files.cells import counted
from mlevalkit_review.files.predictions import Predictions
from mlevalkit_review.reporting.comparisons import Gap, PairedTest
from mlevalkit_review.reporting.estimates import (
    BOOTSTRAP_ROWS,
    Estimate,
    Estimates,
    bootstrapped,
)
from mlevalkit_review.reporting.figures import Picture
from mlevalkit_review.reporting.findings import Finding
from mlevalkit_review.reporting.storing import INLINE, UNSTORED
from mlevalkit_review.reporting.tasks.two_classes.decisions import CHANCE_BAND, IF_INVERTED
from mlevalkit_review.reporting.wording import short, short_names

FEWEST_TO_BOOTSTRAP = 10  # cases of each class
CURVE_STEPS = 1000  # along each axis: finer than a pixel

AUROC = Measure(
    "auroc", "AUROC", "(wins + ties / 2) / pairs", "{:.1%} of the pairs are in the right order."
)
AVERAGE_PRECISION = Measure(
    "average_precision",
    "Average precision",
    "sum of precision × rise in recall",
    "Precision is {:.3f}, on average over the positives.",
)
NO_AREAS = Estimates(Estimate(AUROC, math.nan), Estimate(AVERAGE_PRECISION, math.nan))


def folds_that_rank(data: Predictions) -> list[Predictions]:
    """Those that hold both classes, unless most do not."""
    folds = [fold for fold in data.folds if fold.y_true.min() < fold.y_true.max()]
    return folds if 2 * len(folds) >= len(data.folds) else []


@dataclass(frozen=True)
class RankingCheck:
    distinct_scores: int
    lowest_score: float
    highest_score: float
    measures: Estimates = field(metadata=INLINE)
    curve: RocCurve = field(metadata=UNSTORED)
    shown: RocCurve | None = field(metadata=UNSTORED)  # None where nothing can be ranked
    left_out: tuple[str, ...] = field(metadata=UNSTORED)

    @classmethod
    def of(
        cls, model: str, data: Predictions, may_bootstrap: bool, subjects: Subjects | None
    ) -> Self:
        truth, scores = data.y_true, data.scores[model]
        curve, left_out = roc(truth, scores), []
        if data.folds:
            return cls._over_folds(model, data, curve, subjects)
        precision = Estimate(AVERAGE_PRECISION, curve.precision_recall().average_precision)
        if why := _why_no_bootstrap(curve, may_bootstrap):
            left_out.append(f"Average precision has no confidence interval, because {why}.")
        else:
            interval = bootstrapped(average_precision, truth, scores, subjects)
            interval = replace(interval, estimate=precision.estimate)
            precision = Estimate.within(AVERAGE_PRECISION, interval)
        auroc = _auroc(truth, scores, subjects)
        if auroc.method is None:
            left_out.append(
                f"The AUROC of “{model}” has no confidence interval. That needs two cases of each "
                "class, and scores that are not all equal."
            )
        lowest, highest = float(curve.scores[-1]), float(curve.scores[0])
        measures = Estimates(auroc, precision)
        return cls(len(curve.scores), lowest, highest, measures, curve, curve, tuple(left_out))

    @classmethod
    def _over_folds(
        cls, model: str, data: Predictions, curve: RocCurve, subjects: Subjects | None
    ) -> Self:
        """Scores from different fits are never ranked against each other."""
        most = max(len(np.unique(fold.scores[model])) for fold in data.folds)
        values = most, float(curve.scores[-1]), float(curve.scores[0])
        if not (folds := folds_that_rank(data)):
            why = (
                "There are no curves, AUROC or average precision, because most folds lack a class, "
                "as under leave-one-out. Scores from different fits cannot be ranked against each "
                "other. Use stratified folds, as cv=5 gives."
            )
            return cls(*values, NO_AREAS, curve, None, (why,))
        left_out = [
            "Average precision has no confidence interval, because it is a mean over folds.",
            "The ROC curve is the mean of the folds' curves. The precision-recall curve follows "
            "from it, so its area differs a little from the mean average precision.",
        ]
        if lacking := len(data.folds) - len(folds):
            left_out.append(f"The areas leave out {counted(lacking, 'fold')} with only one class.")
        measures = areas_over_folds(data, model, subjects, np.ones(len(data.y_true), dtype=bool))
        shown = _mean_curve([thinned(roc(f.y_true, f.scores[model])) for f in folds], curve)
        return cls(*values, measures, curve, shown, tuple(left_out))

    def not_scores(self, model: str) -> Iterator[Finding]:
        low, high = amount(self.lowest_score), amount(self.highest_score)
        if self.shown is None:
            return
        if self.distinct_scores == 1:
            yield Finding(
                "constant_scores",
                model,
                "Every case has the same score",
                f"All the scores are {low}, so they cannot rank the cases.",
                "Check that this is the right column, and that the model was fitted.",
                "02",
            )
        elif self.distinct_scores == 2:
            yield Finding(
                "labels_as_scores",
                model,
                "These look like labels, not scores",
                f"The only values are {low} and {high}. The ROC curve has one point between its "
                "ends, and the AUROC equals the balanced accuracy at that point.",
                "Save predict_proba(X)[:, 1] or decision_function(X). If you have only labels, "
                "use --task labels.",
                "02",
            )

    def direction(self, model: str) -> Iterator[Finding]:
        auroc = self.measures["auroc"]
        evidence = f"AUROC is {auroc.with_limits}. Guessing gives 0.5."
        if auroc.low <= 0.5 <= auroc.high or abs(auroc.estimate - 0.5) < CHANCE_BAND:
            if self.distinct_scores > 1:
                title = "The ranking is not clearly better than guessing"
                advice = "Check that each row's score and label belong to the same case."
                yield Finding("near_chance", model, title, evidence, advice, "02")
        elif auroc.estimate < 0.5:
            title = "The scores look inverted"
            evidence += " Negatives tend to get the higher scores."
            yield Finding("inverted", model, title, evidence, IF_INVERTED, "02")


def _why_no_bootstrap(curve: RocCurve, may_bootstrap: bool) -> str | None:
    if min(curve.tp[-1], curve.fp[-1]) < FEWEST_TO_BOOTSTRAP:
        return f"the bootstrap needs {FEWEST_TO_BOOTSTRAP} cases of each class"
    if not may_bootstrap:
        return (
            f"the bootstrap is slow beyond {BOOTSTRAP_ROWS:,} scores in all. If you can wait, "
            "use mk.bootstrap_interval"
        )
    return None


def _auroc(truth: Array, scores: Array, subjects: Subjects | None) -> Estimate:
    return Estimate.within(AUROC, logit_interval(scored_cases(truth, scores), subjects))


def areas_on_rows(truth: Array, scores: Array, subjects: Subjects | None) -> Estimates:
    """Without the bootstrap, and undefined where the rows lack a class."""
    if truth.min() == truth.max():
        return NO_AREAS
    auroc = _auroc(truth, scores, subjects)
    return Estimates(auroc, Estimate(AVERAGE_PRECISION, average_precision(truth, scores)))


def areas_over_folds(
    data: Predictions, model: str, subjects: Subjects | None, rows: Array
) -> Estimates:
    """The means, over the folds, of the areas on those of their cases that are among `rows`."""
    parts = tuple(fold.take(rows[fold.places]) for fold in data.folds if rows[fold.places].any())
    if not (folds := folds_that_rank(replace(data, folds=parts))):
        return NO_AREAS
    linears = [linear_auroc(ScoredCases(fold.y_true == 1, fold.scores[model])) for fold in folds]
    mean = float(np.mean([area for area, _ in linears]))
    influence, used = np.zeros(len(rows)), np.zeros(len(rows), dtype=bool)
    for fold, (area, own) in zip(folds, linears, strict=True):
        # Measured from the mean, since a fold's only positive would show no spread of its own.
        from_mean = own + (area - mean) / np.bincount(fold.y_true)[fold.y_true]
        influence[fold.places] += from_mean / len(folds)
        used[fold.places] = True
    cases = ScoredCases(data.y_true[used] == 1, data.scores[model][used])
    interval = logit_interval(cases, among(subjects, used), mean=(mean, influence[used]))
    precision = float(np.mean([average_precision(f.y_true, f.scores[model]) for f in folds]))
    return Estimates(Estimate.within(AUROC, interval), Estimate(AVERAGE_PRECISION, precision))


def _mean_curve(curves: list[RocCurve], whole: RocCurve) -> RocCurve:
    """Their vertical average, as counts of the `whole`'s cases. Its thresholds mean nothing."""
    mean = average_roc(curves)
    fpr, tpr = np.unique([mean.fpr, mean.tpr], axis=1)
    steps = -np.arange(len(fpr), dtype=float)
    return RocCurve(steps[1:], tpr * whole.tp[-1], fpr * whole.fp[-1], steps, fpr, tpr)


def _auroc_gap(truth: Array, a: Array, b: Array, level: float) -> Gap:
    test = compare_auroc(truth, a, b, level=level)
    return Gap(test.difference, test.low, test.high, test.p_value)


DELONG = PairedTest(
    AUROC, "DeLong", _auroc_gap, lambda y, s: linear_auroc(scored_cases(y, s)), folds_that_rank
)


def thinned(curve: RocCurve) -> RocCurve:
    """The points on both sides of each visible step. A million would draw slowly, and no better."""
    step = (CURVE_STEPS * curve.fpr).astype(int) + (CURVE_STEPS * curve.tpr).astype(int)
    before = np.flatnonzero(np.diff(step))
    kept = np.unique(np.concatenate([[0, 1], before, before + 1]))
    points = {name: getattr(curve, name)[kept] for name in ("tp", "fp", "thresholds", "fpr", "tpr")}
    return replace(curve, scores=curve.scores[kept[1:] - 1], **points)


def curve_pictures(checks: Mapping[str, RankingCheck]) -> Iterator[Picture]:
    curves = {model: thinned(check.shown) for model, check in checks.items() if check.shown}
    if not curves:
        return

    def draw(area: str, ax: Axes) -> None:
        for name, (model, curve) in zip(short_names(list(curves), 18), curves.items(), strict=True):
            label = f"{name} ({checks[model].measures[area].text})"
            (curve if area == "auroc" else curve.precision_recall()).plot(ax, label=label)

    def values(area: str) -> str:
        return ", ".join(f"{short(m)} {check.measures[area].text}" for m, check in checks.items())

    alt = f"ROC curves, with their areas: {values('auroc')}."
    yield Picture("ranking", "ROC curve", alt, partial(draw, "auroc"))
    alt = f"Precision against recall, with average precision: {values('average_precision')}."
    yield Picture("ranking", "Precision-recall curve", alt, partial(draw, "average_precision"))
