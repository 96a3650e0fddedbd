"""Lesson 19: asking in both orders corrects a bias for a position, and not one for length."""

from collections.abc import Sequence
from statistics import NormalDist

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from mlevalkit.plots.style import GUIDE, line_look
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.parts import moving_dot, moving_line

TRUTHS = [step / 20 for step in range(1, 20)]
BIASES = [0, 0.5, 1, 1.5, 2]
NORMAL = NormalDist()


def win_rates(truth: float, position: float, length: float) -> tuple[float, float]:
    """The longer answer's win rate when shown first, and over both orders.

    Its lead in quality is normal, and the biases are in standard deviations of that lead.
    """
    lead = NORMAL.inv_cdf(truth) + length
    first, second = NORMAL.cdf(lead + position), NORMAL.cdf(lead - position)
    return first, (first + second) / 2


class BiasedJudge(Explorer):
    """A simulated judge favours the first answer, or the longer. The new model's is the longer."""

    alt = (
        "The win rate that a simulated judge gives, against the true one. With the new model "
        "shown first it is too high. Over both orders it is nearer to the diagonal."
    )

    def __init__(self) -> None:
        super().__init__(
            Slider("truth", "true win rate", TRUTHS, 0.5, "{:.0%}".format),
            Slider("position", "position bias", BIASES, 1),
            Slider("length", "length bias", BIASES, 0),
        )

    def draw(self, figure: Figure) -> Sequence[Artist]:
        self.lines, self.dots = [], []
        for at, ax in enumerate(figure.subplots(1, 2)):
            ax.set(xlim=(0, 1), ylim=(0, 1.04), xlabel="True win rate")
            ax.set(title=["New model first", "Both orders"][at], ylabel="Judged win rate")
            ax.plot([0, 1], [0, 1], **GUIDE)
            self.lines.append(moving_line(ax, **line_look(at)))
            self.dots.append(moving_dot(ax))
        return [*self.lines, *self.dots]

    def move(self, truth: float, position: float, length: float) -> str:
        rates = win_rates(truth, position, length)
        for at, (line, dot) in enumerate(zip(self.lines, self.dots, strict=True)):
            line.set_data(TRUTHS, [win_rates(each, position, length)[at] for each in TRUTHS])
            dot.set_data([truth], [rates[at]])
        return f"The new model wins {rates[0]:.0%} when first, and {rates[1]:.0%} over both orders"
