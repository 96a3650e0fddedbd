"""Showing a figure in a notebook, with a description for readers who cannot see it."""

import base64
import io
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

DOTS_PER_INCH = 110
SHOWN_PIXELS_PER_INCH = 80


def png(figure: Figure, dpi: float = DOTS_PER_INCH, tight: bool = False) -> bytes:
    """A figure as a PNG file's bytes. `tight` fits the edges to what is drawn."""
    buffer = io.BytesIO()
    edges = "tight" if tight else figure.bbox_inches
    figure.savefig(buffer, format="png", dpi=dpi, bbox_inches=edges, metadata={"Software": None})
    return buffer.getvalue()


def picture(figure: Figure, alt: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The data and the metadata with which Jupyter displays a figure."""
    image = png(figure, tight=figure.get_constrained_layout())
    pixels = int.from_bytes(image[16:20])  # where a PNG's header keeps its width
    width = round(pixels * SHOWN_PIXELS_PER_INCH / DOTS_PER_INCH)
    data = {"image/png": base64.b64encode(image).decode("ascii"), "text/plain": alt}
    return data, {"image/png": {"alt": alt, "width": width}}


def show(alt: str) -> None:
    """Show the current figure in the notebook, with `alt` as its alt text, and close it."""
    from IPython.display import publish_display_data

    if not plt.get_fignums():
        raise ValueError("There is no figure to show. Draw one first, in the same cell.")
    figure = plt.gcf()
    publish_display_data(*picture(figure, alt))  # type: ignore[no-untyped-call]
    plt.close(figure)
