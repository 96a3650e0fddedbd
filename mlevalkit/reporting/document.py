"""`report`, and the `Report` that it returns: a page, a notebook view and JSON."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from mlevalkit import __version__
from mlevalkit.files.cells import counted
from mlevalkit.files.predictions import Predictions
from mlevalkit.plots.notebook import picture
from mlevalkit.reporting import wording
from mlevalkit.reporting.evaluation import evaluate_predictions
from mlevalkit.reporting.figures import contact_sheet, drawing
from mlevalkit.reporting.findings import LESSONS, Finding
from mlevalkit.reporting.gathering import checked_predictions
from mlevalkit.reporting.saving import check_destination
from mlevalkit.reporting.settings import Settings, checked_settings
from mlevalkit.reporting.storing import as_dicts, strict
from mlevalkit.support.formats import percent
from mlevalkit.support.progress_bar import OnStep
from mlevalkit.support.writing import write_whole

Setting = float | None  # None where the user gives none


def report(
    y_true: Any,
    y_score: Any = None,
    positive: Any = None,
    *,
    task: str | None = None,
    threshold: Setting = None,
    cost_fp: Setting = None,
    cost_fn: Setting = None,
    prevalence: Setting = None,
    by: Any = None,
    progress: OnStep = lambda step: None,
) -> Report:
    """Evaluate predictions, and warn of the course's traps.

    `y_score` is one model's scores, or a dict or DataFrame of several. In place of both columns,
    give what `read_predictions` returns. `task` is "binary" (scores for two classes, the default),
    "labels", "multiclass" or "regression". `by` holds each case's subgroup.

    >>> [finding.id for finding in report([1, 1, 0, 0], [1, 1, 1, 0]).findings][:2]
    ['few_positives', 'labels_as_scores']
    """
    data = checked_predictions(y_true, y_score, positive, task, by)
    settings = checked_settings(
        data.task, threshold=threshold, cost_fp=cost_fp, cost_fn=cost_fn, prevalence=prevalence
    )
    return Report(data, settings, progress)


class Report:
    """Shows itself in a notebook. `findings` lists the warnings, and `numbers` holds the rest."""

    def __init__(self, data: Predictions, settings: Settings, progress: Callable[[str], None]):
        self._data = data
        self._evaluation = evaluate_predictions(data, settings, progress)
        self.numbers: dict[str, Any] = as_dicts(self._evaluation)
        self.findings = list(self._evaluation.findings)
        self.pictures = list(self._evaluation.pictures)

    def to_dict(self) -> dict[str, Any]:
        """The numbers and findings as JSON holds them, with None for `nan` and infinities."""
        return dict(strict({**self.numbers, "findings": as_dicts(self.findings)}))

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False) + "\n"

    def to_html(self) -> str:
        """One page that needs no other file, no script and no network."""
        return self._render("page.html", pictures=self.pictures, version=__version__)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page, or the JSON if `path` ends in .json."""
        path = Path(path).expanduser()
        check_destination(path, self._data.path)
        write_whole(path, self.to_json() if path.suffix.lower() == ".json" else self.to_html())

    @property
    def headline(self) -> str:
        """What was evaluated, in a line."""
        text, positives = counted(self._evaluation.n, "case"), self._evaluation.positives
        if positives is not None:
            share = percent(positives / self._evaluation.n)
            text += f", of which {positives:,} ({share}) positive"
        return text

    def __repr__(self) -> str:
        lines = [f"Report on {self.headline}: {counted(len(self.findings), 'finding')}"]
        for finding in self.findings:
            model = self._model_of(finding)
            lines.append(f"- {finding.title}{f' ({model})' if model else ''}")
        return "\n".join(lines)

    def _model_of(self, finding: Finding) -> str:
        """The model to name beside a finding's title, where that is not plain already."""
        is_plain = len(self._data.scores) == 1 or finding.id in ("within_noise", "tiny_difference")
        return "" if is_plain or finding.model is None else wording.short(finding.model)

    def _repr_html_(self) -> str:
        return self._render("body.html", pictures=[])

    def _ipython_display_(self) -> None:
        # The figures follow as one picture, so that the saved text is short and never varies.
        from IPython.display import publish_display_data

        text = {"text/html": self._repr_html_(), "text/plain": repr(self)}
        publish_display_data(text)  # type: ignore[no-untyped-call]
        if self.pictures:
            publish_display_data(*self.still())  # type: ignore[no-untyped-call]

    def still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """All the figures as one picture, in the form that Jupyter displays."""
        with drawing():
            return picture(contact_sheet(self.pictures), " ".join(p.alt for p in self.pictures))

    def _render(self, template: str, **more: Any) -> str:
        return (
            _templates()
            .get_template(template)
            .render(
                data=self._data,
                headline=self.headline,
                findings=[(finding, self._model_of(finding)) for finding in self.findings],
                sections=self._evaluation.sections,
                left_out=self._evaluation.left_out,
                lessons=LESSONS,
                **more,
            )
        )


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("mlevalkit.reporting"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["short"] = wording.short
    return environment
