"""Numbers as people write them. One column has one way of writing, and doubt is an error."""

import re
from contextlib import suppress
from decimal import Decimal

import numpy as np

from mlevalkit.files.cells import Column, flag, quoted, tidy
from mlevalkit.support.inputs import Array

OTHER_MARK = {".": ",", ",": "."}
# The typeset minus, and the wide digits and signs of East Asian keyboards.
PLAIN_SIGNS = {0x2212: "-"} | {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF1A)}
COULD_BE_THOUSANDS = r"(?m)^[-+]?[1-9]\d{0,2}[MARK]\d{3}%?$"


def _number_pattern(mark: str) -> str:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{OTHER_MARK[mark]} '’][0-9]{{3}})+)"
    digits = rf"(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
    return rf"[-+]?(?:{digits}(?:e[-+]?[0-9]{{1,3}})?%?|inf|infinity)"


NUMBER = {mark: _number_pattern(mark) for mark in OTHER_MARK}


def shows_decimal_commas(cells: list[str]) -> bool:
    """Whether these are numbers that can only be read with a decimal comma."""
    text = "\n".join(filter(None, cells))
    fits = {mark: "," in text and _first_that_is_not(NUMBER[mark], text) is None for mark in NUMBER}
    return fits[","] and not fits["."]


def read_numerals(column: Column, european: bool, decimal: str | None, hint: str) -> Array:
    """A column as floats. `hint` is for a user whose column holds no numbers at all.

    A `european` file has semicolons, or decimal commas somewhere: its 1.234 may be thousands.
    """
    # The cells are searched as one text with a line for each, which is several times quicker.
    text = "\n".join(column.cells)
    if not european and decimal != "," and _has_only(b"", text):
        with suppress(ValueError):  # plain numbers, the usual case, leave nothing to work out
            return _floats(column.cells)
    if not _has_only(b",%", text) or text.count("\n") >= len(column.cells):
        tidied = (cell.strip() if cell.isascii() else tidy(cell) for cell in column.cells)
        text = "\n".join(cell.replace("\n", "?") for cell in tidied)
        text = text.translate(PLAIN_SIGNS).lower().replace(" %", "%")
    mark = _decimal_mark(column, text, european, decimal, hint)
    _refuse_some_percentages(column, text)
    for grouping in f"{OTHER_MARK[mark]} '’":
        text = text.replace(grouping, "")
    text = text.replace(",", ".")
    if "%" in text and "e" in text:
        return np.array([float(Decimal(cell[:-1]) / 100) for cell in text.split("\n")])
    # Moving the point in the text gives exactly the float that 0.123 would. Dividing may not.
    return _floats(text.replace("%", "e-2").split("\n"))


def _has_only(more_signs: bytes, text: str) -> bool:
    return not text.encode("ascii", "replace").translate(None, b"0123456789+-.e\n" + more_signs)


def _floats(cells: list[str]) -> Array:
    return np.fromiter(map(float, cells), np.float64, len(cells))


def _first(pattern: str, text: str) -> int | None:
    """The row of the first match."""
    found = re.search(pattern, text)
    return text.count("\n", 0, found.start()) if found else None


def _first_that_is_not(pattern: str, text: str) -> int | None:
    return _first(rf"\n(?!(?:{pattern})\n|\Z)", f"\n{text}\n")


def _decimal_mark(column: Column, text: str, european: bool, decimal: str | None, hint: str) -> str:
    marks = [decimal] if decimal else [".", ","] if "," in text or "." in text else ["."]
    misfits = {mark: _first_that_is_not(NUMBER[mark], text) for mark in marks}
    fitting = [mark for mark in marks if misfits[mark] is None]
    if not fitting:
        raise _not_numbers(column, text, misfits, hint)
    if decimal:
        return decimal
    mark = fitting[0]
    doubtful = OTHER_MARK[mark]
    if len(fitting) == 2 and "," not in text and european:
        doubtful = "."
    if doubtful in text:
        row = _first(COULD_BE_THOUSANDS.replace("MARK", doubtful), text)
        shows_grouping = re.search(rf"[{doubtful}]\d{{3}}[.,]", text)
        if row is not None and not shows_grouping:
            raise column.error(
                row,
                f"{quoted(column.cells[row])} could be a decimal or a number of thousands.\n"
                f"Give the decimal mark, '.' or ',', with {flag('decimal')}.",
            )
    return mark


def _not_numbers(
    column: Column, text: str, misfits: dict[str, int | None], hint: str
) -> ValueError:
    row = _first_that_is_not("|".join(NUMBER.values()), text)
    if row is None:
        row = max(row or 0 for row in misfits.values())
        return column.error(
            row,
            f"{quoted(column.cells[row])} does not have the column's decimal mark. "
            "Use either points or commas throughout.",
        )
    cell = column.cells[row]
    if not tidy(cell):
        return column.empty_error()
    fix = "Correct it, or delete its row." if re.search(r"\d", text) else hint
    return column.error(row, f"{quoted(cell)} is not a number. {fix}")


def _refuse_some_percentages(column: Column, text: str) -> None:
    percentages = text.count("%")
    if 0 < percentages < len(column.cells):
        mostly = 2 * percentages > len(column.cells)
        row = (_first(r"[^%\n](\n|\Z)", text) if mostly else _first("%", text)) or 0
        raise column.error(
            row,
            f"{quoted(column.cells[row])} is {'not ' * mostly}a percentage, unlike other cells "
            "of the column. Write them all in the same way.",
        )
