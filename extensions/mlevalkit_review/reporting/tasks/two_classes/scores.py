"""The task "binary": scores for two classes, as a ranking, at a threshold and as probabilities."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from mlevalkit.measures.calibration import brier_score
from mlevalkit.support.formats import amount, as_typed, every_digit
from mlevalkit.support.inputs import Array
from mlevalkit_review.files.predictions import Predictions
from mlevalkit_review.reporting.estimates import Estimate
from mlevalkit_review.reporting.figures import Picture
from mlevalkit_review.reporting.findings import FEWEST_TO_JUDGE, Finding, too_perfect
from mlevalkit_review.reporting.layout import Entry, Section, measures_table
from mlevalkit_review.reporting.settings import Settings
from mlevalkit_review.reporting.storing import INLINE
from mlevalkit_review.reporting.tasks.base import MeasuredModel, SliceResult, rule_by_rule
from mlevalkit_review.reporting.tasks.two_classes.decisions import (
    Decisions,
    MeasuredMatrix,
    TwoClassTask,
    cost_row,
    matrix_section,
)
from mlevalkit_review.reporting.tasks.two_classes.probabilities import (
    CalibrationCheck,
    calibration_section,
)
from mlevalkit_review.reporting.tasks.two_classes.ranking import (
    DELONG,
    RankingCheck,
    areas_on_rows,
    areas_over_folds,
    curve_pictures,
    thinned,
)
from mlevalkit_review.reporting.tasks.two_classes.thresholds import (
    Cheapest,
    cheapest_for,
    draw_costs,
    tuned_for,
)
from mlevalkit_review.reporting.wording import short

DEFAULT_THRESHOLD = 0.5


@dataclass(frozen=True, kw_only=True)
class ScoresModel(MeasuredModel):
    """`threshold_source` is "given" or "default". `best_here_for` names a measure, or is None."""

    ranking: RankingCheck = field(metadata=INLINE)
    cheapest: Cheapest | None
    threshold: float | None
    threshold_source: str | None
    best_here_for: str | None
    matrix: Decisions | None
    calibration: CalibrationCheck | None


@dataclass(frozen=True, kw_only=True)
class ScoresSliceResult(SliceResult):
    EXPECTED_SHARE = "mean score"

    brier: float | None
    mean_score: float | None
    matrix: MeasuredMatrix | None

    @property
    def expected_share(self) -> float | None:
        return self.mean_score

    @property
    def columns(self) -> list[Estimate]:
        names = ("accuracy", "recall", "specificity", "precision")
        rates = [self.matrix.measures[name] for name in names] if self.matrix else []
        return [*self.measures.values(), *rates]


class ScoresTask(TwoClassTask[ScoresModel]):
    paired_test = DELONG
    no_intervals = "Balanced accuracy, MCC, costs, calibration and subgroups' average precision"
    ranked = True

    def __init__(self, data: Predictions, settings: Settings) -> None:
        # Every later search for a score's rank is several times quicker on sorted rows.
        super().__init__(data if data.folds else data.take(data.y_score.argsort()), settings)
        if data.folds:
            self.about_subgroups = (
                " Areas are means over the folds, so most of a subgroup's folds need both classes."
            )

    def measure(self, name: str, predicted: Array) -> ScoresModel:
        ranking = RankingCheck.of(name, self.data, self.may_bootstrap, self.subjects)
        curve, left_out = ranking.curve, list(ranking.left_out)
        from_0_to_1 = ranking.lowest_score >= 0 and ranking.highest_score <= 1

        source = best_for = matrix = calibration = None
        if (threshold := self.settings.threshold) is not None:
            source, best_for = "given", tuned_for(threshold, curve, self.settings)
        elif from_0_to_1:
            threshold, source = DEFAULT_THRESHOLD, "default"
        if threshold is None:
            left_out.append(
                f"“{name}” has no confusion matrix, and none of the measures that need one. Its "
                "scores are not between 0 and 1, so 0.5 is not a suitable threshold. Give one "
                "with --threshold."
            )
        else:
            matrix = self.decide(name, predicted >= threshold, threshold)

        if not from_0_to_1:
            low, high = as_typed(ranking.lowest_score), as_typed(ranking.highest_score)
            left_out.append(
                f"“{name}” has no calibration check. Its scores run from {low} to {high}, "
                "so they are not probabilities."
            )
        elif set(curve.scores[:3].tolist()) <= {0, 1}:
            left_out.append(
                f"“{name}” has no calibration check, because all its scores are 0 or 1."
            )
        else:
            calibration = CalibrationCheck.of(self.truth, predicted, self.subjects)
        calibrated = bool(
            calibration and not calibration.is_poor(self.rarer_class / len(predicted))
        )
        return ScoresModel(
            name=name,
            ranking=ranking,
            cheapest=cheapest_for(self.truth, predicted, self.subjects, self.settings, calibrated),
            threshold=threshold,
            threshold_source=source,
            best_here_for=best_for,
            matrix=matrix,
            calibration=calibration,
            left_out=tuple(left_out),
        )

    def on_rows(self, model: ScoresModel, rows: Array) -> ScoresSliceResult:
        truth, predicted, subjects = self.part(model, rows)
        threshold, folds = model.threshold, self.data.folds
        return ScoresSliceResult(
            name=model.name,
            measures=areas_over_folds(self.data, model.name, self.subjects, rows)
            if folds
            else areas_on_rows(truth, predicted, subjects),
            brier=brier_score(truth, predicted) if model.calibration else None,
            mean_score=float(predicted.mean()) if model.calibration else None,
            matrix=None
            if threshold is None
            else MeasuredMatrix.of(truth, predicted >= threshold, subjects),
        )

    def headline(self, model: ScoresModel) -> Estimate:
        return model.ranking.measures["auroc"]

    def answers_of(self, model: ScoresModel) -> Array | None:
        if model.threshold is None:
            return None
        return (self.data.scores[model.name] >= model.threshold).astype(int)

    def decisions_of(self, model: ScoresModel) -> Decisions | None:
        return model.matrix

    def areas(self, model: ScoresModel) -> tuple[float, float]:
        measures = model.ranking.measures
        return measures["auroc"].estimate, measures["average_precision"].estimate

    def findings(self, models: Sequence[ScoresModel]) -> Iterator[Finding]:
        rarer = self.rarer_class
        yield from self.few_cases()
        yield from rule_by_rule(
            models,
            lambda m: m.ranking.not_scores(m.name),
            lambda m: m.ranking.direction(m.name) if rarer >= FEWEST_TO_JUDGE else (),
            lambda m: too_perfect(m.name, m.ranking.measures["auroc"], rarer),
            self.not_more_accurate,
            self.not_cheaper,
            self.precision_falls,
            self._tuned_here,
            self._poorly_calibrated,
        )

    def not_cheaper(self, model: ScoresModel) -> Iterator[Finding]:
        if not model.cheapest:
            return
        to_beat, sentence = self.cost_without_model()
        given = model.matrix.cost if model.matrix else None
        if min(model.cheapest.cost, math.inf if given is None else given) < to_beat * (1 - 1e-12):
            yield from super().not_cheaper(model)
            return
        evidence = (
            f"{sentence} The cheapest threshold costs {amount(model.cheapest.cost)}, on cases that "
            "did not help to choose it."
        )
        if (made := model.matrix) and made.cost is not None:
            evidence += f" The cost{made.at} is {amount(made.cost)}."
        advice = "With these costs, the model shows no saving. You need a better model."
        title = "No threshold is better than having no model"
        yield Finding("no_cheaper_than_no_model", model.name, title, evidence, advice, "03")

    def not_more_accurate(self, model: ScoresModel) -> Iterator[Finding]:
        for finding in super().not_more_accurate(model):
            cm = model.ranking.curve.best().confusion
            if cm.fp + cm.fn < self.rarer_class:
                yield finding
            else:
                more = " No other threshold is more accurate than that."
                yield replace(finding, evidence=finding.evidence + more)

    def _tuned_here(self, model: ScoresModel) -> Iterator[Finding]:
        if not model.best_here_for or model.threshold is None:
            return
        title = "Your threshold seems to have been chosen on this same data"
        prices = f" ({self.prices})" if model.best_here_for == "your costs" else ""
        evidence = (
            f"{every_digit(model.threshold)} is exactly the score that is best for "
            f"{model.best_here_for}{prices} on these cases. If you chose it on these cases, "
            "the measures at this threshold are too optimistic."
        )
        advice = (
            "Choose the threshold on validation data. Then evaluate it on test data, with "
            "--threshold."
        )
        yield Finding("threshold_chosen_here", model.name, title, evidence, advice, "03")

    def _poorly_calibrated(self, model: ScoresModel) -> Iterator[Finding]:
        if model.calibration:
            yield from model.calibration.findings(model.name, self.rarer_class / len(self.truth))

    def sections(self, models: Sequence[ScoresModel]) -> Iterator[Section]:
        text = (
            "These measures show how well the scores put positives above negatives, over all "
            "thresholds."
        )
        table = measures_table({model.name: model.ranking.measures for model in models})
        yield Section("ranking", "Ranking", "02", text, [table])
        if decided := [model.matrix for model in models if model.matrix]:
            yield self._at_threshold(decided)
        how = (
            " For calibrated probabilities, the cheapest threshold follows from the prices. For "
            "other scores it is chosen here, and its cost is cross-fitted: each tenth of the cases "
            "is decided at the threshold that is cheapest on the rest."
        )
        yield from self.cost_section(_cost_rows(models), how)
        yield from self.in_use_section(decided)
        if checks := {model.name: model.calibration for model in models if model.calibration}:
            yield calibration_section(checks, self.baseline.brier)

    def _at_threshold(self, decided: Sequence[Decisions]) -> Section:
        text = "A case is flagged when its score is at or above the threshold. "
        if (threshold := self.settings.threshold) is None:
            threshold = DEFAULT_THRESHOLD
            text += "This threshold is only the usual default. Choose your own on validation data."
        else:
            text += (
                "You gave this threshold. The confidence intervals are valid only if it was "
                "chosen on other cases."
            )
        if len(decided) > 1:
            text += " It is applied to every model, though each may have a better one of its own."
        return matrix_section(decided, f"At threshold {every_digit(threshold)}", text)

    def pictures(self, models: Sequence[ScoresModel]) -> Iterator[Picture]:
        yield from curve_pictures({model.name: model.ranking for model in models})
        first = models[0]
        if best := first.cheapest:
            alt = (
                f"Cost per case against the share of cases flagged by {short(first.name)}. "
                f"The threshold to use costs {amount(best.cost)}."
            )
            curve = thinned(first.ranking.curve)
            draw = partial(draw_costs, curve, self.settings, best, first.matrix)
            yield Picture("cost", f"Cost: {short(first.name)}", alt, draw)
        yield from (model.calibration.picture(model.name) for model in models if model.calibration)


def _cost_rows(models: Sequence[ScoresModel]) -> Iterator[list[Entry]]:
    for model in models:
        yield from cost_row(model.matrix)
        if model.cheapest:
            yield model.cheapest.row(model.name)
