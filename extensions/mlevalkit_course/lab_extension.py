"""A Jupyter server extension: a course notebook is saved with still pictures in place of widgets.

A saved widget has no kernel behind it the next day, and JupyterLab would show only an error.
"""

from typing import Any

from mlevalkit.support.live_view import LIVE_WIDGET, RUN_AGAIN


def keep_still_pictures(model: dict[str, Any], **_: Any) -> None:
    notebook = model.get("content") if model.get("type") == "notebook" else None
    if not isinstance(notebook, dict) or "widgets" in notebook.get("metadata", {}):
        return  # with their state saved, widgets come back by themselves
    cells = notebook.get("cells", [])
    if not any("mlevalkit" in "".join(cell.get("source", "")) for cell in cells):
        return
    for outputs in (cell.get("outputs", []) for cell in cells):
        for data in [output.get("data", {}) for output in outputs]:
            if not data.pop(LIVE_WIDGET, None):
                continue
            if set(data) <= {"text/plain"}:
                data["text/plain"] = RUN_AGAIN
            elif not {"text/markdown", "image/svg+xml"} & set(data):  # it has no words to say it
                shown = "".join(data.get("text/plain", ""))
                note = {"text/plain": f"A still picture of how it opened: {shown}\n{RUN_AGAIN}"}
                outputs.append({"output_type": "display_data", "data": note, "metadata": {}})


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(keep_still_pictures)
