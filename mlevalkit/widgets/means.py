"""Lesson 05: three means of precision and recall, and F-beta."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mlevalkit.measures.means import arithmetic_mean, f_beta, geometric_mean, harmonic_mean
from mlevalkit.plots.curves import unit_square
from mlevalkit.plots.style import COLOURS, GUIDE, line_look
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.grips import Grip
from mlevalkit.widgets.parts import Bars, moving_dot, moving_line

MEANS = {"arithmetic": arithmetic_mean, "geometric": geometric_mean, "harmonic (F1)": harmonic_mean}
STEPS = np.linspace(0.001, 1, 40) ** 2  # dense near 0, where the curves bend


def _shade_by_f1(chart: Axes) -> None:
    recall, precision = np.meshgrid(STEPS, STEPS)
    f1 = 2 * precision * recall / (precision + recall)
    bands = chart.contourf(recall, precision, f1, np.linspace(0, 1, 11), cmap="Greys", vmax=2.2)
    key = chart.inset_axes((1.04, 0, 0.05, 1))
    chart.figure.colorbar(bands, key, label="Shading: F1", ticks=[0, 0.5, 1])


class Means(Explorer):
    """Pull precision and recall apart, and see which mean follows the lower one."""

    alt = "A model in a square of precision and recall, shaded by F1, and each mean's line and bar."
    size = (10.0, 4.6)

    def __init__(self) -> None:
        shares = [step / 50 for step in range(51)]
        super().__init__(
            Slider("precision", "precision", shares, 0.2, "{:.2f}".format),
            Slider("recall", "recall", shares, 0.9, "{:.2f}".format),
            Slider("beta", "beta", [0.1, 0.25, 0.5, 1, 2, 4, 10], 2),
        )

    def draw(self, figure: Figure) -> Sequence[Artist]:
        chart, bars = figure.subplots(1, 2, width_ratios=[1.15, 1])
        unit_square(chart, "Recall", "Precision")
        _shade_by_f1(chart)
        self.grip = Grip(chart, "recall", "precision")
        self.lines = [moving_line(chart, **line_look(index)) for index in range(len(MEANS))]
        above = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "ncols": 2, "fontsize": 11}
        chart.legend(self.lines, MEANS, title="Models with the same mean", **above)
        self.here = moving_dot(chart, color=COLOURS["ink"])
        self.bars = Bars(bars, ["precision", "recall", *MEANS, "F-beta"])
        for bar, line in zip(self.bars.bars[2:], self.lines, strict=False):
            bar.set_facecolor(line.get_color())
        for index in (0, 1, -1):
            self.bars.bars[index].set_facecolor(GUIDE["color"])
        return [*self.lines, self.here, *self.bars.artists]

    def move(self, precision: float, recall: float, beta: float) -> str:
        self.here.set_data([recall], [precision])
        arithmetic, geometric, harmonic = (mean(precision, recall) for mean in MEANS.values())
        # Each mean's formula, solved for the precision.
        self.lines[0].set_data([0, 2 * arithmetic], [2 * arithmetic, 0])
        across = geometric**2 + (1 - geometric**2) * STEPS
        self.lines[1].set_data(across, geometric**2 / across)
        across = harmonic / (2 - harmonic) * (1 - STEPS) + STEPS
        self.lines[2].set_data(across, harmonic * across / (2 * across - harmonic))
        weighted = f_beta(precision, recall, beta)
        self.bars.show([precision, recall, arithmetic, geometric, harmonic, weighted])
        return (
            f"Precision {precision:.2f}, recall {recall:.2f}: arithmetic {arithmetic:.3f}, "
            f"geometric {geometric:.3f}, harmonic {harmonic:.3f}, F{beta:g} {weighted:.3f}"
        )
