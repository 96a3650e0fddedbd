"""Lesson 16: a threshold for each of two groups, and the gaps that cannot all be closed."""

from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from mlevalkit import datasets
from mlevalkit.measures.curves import roc
from mlevalkit.plots.curves import roc_axes
from mlevalkit.plots.style import COLOURS, LINE_COLOURS
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.parts import moving_line

THRESHOLDS = [n / 100 for n in range(5, 95, 5)]
WOMEN, MEN = LINE_COLOURS[1:3]
MEASURES = ["selected", "TPR", "FPR", "precision"]


class TwoGroups(Explorer):
    """One model of income, with a threshold for women and another for men."""

    alt = "Women's and men's ROC curves, beside their selection rate, TPR, FPR and precision."
    size = (11.0, 3.8)

    def __init__(self) -> None:
        people = datasets.census().query("part == 'validation'")
        self.curves = {
            sex: roc(rows["label"], rows["score"]) for sex, rows in people.groupby("sex")
        }
        super().__init__(
            Slider("women", "threshold, women", THRESHOLDS, 0.5, "{:.2f}".format),
            Slider("men", "threshold, men", THRESHOLDS, 0.5, "{:.2f}".format),
        )

    def rates(self, sex: str, threshold: float) -> list[float]:
        """One group's value of each of the four measures."""
        cm = self.curves[sex].at(threshold)
        return [(cm.tp + cm.fp) / cm.total, cm.tpr, cm.fpr, cm.precision]

    def draw(self, figure: Figure) -> Sequence[Artist]:
        space, ax = figure.subplots(1, 2, width_ratios=[1, 2])
        roc_axes(space)
        for sex, colour, dashes in [("female", WOMEN, "-"), ("male", MEN, "--")]:
            curve = self.curves[sex]
            space.plot(curve.fpr, curve.tpr, color=colour, linestyle=dashes, linewidth=1.5)
        self.points = [
            moving_line(space, color=WOMEN, marker="o", ms=11, clip_on=False),
            moving_line(space, color=MEN, marker="s", ms=11, clip_on=False),
        ]
        rows = range(len(MEASURES))
        ax.hlines(rows, 0, 1, color=COLOURS["pale"], linewidth=10, zorder=1)
        ax.set(xlim=(-0.03, 1.2), ylim=(len(MEASURES) - 0.5, -1), xlabel="Share")
        ax.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "0.25", "0.5", "0.75", "1"])
        ax.set_yticks(rows, MEASURES)
        ax.tick_params(axis="y", length=0)
        ax.spines["left"].set_visible(False)
        ax.spines["bottom"].set_bounds(0, 1)
        ax.text(1.12, -0.7, "gap", ha="center", va="center")
        self.gaps = [
            ax.text(1.12, row, "", ha="center", va="center", weight="bold") for row in rows
        ]
        self.men = moving_line(ax, color=MEN, marker="s", ms=17, linestyle="")
        self.women = moving_line(ax, marker="o", ms=14, markeredgecolor="white", linestyle="")
        ax.legend([self.women, self.men], ["women", "men"], loc=(0.15, 0.88), ncols=2)
        return [*self.points, self.men, self.women, *self.gaps]

    def move(self, women: float, men: float) -> str:
        hers, his = self.rates("female", women), self.rates("male", men)
        self.women.set_data(hers, range(len(MEASURES)))
        self.men.set_data(his, range(len(MEASURES)))
        for point, (_, tpr, fpr, _) in zip(self.points, (hers, his), strict=True):
            point.set_data([fpr], [tpr])
        for text, a, b in zip(self.gaps, hers, his, strict=True):
            text.set_text(f"{a - b:+z.2f}".replace("-", "−"))
        listed = (
            f"{name} {a:.2f} and {b:.2f}" for name, a, b in zip(MEASURES, hers, his, strict=True)
        )
        return f"Women at {women:.2f} and men at {men:.2f}: {', '.join(listed)}"
