"""The part of a cell's output that Jupyter draws as a live widget."""

from typing import Any

LIVE_WIDGET = "application/vnd.jupyter.widget-view+json"


def live_view(widget: Any) -> dict[str, Any]:
    """Written out, since ipywidgets 7, which Colab has, gives no call for it."""
    return {LIVE_WIDGET: {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}}
