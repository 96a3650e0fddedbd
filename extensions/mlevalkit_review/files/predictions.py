"""`Predictions`: the checked arrays that a report is made from."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mlevalkit.support.inputs import Array
from mlevalkit_review.files.cells import flag, listed

ByModel = dict[str, Array]
TASKS = ("binary", "labels", "multiclass", "regression")


@dataclass(frozen=True, eq=False, repr=False)
class Predictions:
    """The truth and each model's predictions. With two classes, 1 is positive and 0 negative.

    `scores` holds the models' columns by name, and `y_score` is the first. `classes` has the
    positive and the negative class as the file spelled them. `notes` says what was skipped.

    With many classes, `scores` are predicted labels. A model may also have a `confidence` in each,
    and `probabilities`, with a column for each of `class_order`. `second_truth` is masked where
    a case has none. `columns` names the further columns that were read, by option.
    After cross-validation, `folds` holds each fold's test rows: a `test_share` of those it used.
    """

    y_true: Array
    scores: ByModel
    task: str = "binary"
    classes: tuple[str, str] | None = None
    groups: Array | None = None
    truth_name: str = "y_true"
    group_name: str | None = None
    file_name: str | None = None
    path: Path | None = None
    notes: tuple[str, ...] = ()
    confidence: ByModel = field(default_factory=dict)
    probabilities: ByModel = field(default_factory=dict)
    class_order: tuple[Any, ...] = ()
    times: Array | None = None
    subjects: Array | None = None
    second_truth: Array | None = None
    columns: dict[str, Any] = field(default_factory=dict)
    labels_path: Path | None = None
    folds: tuple[Predictions, ...] = ()
    test_share: float = 0.0
    places: Array | None = None  # of a fold's rows, among those of the whole

    @property
    def y_score(self) -> Array:
        """The first model's predictions."""
        return next(iter(self.scores.values()))

    y_pred = y_score

    def take(self, rows: Array) -> Predictions:
        """The same, for some of the cases or in another order."""
        taken: dict[str, Any] = {}
        for name in ("y_true", "groups", "times", "subjects", "second_truth", "places"):
            taken[name] = None if (values := getattr(self, name)) is None else values[rows]
        for name in ("scores", "confidence", "probabilities"):
            taken[name] = {model: values[rows] for model, values in getattr(self, name).items()}
        return replace(self, **taken)

    def __iter__(self) -> Iterator[Array]:
        """`y_true`, then `y_score`, so that `mk.auroc(*predictions)` works."""
        return iter((self.y_true, self.y_score))

    def __repr__(self) -> str:
        parts = [f"{len(self.y_true):,} rows", f"truth={self.truth_name!r}"]
        parts += [f"positive={self.classes[0]!r}"] if self.classes else []
        parts += [f"scores={list(self.scores)}"]
        parts += [f"by={self.group_name!r}"] if self.group_name else []
        parts += [f"{option}={name!r}" for option, name in self.columns.items()]
        return "\n".join([f"Predictions({', '.join(parts)})", *self.notes])


def check_task(task: str, positive: Any) -> None:
    if task not in TASKS:
        raise ValueError(f"task must be one of {listed(TASKS)}, not {task!r}.")
    if positive is not None and task in ("multiclass", "regression"):
        raise ValueError(f"The task {task!r} has no positive class. Leave out {flag('positive')}.")
