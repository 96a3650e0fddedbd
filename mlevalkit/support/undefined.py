"""What happens when a measure is 0/0: `nan` and a warning that says why, never a silent 0."""

import math
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from mlevalkit.support.extensions import PACKAGES


class UndefinedMeasureWarning(UserWarning):
    """A measure has no value for these data, so it is `nan`."""


def is_ours(frame: FrameType) -> bool:
    """Whether the frame runs code of the library or of a package that stands beside it."""
    return str(frame.f_globals.get("__name__")).partition(".")[0] in PACKAGES


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the caller's own line, however deep in the package we are."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and is_ours(frame):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def no_value(why: str) -> float:
    """Return `nan`, and tell the user why."""
    warn(f"{why}, so the result is nan.", UndefinedMeasureWarning)
    return math.nan


def ratio(part: float, whole: float, *, undefined: str) -> float:
    """`part / whole`, or `nan` with the reason `undefined` when `whole` is 0."""
    return float(part / whole) if whole else no_value(undefined)


@contextmanager
def quietly() -> Iterator[None]:
    """Hold back the warning, for a caller that reports a `nan` in its own words."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UndefinedMeasureWarning)
        yield
