"""From rows to columns. Each row is kept, refused by its line, or noted as skipped."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from itertools import chain, islice
from operator import itemgetter

from mlevalkit_review.files.cells import (
    Column,
    Row,
    Sheet,
    all_blank,
    counted,
    listed,
    quoted,
    refuse_too_many,
    tidy,
)
from mlevalkit_review.files.classes import key_of
from mlevalkit_review.files.header import HEAD_ROWS, Names, Wanted, header_position
from mlevalkit_review.files.numerals import shows_decimal_commas

BATCH_ROWS = 100  # with many more alive at once, Python's garbage collector keeps waking
ROWS_PER_UPDATE = 50_000
SAMPLE_ROWS = 1000
RULE = re.compile(r"|[-=:+]{3,}|```")
ORANGE_ROLES = re.compile(
    r"\s*((class|meta|ignore|weight)\s+)*(class|meta)(\s+(ignore|weight))*\s*"
)


class Table:
    """A sheet's header and first rows. `read` goes through the rest, and keeps some columns.

    `sample` holds whole rows: the first ones, and after `read` some from all over the file.
    """

    def __init__(self, sheet: Sheet, wanted: Wanted, file: str, notes: list[str]) -> None:
        self.sheet, self.file, self.notes = sheet, file, notes
        self.lines, self._empty_lines = array("q"), list[int]()
        self._kept: dict[int, list[str]] = {}
        self._unwanted: Counter[str] = Counter()
        self._rest = self._filled(sheet.rows)
        if not (head := list(islice(self._rest, 1))):
            raise ValueError("the file is empty. It needs a header, then one row for each case.")
        refuse_too_many("columns", len(head[0][1]))
        head += islice(self._rest, HEAD_ROWS - 1)
        at = header_position(head, wanted)
        self.titles, (_, header), self.head = head[:at], head[at], head[at + 1 :]
        refuse_too_many("columns", len(header))
        names = [tidy(name) for name in header]
        if self.head[1:] and ORANGE_ROLES.fullmatch(" ".join(self.head[1][1])):
            notes.append("Skipped Orange's two further header rows, of types and of roles.")
            del self.head[:2]
        self.has_row_names = _has_row_names(self.head, len(header), sheet.separator)
        if self.has_row_names:
            names.insert(0, "")
            notes.append(
                "The header has one name fewer than the rows have cells, so the first column was "
                "read as row names."
            )
        self.names = Names(names)
        self._named_width = max(at for at, name in enumerate(names, 1) if name)
        self.sample = [cells for _, cells in self.head]
        self.tail: list[Row] = []

    def keep_only(self, where: list[tuple[str, str]]) -> list[int]:
        """Skip the rows that lack one of the values given for a column. Returns those columns."""
        allowed: dict[int, set[str]] = {}
        for name, value in where:
            for place in self.names.called(name):
                allowed.setdefault(place, set()).add(key_of(value))
        tests, key = {at: keys for at, keys in allowed.items() if "*" not in keys}, cache(key_of)

        def is_kept(row: Row) -> bool:
            for at, keys in tests.items():
                if at < len(row[1]) and key(row[1][at]) not in keys:  # a short row is refused later
                    self._unwanted[f"{self.names.cells[at]}={row[1][at]}"] += 1
                    return False
            return True

        if tests and self.head:
            self._rest = filter(is_kept, chain(self.head, self._rest))
            self.head = list(islice(self._rest, HEAD_ROWS))
            self.sample = [cells for _, cells in self.head]
            if not self.head:
                wanted = listed(map("=".join, where))
                raise ValueError(f"no row has {wanted}. The rows have {listed(self._unwanted)}.")
        return list(allowed)

    def read(self, places: Iterable[int], progress: Callable[[str], None]) -> None:
        if not self.head:
            raise ValueError("there is a header, but no rows under it. Add one row for each case.")
        self._kept = {place: [] for place in ([0, *places] if self.has_row_names else places)}
        rows, width, spread, step = chain(self.head, self._rest), len(self.names.cells), [], 1
        while batch := list(islice(rows, BATCH_ROWS)):
            for row in [row for row in batch if len(row[1]) != width]:
                self._even_out(row)
            lines, cells = zip(*batch, strict=True)
            self.lines.extend(lines)
            for place, parts in self._kept.items():  # joined, they take a quarter of the memory
                parts.append("\0".join(map(itemgetter(place), cells)))
            self.tail = [*self.tail, *batch[-5:]][-5:]
            if len(self.lines) // BATCH_ROWS % step == 0:
                spread.append(cells[-1])
                if len(spread) > SAMPLE_ROWS:
                    spread, step = spread[::2], 2 * step
            refuse_too_many("rows", len(self.lines))
            if len(self.lines) % ROWS_PER_UPDATE == 0:
                progress(f"Reading: {len(self.lines):,} rows")
        self.sample += spread
        if self.has_row_names and len(set(self.column(0).cells)) < len(self.lines):
            raise self._ragged(self.head[0], width - 1)
        self._note_what_was_skipped()

    def column(self, place: int) -> Column:
        cells = "\0".join(self._kept[place]).split("\0")
        return Column(self.names.cells[place], cells, self.lines, self.file, self.sheet.empty)

    def sampled(self, place: int, rows: int | None = None) -> list[str]:
        return [cells[place].strip() if place < len(cells) else "" for cells in self.sample[:rows]]

    @cached_property
    def is_european(self) -> bool:
        """Whether it has semicolons, or decimal commas in a column read or among the first."""
        places = {*self._kept, *range(min(50, len(self.names.cells)))}
        has_commas = any(shows_decimal_commas(self.sampled(place)) for place in places)
        return self.sheet.separator == ";" or bool(self.sheet.separator and has_commas)

    def _filled(self, rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            cells = row[1]
            if (cells and cells[-1][-1:].isalnum()) or not _is_empty(cells):  # the first is quick
                yield row
            else:
                self._empty_lines.append(row[0])

    def _even_out(self, row: Row) -> None:
        """Only blank cells at a row's end may be too many, and only unnamed ones too few."""
        cells, named = row[1], self._named_width
        if len(cells) < named or not all_blank(cells[named:]):
            raise self._ragged(row, named if len(cells) < named else len(self.names.cells))
        cells.extend([""] * (len(self.names.cells) - len(cells)))

    def _ragged(self, row: Row, width: int) -> ValueError:
        (line, cells), separator = row, self.sheet.separator or ""
        if len(cells) < width:
            name = quoted(self.names.cells[len(cells)])
            fix = f"Nothing is under column {name}: complete the row, or delete it."
        elif separator == ",":
            fix = "Put quotes around any cell that holds a comma, such as a decimal comma."
        else:
            fix = "Give every column a name, and quote any cell that holds the separator."
        return ValueError(
            f"line {line} has {counted(len(cells), 'cell')}, but the header has {width}: "
            f"{quoted(separator.join(cells))}. {fix}"
        )

    def _note_what_was_skipped(self) -> None:
        if self.titles:
            lines, start = counted(len(self.titles), "line"), tidy(" ".join(self.titles[0][1]))
            self.notes.append(f"Skipped {lines} above the header, from {quoted(start)}.")
        if unwanted := self._unwanted:
            self.notes.append(
                f"Skipped {counted(unwanted.total(), 'row')} with {listed(unwanted)}."
            )
        if empty := self._empty_lines:
            rows = counted(len(empty), "empty row")
            cells = "" if self.sheet.separator else f" Each cell there is {self.sheet.empty}."
            self.notes.append(f"Skipped {rows}, starting at line {empty[0]}.{cells}")


def _is_empty(cells: list[str]) -> bool:
    """Or only drawn: a rule under a header, or a code fence."""
    return all(RULE.fullmatch(tidy(cell)) for cell in cells if cell)


def _has_row_names(body: list[Row], width: int, separator: str | None) -> bool:
    """R's write.table gives each row a name, and the header no cell for it."""
    if separator is None or not body or any(len(cells) != width + 1 for _, cells in body):
        return False
    if not all(cells[-1].strip() for _, cells in body):
        return False
    # With commas, the extra cell could also be the second half of a number such as 0,5.
    numbered = [cells[0] for _, cells in body] == [str(row + 1) for row in range(len(body))]
    has_points = any(re.fullmatch(r"-?\d*\.\d+", cell) for _, cells in body for cell in cells)
    return separator != "," or numbered or has_points
