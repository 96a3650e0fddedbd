"""Scores read as probabilities: are they calibrated?"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Self

from mlevalkit.files.cells import counted
from mlevalkit.measures.calibration import Reliability, brier_score, log_loss, reliability
from mlevalkit.measures.significance import g_test
from mlevalkit.reporting.figures import Picture
from mlevalkit.reporting.findings import Finding
from mlevalkit.reporting.layout import Entry, PageTable, Section
from mlevalkit.reporting.storing import UNSTORED
from mlevalkit.reporting.wording import short
from mlevalkit.support.formats import amount, decimals, p_equals, percent
from mlevalkit.support.inputs import Array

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

    @classmethod
    def of(cls, truth: Array, scores: Array) -> Self:
        bins = reliability(truth, scores, strategy="quantile")
        bands = map(ScoreBand, *(a.tolist() for a in (bins.counts, bins.predicted, bins.observed)))
        return cls(
            brier=brier_score(truth, scores),
            log_loss=log_loss(truth, scores),
            error=bins.calibration_error,
            p_value=g_test(bins).p_value,
            bins=tuple(bands),
            diagram=bins,
        )

    def findings(self, model: str, rarer_share: float) -> Iterator[Finding]:
        if self.p_value < CALIBRATION_P and self.error >= min(CALIBRATION_GAP, rarer_share / 4):
            worst = max(self.bins, key=lambda band: band.n * abs(band.observed - band.predicted))
            yield Finding(
                "poor_calibration",
                model,
                "The scores are poorly calibrated",
                f"In a band of {counted(worst.n, 'case')} the model says "
                f"{percent(worst.predicted)} on average, but {percent(worst.observed)} are "
                f"positive. The mean gap over all bands is {amount(100 * self.error, digits=2)} "
                f"points ({p_equals(self.p_value)}).",
                "Do not read these scores as probabilities. Calibrate them on held-out data first.",
                "11",
            )

    def picture(self, model: str) -> Picture:
        name, gap = short(model), percent(self.error)
        alt = f"Reliability diagram of {name}. The mean gap from the diagonal is {gap}."
        return Picture("calibration", f"Calibration: {name}", alt, self.diagram.plot)


def calibration_section(checks: Mapping[str, CalibrationCheck], no_model_brier: float) -> Section:
    headings = [
        Entry("Brier score", f"always giving the prevalence scores {decimals(no_model_brier)}"),
        Entry("Log loss", "infinite if a certainty proved wrong"),
        Entry("Mean gap", "from the diagonal; noise alone makes some"),
    ]
    columns = [
        [Entry(decimals(value)) for value in (check.brier, check.log_loss, check.error)]
        for check in checks.values()
    ]
    text = (
        "Do the scores mean what they say, at these data's prevalence? The cases are split by "
        "score into up to ten bands. Lower is better in each row."
    )
    table = PageTable(["Measure", *map(short, checks)], list(zip(headings, *columns, strict=True)))
    return Section("calibration", "Calibration", "11", text, [table])
