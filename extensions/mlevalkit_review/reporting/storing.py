"""Results as plain dicts and lists. A result's fields, in order, are its keys in the JSON."""

import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from mlevalkit.measures.binary import CELLS, Confusion

FORMAT_VERSION = 1  # raise it when a key goes or changes its meaning; new keys need no new version

# A field's metadata, for the two exceptions.
UNSTORED = {"stored": "no"}  # it is only for the page
INLINE = {"stored": "inline"}  # its own keys, if it is not None, stand in its place


def as_dicts(value: Any) -> Any:
    """A copy of a result, made of dicts and lists."""
    if isinstance(value, Confusion):
        return {cell: getattr(value, cell) for cell in CELLS}
    if is_dataclass(value):
        keys: dict[str, Any] = {}
        for field in fields(value):
            if field.metadata == INLINE:
                keys |= as_dicts(getattr(value, field.name)) or {}
            elif field.metadata != UNSTORED:
                keys[field.name] = as_dicts(getattr(value, field.name))
        return keys
    if isinstance(value, Mapping):
        return {key: as_dicts(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return [as_dicts(each) for each in value]
    return value.tolist() if isinstance(value, np.ndarray) else value


def strict(value: Any) -> Any:
    """Dicts and lists as JSON allows them: None for `nan` and infinities, text for odd labels."""
    if isinstance(value, dict):
        return {key: strict(each) for key, each in value.items()}
    if isinstance(value, list):
        return [strict(each) for each in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value if value is None or isinstance(value, int | str) else str(value)
