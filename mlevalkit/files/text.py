"""Rows from a text file: which encoding, and which separator."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from typing import BinaryIO

from mlevalkit.files.cells import Row, Sheet, refuse_too_many_rows
from mlevalkit.files.header import HEAD_ROWS, Wanted, fit_of

SEPARATORS = "\t;,| "  # in order of preference, where two fit equally well
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x19]")
SPACES_AFTER_QUOTE = re.compile(r'" +(?=[\t;,|\r\n]|$)')
NOT_TEXT = "it holds binary data, and is not an .xlsx workbook. Save or unpack it as CSV."


def text_sheet(file: BinaryIO, wanted: Wanted, notes: list[str], open_files: ExitStack) -> Sheet:
    """The file's rows, split at the separator under which its top looks most like a table."""
    encoding = _encoding(file)
    if encoding == "cp1252":
        notes.append("The file is not UTF-8, so it was read as Windows-1252.")
    file.seek(0)
    text = open_files.enter_context(io.TextIOWrapper(file, encoding))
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


def _encoding(file: BinaryIO) -> str:
    start = file.read(4096)
    candidates = [name for mark, name in BYTE_ORDER_MARKS.items() if start.startswith(mark)][:1]
    for name, high_bytes in [("utf-16-le", start[1::2]), ("utf-16-be", start[::2])]:
        if not candidates and high_bytes.count(0) > len(high_bytes) / 2:
            candidates = [name]
    for encoding in candidates or ["utf-8", "cp1252"]:
        try:
            _scan(file, encoding)
        except UnicodeError:
            continue
        return encoding
    raise ValueError("this is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8.")


def _scan(file: BinaryIO, encoding: str) -> None:
    """Go through the whole file quickly, so that junk and excess are refused before parsing."""
    file.seek(0)
    decoder, feeds, returns = codecs.getincrementaldecoder(encoding)(), 0, 0
    while chunk := file.read(2**20):
        text = decoder.decode(chunk)
        if "\0" in text or CONTROL_CHARACTER.search(text, endpos=1000 if not feeds else 0):
            raise ValueError(NOT_TEXT)
        feeds, returns = feeds + text.count("\n"), returns + text.count("\r")
        refuse_too_many_rows((feeds or returns) - HEAD_ROWS)
    decoder.decode(b"", final=True)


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
