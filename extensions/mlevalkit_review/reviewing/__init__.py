"""The review: run a notebook or a script, and watch which rows each step is fitted on."""

import os
import sys
from pathlib import Path

from mlevalkit_review.confinement.processes import warm_up
from mlevalkit_review.confinement.rules import can_confine
from mlevalkit_review.reviewing.job import UNDER_REVIEW, Job, cells_of, files_beside
from mlevalkit_review.reviewing.results import Review
from mlevalkit_review.reviewing.running import INSIDE, run_review

__all__ = ["review"]


def review(
    path: str | os.PathLike[str],
    *,
    subject: str | None = None,
    time: str | None = None,
    seconds: float = 600,
    experiment_seconds: float = 60,
    trust: bool = False,
) -> Review:
    """Run a notebook or a script unchanged, and find the leaks in its evaluation.

    It runs confined: it can read the files beside it, change none, and reach no network.

    subject: the column that says whose row it is, such as "patient".
    time: the column of dates, if the model will predict the future.
    seconds: how long the file may run.
    experiment_seconds: how long to spend on measuring the faults. 0 makes no experiment.
    trust: run it even where the system offers no confinement, as on macOS and Windows.
    """
    from tqdm import tqdm

    file = Path(path).expanduser()
    if not (seconds > 0 and experiment_seconds >= 0):
        raise ValueError("Give the time limits in seconds, such as 600 and 60.")
    if not all(isinstance(name, str | None) for name in (subject, time)):
        raise ValueError('Give the name of a column, as in subject="patient", and not its values.')
    cells = cells_of(file)
    if os.environ.get(UNDER_REVIEW):
        raise ValueError("A review is not started from within a review.")
    if not (trust or can_confine()):
        raise ValueError(
            f"This system cannot confine {file.name}, so its code could do whatever you can. "
            "If you would run it yourself, add trust=True, or --trust to the command."
        )
    job = Job(file.name, cells, files_beside(file), (), subject, time, seconds, experiment_seconds)
    in_notebook, environment = "ipykernel" in sys.modules, dict(os.environ)
    is_seen = in_notebook or sys.stderr.isatty()
    bar = tqdm(
        bar_format="{desc} [{elapsed}]",
        file=sys.stdout if in_notebook else sys.stderr,
        delay=5 if in_notebook else 1,
        leave=False,
        miniters=0,
        disable=not is_seen or bool(os.environ.get("TQDM_DISABLE")),
    )

    def show(step: str) -> None:
        bar.set_description_str(step, refresh=False)
        bar.update(0)

    try:
        warm_up(["sklearn.linear_model", INSIDE])
        return run_review(job, show)
    finally:
        bar.close()
        os.environ.clear()
        os.environ.update(environment)
