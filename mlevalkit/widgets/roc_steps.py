"""Lesson 02: lower the threshold one score at a time, while the ROC curve grows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from numpy.typing import ArrayLike

from mlevalkit.plots.curves import roc_axes
from mlevalkit.plots.style import COLOURS
from mlevalkit.support.formats import amount
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.parts import curve_or_example, moving_dot, moving_line, number_labels

MOST_SCORES = 14


class RocSteps(Explorer):
    """Step through a small sorted table. With no arguments, it is the ten instances."""

    alt = "A table of cases sorted by score, with a threshold, beside the ROC curve drawn so far."
    size = (10.0, 4.8)

    def __init__(
        self,
        y_true: ArrayLike | None = None,
        y_score: ArrayLike | None = None,
        positive: Any = None,
    ) -> None:
        self.curve = curve_or_example(y_true, y_score, positive, "ten_instances")
        if (steps := len(self.curve.scores)) > MOST_SCORES:
            raise ValueError(
                f"There are {steps} distinct scores, and the table has room for {MOST_SCORES}. "
                "Use mk.widgets.Threshold for larger data."
            )
        self.names = number_labels(self.curve.scores.tolist(), 4)
        super().__init__(Slider("step", "scores flagged", range(steps + 1), 0))

    def draw(self, figure: Figure) -> Sequence[Artist]:
        table, space = figure.subplots(1, 2)
        self._draw_table(table)
        self.flagged = Rectangle((0, 0.5), 1, 0, fc=COLOURS["highlight"], alpha=0.14)
        table.add_patch(self.flagged)
        self.cut = moving_line(table, clip_on=False)
        roc_axes(space)
        self.path = moving_line(space, color=COLOURS["ink"], marker="o")
        self.dot = moving_dot(space)
        return [self.flagged, self.cut, self.path, self.dot, *self.totals]

    def _draw_table(self, ax: Axes) -> None:
        curve = self.curve
        for x, heading in [(0.1, "score"), (0.4, "actual class"), (0.72, "TP"), (0.9, "FP")]:
            ax.text(x, -0.1, heading, ha="center", va="center", weight="bold")
        self.totals: dict[Text, tuple[int, str]] = {}  # each shows once its row is flagged
        gains = zip(self.names, np.diff(curve.tp), np.diff(curve.fp), strict=True)
        for row, (score, positives, negatives) in enumerate(gains, start=1):
            ax.text(0.1, row, score, ha="center", va="center", size=min(13, 130 / len(score)))
            for x, value in [(0.72, curve.tp[row]), (0.9, curve.fp[row])]:
                self.totals[ax.text(x, row, "", ha="center", va="center")] = row, amount(value)
            for x, sign, count, name, side in [
                (0.39, "+", positives, "positive", "right"),
                (0.41, "−", negatives, "negative", "left"),
            ]:
                signs = sign * count if count <= 3 else f"{count}{sign}"
                ax.text(
                    x, row, signs, c=COLOURS[name], ha=side, va="center", size=17, weight="bold"
                )
        ax.set(xlim=(0, 1), ylim=(len(curve.scores) + 0.6, -0.6))
        ax.set_axis_off()

    def move(self, step: int) -> str:
        point = self.curve.point(step)
        self.flagged.set_height(step)
        for text, (row, total) in self.totals.items():
            text.set_text(total if row <= step else "")
        self.cut.set_data([0, 1], [step + 0.5] * 2)
        self.path.set_data(self.curve.fpr[: step + 1], self.curve.tpr[: step + 1])
        self.dot.set_data([point.fpr], [point.tpr])
        cm = point.confusion
        rule = f"Flag scores of {self.names[step - 1]} and above" if step else "Flag nobody"
        return (
            f"{rule}: TPR {cm.tp}/{cm.tp + cm.fn} = {cm.tpr:.2f}, "
            f"FPR {cm.fp}/{cm.fp + cm.tn} = {cm.fpr:.2f}"
        )
