"""Rows from an Excel workbook, with every cell written as text."""

import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice
from typing import Any, BinaryIO

from mlevalkit.files.cells import Row, Sheet, flag, listed, quoted, refuse_too_many_bytes, tidy
from mlevalkit.files.header import HEAD_ROWS, Wanted, fit_of

ZIP_START = b"PK\x03\x04"
OLD_EXCEL_START = b"\xd0\xcf\x11\xe0"
OLD_EXCEL = (
    "this is an old (.xls) or password-protected workbook. "
    "In Excel, choose Save As, then .xlsx without a password, or CSV."
)
NO_SAVED_VALUE = "#FORMULA!"  # stands for a formula that no spreadsheet program has worked out


def excel_sheet(file: BinaryIO, wanted: Wanted, name: str | None, notes: list[str]) -> Sheet:
    """The sheet called `name`, or else the only one that holds predictions."""
    from openpyxl import load_workbook

    with _reading(), zipfile.ZipFile(file) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
    refuse_too_many_bytes(unpacked)
    with _reading():
        book = load_workbook(file, read_only=True)
    saved_values = cache(lambda: load_workbook(file, read_only=True, data_only=True))

    def rows(title: str) -> Iterator[Row]:
        return _rows(book[title], lambda: saved_values()[title])

    titles = [sheet.title for sheet in book.worksheets]
    if name is not None:
        chosen = [title for title in titles if tidy(title).casefold() == tidy(name).casefold()]
        if not chosen:
            raise ValueError(f"there is no sheet {quoted(name)}. The sheets are {listed(titles)}.")
    else:
        with _without_warnings():
            fits = {title: fit_of(list(islice(rows(title), HEAD_ROWS)), wanted) for title in titles}
        best = max((fit.known_names for fit in fits.values()), default=0)
        chosen = [t for t, fit in fits.items() if fit.known_names == best and fit.even_rows]
        chosen = chosen or titles[:1]
    if len(chosen) != 1:
        raise ValueError(
            f"the sheets {listed(chosen)} could each hold the predictions. "
            f"Choose one with {flag('sheet')}."
        )
    if name is None and len(titles) > 1:
        notes.append(f"Of {len(titles)} sheets, only {quoted(chosen[0])} was read.")
    return Sheet(rows(chosen[0]), name=chosen[0])


@contextmanager
def _without_warnings() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and the like
        yield


@contextmanager
def _reading() -> Iterator[None]:
    try:
        with _without_warnings():
            yield
    except Exception as error:  # a damaged workbook can fail in any of a dozen parsers
        raise ValueError(
            "this is not an .xlsx workbook, or it is damaged. Save it again as .xlsx or CSV."
        ) from error


def _values(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some programs state too small a size, which would cut rows off
    rows = sheet.iter_rows(values_only=True)
    while True:
        with _reading():
            batch = list(islice(rows, 500))
        if not batch:
            return
        yield from batch


def _rows(sheet: Any, with_saved_values: Callable[[], Any]) -> Iterator[Row]:
    saved: Iterator[tuple[Any, ...]] | None = None  # a second pass, begun at the first formula
    for line, values in enumerate(_values(sheet), 1):
        if saved is None and any(map(_is_formula, values)):
            with _reading():
                twin = with_saved_values()
            saved = islice(_values(twin), line - 1, None)
        results = values if saved is None else next(saved)
        yield line, [_text(*cell) for cell in zip(values, results, strict=True)]


def _is_formula(value: Any) -> bool:
    return value.startswith("=") if isinstance(value, str) else hasattr(value, "ref")


def _text(value: Any, result: Any) -> str:
    if result is None:
        return "" if value is None else NO_SAVED_VALUE
    # A percentage is stored as its fraction. Writing 1.234 as 1.2340 settles what the point is.
    text = str(result)
    could_be_thousands = isinstance(result, float) and text[-4:-3] == "." and abs(result) >= 1
    return text + "0" * could_be_thousands
