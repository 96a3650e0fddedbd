"""Steps that the user wrote with pandas or numpy: scaling, filling blanks and choosing columns.

A statistic is followed by its object, since another function may reuse its name.
"""

import sys
from collections import ChainMap, Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from types import FrameType
from typing import Any

import numpy as np
import pandas as pd

from mlevalkit_review.reviewing.tables import Table, equal_by_chance, match, spaced
from mlevalkit_review.reviewing.trail import Place
from mlevalkit_review.reviewing.watching import watcher

LEAST_ROWS = 10
MOST_VISITS = 100  # a line that runs more often is in a model's own loop

_visits: Counter[tuple[int | str, int]] = Counter()
_sources: dict[int, tuple[Any, list[Any]]] = {}  # a statistic, and the tables that it is of
_running: list[list[Any]] = []  # those tables, for each statement that is under way
_correlated: list[Any] = []  # the latest table


def summarised(table: Any, cell: int | str, line: int) -> Any:
    if _running and not watcher.is_busy and _is_table(table):
        _running[-1].append(table)
    return table


def correlated(table: Any, cell: int | str, line: int) -> Any:
    if not watcher.is_busy and _is_table(table):
        _correlated[:] = [table]
    return table


def statement(terms: Any, cell: int | str, line: int) -> AbstractContextManager[None]:
    _visits[cell, line] += 1
    if watcher.is_busy or _visits[cell, line] > MOST_VISITS:
        return nullcontext()
    return _watched(sys._getframe(1), Place(cell, line), *terms)


@contextmanager
def _watched(
    frame: FrameType, place: Place, kind: str, targets: Any, names: Any, summarises: bool
) -> Iterator[None]:
    """`kind` is "names" a statistic, "chooses" columns, "adjusts" a table or "alters" it."""
    read = _values(frame, names)
    tables = [each for each in read if _is_table(each)]
    sources = [table for each in read if id(each) in _sources for table in _sources[id(each)][1]]
    if kind == "alters":
        tables = [
            t.copy() for t in _values(frame, targets) if _is_table(t) and (sources or summarises)
        ]
    _running.append(sources)
    try:
        yield
    finally:
        _running.pop()
    with watcher.noting(place):
        for result in _values(frame, targets):
            alike = [each for each in tables if _is_table(result) and len(each) == len(result)]
            if alike and kind == "chooses":
                if _correlated and result.size < alike[0].size and _saw(_correlated[0], alike[0]):
                    watcher.note_step("The choice of columns", place, alike[0], alike[0], result)
            elif alike and kind != "names":
                _adjusted(place, sources, alike, result)
            elif sources and not (_is_table(result) and result.ndim == 2):
                _sources[id(result)] = result, sources[:5]


def _adjusted(place: Place, sources: list[Any], tables: list[Any], result: Any) -> None:
    if isinstance(result, pd.DataFrame) and isinstance(first := tables[0], pd.DataFrame):
        if {*result} < {*first}:
            tables = [first[result.columns]]
        elif {*result} > {*first}:  # it has gained a column
            result = result.iloc[:, -1]
    for source in sources:
        old = next((each for each in (*tables, source) if each.shape == result.shape), None)
        if old is not None and (_saw(source, old) or _saw(source, result)):
            before, after = pd.DataFrame(old), pd.DataFrame(result)
            pairs = zip(before.items(), after.items(), strict=True)
            if any(is_changed := [not one.equals(other) for (_, one), (_, other) in pairs]):
                before, after = before.loc[:, is_changed], after.loc[:, is_changed]
                seen = before if len(source) == len(old) else pd.DataFrame(source)[before.columns]
                watcher.note_step("A statistic", place, seen, before, after)
            return


def _saw(source: Any, table: Any) -> bool:
    """Whether a statistic of `source` took in the rows of `table`."""
    if len(source) <= len(table):
        return len(source) == len(table) and bool(_columns(source) & _columns(table))
    link = match(Table(table), whole := Table(source))
    return bool(link and link.is_certain and equal_by_chance(whole) < 0.2)


def _columns(table: Any) -> set[bytes]:
    codes = Table(getattr(table, "iloc", table)[spaced(len(table))]).codes()
    return {each.tobytes() for each in codes.T if (each != each[0]).any()}


def _is_table(value: Any) -> bool:
    is_array = isinstance(value, pd.DataFrame | pd.Series | np.ndarray)
    return is_array and value.ndim in (1, 2) and len(value) >= LEAST_ROWS


def _values(frame: FrameType, names: Any) -> list[Any]:
    variables = ChainMap(frame.f_locals, frame.f_globals)
    return [variables[name] for name in names if name in variables]


HOOKS = {f"_review_{each.__name__}": each for each in (summarised, correlated, statement)}
