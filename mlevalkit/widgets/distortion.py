"""Lesson 11: true probabilities bent out of shape, with their order kept."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from scipy.special import expit

from mlevalkit.measures.areas import auroc
from mlevalkit.measures.calibration import brier_score, log_loss, reliability
from mlevalkit.plots.calibration import ReliabilityDiagram
from mlevalkit.support.inputs import Array
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.readings import Readings

CASES = 3000
MEASURES: dict[str, Callable[[Array, Array], float]] = {
    "AUROC": auroc,
    "Brier score": brier_score,
    "log loss": log_loss,
}
BOLDNESS = [0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 4]
ODDS_FACTORS = [0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20]


class Distortion(Explorer):
    """Make a calibrated model too bold, too timid or biased, and see which measures notice."""

    alt = "A reliability diagram of simulated cases, beside AUROC, Brier score and log loss."
    size = (9.5, 4.9)

    def __init__(self) -> None:
        rng = np.random.default_rng(0)
        self.log_odds = rng.normal(-0.5, 1.5, CASES)
        self.labels = rng.random(CASES) < expit(self.log_odds)
        super().__init__(
            Slider("boldness", "boldness", BOLDNESS, 3, "{:g}".format),
            Slider("factor", "odds multiplied by", ODDS_FACTORS, 1, "{:g}".format),
        )

    def draw(self, figure: Figure) -> Sequence[Artist]:
        chart, numbers = figure.subplots(1, 2, width_ratios=[1.1, 1])
        self.diagram = ReliabilityDiagram(chart)
        self.readings = Readings(numbers, self._measure(expit(self.log_odds)), "calibrated", 3)
        numbers.set_box_aspect(0.5)
        # The bars show how full each bin is. Ten changing numbers would be most of a frame's time.
        for label in self.diagram.labels:
            label.remove()
        lines = [self.diagram.whiskers, self.diagram.points, self.diagram.counts]
        return [*lines, *self.readings.texts]

    def move(self, boldness: float, factor: float) -> str:
        probability = expit(boldness * self.log_odds + np.log(factor))
        self.diagram.show(reliability(self.labels, probability))
        values = self._measure(probability)
        self.readings.show(list(values.values()))
        listed = ", ".join(f"{name} {value:.3f}" for name, value in values.items())
        return f"Boldness {boldness:g}, odds × {factor:g}: {listed}"

    def _measure(self, probability: Array) -> dict[str, float]:
        return {name: measure(self.labels, probability) for name, measure in MEASURES.items()}
