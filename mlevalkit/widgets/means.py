"""Lesson 05: three means of precision and recall, and F-beta."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from mlevalkit.measures.means import arithmetic_mean, f_beta, geometric_mean, harmonic_mean
from mlevalkit.plots.style import GUIDE, line_look
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.parts import Bars, moving_line

MEANS = {"arithmetic": arithmetic_mean, "geometric": geometric_mean, "harmonic (F1)": harmonic_mean}
PRECISIONS = (np.linspace(0, 1, 25) ** 2).tolist()  # dense near 0, where the curves bend


class Means(Explorer):
    """Pull precision and recall apart, and see which mean follows the lower one."""

    alt = "The arithmetic, geometric and harmonic means against precision, beside bars of each."

    def __init__(self) -> None:
        shares = [step / 50 for step in range(51)]
        super().__init__(
            Slider("precision", "precision", shares, 0.2, "{:.2f}".format),
            Slider("recall", "recall", shares, 0.9, "{:.2f}".format),
            Slider("beta", "beta", [0.1, 0.25, 0.5, 1, 2, 4, 10], 2),
        )

    def draw(self, figure: Figure) -> Sequence[Artist]:
        chart, bars = figure.subplots(1, 2, width_ratios=[1.15, 1])
        chart.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel="Precision")
        chart.set_ylabel("Mean, at the chosen recall")
        self.lines = [moving_line(chart, **line_look(index)) for index in range(len(MEANS))]
        chart.legend(
            self.lines, MEANS, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, columnspacing=1
        )
        self.here = moving_line(chart, **GUIDE)
        self.bars = Bars(bars, ["precision", "recall", *MEANS, "F-beta"])
        for bar, line in zip(self.bars.bars[2:], self.lines, strict=False):
            bar.set_facecolor(line.get_color())
        for index in (0, 1, -1):
            self.bars.bars[index].set_facecolor(GUIDE["color"])
        return [*self.lines, self.here, *self.bars.artists]

    def move(self, precision: float, recall: float, beta: float) -> str:
        for line, mean in zip(self.lines, MEANS.values(), strict=True):
            line.set_data(PRECISIONS, [mean(each, recall) for each in PRECISIONS])
        self.here.set_data([precision] * 2, [0, 1])
        arithmetic, geometric, harmonic = (mean(precision, recall) for mean in MEANS.values())
        weighted = f_beta(precision, recall, beta)
        self.bars.show([precision, recall, arithmetic, geometric, harmonic, weighted])
        return (
            f"Precision {precision:.2f}, recall {recall:.2f}: arithmetic {arithmetic:.3f}, "
            f"geometric {geometric:.3f}, harmonic {harmonic:.3f}, F{beta:g} {weighted:.3f}"
        )
