"""Figures and tables. A result's `.plot()`, `.table()` and notebook display all end up here."""

from mlevalkit.plots import calibration, curves, folds, matrices, residuals, tables  # noqa: F401  (they register results)
from mlevalkit.plots.comparisons import dots, lines
from mlevalkit.plots.curves import cost_line, mark, pr_curves, roc_axes, roc_curves, score_histogram
from mlevalkit.plots.dispatch import draw, html, table
from mlevalkit.plots.folds import fold_map
from mlevalkit.plots.marks import cases, crowd, score_line
from mlevalkit.plots.notebook import show
from mlevalkit.plots.style import COLOURS, panels, use_style
from mlevalkit.plots.uncertainty import intervals

__all__ = [
    "COLOURS",
    "cases",
    "cost_line",
    "crowd",
    "dots",
    "draw",
    "fold_map",
    "html",
    "intervals",
    "lines",
    "mark",
    "panels",
    "pr_curves",
    "roc_axes",
    "roc_curves",
    "score_histogram",
    "score_line",
    "show",
    "table",
    "use_style",
]
