"""A column of named numbers, for measures that do not fit on a bar from 0 to 1."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from mlevalkit.plots.style import COLOURS
from mlevalkit.support.formats import decimals


class Readings:
    """Each measure's present value, beside the fixed value that it is compared with."""

    def __init__(self, ax: Axes, fixed: dict[str, float], heading: str, places: int) -> None:
        self.places = places
        ax.set(xlim=(-0.08, 1), ylim=(len(fixed), -1.5))
        ax.set_axis_off()
        ax.text(0.68, -1, heading, ha="right", color=COLOURS["guide"])
        ax.text(0.98, -1, "now", ha="right", weight="bold")
        for row, (name, value) in enumerate(fixed.items()):
            ax.text(0, row, name)
            ax.text(0.68, row, decimals(value, places), ha="right", color=COLOURS["guide"])
        self.texts = [
            ax.text(0.98, row, "", ha="right", weight="bold") for row in range(len(fixed))
        ]

    def show(self, values: Sequence[float]) -> None:
        for text, value in zip(self.texts, values, strict=True):
            text.set_text(decimals(value, self.places))
