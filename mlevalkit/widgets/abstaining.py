"""Lesson 13: soften a network's probabilities, and let it pass on the cases that it doubts."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from mlevalkit import datasets
from mlevalkit.support.inputs import Array
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.parts import moving_dot, moving_line
from mlevalkit.widgets.readings import Readings

TEMPERATURES = [0.5, 1, 1.5, 2, 3, 4, 5]
CONFIDENCES = [0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99]


class Abstaining(Explorer):
    """The satellite network answers only when its top probability is high enough."""

    alt = "The error among the answered cases against the share answered, beside three measures."
    size = (11.0, 4.0)

    def __init__(self) -> None:
        patches = datasets.landsat().query("part == 'validation'")
        table = patches.drop(columns=["part", "label"])
        self.probabilities = table.to_numpy()
        self.is_true_class = patches[["label"]].to_numpy() == table.columns.to_numpy()
        self.wrong = (table.idxmax(axis=1) != patches["label"]).to_numpy()
        super().__init__(
            Slider("temperature", "temperature", TEMPERATURES, 1, "{:g}".format),
            Slider("confidence", "answer if this sure", CONFIDENCES, 0, "{:.0%}".format),
        )

    def draw(self, figure: Figure) -> Sequence[Artist]:
        chart, numbers = figure.subplots(1, 2, width_ratios=[1.2, 1])
        chart.set(xlim=(0, 1.04), ylim=(-0.004, 0.12), xlabel="Share of cases answered")
        chart.set_ylabel("Error among those answered")
        for axis in (chart.xaxis, chart.yaxis):
            axis.set_major_formatter(PercentFormatter(1, decimals=0))
        self.curve, self.dot = moving_line(chart), moving_dot(chart)
        self.readings = Readings(numbers, self._measure(self._scaled(1)), "raw", 3)
        numbers.set(box_aspect=0.5, title="Over all the cases")
        return [self.curve, self.dot, *self.readings.texts]

    def move(self, temperature: float, confidence: float) -> str:
        scaled = self._scaled(temperature)
        top, values = scaled.max(axis=1), self._measure(scaled)
        self.readings.show(list(values.values()))
        # The surest cases first. The runner-up orders those whose top probability rounds to 1.
        order = np.sort(scaled, axis=1)[:, :-1].sum(axis=1).argsort(kind="stable")
        counts = np.arange(1, len(top) + 1)
        shares, errors = counts / len(top), self.wrong[order].cumsum() / counts
        self.curve.set_data(shares[9::10], errors[9::10])
        last = np.count_nonzero(top >= confidence) - 1
        self.dot.set_data([shares[last]], [errors[last]])
        return (
            f"Temperature {temperature:g}: log loss {values['log loss']:.3f}. It answers "
            f"{shares[last]:.1%} of the cases, and is wrong on {errors[last]:.1%} of those"
        )

    def _scaled(self, temperature: float) -> Array:
        powers = self.probabilities ** (1 / temperature)
        return np.asarray(powers / powers.sum(axis=1, keepdims=True))

    def _measure(self, scaled: Array) -> dict[str, float]:
        return {
            "accuracy": float(self.is_true_class[range(len(scaled)), scaled.argmax(axis=1)].mean()),
            "mean confidence": float(scaled.max(axis=1).mean()),
            "log loss": float(-np.log(scaled[self.is_true_class]).mean()),
        }
