"""The part of a cell's output that Jupyter draws as a live widget."""

from typing import Any

LIVE_WIDGET = "application/vnd.jupyter.widget-view+json"
RUN_AGAIN = "To bring back its controls, run the cells above this one, and then this one."
# Once the kernel has gone, ipywidgets puts an icon before every part, which moves the parts.
AFTER_A_RESTART = f"""<style>
:is(.mk-explorer, .mk-form) .jupyter-widgets-disconnected::before {{ content: none !important; }}
:is(.mk-explorer, .mk-form).jupyter-widgets-disconnected::before {{
  content: "The kernel has stopped. {RUN_AGAIN}" !important;
  font: italic 1.1em sans-serif !important; color: var(--jp-ui-font-color1); margin: 0.4em 0; }}
.mk-form.jupyter-widgets-disconnected > * {{ opacity: 0.35; pointer-events: none; }}
</style>"""


def live_view(widget: Any) -> dict[str, Any]:
    """Written out, since ipywidgets 7, which Colab has, gives no call for it."""
    return {LIVE_WIDGET: {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}}
