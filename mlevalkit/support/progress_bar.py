"""A progress bar that appears only when the work turns out to be long."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")
OnStep = Callable[[str], None]  # told the name of each step of a long job, as it starts


def progress(items: Iterable[Item], what: str = "", total: int | None = None) -> Iterable[Item]:
    """Go through `items`, with a bar after the first second. `TQDM_DISABLE=1` turns it off.

    what: the bar's caption.
    total: how many items there are, if `items` has no length.
    """
    from tqdm import tqdm

    # A notebook cannot move its cursor up a line, so a bar within a bar would leave stuck lines.
    # It also shows the error stream on red.
    in_notebook = "ipykernel" in sys.modules
    return tqdm(
        items,
        desc=what,
        total=total,
        delay=1,
        leave=False,
        position=0 if in_notebook else None,
        file=sys.stdout if in_notebook else None,
    )
