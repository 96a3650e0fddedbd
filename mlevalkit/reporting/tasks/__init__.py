"""One module for each kind of prediction, with its numbers, findings, sections and figures."""

from typing import Any

from mlevalkit.reporting.tasks.base import Task
from mlevalkit.reporting.tasks.many_classes import ManyClassesTask
from mlevalkit.reporting.tasks.regression import RegressionTask
from mlevalkit.reporting.tasks.two_classes.labels import LabelsTask
from mlevalkit.reporting.tasks.two_classes.scores import ScoresTask

TASK_NAMED: dict[str, type[Task[Any]]] = {
    "binary": ScoresTask,
    "labels": LabelsTask,
    "multiclass": ManyClassesTask,
    "regression": RegressionTask,
}
