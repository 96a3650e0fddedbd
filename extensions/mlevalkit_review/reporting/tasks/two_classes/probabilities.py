"""Scores read as probabilities: are they calibrated?"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from matplotlib.axes import Axes

from mlevalkit.measures.calibration import Reliability, brier_score, log_loss, reliability
from mlevalkit.measures.subjects import Subjects, linear_mean
from mlevalkit.support.formats import amount, decimals, p_equals
from mlevalkit.support.inputs import Array
from mlevalkit_review.files.cells import counted
from mlevalkit_review.reporting.figures import Picture
from mlevalkit_review.reporting.findings import Finding
from mlevalkit_review.reporting.layout import Entry, Section, Table
from mlevalkit_review.reporting.storing import UNSTORED
from mlevalkit_review.reporting.wording import share, short, short_names

CALIBRATION_P = 0.01
CALIBRATION_GAP = 0.03  # or a quarter of the rarer class's share, if that is less


@dataclass(frozen=True)
class ScoreBand:
    n: int
    predicted: float
    observed: float


@dataclass(frozen=True)
class CalibrationCheck:
    brier: float
    log_loss: float
    error: float
    p_value: float
    bins: tuple[ScoreBand, ...]
    diagram: Reliability = field(metadata=UNSTORED)
    outcome: str = field(metadata=UNSTORED)  # what a score is the probability of being

    @classmethod
    def of(
        cls, truth: Array, scores: Array, subjects: Subjects | None, outcome: str = "positive"
    ) -> Self:
        bins = reliability(truth, scores, strategy="quantile")
        effect = 1.0
        if subjects:  # a subject's rows move several bands together, so take all rows at once
            effect = subjects.design_effect(linear_mean(truth - scores)[1])
            bins = _by_subject(bins, truth, scores, subjects)
        bands = map(ScoreBand, *(a.tolist() for a in (bins.counts, bins.predicted, bins.observed)))
        return cls(
            brier=brier_score(truth, scores),
            log_loss=log_loss(truth, scores),
            error=bins.calibration_error,
            p_value=g_test(bins, effect),
            bins=tuple(bands),
            diagram=bins,
            outcome=outcome,
        )

    def is_poor(self, rarer_share: float) -> bool:
        return self.p_value < CALIBRATION_P and self.error >= min(CALIBRATION_GAP, rarer_share / 4)

    def findings(self, model: str, rarer_share: float) -> Iterator[Finding]:
        if self.is_poor(rarer_share):
            worst = max(self.bins, key=lambda band: band.n * abs(band.observed - band.predicted))
            yield Finding(
                "poor_calibration",
                model,
                "The scores are poorly calibrated",
                f"In a bin of {counted(worst.n, 'case')}, the model predicts "
                f"{share(worst.predicted)} on average, but {share(worst.observed)} are "
                f"{self.outcome}. The expected calibration error, which is the mean gap over all "
                f"bins, is {amount(100 * self.error, digits=2)} points ({p_equals(self.p_value)}).",
                "Do not read these scores as probabilities. Calibrate them on held-out data first.",
                "11",
            )

    def picture(self, model: str) -> Picture:
        name, gap = short(model), share(self.error)
        alt = f"Reliability diagram of {name}. The mean gap from the diagonal is {gap}."
        return Picture("calibration", f"Calibration: {name}", alt, self._draw)

    def _draw(self, ax: Axes) -> None:
        self.diagram.plot(ax)
        ax.yaxis.label.set_text(f"Share that is {self.outcome}")


def g_test(bins: Reliability, design_effect: float = 1) -> float:
    """The likelihood-ratio test's p-value, that each bin's share of positives is as predicted.

    The model never saw these cases, so no degree of freedom is lost to fitting. G is divided by
    the design effect, as Rao and Scott do.
    """
    from scipy.special import chdtrc, rel_entr  # chi-squared's upper tail; x × ln(x / y)

    of_positives = rel_entr(bins.observed, bins.predicted)
    of_negatives = rel_entr(1 - bins.observed, 1 - bins.predicted)
    g = max(0.0, 2 * float(np.sum(bins.counts * (of_positives + of_negatives))))
    return float(chdtrc(len(bins.counts), g / design_effect))


def _by_subject(bins: Reliability, truth: Array, scores: Array, subjects: Subjects) -> Reliability:
    """With wider whiskers."""
    bands = np.split(scores.argsort(), bins.counts.cumsum()[:-1])
    limits = np.array(
        [(i.low, i.high) for rows in bands for i in [subjects[rows].share(truth[rows])]]
    )
    return replace(bins, low=limits[:, 0], high=limits[:, 1])


def confidence_section(checks: Mapping[str, CalibrationCheck]) -> Section:
    text = (
        "Is the predicted class right as often as its probability says? The cases are split by "
        "that probability into up to ten bins."
    )
    rows = [[Entry(short(name)), Entry(decimals(check.error))] for name, check in checks.items()]
    table = Table(["Model", "Mean gap from the diagonal"], rows)
    return Section("calibration", "Calibration", "11", text, [table])


def calibration_section(checks: Mapping[str, CalibrationCheck], no_model_brier: float) -> Section:
    headings = [
        Entry("Brier score", f"always predicting the prevalence gives {decimals(no_model_brier)}"),
        Entry("Log loss", "infinite if a true class had probability 0"),
        Entry("Mean gap", "calibration error; sampling error adds to it"),
    ]
    columns = [
        [Entry(decimals(value)) for value in (check.brier, check.log_loss, check.error)]
        for check in checks.values()
    ]
    text = (
        "Scores are calibrated if, of the cases with a score of 0.8, about 80% are positive. This "
        "is checked at the prevalence of these data. The cases are split by score into up to ten "
        "bins. Lower is better in each row."
    )
    table = Table(
        ["Measure", *short_names(list(checks), 60)], list(zip(headings, *columns, strict=True))
    )
    return Section("calibration", "Calibration", "11", text, [table])
