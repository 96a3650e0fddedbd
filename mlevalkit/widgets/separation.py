"""Lesson 02: pull the scores of the two classes apart, and watch the ROC curve."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from mlevalkit.measures.curves import roc
from mlevalkit.plots.curves import roc_axes
from mlevalkit.plots.marks import CLASS_LOOKS
from mlevalkit.plots.style import COLOURS
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.parts import moving_line

EACH = 40
BELL = np.array([NormalDist().inv_cdf((case + 0.5) / EACH) for case in range(EACH)])
HEIGHTS = 0.2 + np.arange(EACH) % 5 / 5  # only so that neighbours do not hide each other


class Separation(Explorer):
    """Simulated scores, of which the positives' lie a chosen distance above the negatives'."""

    alt = "Forty positives and forty negatives on a line of scores, beside their ROC curve."
    size = (10.0, 4.2)

    def __init__(self) -> None:
        super().__init__(Slider("gap", "gap between classes", [n / 2 for n in range(-4, 11)], 1.0))

    def draw(self, figure: Figure) -> Sequence[Artist]:
        line, space = figure.subplots(1, 2, width_ratios=[1.2, 1])
        line.set(xlim=(-5, 5), ylim=(-1.3, 1.3), xlabel="Score (simulated)")
        line.set_yticks([0.6, -0.6], ["positives", "negatives"])
        self.marks = {label: moving_line(line, **look, ms=9) for label, look in CLASS_LOOKS.items()}
        self.path = moving_line(roc_axes(space), color=COLOURS["ink"])
        return [*self.marks.values(), self.path]

    def move(self, gap: float) -> str:
        self.marks[True].set_data(BELL + gap / 2, HEIGHTS)
        self.marks[False].set_data(BELL - gap / 2, -HEIGHTS)
        curve = roc(np.repeat([1, 0], EACH), np.append(BELL + gap / 2, BELL - gap / 2))
        self.path.set_data(curve.fpr, curve.tpr)
        return f"With a gap of {gap:g}, the AUROC is {curve.auc:.2f}"
