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
from mlevalkit.plots.notebook import picture
from mlevalkit.support.progress_bar import OnStep
from mlevalkit.support.writing import write_whole
from mlevalkit_review.files.cells import counted
from mlevalkit_review.files.predictions import Predictions
from mlevalkit_review.reporting import wording
from mlevalkit_review.reporting.evaluation import evaluate_predictions
from mlevalkit_review.reporting.figures import contact_sheet, drawing
from mlevalkit_review.reporting.findings import LESSONS, Finding
from mlevalkit_review.reporting.inputs import checked_predictions
from mlevalkit_review.reporting.saving import check_destination
from mlevalkit_review.reporting.settings import Settings, checked_settings
from mlevalkit_review.reporting.storing import as_dicts, strict

Setting = float | None  # None where the user gives none
ROLES = {
    "truth": "Truth",
    "predictions": "Predictions",
    "probability": "Probabilities",
    "confidence": "Confidence",
    "confidence_in": "Predicted label",
    "labels": "File of labels",
    "on": "Joined on",
    "by": "Subgroups",
    "time": "Time",
    "subject": "Subjects",
    "second_truth": "Second truth",
}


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
    time: Any = None,
    subject: Any = None,
    second_truth: Any = None,
    classes: Any = None,
    progress: OnStep = lambda step: None,
) -> Report:
    """Evaluate predictions, and warn about the common mistakes that the course teaches.

    y_true: the truth. In place of both columns, what `read_predictions` or `cross_validate` gives.
    y_score: a model's predictions or its `predict_proba` table; or a dict or DataFrame of models.
    task: "binary" (scores for two classes), "labels", "multiclass" or "regression".
    by, time, subject, second_truth: each case's subgroup, time, subject and second label.
    classes: the class of each column of `predict_proba`. By default, the sorted labels.

    >>> [finding.id for finding in report([1, 1, 0, 0], [1, 1, 1, 0]).findings][:2]
    ['few_positives', 'labels_as_scores']
    """
    further = {"by": by, "time": time, "subject": subject, "second_truth": second_truth}
    data = checked_predictions(y_true, y_score, positive, task, classes, **further)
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

    def to_html(self, reword: Callable[[str], str] = str) -> str:
        """One page that needs no other file, no script and no network.

        reword: applied to each sentence that may name a flag.
        """
        return self._render("page.html", pictures=self.pictures, version=__version__, reword=reword)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page, or the JSON if `path` ends in .json."""
        path = Path(path).expanduser()
        check_destination(path, self._data.path, self._data.labels_path)
        write_whole(path, self.to_json() if path.suffix.lower() == ".json" else self.to_html())

    @property
    def headline(self) -> str:
        """What was evaluated, in a line."""
        text, positives = counted(self._evaluation.n, "case"), self._evaluation.positives
        if positives is not None:
            share = wording.share(positives / self._evaluation.n)
            text += f", of which {positives:,} ({share}) positive"
        return text

    @property
    def columns_used(self) -> str:
        """Which column was read as what."""
        data, sentences = self._data, []
        for option, names in self._evaluation.columns.items():
            listed = [names] if isinstance(names, str) else names or []
            text = ", ".join(f"“{wording.short(name)}”" for name in listed[:12])
            if len(listed) > 12:
                text += f" and {len(listed) - 12:,} more"
            if option == "truth" and data.classes:
                text += f", where “{wording.short(data.classes[0])}” is positive"
            sentences.append(f"{ROLES[option]}: {text}." if text else "Joined line by line.")
        return " ".join(sentences)

    def __repr__(self) -> str:
        return self.as_text(in_full=False)

    def as_text(self, in_full: bool = True) -> str:
        """The findings. `in_full` adds the columns used, and each finding's evidence."""
        lines = [f"Report on {self.headline}: {counted(len(self.findings), 'finding')}"]
        if in_full:
            lines.append(self.columns_used)
        for finding in self.findings:
            model = self._model_of(finding)
            lines.append(f"- {finding.title}{f' ({model})' if model else ''}")
            if in_full:
                lines.append(f"  {finding.evidence}")
        return "\n".join(lines)

    def _model_of(self, finding: Finding) -> str:
        """The model to name beside a finding's title, if the title does not name it."""
        is_plain = len(self._data.scores) == 1 or finding.id in ("within_noise", "tiny_difference")
        return "" if is_plain or finding.model is None else wording.short(finding.model)

    def _repr_html_(self) -> str:
        return self._render("body.html", pictures=[], reword=str)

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
                class_names=wording.short_names(self._data.classes or (), 24),
                headline=self.headline,
                columns_used=self.columns_used,
                subjects=self._evaluation.subjects,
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
        loader=jinja2.PackageLoader("mlevalkit_review.reporting"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["short"] = wording.short
    return environment
