"""Lesson 20: under the interval score, an honest range does best."""

from collections.abc import Sequence
from statistics import NormalDist

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from mlevalkit.plots.style import GUIDE, line_look
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.parts import moving_dot, moving_line

HALF_WIDTHS = [step / 100 for step in range(21)]
PENALTY = 10  # for each unit by which an 80% range misses
NORMAL = NormalDist()


def mean_score(half_width: float, doubt: float) -> float:
    """The width, plus the penalty times the mean miss, if the guess's error is normal."""
    z = half_width / doubt
    return 2 * half_width + PENALTY * 2 * doubt * (NORMAL.pdf(z) - z * NORMAL.cdf(-z))


def share_held(half_width: float, doubt: float) -> float:
    return 2 * NORMAL.cdf(half_width / doubt) - 1


class Ranges(Explorer):
    """Widen a range around your best guess, and see what that does to its mean interval score."""

    alt = (
        "The share of ranges that hold the truth, and their mean interval score, against their "
        "half-width. The score is lowest where 80% hold the truth."
    )

    def __init__(self) -> None:
        super().__init__(
            Slider("half_width", "your range", HALF_WIDTHS, 0.02, "±{:.2f}".format),
            Slider("doubt", "standard error", [0.015, 0.04, 0.07], 0.04),
        )

    def draw(self, figure: Figure) -> Sequence[Artist]:
        held, score = figure.subplots(1, 2)
        held.set(ylim=(-0.03, 1.05), ylabel="Share that hold the truth")
        held.axhline(0.8, **GUIDE)
        score.set(ylim=(0, 0.6), ylabel="Mean score (lower is better)")
        for ax in (held, score):
            ax.set(xlim=(-0.005, 0.205), xlabel="Half of the range's width")
        self.lines = [moving_line(ax, **line_look(0)) for ax in (held, score)]
        self.dots = [moving_dot(ax) for ax in (held, score)]
        return [*self.lines, *self.dots]

    def move(self, half_width: float, doubt: float) -> str:
        for line, dot, curve in zip(self.lines, self.dots, (share_held, mean_score), strict=True):
            line.set_data(HALF_WIDTHS, [curve(each, doubt) for each in HALF_WIDTHS])
            dot.set_data([half_width], [curve(half_width, doubt)])
        return (
            f"A range of ±{half_width:.2f} holds the truth {share_held(half_width, doubt):.0%} of "
            f"the time, with a mean score of {mean_score(half_width, doubt):.3f}"
        )
