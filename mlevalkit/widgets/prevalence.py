"""Lesson 04: the same test given to a crowd in which the disease is rarer or commoner."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from mlevalkit.measures.base_rates import expected_confusion, precision_at
from mlevalkit.measures.binary import Confusion
from mlevalkit.plots.marks import CLASS_LOOKS
from mlevalkit.plots.style import COLOURS, GUIDE, tint
from mlevalkit.support.formats import amount
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.parts import moving_dot, moving_line

ACROSS, DOWN = 40, 25
PEOPLE = ACROSS * DOWN
GAP = 2  # rows between those who are flagged and the rest
PREVALENCES = [0.001, 0.002, 0.003, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5]
# In the order in which they fill the grid, so that everyone flagged stands together.
GROUPS = {
    "tp": "ill, flagged",
    "fp": "well, flagged",
    "fn": "ill, missed",
    "tn": "well, cleared",
}


def _percent(share: float) -> str:
    return f"{100 * share:g}%"


class Prevalence(Explorer):
    """A thousand people take a test. How many of its alarms are true?"""

    alt = "1,000 people, with those flagged set apart, beside precision against prevalence."
    size = (11.0, 5.2)

    def __init__(self) -> None:
        super().__init__(
            Slider("prevalence", "prevalence", PREVALENCES, 0.002, _percent),
            Slider("tpr", "true positive rate", [0.5, 0.7, 0.9, 0.99, 1.0], 0.9, _percent),
            Slider("fpr", "false positive rate", [0.001, 0.005, 0.01, 0.05, 0.1], 0.01, _percent),
        )

    def draw(self, figure: Figure) -> Sequence[Artist]:
        self.crowd, chart = figure.subplots(1, 2, width_ratios=[1.45, 1])
        self._draw_crowd(self.crowd)
        chart.set(xscale="log", xlim=(0.0008, 0.62), ylim=(0, 1.03))
        chart.set(xlabel="Prevalence", ylabel="Precision", title="Share of alarms that are true")
        chart.set_xticks([0.001, 0.01, 0.1, 0.5], ["0.1%", "1%", "10%", "50%"])
        chart.minorticks_off()
        self.range = np.geomspace(0.001, 0.5, 30)
        chart.plot(self.range, self.range, **GUIDE)
        chart.text(0.55, 0.04, "chance", color=COLOURS["guide"], ha="right")
        self.line, self.dot = moving_line(chart, color=COLOURS["ink"]), moving_dot(chart)
        return [self.pen, *self.people.values(), *self.counts.values(), self.line, self.dot]

    def _draw_crowd(self, ax: Axes) -> None:
        ax.set(xlim=(-1.2, ACROSS + 0.2), ylim=(DOWN + GAP + 5.6, -1.2), aspect="equal")
        ax.set_title(f"{PEOPLE:,} people. Those flagged are in the frame")
        ax.set_axis_off()
        self.pen = Rectangle((-1, -1), ACROSS + 1, 0, fill=False, ec=COLOURS["ink"], lw=2)
        ax.add_patch(self.pen)
        self.people, self.counts = {}, {}
        for place, (cell, name) in enumerate(GROUPS.items()):
            ill = cell in ("tp", "fn")
            colour = tint(CLASS_LOOKS[ill]["color"], {"tn": 0.2, "fn": 0.5}.get(cell, 1))
            cap = "round" if ill else "projecting"
            self.people[cell] = moving_line(ax, color=colour, dash_capstyle=cap, snap=False)
            x, y = 21 * (place % 2), DOWN + GAP + 2 + 2.3 * (place // 2)
            ax.plot(x, y, marker=CLASS_LOOKS[ill]["marker"], color=colour, markersize=11)
            ax.text(x + 1.2, y, name, va="center")
            self.counts[cell] = ax.text(x + 18.5, y, "", va="center", ha="right", weight="bold")

    def move(self, prevalence: float, tpr: float, fpr: float) -> str:
        cm = expected_confusion(prevalence, tpr, fpr, PEOPLE)
        self._place_people(cm)
        self.line.set_data(self.range, precision_at(self.range, tpr, fpr))
        self.dot.set_data([prevalence], [cm.precision])
        return (
            f"Prevalence {_percent(prevalence)}: {PEOPLE:,} people give on average "
            f"{amount(cm.tp)} true alarms and {amount(cm.fp)} false ones, "
            f"so precision is {cm.precision:.3f}"
        )

    def _place_people(self, cm: Confusion) -> None:
        # A row of people is one dotted line, which draws far faster than a marker for each.
        (left, _), (right, _) = self.crowd.transData.transform([(0, 0), (1, 0)])
        pitch = (right - left) * 72 / self.figure.dpi
        tp, fp, fn = (round(count) for count in (cm.tp, cm.fp, cm.fn))
        rows = -(-(tp + fp) // ACROSS)
        self.pen.set_height(rows + 1)
        rest = (rows + GAP) * ACROSS
        runs = [(0, tp), (tp, tp + fp), (rest, rest + fn), (rest + fn, rest + PEOPLE - tp - fp)]
        for line, run in zip(self.people.values(), runs, strict=True):
            line.set(linewidth=0.8 * pitch, linestyle=(0, (0.002, 1 / 0.8 - 0.002)))
            line.set_data(*_rows(*run))
        for cell, text in self.counts.items():
            text.set_text(amount(getattr(cm, cell)))


def _rows(start: int, stop: int) -> tuple[list[float], list[float]]:
    """Line segments over the people numbered `start` up to `stop`, one for each row."""
    xs: list[float] = []
    ys: list[float] = []
    for row in range(DOWN + GAP + 1):
        first, last = max(start - row * ACROSS, 0), min(stop - row * ACROSS, ACROSS) - 1
        if first <= last:
            xs += [first, last + 0.5, np.nan]
            ys += [row, row, np.nan]
    return xs, ys
