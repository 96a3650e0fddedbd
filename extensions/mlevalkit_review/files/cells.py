"""What the readers share: rows and columns of text, the limits, and how a cell is named."""

import shlex
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Self

MOST_ROWS = 10_000_000
MOST_COLUMNS = 50_000
MOST_BYTES = 1_000_000_000
LONGEST_HEADER = 2_000_000  # characters
INVISIBLE = dict.fromkeys([0xFEFF, 0x200B, 0x200E, 0x200F, 0x2060, 0x1A])

Row = tuple[int, list[str]]  # the line on which it starts, and its cells


class FileFault(ValueError):
    """An error that starts with its file's name."""


@contextmanager
def naming(file: str) -> Iterator[None]:
    try:
        yield
    except FileFault:
        raise
    except ValueError as error:
        raise FileFault(f"{file}: {error}") from None


@dataclass(frozen=True)
class Sheet:
    """A file as rows. `separator` is None where a cell cannot slip into the next column."""

    rows: Iterator[Row]
    separator: str | None = None
    empty: str = "empty"  # what a cell with no text may be


@dataclass(frozen=True)
class Column:
    """A column's cells as they were written, and the line of each."""

    name: str
    cells: list[str]
    lines: Sequence[int]
    file: str
    empty: str = "empty"

    def take(self, rows: Sequence[int]) -> Self:
        cells, lines = [self.cells[row] for row in rows], [self.lines[row] for row in rows]
        return replace(self, cells=cells, lines=lines)

    def error(self, row: int, problem: str) -> ValueError:
        place = f"line {self.lines[row]}, column {quoted(self.name)}"
        return FileFault(f"{self.file}: {place}: {problem}")

    def empty_error(self) -> ValueError:
        rows = [row for row, cell in enumerate(self.cells) if not tidy(cell)]
        others = f", like {len(rows) - 1:,} more" if len(rows) > 1 else ""
        fix = "Fill it in, or delete its row."
        return self.error(rows[0], f"the cell is {self.empty}{others}. {fix}")


def tidy(cell: str) -> str:
    """A cell without stray spaces or invisible marks."""
    return " ".join(unicodedata.normalize("NFC", cell).translate(INVISIBLE).split())


def all_blank(cells: list[str]) -> bool:
    return not any(map(tidy, filter(None, cells)))


def quoted(text: str) -> str:
    """A user's text for a message: on one line, and short."""
    return repr(text if len(text) <= 40 else text[:39] + "…")


def listed(texts: Iterable[str], most: int = 12) -> str:
    shown = list(texts)
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(map(quoted, shown[:most])) + more


def flag(name: str, *values: str) -> str:
    """An option, as both the command and the function spell it."""
    option = f"--{name.replace('_', '-')}"
    typed = " ".join(f"{option} {shlex.quote(value)}" for value in values)
    return f"{typed or option} ({name}= in Python)"


def shared_start(texts: Sequence[str]) -> str:
    places = takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
    return "".join(letters[0] for letters in places)


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def refuse_too_many_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise ValueError(
            f"it holds {size / 1e6:,.0f} MB, and the limit is {MOST_BYTES / 1e6:,.0f} MB. "
            "Leave out the columns that are not needed, or take a random sample of the rows."
        )


def refuse_too_many_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise ValueError(
            f"there are more than {MOST_ROWS:,} rows, the limit. "
            "Evaluate a random sample of the rows."
        )


def refuse_too_many_columns(count: int) -> None:
    if count > MOST_COLUMNS:
        raise ValueError(
            f"there are {count:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Give each case a row, and leave out the columns that are not needed."
        )
