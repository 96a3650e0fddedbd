"""Rows from a text file: predictions, a roster or a table of marks."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from statistics import median_high

from bs4 import UnicodeDammit

from mlevalkit_review.files.cells import LIMITS, Row, Sheet, refuse_too_many
from mlevalkit_review.files.header import HEAD_ROWS, Wanted, fit_of

SEPARATORS = "\t;,| "  # in order of preference, where two fit equally well
SPACES_AFTER_QUOTE = re.compile(r'" +(?=[\t;,|\r\n]|$)')
WEKA_HEADER = re.compile(r"(?<=predicted[,\t]error)([,\t])distribution(\1+)(?=[\r\n])")
NOT_TEXT = (
    "this is not text in UTF-8, Windows-1252 or UTF-16 with a byte-order mark. "
    "Save or unpack it as CSV UTF-8."
)


def read_text(content: bytes) -> str:
    """The text of a user's file."""
    if not content:  # Beautiful Soup 4.13 would give "b''"
        return ""
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise ValueError(NOT_TEXT)
    return text


def lines_of(text: str, newline: str | None = None) -> Iterator[str]:
    refuse_too_many("rows", (text.count("\n") or text.count("\r")) - HEAD_ROWS)
    return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline=newline)  # StringIO is 4×


def plain_rows(text: str) -> list[list[str]]:
    """A small table's cells just as they are, split where that makes its top rows longest."""

    def widest(tried: dict[str, list[Row]]) -> str:
        return max(",;\t", key=lambda s: median_high([len(c) for _, c in tried[s] if c] or [0]))

    lines, separator, _ = _separated(lines_of(text, newline=""), widest)
    try:
        return list(csv.reader(lines, delimiter=separator, strict=True))
    except csv.Error as error:
        raise ValueError(f'a quote (") is not closed properly ({error}). Correct it.') from None


def text_sheet(text: str, wanted: Wanted, notes: list[str]) -> Sheet:
    """The file's rows, split at the separator under which its top looks most like a table."""

    def best_fitting(tried: dict[str, list[Row]]) -> str:
        fits = {separator: fit_of(rows, wanted) for separator, rows in tried.items()}
        # Names and titles hold spaces too, so a space must split the rows as evenly as anything.
        if fits[" "].even_rows < max(fit.even_rows for fit in fits.values()):
            del fits[" "]
        return max(fits, key=fits.__getitem__)

    if re.search(r"(?im)^@relation\s", text[:100_000]):
        raise ValueError("this is Weka's ARFF format. In Weka, choose Save, then CSV.")
    if weka := WEKA_HEADER.search(text[:100_000]):
        # It names only the first class's column, and puts a star on the predicted class's.
        classes = dict(re.findall(r"(?<=[,\t])(\d+):(?!\?)([^,\t\r\n]+)", text))
        count = range(1, len(weka[2]) + 2)
        names = weka[1].join(f"p_{at}:{classes.get(str(at), '')}" for at in count)
        rows = re.sub(r"\*(?=[\d.])", "", text[weka.end() :])
        text = f"{text[: weka.start()]}{weka[1]}{names}{rows}"
    lines, separator, first_line = _separated(lines_of(text), best_fitting)
    return Sheet(_rows(lines, separator, first_line, notes), separator)


def _separated(
    lines: Iterator[str], choose: Callable[[dict[str, list[Row]]], str]
) -> tuple[Iterator[str], str, int]:
    """The table's lines, its separator, and the number of its first line."""
    csv.field_size_limit(LIMITS["bytes"])
    top = list(islice(lines, HEAD_ROWS))
    refuse_too_many("characters in line 1", len("".join(top[:1])))
    if top and (declared := re.fullmatch(r'"?sep=(.)"?[\s;,]*', top[0], re.IGNORECASE)):
        return chain(top[1:], lines), declared[1], 2  # a hint for Excel, and no part of the table
    trial = list(io.StringIO("".join(top)[: LIMITS["characters in line 1"]], newline=""))
    tried = {separator: list(_rows(trial, separator, 1, [])) for separator in SEPARATORS}
    return chain(top, lines), choose(tried), 1


def _rows(lines: Iterable[str], separator: str, line: int, notes: list[str]) -> Iterator[Row]:
    """Rows by the rules of CSV. In a line that breaks them, a quote is just a character."""
    rest, again, taken, joined = iter(lines), list[str](), list[str](), False

    def feed() -> Iterator[str]:
        while text := again.pop() if again else next(rest, ""):
            taken.append(text)
            yield SPACES_AFTER_QUOTE.sub('"', text) if '" ' in text else text

    while True:
        try:  # strict, or a quote that is never closed would swallow the rows after it
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=True, strict=True
            ):
                yield line, cells
                if len(taken) > 1 and not joined:
                    joined = True
                    notes.append(
                        f"Quotes join lines {line} to {line + len(taken) - 1} into one row. "
                        "Any later lines like them are joined too."
                    )
                line += len(taken)
                taken.clear()
            return
        except csv.Error:
            cells = taken[0].rstrip("\r\n").split(separator)
            yield line, [re.sub(r'^ *"(.*)" *$', r"\1", cell) for cell in cells]
            line += 1
            again += reversed(taken[1:])
            taken.clear()
