"""Filling a new folder, so that an interruption leaves nothing that looks finished."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mlevalkit_course.errors import CourseError

UNFINISHED = ".unfinished"


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """A hidden place to write in. Its files move to `folder` once all of them are whole."""
    if folder.exists() and any(path.name != UNFINISHED for path in folder.iterdir()):
        raise CourseError(
            f"{folder} is not empty, and may hold earlier answers. Name a new folder."
        )
    existed, staging = folder.exists(), folder / UNFINISHED
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    try:
        yield staging
    except BaseException:
        shutil.rmtree(staging if existed else folder, ignore_errors=True)
        raise
    for path in sorted(staging.iterdir(), key=lambda path: path.name != "key.json"):
        path.rename(folder / path.name)  # the key first: no handout may exist without it
    staging.rmdir()
