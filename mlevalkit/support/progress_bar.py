"""A progress bar that appears only when the work turns out to be long."""

from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def progress(items: Iterable[Item], what: str = "", total: int | None = None) -> Iterable[Item]:
    """Go through `items`, with a bar after the first second. `TQDM_DISABLE=1` turns it off."""
    from tqdm import tqdm

    return tqdm(items, desc=what, total=total, delay=1, leave=False)
