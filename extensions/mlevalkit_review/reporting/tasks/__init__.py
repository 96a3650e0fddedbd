"""One module for each kind of prediction, with its numbers, findings, sections and figures."""

from typing import Any

from mlevalkit_review.reporting.tasks.base import Task
from mlevalkit_review.reporting.tasks.many_classes import ManyClassesTask
from mlevalkit_review.reporting.tasks.regression import RegressionTask
from mlevalkit_review.reporting.tasks.two_classes.labels import LabelsTask
from mlevalkit_review.reporting.tasks.two_classes.scores import ScoresTask

TASK_NAMED: dict[str, type[Task[Any]]] = {
    "binary": ScoresTask,
    "labels": LabelsTask,
    "multiclass": ManyClassesTask,
    "regression": RegressionTask,
}
