"""Lesson 02: lower the threshold one score at a time, while the ROC curve grows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from mlevalkit.plots.curves import roc_axes
from mlevalkit.plots.marks import cases
from mlevalkit.plots.style import COLOURS
from mlevalkit.support.formats import amount
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.grips import Grip
from mlevalkit.widgets.parts import (
    Cells,
    curve_or_example,
    knob,
    moving_dot,
    moving_line,
    number_labels,
)

MOST_SCORES = 14


class RocSteps(Explorer):
    """Move a threshold through a few cases. With no arguments, it is the ten instances."""

    alt = "Cases in order of score with a threshold, their matrix, and the ROC curve so far."
    size = (11.0, 4.2)

    def __init__(
        self,
        y_true: ArrayLike | None = None,
        y_score: ArrayLike | None = None,
        positive: Any = None,
    ) -> None:
        self.curve = curve_or_example(y_true, y_score, positive, "ten_instances")
        if (steps := len(self.curve.scores)) > MOST_SCORES:
            raise ValueError(
                f"There are {steps} distinct scores, and the line has room for {MOST_SCORES}. "
                "Use mk.widgets.Threshold for larger data."
            )
        self.names = number_labels(self.curve.scores.tolist(), 4)
        super().__init__(Slider("step", "scores flagged", range(steps + 1), 0))

    def draw(self, figure: Figure) -> Sequence[Artist]:
        line, matrix, space = figure.subplots(1, 3, width_ratios=[1.5, 0.9, 1.1])
        self._draw_cases(line)
        self.flagged = Rectangle((-0.5, -9), 0, 18, fc=COLOURS["highlight"], alpha=0.14)
        line.add_patch(self.flagged)
        self.cut, self.cells = moving_line(line), Cells(matrix)
        self.path = moving_line(roc_axes(space), color=COLOURS["ink"], marker="o")
        self.dot = moving_dot(space)
        self.knob, self.grip = knob(line, 0.9), Grip(line, "step", place=lambda step: step - 0.5)
        return [self.flagged, self.cut, self.knob, *self.cells.artists, self.path, self.dot]

    def _draw_cases(self, ax: Axes) -> None:
        """Evenly spaced, so that close scores can be told apart. A mark for a tie has its count."""
        for height, running in [(1, self.curve.tp), (-1, self.curve.fp)]:
            gains = np.diff(running)
            counts = [amount(gain) if gain > 1 else "" for gain in gains if gain]
            cases(np.flatnonzero(gains), height, height > 0, ax, counts, size=18)
        ax.set_xticks(range(len(self.names)), self.names, rotation=90)
        ax.set(xlim=(-0.6, len(self.names) - 0.4), ylim=(-2.5, 2.5), yticks=[])
        ax.set(xlabel="Score, falling (shaded: flagged)", title="● positive     ■ negative")
        ax.spines["left"].set_visible(False)

    def move(self, step: int) -> str:
        point = self.curve.point(step)
        self.flagged.set_width(step)
        self.cut.set_data([step - 0.5] * 2, [-9, 9])
        self.knob.set(x=step - 0.5, ha="left" if 2 * step < len(self.names) else "right")
        self.cells.show(point.confusion)
        self.path.set_data(self.curve.fpr[: step + 1], self.curve.tpr[: step + 1])
        self.dot.set_data([point.fpr], [point.tpr])
        cm = point.confusion
        rule = f"Flag scores of {self.names[step - 1]} and above" if step else "Flag nobody"
        return (
            f"{rule}: TPR {cm.tp}/{cm.tp + cm.fn} = {cm.tpr:.2f}, "
            f"FPR {cm.fp}/{cm.fp + cm.tn} = {cm.fpr:.2f}"
        )
