"""Lesson 08: the best of many validation scores is too hopeful."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from mlevalkit.plots.style import COLOURS, GUIDE, line_look
from mlevalkit.support.inputs import Array
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.parts import moving_dot, moving_line

TRIED = [1, 2, 3, 5, 10, 20, 50, 100]
SEARCHES = 1000
TYPICAL_ACCURACY = 0.7


class Searches(NamedTuple):
    """The settings of the first search, and all searches' mean winner for each number tried."""

    true: Array
    measured: Array
    winner_true: Array
    winner_measured: Array


@cache
def simulate(cases: int, spread: float) -> Searches:
    """Searches among settings whose errors are independent of each other."""
    rng = np.random.default_rng(0)
    true = TYPICAL_ACCURACY + spread * rng.uniform(-1, 1, (SEARCHES, TRIED[-1]))
    measured = rng.binomial(cases, true) / cases
    winners = np.column_stack([measured[:, :tried].argmax(axis=1) for tried in TRIED])
    means = (np.take_along_axis(each, winners, axis=1).mean(axis=0) for each in (true, measured))
    return Searches(true[0], measured[0], *means)


class WinnersCurse(Explorer):
    """Try more settings on the same validation cases, and watch the winner's score inflate."""

    alt = (
        "Validation against true accuracy for each setting of one simulated search, beside the "
        "winner's mean claimed and true accuracy against the number of settings tried."
    )

    def __init__(self) -> None:
        super().__init__(
            Slider("tried", "settings tried", TRIED, 20),
            Slider("cases", "validation cases", [20, 50, 100, 200, 500, 1000, 5000], 100),
            Slider("spread", "real differences", [0, 0.02, 0.05, 0.1], 0.02, "±{:.2f}".format),
        )

    def draw(self, figure: Figure) -> Sequence[Artist]:
        one, many = figure.subplots(1, 2)
        one.set(xlim=(0.58, 0.82), ylim=(0.35, 1.08), title="One simulated search")
        one.set(xlabel="True accuracy", ylabel="Validation accuracy")
        one.plot([0.58, 0.82], [0.58, 0.82], **GUIDE)
        one.text(0.583, 0.52, "no error", color=COLOURS["guide"])
        look = {"linestyle": "", "marker": "o", "markersize": 5, "markeredgewidth": 0}
        self.settings = moving_line(one, color=COLOURS["guide"], **look)
        self.winner = moving_dot(one)
        self.name = one.text(0, 0, "winner", color=COLOURS["highlight"], ha="center")
        many.set(xscale="log", xlim=(0.9, 112), ylim=(0.68, 1), xlabel="Settings tried")
        many.set(ylabel="The winner's accuracy", title=f"Mean of {SEARCHES:,} searches")
        many.set_xticks([1, 3, 10, 30, 100], ["1", "3", "10", "30", "100"])
        many.minorticks_off()
        self.lines = [moving_line(many, **line_look(index)) for index in range(2)]
        many.legend(self.lines, ["claimed", "true"], loc="upper left")
        self.gap = moving_line(many, color=COLOURS["guide"], marker="o", linewidth=1.5)
        return [self.settings, self.winner, self.name, *self.lines, self.gap]

    def move(self, tried: int, cases: int, spread: float) -> str:
        searches = simulate(cases, spread)
        true, measured = searches.true[:tried], searches.measured[:tried]
        self.settings.set_data(true, measured)
        best = measured.argmax()
        self.winner.set_data([true[best]], [measured[best]])
        self.name.set_position((true[best], measured[best] + 0.03))
        self.lines[0].set_data(TRIED, searches.winner_measured)
        self.lines[1].set_data(TRIED, searches.winner_true)
        claimed = searches.winner_measured[TRIED.index(tried)]
        real = searches.winner_true[TRIED.index(tried)]
        self.gap.set_data([tried, tried], [real, claimed])
        return (
            f"The best of {tried} on {cases:,} cases claims {claimed:.2f} on average, "
            f"and its true accuracy is {real:.2f}"
        )
