"""A question's numbers and data, and how they are shown."""

import copy
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from types import SimpleNamespace
from typing import Any

import numpy as np

from mlevalkit_course.questions.kit.charts import Chart

ROWS_SHOWN = 3


class Given(SimpleNamespace):
    """A question's numbers and data, by name."""

    def __repr__(self) -> str:
        items = vars(self)
        rows = lists_in(self).values()
        entry_width = max((len(str(entry)) for row in rows for entry in row), default=0)
        name_width = max(map(len, items), default=0)
        return "\n".join(
            f"{'.' + name:<{name_width + 1}}  {_describe(value, entry_width)}"
            for name, value in items.items()
        )

    def _repr_markdown_(self) -> str | None:
        """Rows of plain text would wrap in a narrow window, and no longer line up."""
        return "\n\n".join(exhibits_of(self)) if lists_in(self) or charts_in(self) else None


def _describe(value: Any, entry_width: int) -> str:
    if hasattr(value, "columns"):
        return f"a DataFrame of {len(value):,} rows: {', '.join(value.columns)}"
    if is_table(value):
        return f"a table of {len(value):,} rows: {', '.join(value.dtype.names)}"
    if isinstance(value, np.ndarray):
        return "  ".join(f"{entry!s:>{entry_width}}" for entry in value)
    return str(value)


def is_table(value: object) -> bool:
    """The bank keeps real data in record arrays, so that a check needs no pandas."""
    return isinstance(value, np.recarray)


def tables_in(data: Given) -> dict[str, Any]:
    return {name: value for name, value in vars(data).items() if is_table(value)}


def lists_in(data: Given) -> dict[str, Any]:
    """The rows of numbers that are short enough for paper."""
    return {name: value for name, value in vars(data).items() if type(value) is np.ndarray}


def charts_in(data: Given) -> list[Chart]:
    return [value for value in vars(data).values() if isinstance(value, Chart)]


def for_learner(data: Given) -> Given:
    """A fresh copy, with each table as a DataFrame wherever pandas is installed."""
    fresh = copy.deepcopy(data)
    if tables_in(data) and find_spec("pandas"):
        import pandas as pd

        for name, table in tables_in(data).items():
            setattr(fresh, name, pd.DataFrame(table).replace("", np.nan))
    return fresh


def exhibits_of(data: Given) -> list[str]:
    """In Markdown, whatever a question's words cannot state: its lists, chart and tables."""
    parts = [lists_as_markdown(data)] if lists_in(data) else []
    parts += [chart.markdown for chart in charts_in(data)]
    return parts + [table_as_markdown(name, table) for name, table in tables_in(data).items()]


def markdown_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---:"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def lists_as_markdown(data: Given) -> str:
    """One table, with a row for each list and a numbered column for each place in them."""
    lists = lists_in(data)
    places = range(1, 1 + max(map(len, lists.values())))
    rows = [[f"**{name}**", *values.tolist()] for name, values in lists.items()]
    rows = [row + [""] * (len(places) + 1 - len(row)) for row in rows]
    return markdown_table(["", *(f"#{place}" for place in places)], rows)


def table_as_markdown(name: str, table: Any) -> str:
    """A long table's size and first rows."""
    rows = [
        [f"{value:.6g}" if isinstance(value, float) else value for value in row]
        for row in table[:ROWS_SHOWN].tolist()
    ]
    start = markdown_table(table.dtype.names, rows)
    return f"`{name}` has {len(table):,} rows, and starts:\n\n{start}"
