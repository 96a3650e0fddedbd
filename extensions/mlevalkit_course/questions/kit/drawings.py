"""Looking at what a learner's function draws."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlevalkit.support.inputs import Array


def drawn_by(draw: Callable[..., Any], *data: Array) -> Any:
    """The axes that `draw(ax, *data)` leaves."""
    from matplotlib.figure import Figure

    ax = Figure().subplots()
    draw(ax, *(each.copy() for each in data))
    return ax


def shapes_on(ax: Any) -> list[Array]:
    """The points of each line, each set of dots and each level line, in the data's own units."""
    shapes = [line.get_xydata() for line in ax.lines]
    for each in ax.collections:
        shapes += each.get_segments() if hasattr(each, "get_segments") else [each.get_offsets()]
    return [np.asarray(shape, dtype=float) for shape in shapes if len(shape)]


def has_points(ax: Any, across: Array, up: Array) -> bool:
    """Whether one shape holds just these points, in any order."""
    wanted = np.unique(np.column_stack([across, up]).round(6), axis=0)
    return any(np.array_equal(np.unique(each.round(6), axis=0), wanted) for each in shapes_on(ax))


def has_names(ax: Any) -> bool:
    return bool(ax.get_xlabel().strip() and ax.get_ylabel().strip())
