"""Lesson 10: many test sets, an interval from each, and how many of them hold the truth."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from scipy.stats import binom

from mlevalkit.measures.intervals import Interval, wilson_interval, z_value
from mlevalkit.plots.style import COLOURS, GUIDE, LINE_COLOURS
from mlevalkit.plots.uncertainty import upright_bars
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.parts import moving_line

TEST_SETS = 50


def _wald_interval(successes: int, trials: int) -> Interval:
    # The usual textbook formula. It is here to be seen failing, so it is not a public measure.
    share = successes / trials
    margin = z_value(0.95) * math.sqrt(share * (1 - share) / trials)
    return Interval(share, share - margin, share + margin, 0.95, "Wald")


METHODS: dict[str, Callable[[int, int], Interval]] = {
    "Wilson": partial(wilson_interval, modified=False),
    "Wald": _wald_interval,
}


def long_run_coverage(positives: int, recall: float, method: str) -> float:
    """The chance that a test set's interval holds the true recall."""
    chances = binom.pmf(np.arange(positives + 1), positives, recall)
    likely = np.flatnonzero(chances > 1e-9).tolist()
    return float(sum(chances[k] for k in likely if recall in METHODS[method](k, positives)))


class Coverage(Explorer):
    """Fifty teams measure the same model's recall, each on a test set of its own."""

    alt = "Fifty simulated 95% intervals for recall. Those that miss the true recall are crossed."
    size = (7.5, 4.0)

    def __init__(self) -> None:
        # The same random draws at every position, so that the bars move smoothly.
        self.draws = np.random.default_rng(0).random(TEST_SETS)
        super().__init__(
            Slider("positives", "positives tested", [5, 10, 20, 50, 100, 200, 500], 20),
            Slider("recall", "true recall", [0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99], 0.8),
            Slider("method", "interval", list(METHODS), "Wilson"),
        )

    def draw(self, figure: Figure) -> Sequence[Artist]:
        ax = figure.subplots()
        ax.set(xlim=(0, TEST_SETS + 7.5), ylim=(-0.03, 1.1), xticks=[1, 10, 20, 30, 40, 50])
        ax.set(xlabel="Simulated test set", ylabel="Recall and its 95% interval")
        self.truth = moving_line(ax, **GUIDE)
        self.name = ax.text(TEST_SETS + 1.3, 0, "true\nrecall", va="center")
        grey, purple = COLOURS["guide"], LINE_COLOURS[2]
        self.groups = {
            # Bars of no length with round ends are dots in one path, where markers would be fifty.
            True: (
                moving_line(ax, color=grey, linewidth=2, solid_capstyle="butt"),
                moving_line(ax, color=grey, linewidth=6, solid_capstyle="round", snap=False),
            ),
            False: (
                moving_line(ax, color=purple, linewidth=3.5, solid_capstyle="butt"),
                moving_line(ax, color=purple, marker="X", markersize=11, linestyle=""),
            ),
        }
        dots = [moving_line(ax, color=grey, marker="o", linestyle=""), self.groups[False][1]]
        ax.legend(dots, ["holds the truth", "misses it"], loc=(0.3, 1), ncols=2)
        return [self.truth, self.name, *self.groups[True], *self.groups[False]]

    def move(self, positives: int, recall: float, method: str) -> str:
        found = binom.ppf(self.draws, positives, recall).tolist()
        intervals = {count: METHODS[method](count, positives) for count in set(found)}
        seen = [intervals[count] for count in found]
        holds = np.array([recall in interval for interval in seen])
        estimate, low, high = np.array([(i.estimate, i.low, i.high) for i in seen]).T
        for outcome, (bars, dots) in self.groups.items():
            rows = np.flatnonzero(holds == outcome)
            bars.set_data(*upright_bars(rows + 1, low[rows], high[rows]))
            x, y = rows + 1, estimate[rows]
            dots.set_data(*(upright_bars(x, y, y + 1e-4) if outcome else (x, y)))
        self.truth.set_data([0, TEST_SETS + 1], [recall, recall])
        self.name.set_y(recall)
        coverage = long_run_coverage(positives, recall, method)
        return (
            f"With {positives} positives, {holds.sum()} of {TEST_SETS} {method} intervals hold the "
            f"true recall, {recall:g}. In the long run {coverage:.1%} do. "
            f"Mean width {np.mean(high - low):.2f}"
        )
