"""Upload a file of predictions, and get its report without writing code."""

import base64
import io
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets

from mlevalkit import datasets
from mlevalkit.files import read_predictions
from mlevalkit.reporting import Report, report
from mlevalkit.reporting.wording import short

# JupyterLab drops the connection at a message of 10 MB, without a word to Python.
MOST_MEGABYTES = 10
TASKS = {
    "scores, two classes": "binary",
    "labels, two classes": "labels",
    "labels, many classes": "multiclass",
    "regression": "regression",
}
TEXT_BOXES = {  # keyword: its label, and what happens if it is left empty
    "truth": ("Truth column", "found by name"),
    "score": ("Score columns", "found by name; or: a, b"),
    "positive": ("Positive label", "1, yes or true"),
    "by": ("Subgroup column", "none"),
    "sheet": ("Sheet", "the one with predictions"),
    "decimal": ("Decimal mark", "worked out"),
}
NUMBER_BOXES = {
    "threshold": ("Threshold", "0.5"),
    "cost_fp": ("Cost of an FP", "none"),
    "cost_fn": ("Cost of an FN", "none"),
    "prevalence": ("Prevalence in use", "as in the file"),
}
LOOK = {"style": {"description_width": "9em"}, "layout": {"width": "24em", "max_width": "98%"}}


class Upload:
    """A form for a file and the report's options. It shows a bundled file until one is uploaded.

    `report` holds what is shown, or None after an error. The file is read in memory, not stored.
    """

    def __init__(self) -> None:
        example = datasets.example_file()
        self._name, self._content = example.name, example.read_bytes()
        self.report: Report | None = None
        self.readout = ""
        self.button = ipywidgets.FileUpload(
            accept=".csv,.tsv,.txt,.xlsx,.xlsm,.xls", description="Upload", button_style="primary"
        )
        self.controls = {"task": ipywidgets.Dropdown(options=TASKS, description="Task", **LOOK)}
        for name, (label, default) in (TEXT_BOXES | NUMBER_BOXES).items():
            self.controls[name] = ipywidgets.Text(
                description=label, placeholder=default, continuous_update=False, **LOOK
            )
        for control in self.controls.values():
            control.observe(lambda change: self._update(), "value")
        self.button.observe(self._receive, "value")
        self._status, self._view = ipywidgets.HTML(), ipywidgets.HTML()
        limit = ipywidgets.HTML(
            f"CSV, TSV or .xlsx. Over {MOST_MEGABYTES} MB nothing arrives: use mk.read_predictions."
        )
        rows = [[self.button, limit], list(self.controls.values())]
        form = [ipywidgets.Box(row, layout={"flex_flow": "row wrap"}) for row in rows]
        self.widget = ipywidgets.VBox([*form, self._status, self._view]).add_class("mk-upload")
        self._update()

    def _receive(self, change: Any) -> None:
        if change.new:
            self._name, self._content = change.new[0]["name"], bytes(change.new[0]["content"])
            self._update()

    def _update(self) -> None:
        self._say(f"Reading {short(self._name)}…")
        self.report, self._view.value = None, ""  # an old report must not pass for this file's
        try:
            self.report = self._evaluate()
        except ValueError as error:
            self._say(str(error), colour="#D55E00")
            return
        self._say(f"{short(self._name)}. {repr(self.report).splitlines()[0]}.")
        page = base64.b64encode(self.report.to_html().encode("utf-8", "replace")).decode("ascii")
        name, address = (
            escape(f"{Path(self._name).stem}-report.html"),
            f"data:text/html;base64,{page}",
        )
        # In a frame, the page looks just as it will when it is handed in.
        self._view.value = (
            f'<a download="{name}" href="{address}" style="text-decoration:underline">'
            f'Download this report</a><iframe title="The report" sandbox src="{address}" '
            'style="width:100%;height:36em;box-sizing:border-box;border:1px solid #888"></iframe>'
        )

    def _evaluate(self) -> Report:
        given = {name: text for name, box in self.controls.items() if (text := box.value.strip())}
        numbers: dict[str, Any] = {n: _number(n, given.pop(n)) for n in NUMBER_BOXES if n in given}
        if "score" in given:
            given["score"] = [name for name in given["score"].split(",") if name.strip()]
        file = io.BytesIO(self._content)
        file.name = self._name
        return report(read_predictions(file, **given), **numbers)

    def _say(self, text: str, colour: str = "#00805E") -> None:
        self.readout = text
        self._status.value = (
            '<p class="mk-readout mathjax_ignore tex2jax_ignore" role="status" '
            f'style="line-height:1.5;padding:.4em .8em;border-left:5px solid {colour}">'
            f"{escape(text)}</p>"
        )

    def __repr__(self) -> str:
        return self.readout

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        still, metadata = self.report.still() if self.report and self.report.pictures else ({}, {})
        return {**self.widget._repr_mimebundle_(), **still, "text/plain": self.readout}, metadata


def _number(name: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        label = NUMBER_BOXES[name][0]
        raise ValueError(f"{label} must be a number such as 0.25, not {text!r}.") from None
