"""One look for the whole course. The colours are Okabe and Ito's, safe for colour-blind readers."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

# Actual positives are warm and actual negatives cool; each class's errors are its lighter shade.
COLOURS = {
    "positive": "#D55E00",
    "negative": "#0072B2",
    "tp": "#D55E00",
    "fn": "#E69F00",
    "fp": "#56B4E9",
    "tn": "#0072B2",
    "ink": "#222222",
    "guide": "#6B6B6B",
    "pale": "#E4E4E4",
    "highlight": "#00805E",
}
LINE_COLOURS = (COLOURS["ink"], COLOURS["highlight"], "#A8467F", COLOURS["guide"])
LINE_STYLES = ("-", "--", "-.", (0, (1, 1)))
GUIDE: dict[str, Any] = {"color": COLOURS["guide"], "linestyle": ":", "linewidth": 1.5}

SETTINGS: dict[Any, Any] = {
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "font.size": 13,
    "axes.titlesize": 14,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": mpl.cycler(color=LINE_COLOURS) + mpl.cycler(linestyle=LINE_STYLES),  # type: ignore[attr-defined]
    "lines.linewidth": 2.4,
    "legend.frameon": False,
    "figure.figsize": (7.5, 4.2),
    "figure.facecolor": "white",
    "figure.constrained_layout.use": True,
    "axes.facecolor": "white",
    "text.color": COLOURS["ink"],
    "axes.edgecolor": COLOURS["ink"],
    "axes.labelcolor": COLOURS["ink"],
    "xtick.color": COLOURS["ink"],
    "ytick.color": COLOURS["ink"],
}


def use_style() -> None:
    """Give your own matplotlib figures the course's look."""
    mpl.rcParams.update(SETTINGS)


@contextmanager
def styled() -> Iterator[None]:
    """The course's look for one block or function, leaving the user's settings as they were."""
    # Not rc_context: it would also undo what Jupyter sets up when the first figure is made.
    before = {name: mpl.rcParams[name] for name in SETTINGS}
    use_style()
    try:
        yield
    finally:
        mpl.rcParams.update(before)


@styled()
def panels(
    count: int = 1,
    width: float | None = None,
    height: float = 4.4,
    *,
    stacked: bool = False,
    **options: Any,
) -> Any:
    """A new figure's axes: one, or an array of `count`, side by side or stacked."""
    rows, columns = (count, 1) if stacked else (1, count)
    size = (width or min(11, 2.5 + 4.2 * columns), height)
    return plt.subplots(rows, columns, figsize=size, **options)[1]


def axes_or_new(ax: Axes | None, width: float = 7.5, height: float = 4.2) -> Axes:
    """`ax`, or the axes of a new figure of this size in inches."""
    return panels(1, width, height) if ax is None else ax


def line_look(index: int) -> dict[str, Any]:
    """Colour and dashes for one of several lines, so that colour is never the only cue."""
    return {"color": LINE_COLOURS[index % 4], "linestyle": LINE_STYLES[(index + index // 4) % 4]}


def tint(colour: str, strength: float = 0.3) -> tuple[float, float, float]:
    """A colour mixed with white, pale enough to write on."""
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return red, green, blue


def literal(text: object) -> str:
    """A user's text, kept from being read as a formula."""
    return str(text).replace("$", r"\$")
