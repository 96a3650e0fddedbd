"""Reliability diagrams: what was predicted against what happened, over a strip of counts."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from mlevalkit.measures.calibration import Reliability
from mlevalkit.plots.dispatch import draw, table
from mlevalkit.plots.residuals import diagonal
from mlevalkit.plots.style import COLOURS, axes_or_new, styled
from mlevalkit.plots.uncertainty import upright_bars
from mlevalkit.support.inputs import Array

FLOOR, TALLEST = -0.27, 0.15  # where the strip of counts starts, and its highest bar
MOST_LABELS = 12
BAR_WIDTH = 0.02
LABEL_REACH = 0.019  # half a digit's width, on the narrowest axes that the course draws


class ReliabilityDiagram:
    """The diagram's frame, and the artists that `show` fills in."""

    def __init__(self, ax: Axes) -> None:
        diagonal(ax, 0, 1, "calibrated")
        ax.set(xlim=(-0.06, 1.06), ylim=(FLOOR, 1.03), xlabel="Predicted probability")
        ax.set_ylabel("Share that is positive", y=0.6)
        ax.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        ax.set_yticks([FLOOR + TALLEST / 2, 0, 0.5, 1], ["cases", "0", "0.5", "1"])
        ax.yaxis.set_label_coords(-0.15, 0.6)
        ax.spines["left"].set_bounds(0, 1)
        ink, green, grey = COLOURS["ink"], COLOURS["highlight"], COLOURS["guide"]
        (self.whiskers,) = ax.plot([], [], "-", color=ink, linewidth=1.3)
        (self.points,) = ax.plot([], [], "o-", color=green, linewidth=1.8, markersize=7)
        (self.counts,) = ax.plot([], [], "-", color=grey, linewidth=6, solid_capstyle="butt")
        self.labels = [ax.text(0, 0, "", ha="center", size=10) for _ in range(MOST_LABELS)]
        self.artists: list[Artist] = [self.whiskers, self.points, self.counts, *self.labels]

    def show(self, bins: Reliability) -> None:
        self.points.set_data(bins.predicted, bins.observed)
        self.whiskers.set_data(*upright_bars(bins.predicted, bins.low, bins.high))
        places, counts = _stacked(bins)
        tops = FLOOR + TALLEST * counts / counts.max()
        self.counts.set_data(*upright_bars(places, FLOOR, tops))
        for label in self.labels:
            label.set_text("")
        taken: dict[float, tuple[float, str]] = {}
        for bar in (-counts).argsort(kind="stable"):  # crowded bins keep a bar, and lose the number
            x, text = places[bar], _briefly(counts[bar])
            reach = max(0.047, LABEL_REACH * (len(text) + 0.6))
            if all(abs(x - other) >= reach + its_reach for other, (its_reach, _) in taken.items()):
                taken[x] = reach, text
        for label, (x, (reach, text)) in zip(self.labels, sorted(taken.items()), strict=False):
            top = tops[abs(places - x) < reach].max()  # clear of every bar beneath it
            label.set(x=x, y=top + 0.02, text=text)


def _briefly(count: int) -> str:
    return f"{count:,}" if count < 10_000 else f"{round(count / 1000):,}k"


def _stacked(bins: Reliability) -> tuple[Array, Array]:
    """Places and heights of the bars. Bins that would hide each other share one, with their sum."""
    firsts = [0]
    for number, place in enumerate(bins.predicted):
        if place - bins.predicted[firsts[-1]] >= BAR_WIDTH:
            firsts.append(number)
    counts = np.add.reduceat(bins.counts, firsts)
    return np.add.reduceat(bins.predicted * bins.counts, firsts) / counts, counts


@draw.register
def _diagram(bins: Reliability, ax: Axes | None = None) -> Axes:
    with styled():
        ax = axes_or_new(ax, 5.2, 5.4)
        ReliabilityDiagram(ax).show(bins)
    return ax


@table.register
def _bins(bins: Reliability) -> pd.DataFrame:
    shares = {name: getattr(bins, name) for name in ("predicted", "observed", "low", "high")}
    return pd.DataFrame({"cases": bins.counts, **shares}, index=range(1, len(bins.counts) + 1))
