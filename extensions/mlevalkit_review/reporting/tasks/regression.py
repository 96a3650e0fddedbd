"""The task "regression": predicted amounts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from mlevalkit.measures.intervals import Interval
from mlevalkit.measures.regression import RegressionErrors, regression_errors
from mlevalkit.measures.subjects import FEWEST_FOR_A_MEAN, Subjects, linear_mean
from mlevalkit.support.formats import amount
from mlevalkit.support.inputs import Array
from mlevalkit_review.files.cells import counted
from mlevalkit_review.files.predictions import Predictions
from mlevalkit_review.reporting.comparisons import PairedTest
from mlevalkit_review.reporting.estimates import (
    Estimate,
    Estimates,
    estimates_of,
    mean_of,
)
from mlevalkit_review.reporting.figures import Picture
from mlevalkit_review.reporting.findings import (
    FEWEST_CASES,
    LEAST_GAIN,
    Finding,
    too_few,
    too_perfect,
)
from mlevalkit_review.reporting.layout import Section, measures_table
from mlevalkit_review.reporting.storing import INLINE, UNSTORED
from mlevalkit_review.reporting.tasks.base import MeasuredModel, SliceResult, Task, rule_by_rule
from mlevalkit_review.reporting.wording import short

MOST_DOTS = 1000


@dataclass(frozen=True)
class AlwaysTheMean:
    mean: float
    rmse: float
    mae: float

    def section(self, data: Predictions) -> Section:
        text = (
            f"Always predicting {amount(self.mean)}, the mean of these cases, has an RMSE "
            f"of {amount(self.rmse)} and an MAE of {amount(self.mae)}."
        )
        return Section("baseline", "The baseline", "09", text)


@dataclass(frozen=True, kw_only=True)
class RegressionModel(MeasuredModel):
    measures: Estimates = field(metadata=INLINE)
    errors: RegressionErrors = field(metadata=UNSTORED)


class RegressionSliceResult(SliceResult):
    @property
    def headline(self) -> Estimate:
        return self.measures["mae"]


class RegressionTask(Task[RegressionModel]):
    paired_test = PairedTest(
        RegressionErrors.MEASURES["mae"], "paired t", None, lambda y, x: linear_mean(abs(y - x))
    )
    no_intervals = "R², relative error and correlation"

    @cached_property
    def baseline(self) -> AlwaysTheMean:
        mean = float(self.truth.mean())
        errors = regression_errors(self.truth, np.full(len(self.truth), mean))
        return AlwaysTheMean(mean, errors.rmse, errors.mae)

    def measure(self, name: str, predicted: Array) -> RegressionModel:
        errors = regression_errors(self.truth, predicted)
        intervals = error_intervals(errors, self.subjects)
        return RegressionModel(name=name, measures=estimates_of(errors, **intervals), errors=errors)

    def on_rows(self, model: RegressionModel, rows: Array) -> SliceResult:
        truth, predicted, subjects = self.part(model, rows)
        errors = regression_errors(truth, predicted)
        found = estimates_of(errors, **error_intervals(errors, subjects))
        found = found.only("rmse", "mae", "mean_residual", "r2")
        return RegressionSliceResult(name=model.name, measures=found)

    def headline(self, model: RegressionModel) -> Estimate:
        return model.measures["mae"]

    def findings(self, models: Sequence[RegressionModel]) -> Iterator[Finding]:
        if (cases := len(self.truth)) < FEWEST_CASES:
            evidence = (
                f"With {counted(cases, 'case')}, one large error can change every measure greatly."
            )
            yield too_few("case", "There are too few cases for a precise result", evidence)
        yield from rule_by_rule(models, self._too_perfect, self._no_better_than_mean)

    def _too_perfect(self, model: RegressionModel) -> Iterator[Finding]:
        return too_perfect(model.name, model.measures["r2"], len(self.truth) / 2)

    def _no_better_than_mean(self, model: RegressionModel) -> Iterator[Finding]:
        if model.measures["r2"].estimate < LEAST_GAIN:
            yield Finding(
                "no_better_than_mean",
                model.name,
                "The predictions are little or no better than the mean",
                f"RMSE is {model.measures['rmse'].text}. Always predicting the mean "
                f"of these cases gives {amount(self.baseline.rmse)}.",
                "Look at the residuals. They may show a constant error, a wrong scale or a few "
                "very large errors.",
                "09",
            )

    def sections(self, models: Sequence[RegressionModel]) -> Iterator[Section]:
        text = (
            "RMSE, MAE and the mean residual are in the units of the truth. The confidence "
            "intervals reach further on the side where a few errors are much larger than the rest. "
            f"With under {FEWEST_FOR_A_MEAN} cases or subjects there is none."
        )
        table = measures_table({model.name: model.measures for model in models})
        yield Section("errors", "Errors", "09", text, [table])

    def pictures(self, models: Sequence[RegressionModel]) -> Iterator[Picture]:
        for model in models:
            name, dots = short(model.name), _few_enough_to_draw(model.errors)
            for title, kind in [("Truth", "truth"), ("Residuals", "residuals")]:
                alt = (
                    f"{title} against the predictions of {name}, a dot for each case. "
                    f"The mean absolute error is {model.measures['mae'].text}."
                )
                yield Picture("errors", f"{title}: {name}", alt, partial(dots.plot, kind=kind))

    def not_drawn(self, models: Sequence[RegressionModel]) -> Iterator[str]:
        if len(self.truth) > MOST_DOTS:
            yield (
                f"The scatter plots show {MOST_DOTS:,} random cases and the ten largest errors. "
                "The measures use every case."
            )


def error_intervals(errors: RegressionErrors, subjects: Subjects | None) -> dict[str, Interval]:
    found = {"mean_residual": mean_of(errors.residuals, subjects)}
    mse = mean_of(errors.residuals**2, subjects, low=0, are_squares=True)
    rmse = replace(mse, estimate=errors.rmse, low=mse.low**0.5, high=mse.high**0.5)
    return found | {"rmse": rmse, "mae": mean_of(abs(errors.residuals), subjects, low=0)}


def _few_enough_to_draw(errors: RegressionErrors) -> RegressionErrors:
    if len(errors.y_true) <= MOST_DOTS:
        return errors
    sample = np.random.default_rng(0).choice(len(errors.y_true), MOST_DOTS, replace=False)
    rows = np.union1d(sample, abs(errors.residuals).argpartition(-10)[-10:])
    return replace(errors, y_true=errors.y_true[rows], y_pred=errors.y_pred[rows])
