"""Numbers as people read them: in tables, figures, readouts, reports and feedback."""

import math
from typing import Any

import numpy as np

LARGEST_IN_FULL = 1e15  # beyond this, a float's last digits would be noise


def amount(value: float, digits: int = 4) -> str:
    """A count, a cost or an error, to `digits` significant digits or to the nearest whole number.

    >>> [amount(value, digits=3) for value in (0.123456, -12.0, 1984.2, math.nan)]
    ['0.123', '−12', '1,984', 'undefined']
    """
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "infinite"
    return _typeset(_significant(value, digits, thousands=","))


def decimals(value: float, places: int = 3) -> str:
    """A measure, with more places where rounding would make it look like exactly 0 or 1.

    >>> decimals(2 / 3), decimals(0.99996), decimals(1)
    ('0.667', '0.99996', '1.000')
    """
    if not math.isfinite(value):
        return amount(value)
    return _typeset(f"{value + 0.0:.{_places_needed(value, places)}f}")


def percent(share: float, places: int = 1) -> str:
    """A share, with more places where rounding would make it look like exactly 0% or 100%.

    >>> percent(2 / 3), percent(2 / 3, places=0), percent(0.0002)
    ('66.7%', '67%', '0.02%')
    """
    if not math.isfinite(share):
        return amount(share)
    return _typeset(f"{share + 0.0:.{_places_needed(share, places + 2) - 2}%}")


def every_digit(value: float) -> str:
    """A threshold, since a rounded one may flag other cases.

    >>> every_digit(0.1234567891), every_digit(3.0)
    ('0.1234567891', '3')
    """
    return repr(float(value)).removesuffix(".0")


def p_equals(p_value: float) -> str:
    """A test's outcome.

    >>> p_equals(0.0312), p_equals(1e-9)
    ('p = 0.031', 'p < 0.001')
    """
    if math.isnan(p_value):
        return "no test is possible"
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"


def as_typed(values: Any, digits: int = 4) -> str:
    """A number, or rows of numbers, as one would type them into Python.

    >>> as_typed([2 / 3, -123456.0])
    '[0.6667, -123456]'
    """
    if np.ndim(values):
        return "[" + ", ".join(as_typed(part, digits) for part in values) + "]"
    return _significant(float(values), digits, thousands="")


def _significant(value: float, digits: int, thousands: str) -> str:
    rounded = f"{value + 0.0:.{digits}g}"  # adding 0.0 turns -0.0 into 0.0
    if abs(value) >= LARGEST_IN_FULL:
        return rounded
    if "e+" in rounded:
        return f"{value:{thousands}.0f}"
    return f"{value + 0.0:{thousands}.{digits}g}"


def _places_needed(value: float, fewest: int, most: int = 8) -> int:
    places = fewest
    while places < most and round(value, places) in (0, 1) and value not in (0, 1):
        places += 1
    return places


def _typeset(text: str) -> str:
    return text.replace("-", "−")
