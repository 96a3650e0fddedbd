"""When each case happened: a number, such as a week's, or a date."""

import warnings
from collections.abc import Callable

import numpy as np

from mlevalkit.support.inputs import Array
from mlevalkit_review.files.cells import Column
from mlevalkit_review.files.header import NUMERIC
from mlevalkit_review.files.numerals import finite

AS_ISO = "Write dates as 2024-01-31."


def read_times(column: Column, as_numbers: Callable[[Column], Array]) -> Array:
    """Floats or datetimes. A time with a zone is moved to UTC."""
    import pandas as pd
    from pandas.tseries.api import guess_datetime_format

    cells = pd.Series(column.cells, dtype=object).str.strip()
    if (cells == "").any():
        raise column.empty_error()
    first = cells.iloc[0]
    if NUMERIC.fullmatch(first) and "-" not in first[1:] and first.count(".") < 2:
        return finite(column, as_numbers(column))
    formats = ["ISO8601"]
    if not first[:4].isdigit():
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # that the guess went against `dayfirst`
            guesses = {guess_datetime_format(first, dayfirst=each) for each in (True, False)}
        formats = sorted(guess for guess in guesses if guess and "%y" in guess.lower()) or formats
    readings = [pd.to_datetime(cells, format=each, errors="coerce", utc=True) for each in formats]
    whole = [each.dt.tz_localize(None).to_numpy() for each in readings if not each.isna().any()]
    if not whole:
        row = max(int(each.isna().to_numpy().argmax()) for each in readings)
        problem = "is not a date like those above" if row else "is not a date or a number"
        raise column.cell_error(row, f"{problem}. {AS_ISO}")
    column.refuse(whole[0] != whole[-1], f"could have the day or the month first. {AS_ISO}")
    return np.asarray(whole[0])
