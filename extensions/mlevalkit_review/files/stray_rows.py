"""Rows that are not what they pass for: a total, a second header, a case above the header."""

import re

import numpy as np

from mlevalkit.support.inputs import Array
from mlevalkit_review.files.cells import Column, quoted, tidy
from mlevalkit_review.files.header import NUMERIC
from mlevalkit_review.files.table import Table

SUMMARY_WORD = re.compile(r"(grand |sub)?(totals?|sum|mean|average|avg|median|count|overall):?")
PROSE = ("text", "word", "review", "sentence", "comment")  # there, "Average" is a review


def refuse_stray_rows(table: Table, places: list[int]) -> None:
    """`places` are those of the columns read, with the truth and the first score in front."""
    for line, cells in table.titles:
        if all(_looks_like_data(table, cells, place) for place in places[:2]):
            raise ValueError(
                f"line {line} looks like a case, but is above the header. Move it below the header."
            )
    first, second = table.column(places[0]), table.column(places[:2][-1])
    if first.name in first.cells and len(places) > 1:
        row = first.cells.index(first.name)
        if tidy(second.cells[row]) == second.name:
            raise first.error(row, "the header is repeated here. Delete that line.")
    for line, cells in table.head[:1]:
        if _is_more_header(table, cells):
            raise ValueError(
                f"line {line} has words where the other rows have numbers, so it looks like more "
                "of the header. Delete that line."
            )
    for line, cells in table.tail:
        word = next(cell for cell in cells if tidy(cell))
        if SUMMARY_WORD.fullmatch(tidy(word).casefold()):
            elsewhere = any(word in other for at, other in table.head + table.tail if at != line)
            uses = sum(table.column(place).cells.count(word) for place in places)
            if not elsewhere and uses < 2 and table.names.plain[cells.index(word)] not in PROSE:
                raise ValueError(
                    f"line {line} starts with {quoted(word)}, so it looks like a summary and "
                    "not a case. Delete that row, or rename it if it is a case."
                )


def _looks_like_data(table: Table, cells: list[str], place: int) -> bool:
    cell = "".join(cells[place : place + 1]).strip()
    return bool(cell and (cell in table.sampled(place) or re.fullmatch(r"-?[\d.,]+%?", cell)))


def _is_more_header(table: Table, cells: list[str]) -> bool:
    """A row of types or units would pass for a case of a class of its own."""
    below = [(cell, table.sampled(at, 20)[3:]) for at, cell in enumerate(cells[:100])]
    over_numbers = [c for c, rest in below if len(rest) > 2 and all(map(NUMERIC.fullmatch, rest))]
    is_word = [re.search(r"^\W*[^\W\d]{3}", cell) for cell in over_numbers]
    return bool(is_word) and all(is_word) and not any(cell in rest for cell, rest in below if cell)


def refuse_row_of_totals(column: Column, truth: Array, predicted: Array, means: bool) -> None:
    """Arithmetic shows a row of sums or means in any language, and with no label at all."""
    both, count = np.column_stack([truth, predicted]).astype(np.float64), len(truth)
    for row in [*range(max(1, count - 5), count), 0]:
        here, others = both[row], both[:row] if row else both[1:]
        # A few small whole numbers can add up by chance, above all if both columns are alike.
        if np.count_nonzero(others[:, 0]) < (5 if here[0] == here[1] else 3):
            continue
        with np.errstate(over="ignore", invalid="ignore"):
            total, spread = others.sum(axis=0), others.std(axis=0)
            # Beneath subtotals, a grand total is half of all that stands above it.
            adds_up = any(np.allclose(here * times, total, rtol=3e-4, atol=0) for times in (1, 2))
            is_sum = adds_up and abs(here[0]) > abs(others[:, 0]).max()
            is_mean = (abs(here - total / len(others)) < spread / 500).all()
        if is_sum or (means and is_mean and len(others) >= 10 and here[0] not in others[:, 0]):
            what = f"{'sum' if is_sum else 'mean'} of the rows {'above' if row else 'below'}"
            fix = "A summary is not a case, so delete that row."
            raise column.cell_error(row, f"is the {what}, and so is the prediction. {fix}")
