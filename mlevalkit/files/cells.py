"""What the readers share: rows and columns of text, the size limit, and how a cell is named."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

MOST_ROWS = 10_000_000
MOST_BYTES = 1_000_000_000
TAKE_A_SAMPLE = "Evaluate a random sample of the rows."
INVISIBLE = dict.fromkeys([0xFEFF, 0x200B, 0x200E, 0x200F, 0x2060, 0x1A])

Row = tuple[int, list[str]]  # the line on which it starts, and its cells


@dataclass(frozen=True)
class Sheet:
    """One way to see a file as rows: a workbook's sheet, or text split at one separator."""

    rows: Iterator[Row]
    name: str = ""
    separator: str | None = None


@dataclass(frozen=True)
class Column:
    """A column's cells as they were written, and the line of each."""

    name: str
    cells: list[str]
    lines: Sequence[int]

    def error(self, row: int, problem: str) -> ValueError:
        return ValueError(f"line {self.lines[row]}, column {quoted(self.name)}: {problem}")

    def empty_error(self) -> ValueError:
        rows = [row for row, cell in enumerate(self.cells) if not tidy(cell)]
        others = f", like {len(rows) - 1:,} more below it" if len(rows) > 1 else ""
        return self.error(rows[0], f"the cell is empty{others}. Fill it in, or delete its row.")


def tidy(cell: str) -> str:
    """A cell without stray spaces or invisible marks."""
    return " ".join(unicodedata.normalize("NFC", cell).translate(INVISIBLE).split())


def all_blank(cells: list[str]) -> bool:
    return not tidy("".join(cells))


def quoted(text: str) -> str:
    """A user's text for a message: on one line, and short."""
    return repr(text if len(text) <= 40 else text[:39] + "…")


def listed(texts: Iterable[str], most: int = 12) -> str:
    shown = list(texts)
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(map(quoted, shown[:most])) + more


def flag(name: str) -> str:
    """An option, as both the command and the function spell it."""
    return f"--{name} ({name}= in Python)"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def refuse_too_many_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise ValueError(
            f"it holds {size / 1e6:,.0f} MB, and the limit is {MOST_BYTES / 1e6:,.0f} MB. "
            "Leave out the columns that are not needed, or take a random sample of the rows."
        )


def refuse_too_many_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise ValueError(f"there are more than {MOST_ROWS:,} rows, the limit. {TAKE_A_SAMPLE}")
