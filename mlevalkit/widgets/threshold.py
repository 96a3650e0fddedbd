"""Lesson 04: one threshold, seen in the scores, the matrix, the ROC curve and the PR curve."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from mlevalkit.measures.curves import RocCurve
from mlevalkit.plots.curves import score_histogram
from mlevalkit.plots.style import COLOURS
from mlevalkit.support.formats import decimals, every_digit
from mlevalkit.support.inputs import Array
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.grips import Grip
from mlevalkit.widgets.parts import (
    Cells,
    along,
    curve_or_example,
    knob,
    moving_dot,
    moving_line,
    number_labels,
)

STOPS = 101


class Threshold(Explorer):
    """Drag a threshold through your scores or, with no arguments, the German credit scores."""

    alt = "A threshold on a histogram of scores, its confusion matrix, and its ROC and PR points."
    size = (11.0, 5.4)

    def __init__(
        self,
        y_true: ArrayLike | None = None,
        y_score: ArrayLike | None = None,
        positive: Any = None,
    ) -> None:
        self.curve = curve_or_example(y_true, y_score, positive, "german_credit")
        stops = _round_stops(self.curve.scores)
        self.is_ranked = not stops
        self.stops = stops or _ranked_stops(self.curve)
        self.names = dict(
            zip(self.stops, number_labels(self.stops, 4 if self.is_ranked else 10), strict=True)
        )
        self.right_edge = len(self.curve.scores) - 0.5 if self.is_ranked else self.stops[-1]
        start = self.stops[len(self.stops) // 2]
        super().__init__(Slider("threshold", "threshold", self.stops, start, self._name))

    def _name(self, threshold: float) -> str:
        return self.names.get(threshold) or every_digit(threshold)

    def _place(self, threshold: float) -> float:
        """Where a threshold lies along the histogram."""
        if not self.is_ranked:
            return threshold
        with np.errstate(over="ignore"):
            return np.count_nonzero(self.curve.scores < threshold) - 0.5

    def set(self, **values: Any) -> None:
        """Move the slider from code. A threshold that lies between its stops gains one."""
        threshold = values.get("threshold", self.stops[0])
        if self.is_ranked and threshold not in self.stops:
            self.curve.at(threshold)  # refuses what is no number
            self.stops = sorted([*self.stops, threshold])
            self.names = dict(zip(self.stops, number_labels(self.stops, 4), strict=True))
            self.controls["threshold"].options = [(self._name(stop), stop) for stop in self.stops]
        super().set(**values)

    def _draw_scores(self, ax: Axes) -> Axes:
        if self.is_ranked:
            ranks = np.arange(len(self.curve.scores))[::-1]
            score_histogram(replace(self.curve, scores=ranks), ax, bins=min(40, len(ranks)))
            room = min(6, 36 // max(map(len, self.names.values())))
            rising = self.curve.scores[::-1]
            ticks = np.unique(np.linspace(0, len(rising) - 1, room).astype(int))
            ax.set_xticks(ticks, number_labels(rising[ticks].tolist(), 4))
        else:
            score_histogram(self.curve, ax, bins=40)
        spacing = ", spaced by rank" if self.is_ranked else ""
        ax.set(xlabel=f"Score{spacing} (shaded: flagged)", ylabel="Share of class")
        ax.set_xlim(self._place(self.stops[0]), self.right_edge)
        return ax

    def draw(self, figure: Figure) -> Sequence[Artist]:
        axes = figure.subplot_mosaic("smm;srp", width_ratios=[2, 1, 1])
        scores = self._draw_scores(axes["s"])
        self.curve.plot(axes["r"])
        self.curve.precision_recall().plot(axes["p"])
        self.flagged = Rectangle((0, -2), 0, 4, fc=COLOURS["highlight"], alpha=0.14)
        scores.add_patch(self.flagged)
        self.cut, self.cells = moving_line(scores), Cells(axes["m"])
        self.on_roc, self.on_pr = moving_dot(axes["r"]), moving_dot(axes["p"])
        self.knob, self.grip = knob(scores, 0.15), Grip(scores, "threshold", place=self._place)
        return [self.flagged, self.cut, self.knob, *self.cells.artists, self.on_roc, self.on_pr]

    def move(self, threshold: float) -> str:
        cm = self.curve.at(threshold)
        place = self._place(threshold)
        self.flagged.set(x=place, width=self.right_edge - place)
        self.cut.set_data([place] * 2, [-2, 2])
        self.knob.set(x=place, ha="left" if threshold < self.sliders[0].start else "right")
        self.cells.show(cm)
        self.on_roc.set_data([cm.fpr], [cm.tpr])
        self.on_pr.set_data([cm.recall], [cm.precision])
        return (
            f"Threshold {self._name(threshold)}: recall {cm.recall:.3f}, FPR {cm.fpr:.3f}, "
            f"precision {decimals(cm.precision)}"
        )


def _round_stops(scores: Array) -> list[float]:
    """Round, evenly spaced thresholds. Empty if half of them or more would change nothing."""
    rising = scores[::-1].astype(np.float64)
    low, high = rising[[0, -1]].tolist()
    if low >= 0 and high <= 1:
        stops = [stop / (STOPS - 1) for stop in range(STOPS)]
    elif 1e-6 * max(-low, high) < high - low < 1e300:
        ticks = MaxNLocator(STOPS, steps=[1, 2, 5]).tick_values(low, high + (high - low) / STOPS)
        stops = sorted({float(f"{tick:.10g}") for tick in ticks})
    else:
        return []
    decisions = len(np.unique(rising.searchsorted(stops)))
    return stops if decisions > min(len(rising) + 1, len(stops)) / 2 else []


def _ranked_stops(curve: RocCurve) -> list[float]:
    """Scores at even steps along the ROC curve, and a threshold that flags nobody."""
    return sorted({math.inf, *curve.scores[np.subtract(along(curve, STOPS)[1:], 1)].tolist()})
