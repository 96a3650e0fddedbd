"""Lesson 18: the power of a paired comparison, against the number of cases."""

from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from mlevalkit.measures.planning import comparison_size, mcnemar_power
from mlevalkit.plots.style import GUIDE, line_look
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.grips import Grip
from mlevalkit.widgets.parts import moving_dot, moving_line

CASES = [50, 100, 250, 500, 750, 1000, 1500, 2000, 2500, 3000, 4000, 5000, 6000]


class Power(Explorer):
    """Choose a true gain and a disagreement, and see how many cases McNemar's test needs."""

    alt = "The power of McNemar's test rises with the number of cases. A dotted line marks 0.8."
    size = (7.0, 3.8)

    def __init__(self) -> None:
        super().__init__(
            Slider("gain", "true gain", [0.01, 0.02, 0.03, 0.04, 0.05], 0.03),
            Slider("disagreement", "disagreement", [0.05, 0.1, 0.15, 0.2, 0.3], 0.15),
            Slider("cases", "cases", CASES, 500, "{:,}".format),
        )

    def draw(self, figure: Figure) -> Sequence[Artist]:
        ax = figure.subplots()
        ax.set(xlim=(0, 6100), ylim=(0, 1.04), xlabel="Labelled cases", ylabel="Power")
        ax.axhline(0.8, **GUIDE)
        self.line, self.dot = moving_line(ax, **line_look(0)), moving_dot(ax)
        self.grip = Grip(ax, "cases")
        return [self.line, self.dot]

    def move(self, gain: float, disagreement: float, cases: int) -> str:
        powers = {each: mcnemar_power(each, gain, disagreement, 0.95) for each in CASES}
        self.line.set_data(CASES, list(powers.values()))
        self.dot.set_data([cases], [powers[cases]])
        return (
            f"With {cases:,} cases the power is {powers[cases]:.0%}. "
            f"A power of 80% needs {comparison_size(gain, disagreement):,} cases"
        )
