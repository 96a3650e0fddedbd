"""Upload a file of predictions, and get its report without writing code."""

import base64
import io
import re
import shlex
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets

from mlevalkit import datasets
from mlevalkit.support.live_view import AFTER_A_RESTART, live_view
from mlevalkit_review.file_picker import MOST_MEGABYTES, file_picker
from mlevalkit_review.files import read_predictions
from mlevalkit_review.reporting import Report, report
from mlevalkit_review.reporting.wording import short

TASKS = {
    "scores, two classes": "binary",
    "labels, two classes": "labels",
    "many classes": "multiclass",
    "regression": "regression",
}
BOXES = {  # keyword: its label, and what happens if it is left empty
    "truth": ("Truth column", "found by name"),
    "score": ("Score columns", "found by name; or: a, b"),
    "positive": ("Positive label", "1, yes or true"),
    "by": ("Subgroup column", "none"),
    "threshold": ("Threshold", "0.5"),
    "cost_fp": ("Cost of an FP", "none"),
    "cost_fn": ("Cost of an FN", "none"),
    "prevalence": ("Prevalence in use", "as in the file"),
}
MORE_BOXES = {
    "probability": ("Probabilities", "none; or: p_a, p_b; or: p_*"),
    "classes": ("Their classes", "from the columns' names"),
    "confidence_in": ("Confidence in", "a predicted label's column"),
    "where": ("Only rows where", "all; or: split=test"),
    "on": ("Join on", "line by line"),
    "time": ("Time column", "none"),
    "subject": ("Subject column", "each row is its own"),
    "second_truth": ("Second truth", "none"),
    "sheet": ("Sheet", "the one with predictions"),
    "decimal": ("Decimal mark", "worked out"),
}
NUMBERS, LISTS = (
    ("threshold", "cost_fp", "cost_fn", "prevalence"),
    ("score", "probability", "classes", "where"),
)
CASES = {"keep_case": "Keep letter case", "ignore_case": "Ignore letter case"}
LABELS = {"task": "Task", **CASES, "labels": "Add a file of labels"} | {
    name: label for name, (label, _) in (BOXES | MORE_BOXES).items()
}
LOOK = {"style": {"description_width": "9em"}, "layout": {"width": "24em", "max_width": "98%"}}
WRAPPING = {"flex_flow": "row wrap", "align_items": "center"}


class Upload:
    """A form for a file and the report's options. It shows a bundled file until one is uploaded.

    `report` holds what is shown, or None after an error. The file is read in memory, not stored.
    """

    def __init__(self) -> None:
        example = datasets.example_file()
        self._files: dict[str, tuple[str, bytes | ValueError]] = {
            "path": (example.name, example.read_bytes())
        }
        self.report: Report | None = None
        self.readout = ""
        self.controls = {"task": ipywidgets.Dropdown(options=TASKS, description="Task", **LOOK)}
        for name, (label, default) in (BOXES | MORE_BOXES).items():
            self.controls[name] = ipywidgets.Text(
                description=label, placeholder=default, continuous_update=False, **LOOK
            )
        for name, label in CASES.items():
            self.controls[name] = ipywidgets.Checkbox(description=label, **LOOK)
        for control in self.controls.values():
            control.observe(lambda change: self._update(), "value")
        self._status, self._view = ipywidgets.HTML(), ipywidgets.HTML()
        self._remove = ipywidgets.Button(description="Remove the labels")
        self._remove.on_click(lambda button: self._remove_labels())
        style = ipywidgets.HTML(AFTER_A_RESTART, layout={"display": "none"})
        self.widget = ipywidgets.VBox([*self._form(), self._status, self._view, style])
        self.widget.add_class("mk-upload").add_class("mk-form")
        self._update()

    def _form(self) -> list[Any]:
        top = [
            file_picker("Upload", self._wait, partial(self._receive, "path"), primary=True),
            file_picker(LABELS["labels"], self._wait, partial(self._receive, "labels")),
            self._remove,
            ipywidgets.HTML(f"CSV, TSV, JSON Lines or a workbook, of up to {MOST_MEGABYTES} MB."),
        ]
        boxes, shown = list(self.controls.values()), 1 + len(BOXES)
        rows = [ipywidgets.Box(row, layout=WRAPPING) for row in (top, boxes[:shown], boxes[shown:])]
        self._more = ipywidgets.Accordion([rows.pop()], selected_index=None)
        self._more.set_title(0, "More options")
        return [*rows, self._more]

    def _receive(self, role: str, name: str, content: bytes | ValueError) -> None:
        self._files[role] = name, content
        self._update()

    def _remove_labels(self) -> None:
        self._files.pop("labels", None)
        self._update()

    def _wait(self, text: str) -> None:
        self._say(f"{text}…")
        self.report, self._view.value = None, ""  # an old report must not pass for this file's

    def _update(self) -> None:
        name = self._files["path"][0]
        self._remove.layout.display = None if "labels" in self._files else "none"
        self._wait(f"Reading {short(name)}")
        try:
            self.report = self._evaluate()
        except ValueError as error:
            self._say(text := in_the_forms_words(str(error)), colour="#D55E00")
            if (
                any(f"“{label}”" in text for label, _ in MORE_BOXES.values())
                or "letter case" in text
            ):
                self._more.selected_index = 0
            return
        names = " and ".join(short(name) for name, _ in self._files.values())
        self._say(f"{names}. {repr(self.report).splitlines()[0]}.")
        html = self.report.to_html(reword=in_the_forms_words)
        address = (
            f"data:text/html;base64,{base64.b64encode(html.encode('utf-8', 'replace')).decode()}"
        )
        # In a frame, the page looks just as it will when it is handed in.
        self._view.value = (
            f'<a download="{escape(Path(name).stem)}-report.html" href="{address}" '
            'style="text-decoration:underline">Download this report</a>'
            f'<iframe title="The report" sandbox src="{address}" '
            'style="width:100%;height:36em;box-sizing:border-box;border:1px solid #888"></iframe>'
        )

    def _evaluate(self) -> Report:
        given = {
            n: box.value if n in CASES else box.value.strip() for n, box in self.controls.items()
        }
        given = {name: value for name, value in given.items() if value}
        if given.pop("ignore_case", False):
            given.setdefault("keep_case", False)
        numbers: dict[str, Any] = {n: _number(n, given.pop(n)) for n in NUMBERS if n in given}
        for name in given.keys() & LISTS:
            given[name] = [part.strip() for part in given[name].split(",") if part.strip()]
        for role, (name, content) in self._files.items():
            if isinstance(content, ValueError):
                raise content
            given[role] = io.BytesIO(content)
            given[role].name = name
        return report(read_predictions(**given), **numbers)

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
        return {**live_view(self.widget), **still, "text/plain": self.readout}, metadata


def in_the_forms_words(message: str) -> str:
    """A message with the form's boxes in place of the command's flags.

    >>> in_the_forms_words("--task multiclass and --probability 'p*' (probability= in Python)")
    'the task “many classes” and “p*” in the box “Probabilities”'
    """

    def box(found: re.Match[str]) -> str:
        if (name := found[1].replace("-", "_")) not in LABELS:
            return found[0]
        place = f"the {'button' if name == 'labels' else 'box'} “{LABELS[name]}”"
        values = shlex.split(found[0].rpartition(" (")[0])[1::2]
        return f"“{', '.join(values)}” in {place}" if values else place

    for label, task in TASKS.items():
        message = message.replace(f"--task {task}", f"the task “{label}”")
    message = message.replace("leave out --task", "choose the task “scores, two classes”")
    value = r"""(?:(?:'[^']*'|"'")+|[\w@%+=:,./-]+)"""  # as shlex.quote writes it
    ending = rf"(?:(?: {value}(?: --\1 {value})*)? \(\w+=\w* in Python\))?"
    message = re.sub(rf"""(?<![\w'"“-])--([a-z][a-z-]*){ending}""", box, message)
    return re.sub(
        rf"^({'|'.join(NUMBERS)}|decimal)\b", lambda name: f"“{LABELS[name[0]]}”", message
    )


def _number(name: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise ValueError(f"{name} must be a number such as 0.25, not {text!r}.") from None
