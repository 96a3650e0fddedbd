"""Rows from a workbook (.xlsx, .xls or .ods), with every cell written as text."""

import io
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from mlevalkit_review.files.cells import Row, Sheet, flag, listed, quoted, refuse_too_many, tidy
from mlevalkit_review.files.header import HEAD_ROWS, Wanted, fit_of

ZIP_START, OLD_EXCEL_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
EMPTY = "empty (or an error, or a formula with no saved value)"


def workbook_sheet(content: bytes, wanted: Wanted, name: str | None, notes: list[str]) -> Sheet:
    """The sheet called `name`, or else the only one that holds predictions."""
    from python_calamine import CalamineError, SheetTypeEnum, load_workbook

    try:
        if content.startswith(ZIP_START):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                refuse_too_many("bytes", sum(part.file_size for part in archive.infolist()))
        book = load_workbook(io.BytesIO(content))
        titles = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        named = [t for t in titles if name is None or tidy(t).casefold() == tidy(name).casefold()]
        sheets = {title: book.get_sheet_by_name(title, load_merged_cells=False) for title in named}
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"this is not a workbook, or it is damaged, locked or too large ({error}). "
            "Save it as CSV, or as .xlsx without a password."
        ) from None
    if not named:
        raise ValueError(
            f"there is no sheet {quoted(name or '')}. The sheets are {listed(titles)}."
        )
    fits = {t: fit_of(list(islice(_rows(sheets[t]), HEAD_ROWS)), wanted) for t in named}
    best = max(fit.known_names for fit in fits.values())
    tables = [t for t, fit in fits.items() if fit.known_names == best and fit.even_rows]
    chosen = tables or named[:1]
    if len(chosen) > 1:
        fix = f"Choose one with {flag('sheet')}." if "score" in wanted.needs else "Keep only one."
        raise ValueError(f"the sheets {listed(chosen)} could each hold the table. {fix}")
    if len(named) > 1:
        notes.append(f"Of {len(titles)} sheets, only {quoted(chosen[0])} was read.")
    return Sheet(_rows(sheets[chosen[0]]), empty=EMPTY)


def _rows(sheet: Any) -> Iterator[Row]:
    for line, values in enumerate(sheet.iter_rows(), 1):
        yield line, [_text(value) if isinstance(value, float) else str(value) for value in values]


def _text(number: float) -> str:
    # A percentage is stored as its fraction. Writing 1.234 as 1.2340 settles what the point is.
    text = str(number).removesuffix(".0")
    return f"{text}0" if text[-4:-3] == "." and abs(number) >= 1 else text
