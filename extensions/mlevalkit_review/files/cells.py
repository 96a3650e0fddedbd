"""What the readers share: rows and columns of text, the limits, and how a cell is named."""

import shlex
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Self

from mlevalkit.support.inputs import Array

LIMITS = {"bytes": 10**9, "rows": 10**7, "columns": 50_000, "characters in line 1": 2_000_000}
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

    def cell_error(self, row: int, problem: str) -> ValueError:
        return self.error(row, f"{quoted(self.cells[row])} {problem}")

    def refuse(self, is_bad: Array, problem: str) -> None:
        if is_bad.any():
            raise self.cell_error(int(is_bad.argmax()), problem)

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


def refuse_too_many(what: str, count: int) -> None:
    if count > LIMITS[what]:
        raise ValueError(
            f"there are more than {LIMITS[what]:,} {what}, the limit. Give each case a row, with "
            "only the columns that are needed, or take a random sample of the rows."
        )
