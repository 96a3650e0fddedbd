"""Rows from a text file: which encoding, and which separator."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from statistics import median_high
from typing import BinaryIO

from charset_normalizer import from_bytes

from mlevalkit.files.cells import Row, Sheet, refuse_too_many_rows
from mlevalkit.files.header import HEAD_ROWS, Wanted, fit_of

SEPARATORS = "\t;,| "  # in order of preference, where two fit equally well
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
SPACES_AFTER_QUOTE = re.compile(r'" +(?=[\t;,|\r\n]|$)')
NOT_TEXT = (
    "this is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark. "
    "Save or unpack it as CSV UTF-8."
)


def read_text(content: bytes) -> str:
    """The text of a user's file: predictions, a roster, an assignment or a table of marks."""
    # Ask only what decodes, not what looks like prose: by that test, UTF-8 "−1" is taken for
    # Windows-1252, and a list of names may be taken for no text at all.
    best = from_bytes(
        content, cp_isolation=ENCODINGS, threshold=math.inf, steps=1, chunk_size=1
    ).best()
    if best is None or "\0" in str(best):
        raise ValueError(NOT_TEXT)
    return str(best)


def plain_rows(text: str) -> list[list[str]]:
    """A small table's rows, split at the separator that makes its top rows longest."""
    text = re.sub(r'(?i)\A"?sep=."?[;,]*\r?\n', "", text)
    top = text.splitlines()[:HEAD_ROWS]

    def usual_width(separator: str) -> int:
        return median_high([len(cells) for _, cells in _try_out(top, separator) if cells] or [0])

    separator = max(",;\t", key=usual_width)
    try:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True))
    except csv.Error as error:
        raise ValueError(f'a quote (") is not closed properly ({error}). Correct it.') from None


def text_sheet(file: BinaryIO, wanted: Wanted) -> Sheet:
    """The file's rows, split at the separator under which its top looks most like a table."""
    whole = read_text(file.read())
    refuse_too_many_rows((whole.count("\n") or whole.count("\r")) - HEAD_ROWS)
    text = io.TextIOWrapper(io.BytesIO(whole.encode()), "utf-8")  # a quarter of a StringIO's size
    top = list(islice(text, HEAD_ROWS))
    text.seek(0)
    if top and (declared := re.fullmatch(r'"?sep=(.)"?[\s;,]*', top[0], re.IGNORECASE)):
        text.readline()  # a hint for Excel, and no part of the table
        return Sheet(_rows(text, declared[1], skipped=1), separator=declared[1])
    fits = {separator: fit_of(_try_out(top, separator), wanted) for separator in SEPARATORS}
    # Names and titles hold spaces too, so a space must split the rows as evenly as anything does.
    if fits[" "].even_rows < max(fit.even_rows for fit in fits.values()):
        del fits[" "]
    best = max(fits, key=fits.__getitem__)
    return Sheet(_rows(text, best), separator=best)


def _try_out(lines: list[str], separator: str) -> list[Row]:
    try:
        return list(enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True)))
    except csv.Error:
        return []


def _rows(lines: Iterable[str], separator: str, skipped: int = 0) -> Iterator[Row]:
    # Strict, or a quote that is never closed would swallow the rows after it without a word.
    trimmed = (SPACES_AFTER_QUOTE.sub('"', line) if '" ' in line else line for line in lines)
    reader = csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            last = skipped + reader.line_num
            if last > line:
                _refuse_swallowed_rows(line, last, cells, separator)
            yield line, cells
            line = last + 1
    except csv.Error as error:
        raise ValueError(
            f'line {line}: a cell has a quote (") that is not closed properly, or is too long '
            f"({error}). Correct that cell."
        ) from None


def _refuse_swallowed_rows(first: int, last: int, cells: list[str], separator: str) -> None:
    """Two stray quotes, such as ditto marks, are valid CSV for one cell that holds whole rows."""
    for cell in cells:
        inner = [line.split(separator) for line in cell.split("\n")[1:]]
        if inner and all(_resembles(parts, cells) for parts in inner):
            raise ValueError(
                f"lines {first} to {last} look like separate rows, but a pair of quotes joins "
                'them into one. Remove the stray quotes (").'
            )


def _resembles(parts: list[str], cells: list[str]) -> bool:
    has_number = any(re.fullmatch(r"-?[\d.,]+", part) for part in parts)
    return has_number and len(parts) == len(cells) > 1
