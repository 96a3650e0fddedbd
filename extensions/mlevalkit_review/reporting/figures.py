"""A figure of the report. It draws on axes that it is given, for the page or for a notebook."""

import base64
import io
import math
import textwrap
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mlevalkit.plots.style import literal, styled

SIZE = (4.7, 4.5)  # inches; at a phone's width the text is still 12 pixels high
SVG_SETTINGS: dict[Any, Any] = {"svg.fonttype": "none", "svg.hashsalt": "report"}


@dataclass(frozen=True)
class Picture:
    section: str
    title: str
    alt: str
    draw: Callable[[Axes], object]
    size: tuple[float, float] = SIZE

    def data_url(self) -> str:
        """The figure as an SVG image that needs no other file."""
        document = io.BytesIO()
        with drawing(), mpl.rc_context(SVG_SETTINGS):
            figure = Figure(self.size, layout="constrained")
            self.draw(figure.subplots())
            figure.savefig(document, format="svg", metadata={"Date": None, "Creator": None})
        return "data:image/svg+xml;base64," + base64.b64encode(document.getvalue()).decode("ascii")


@contextmanager
def drawing() -> Iterator[None]:
    with styled(), warnings.catch_warnings():
        # A label may be in any script. On the page, the browser supplies the font.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def contact_sheet(pictures: list[Picture]) -> Figure:
    """All the pictures in one figure, three to a row."""
    across = min(3, len(pictures)) if len(pictures) != 4 else 2
    down, side = math.ceil(len(pictures) / across), max(each.size[0] for each in pictures)
    figure = Figure((0.9 * side * across, 0.92 * side * down), layout="constrained")
    for place, each in enumerate(pictures, 1):
        ax = figure.add_subplot(down, across, place)
        each.draw(ax)
        ax.set_title(literal(textwrap.fill(each.title, 34, max_lines=4)))
    return figure
