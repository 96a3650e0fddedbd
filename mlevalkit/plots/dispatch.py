"""How a result is drawn and tabulated. Each kind of result registers its own way."""

import math
from functools import singledispatch
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from mlevalkit.support.formats import amount
from mlevalkit.support.result import Result


@singledispatch
def draw(result: Result, ax: Axes | None = None, **options: Any) -> Axes:
    """Draw a result, and return the axes."""
    raise TypeError(f"A {type(result).__name__} has no figure. Use .table() to see its numbers.")


@singledispatch
def table(result: Result, **options: Any) -> pd.DataFrame:
    """A result as a pandas table: by default, one row of its headline numbers."""
    return pd.DataFrame([result.summary()], index=[""], **options)


@singledispatch
def html(result: Result) -> str:
    """What a notebook shows for a result."""
    return frame_html(table(result))


def _cell(value: float) -> str:
    return str(value) if math.isinf(value) else amount(value)  # a threshold may be inf or -inf


def frame_html(frame: pd.DataFrame, index: bool = True) -> str:
    """A table as HTML, in which a user's text stays text."""
    body = frame.to_html(
        index=index, border=0, max_rows=16, na_rep="undefined", float_format=_cell, escape=True
    )
    # The classes stop Jupyter from typesetting a label such as "$x$" as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'
