"""Checks of a function's input: columns, scores, weights and single numbers."""

import math
from decimal import Decimal
from numbers import Integral, Number, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
LAST_EXACT_INTEGER = 2**53  # beyond this, a float cannot hold every whole number


def brief(value: Any) -> str:
    """A user's value as a message quotes it: in 60 characters at most."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:44]}…{text[-15:]}"


def refuse(bad: Array, name: str, what: str, fix: str) -> None:
    """Raise if any of `bad` is true, with the count and the first position."""
    if count := int(np.count_nonzero(bad)):
        raise ValueError(
            f"{name} has {count} {what} {'values' if count > 1 else 'value'}, "
            f"the first at position {np.argmax(bad)}. {fix}"
        )


def column(values: ArrayLike, name: str) -> Array:
    """`values` as a one-dimensional array with something in every row."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} has rows of unequal size. Give one value per case.") from None
    if isinstance(values, list | tuple) and _numpy_may_have_altered(array):
        array = np.array(values, dtype=object)
    if array.dtype.kind == "T":  # numpy's StringDType, whose missing values only Python can see
        array = array.astype(object)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        fix = "Give a list, array or Series with one value per case."
        if array.ndim == 2 and array.shape[1] == 2:
            fix += " If it came from predict_proba, take the positive class's column: [:, 1]."
        raise ValueError(f"{name} is a {type(values).__name__} of shape {array.shape}. {fix}")
    if not len(array):
        raise ValueError(f"{name} is empty (0 rows). Give at least one case.")
    refuse(
        _missing(values, array),
        name,
        "missing (NaN, None, NA or blank)",
        "Fill or drop those rows.",
    )
    return array


def _numpy_may_have_altered(array: Array) -> bool:
    # From a list, numpy turns ["spam", nan] into text, and rounds huge integers beside floats.
    if array.dtype.kind == "f":
        return bool((np.abs(array) >= np.float64(LAST_EXACT_INTEGER)).any())
    return array.dtype.kind == "U"


def _missing(values: Any, array: Array) -> Array:
    def is_missing(value: Any) -> bool:
        if isinstance(value, str | bytes):
            return not value.strip()
        return value is None or type(value).__name__ == "NAType" or value != value

    if hasattr(values, "recordmask") and np.ma.is_masked(values):
        return np.ma.getmaskarray(values)
    if array.dtype.kind == "f":
        return np.isnan(array)
    if array.dtype.kind in "US":
        return np.asarray(np.char.str_len(np.char.strip(array)) == 0)
    if array.dtype.kind == "O":
        try:
            if any(map(is_missing, set(array.tolist()))):
                return np.array([is_missing(value) for value in array])
        except TypeError:
            raise ValueError("Some rows hold a list or array. Give one value per case.") from None
    return array[:0]


def columns(**named: ArrayLike) -> list[Array]:
    """Check each named column, and that row i of each is the same case."""
    arrays = [column(values, name) for name, values in named.items()]
    if len({len(array) for array in arrays}) > 1:
        sizes = " and ".join(f"{n} has {len(a)} rows" for n, a in zip(named, arrays, strict=True))
        raise ValueError(
            f"Unequal lengths: {sizes}, so position {min(map(len, arrays))} is the first "
            "without a partner. Give each one value per case."
        )
    check_same_order(**named)
    return arrays


def check_same_order(**named: Any) -> None:
    """Refuse pandas objects that hold the same rows in different orders."""
    indexes = [(name, values.index) for name, values in named.items() if hasattr(values, "iloc")]
    for at, (name, index) in enumerate(indexes):
        for other_name, other in indexes[:at]:
            if not index.equals(other) and index.isin(other).all() and other.isin(index).all():
                raise ValueError(
                    f"{other_name} and {name} have the same index in a different order, so rows "
                    f"would be paired wrongly. Use {name}.loc[{other_name}.index], or "
                    ".to_numpy() if pairing by position is what you mean."
                )


def weighted_columns(
    weights: ArrayLike | None, **named: ArrayLike
) -> tuple[list[Array], Array | None]:
    """`columns`, and their weights. Rows of weight 0 are left out."""
    if weights is None:
        return columns(**named), None
    *arrays, given = columns(**named, weights=weights)
    checked = numeric(given, "weights").astype(np.float64)
    bad = (checked < 0) | np.isinf(checked)
    refuse(bad, "weights", "negative or infinite", "A weight is a number of copies: 0 or more.")
    with np.errstate(over="ignore"):
        total = checked.sum()
    if total == np.inf:
        raise ValueError("The weights are too large to add up. Divide them all by the largest.")
    if total == 0:
        raise ValueError("All weights are 0, so no positive or negative case is left to count.")
    if not checked.all():
        return [array[checked > 0] for array in arrays], checked[checked > 0]
    return arrays, checked


def numeric(array: Array, name: str) -> Array:
    """A checked column as numbers, in a type that loses none of their digits."""
    if array.dtype.kind in "iuf":
        return array
    if array.dtype.kind == "b":
        return array.astype(np.uint8)
    values = array.tolist()
    is_number = [isinstance(v, Number | np.bool_) and not isinstance(v, complex) for v in values]
    if not all(is_number):
        example = values[is_number.index(False)]
        fix = f"Give numbers, not {brief(example)}. If these are labels, the truth comes first."
        refuse(~np.array(is_number), name, "non-numeric", fix)
    if any(isinstance(v, Integral) and abs(int(v)) > LAST_EXACT_INTEGER for v in values):
        return array
    return array.astype(np.float64)


def number(value: Any, name: str, low: float = 0, high: float = math.inf) -> float:
    """A single finite number from `low` to `high`."""
    if not (isinstance(value, Real | Decimal) and low <= value <= high and abs(value) != math.inf):  # type: ignore[operator]
        allowed = f"of {low} or more" if high == math.inf else f"from {low} to {high}"
        hint = " Write 5% as 0.05." if high == 1 else ""
        raise ValueError(f"{name} must be a finite number {allowed}, not {brief(value)}.{hint}")
    return int(value) if isinstance(value, Integral) else float(value)


def proper_share(value: Any, name: str) -> float:
    """A single number above 0 and below 1."""
    if number(value, name, high=1) in (0, 1):
        raise ValueError(f"{name} must lie between 0 and 1, and cannot be exactly {value}.")
    return float(value)


def whole(value: Any, name: str, least: int = 0) -> int:
    """A single whole number, of `least` or more."""
    if number(value, name, low=least) % 1:
        raise ValueError(f"{name} must be a count, not {value}. Give a whole number.")
    return int(value)


def finite(values: Array, name: str) -> Array:
    """A checked column as a copy in 64-bit floats, which small integer types cannot overflow."""
    floats = numeric(values, name).astype(np.float64)
    refuse(np.isinf(floats), name, "infinite", "Correct or drop those rows.")
    return floats


def shares(values: ArrayLike, name: str) -> Array:
    """A number, or an array of numbers, from 0 to 1."""
    array = np.asarray(values, dtype=np.float64)
    outside = ~((array >= 0) & (array <= 1))
    if outside.any():
        number(float(array[outside][0]), name, high=1)
    return array
