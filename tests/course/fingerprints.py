"""Short stand-ins for a question's numbers, which ignore a float's last digits."""

import hashlib
from collections.abc import Mapping

import numpy as np


def rounded(value):
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {name: rounded(value[name]) for name in sorted(value)}
    if isinstance(value, list | tuple):
        return [rounded(part) for part in value]
    if isinstance(value, float):
        return round(float(f"{value:.8g}"), 10) + 0.0
    return value if isinstance(value, int | str) else repr(value)


def digest(value):
    return hashlib.sha256(repr(rounded(value)).encode()).hexdigest()[:8]
