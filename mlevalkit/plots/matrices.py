"""Pictures of confusion matrices. Every axis says whether it holds the truth or the prediction."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.text import Text

from mlevalkit.measures.binary import Confusion, lay_out
from mlevalkit.measures.multiclass import MulticlassConfusion
from mlevalkit.plots.dispatch import draw
from mlevalkit.plots.style import COLOURS, axes_or_new, literal, styled, tint
from mlevalkit.support.formats import amount


def empty_cells(
    ax: Axes,
    names: tuple[str, str] = Confusion.names,
    truth: str = "rows",
    positive_first: bool = True,
) -> dict[str, Text]:
    """Draw the four named cells, and return the blank text in each that takes its count."""
    layout = lay_out([["tp", "fn"], ["fp", "tn"]], truth, reverse=not positive_first)
    counts = {}
    for (row, col), cell in np.ndenumerate(layout):
        colour = COLOURS[cell]
        ax.add_patch(
            Rectangle((col - 0.47, row - 0.47), 0.94, 0.94, fc=tint(colour), ec=colour, lw=2)
        )
        ax.text(col, row - 0.24, cell.upper(), ha="center", va="center")
        counts[str(cell)] = ax.text(
            col, row + 0.12, "", ha="center", va="center", size=19, weight="bold"
        )
    _name_axes(ax, names if positive_first else names[::-1], truth)
    ax.tick_params(axis="y", labelrotation=90)
    for label in ax.get_yticklabels():
        label.set_verticalalignment("center")
    return counts


def _name_axes(ax: Axes, names: tuple[object, ...], truth: str) -> None:
    size, ticks = len(names), [literal(name) for name in names]
    down, across = ("Actual", "Predicted") if truth == "rows" else ("Predicted", "Actual")
    ax.set(xlim=(-0.5, size - 0.5), ylim=(size - 0.5, -0.5), aspect="equal")
    ax.set_xticks(range(size), ticks)
    ax.set_yticks(range(size), ticks)
    ax.set_xlabel(across, weight="bold")
    ax.set_ylabel(down, weight="bold")
    ax.xaxis.tick_top()
    ax.xaxis.set_label_position("top")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


@draw.register
@styled()
def _confusion(
    cm: Confusion,
    ax: Axes | None = None,
    truth: str = "rows",
    positive_first: bool = True,
    caption: str = "",
) -> Axes:
    ax = axes_or_new(ax, 4, 3.8)
    for cell, text in empty_cells(ax, cm.names, truth, positive_first).items():
        count = amount(getattr(cm, cell))
        text.set(text=count, size=min(19, 115 / len(count)))
    ax.text(0.5, -0.04, literal(caption), ha="center", va="top", size=14, transform=ax.transAxes)
    return ax


@draw.register
@styled()
def _multiclass(cm: MulticlassConfusion, ax: Axes | None = None, truth: str = "rows") -> Axes:
    side = min(11, 2.2 + 0.5 * len(cm.labels))
    ax = axes_or_new(ax, side, side)
    # Shade by share of the actual class, or the big classes would hide the small ones.
    sizes = cm.counts.sum(axis=1, keepdims=True)
    shade = lay_out(cm.counts / np.where(sizes > 0, sizes, 1), truth)
    ax.imshow(shade, cmap="Greys", vmin=0, vmax=1.1)
    if len(cm.labels) <= 20:
        for (row, col), count in np.ndenumerate(cm.matrix(truth)):
            colour = "white" if shade[row, col] > 0.6 else COLOURS["ink"]
            ax.text(col, row, amount(count) if count else "·", ha="center", va="center", c=colour)
    _name_axes(ax, cm.labels, truth)
    if max(len(str(label)) for label in cm.labels) > 3:
        ax.tick_params(axis="x", labelrotation=90)
    return ax
