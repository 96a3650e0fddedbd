"""Lesson 04: one threshold, seen in the scores, the matrix, the ROC curve and the PR curve."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from mlevalkit.plots.curves import score_histogram
from mlevalkit.plots.style import COLOURS
from mlevalkit.support.inputs import Array
from mlevalkit.widgets.base import Explorer, Slider, shown
from mlevalkit.widgets.parts import Cells, curve_or_example, moving_dot, moving_line

STOPS = 101


class Threshold(Explorer):
    """Drag a threshold through your scores or, with no arguments, the German credit scores."""

    alt = "A threshold on a histogram of scores, its confusion matrix, and its ROC and PR points."
    size = (11.0, 5.6)

    def __init__(
        self,
        y_true: ArrayLike | None = None,
        y_score: ArrayLike | None = None,
        positive: Any = None,
    ) -> None:
        self.curve = curve_or_example(y_true, y_score, positive, "german_credit")
        self.stops = _stops(self.curve.scores)
        start = self.stops[len(self.stops) // 2]
        super().__init__(Slider("threshold", "threshold", self.stops, start, "{:.10g}".format))

    def draw(self, figure: Figure) -> Sequence[Artist]:
        axes = figure.subplot_mosaic("sss;mrp", height_ratios=[1, 1.6])
        scores = score_histogram(self.curve, axes["s"], bins=40)
        scores.set(xlim=(self.stops[0], self.stops[-1]), ylabel="Share of class")
        scores.set_xlabel("Score (shaded: predicted positive)")
        self.curve.plot(axes["r"])
        self.curve.precision_recall().plot(axes["p"])
        self.flagged = Rectangle((0, -2), 0, 4, fc=COLOURS["highlight"], alpha=0.14)
        scores.add_patch(self.flagged)
        self.cut, self.cells = moving_line(scores), Cells(axes["m"])
        self.on_roc, self.on_pr = moving_dot(axes["r"]), moving_dot(axes["p"])
        return [self.flagged, self.cut, *self.cells.artists, self.on_roc, self.on_pr]

    def move(self, threshold: float) -> str:
        cm = self.curve.at(threshold)
        self.flagged.set(x=threshold, width=self.stops[-1] - threshold)
        self.cut.set_data([threshold] * 2, [-2, 2])
        self.cells.show(cm)
        self.on_roc.set_data([cm.fpr], [cm.tpr])
        self.on_pr.set_data([cm.recall], [cm.precision])
        return (
            f"Threshold {threshold:.10g}: recall {cm.recall:.3f}, FPR {cm.fpr:.3f}, "
            f"precision {shown(cm.precision)}"
        )


def _stops(scores: Array) -> list[float]:
    """Round thresholds: 0 to 1 for probabilities, else from the lowest score to past the top."""
    finite = [score for score in scores.astype(np.float64).tolist() if np.isfinite(score)] or [0.0]
    low, high = finite[-1], finite[0]
    if low >= 0 and high <= 1:
        return [stop / (STOPS - 1) for stop in range(STOPS)]
    ticks = MaxNLocator(STOPS, steps=[1, 2, 5]).tick_values(low, high + ((high - low) / STOPS or 1))
    return sorted({float(f"{tick:.10g}") for tick in ticks})
