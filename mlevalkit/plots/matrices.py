"""Pictures of confusion matrices. Every axis says whether it holds the truth or the prediction."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.text import Text

from mlevalkit.measures.binary import Confusion, lay_out
from mlevalkit.measures.multiclass import MulticlassConfusion
from mlevalkit.plots.dispatch import draw
from mlevalkit.plots.style import COLOURS, axes_or_new, literal, styled
from mlevalkit.support.formats import amount

SIDE = 0.94  # of a cell


def empty_cells(
    ax: Axes,
    names: tuple[str, str] = Confusion.names,
    truth: str = "rows",
    positive_first: bool = True,
) -> dict[str, tuple[Rectangle, Text]]:
    """Draw the four named cells. Return each one's filling, and the blank text for its count."""
    layout = lay_out([["tp", "fn"], ["fp", "tn"]], truth, reverse=not positive_first)
    cells = {}
    for (row, col), cell in np.ndenumerate(layout):
        # From the middle of the matrix outwards, so that a filling shrinks towards the others.
        corner = (0.47 + 0.06 * col, 0.47 + 0.06 * row)
        box = corner, SIDE if col else -SIDE, SIDE if row else -SIDE
        filling = Rectangle(*box, fc=COLOURS[cell], alpha=0.4, lw=0)
        ax.add_patch(Rectangle(*box, fill=False, ec=COLOURS[cell], lw=2))
        ax.add_patch(filling)
        ax.text(col, row - 0.24, cell.upper(), ha="center", va="center")
        count = ax.text(col, row + 0.12, "", ha="center", va="center", size=19, weight="bold")
        cells[str(cell)] = filling, count
    _name_axes(ax, names if positive_first else names[::-1], truth)
    ax.tick_params(axis="y", labelrotation=90)
    for label in ax.get_yticklabels():
        label.set_verticalalignment("center")
    return cells


def fill_cells(cells: dict[str, tuple[Rectangle, Text]], cm: Confusion, to_scale: bool) -> None:
    """Write the counts. To scale, a filling's area is its share of all the cases."""
    for cell, (filling, text) in cells.items():
        count = amount(getattr(cm, cell))
        text.set(text=count, size=min(19, 115 / len(count)))
        side = SIDE * np.sqrt(getattr(cm, cell) / (cm.total or 1)) if to_scale else SIDE
        filling.set_width(np.copysign(side, filling.get_width()))
        filling.set_height(np.copysign(side, filling.get_height()))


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
    to_scale: bool = False,
) -> Axes:
    ax = axes_or_new(ax, 4, 3.8)
    fill_cells(empty_cells(ax, cm.names, truth, positive_first), cm, to_scale)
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
