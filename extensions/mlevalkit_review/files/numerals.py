"""Numbers as people write them. A column keeps to one format, and ambiguity is an error."""

import re
from contextlib import suppress

import numpy as np

from mlevalkit.support.inputs import Array
from mlevalkit_review.files.cells import Column, flag, tidy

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
    return _misfit(NUMBER[","], text) is None and _misfit(NUMBER["."], text) is not None


def read_numerals(column: Column, european: bool, decimal: str | None, hint: str) -> Array:
    """A column as floats. `hint` is for a user whose column holds no numbers at all.

    A `european` file has semicolons, or decimal commas somewhere: its 1.234 may be thousands.
    """
    # The cells are searched as one text with a line for each, which is several times quicker.
    text = "\n".join(column.cells)
    is_tidy = re.fullmatch(r"[-+.,%0-9e\n]*", text) and text.count("\n") < len(column.cells)
    if is_tidy and not european and decimal != ",":
        with suppress(ValueError):  # plain numbers, the usual case, leave nothing to work out
            return np.array(column.cells, dtype=np.float64)
    if not is_tidy:
        # Stripping is quicker than `tidy`, and is all that a line of ASCII needs.
        tidied = (c.strip() if c.isascii() and "\n" not in c else tidy(c) for c in column.cells)
        text = "\n".join(tidied).translate(PLAIN_SIGNS).lower().replace(" %", "%")
    marks = [each for each in decimal or ".," if _misfit(NUMBER[each], text) is None]
    if not marks:
        raise _not_numbers(column, text, decimal or ".,", hint)
    if not decimal:
        may_group = len(marks) == 2 and european and "," not in text
        _refuse_doubt(column, text, "." if may_group else OTHER_MARK[marks[0]])
    if 0 < (percentages := text.count("%")) < len(column.cells):
        usual, odd = (
            (".*%", "is not") if 2 * percentages > len(column.cells) else (".*[^%\n]", "is")
        )
        row = _misfit(usual, text) or 0
        problem = f"{odd} a percentage, unlike other cells. Write them all in the same way."
        raise column.cell_error(row, problem)
    plain = re.sub(f"[{OTHER_MARK[marks[0]]} '’]", "", text).replace(",", ".")
    # Moving the point in the text gives exactly the float that 0.123 would. Dividing may not.
    plain = re.sub(r"e([-+]?\d+)%", lambda power: f"e{int(power[1]) - 2}", plain)
    return np.array(plain.replace("%", "e-2").split("\n"), dtype=np.float64)


def finite(column: Column, values: Array) -> Array:
    column.refuse(np.isinf(values), "is infinite. Correct it.")
    return values


def _misfit(pattern: str, text: str) -> int | None:
    """The first row that does not fit the pattern."""
    found = re.search(rf"\n(?!(?:{pattern})\n|\Z)", f"\n{text}\n")
    return text.count("\n", 0, found.start()) if found else None


def _refuse_doubt(column: Column, text: str, mark: str) -> None:
    """`mark` could group thousands here. A cell such as 1,234.5 or 1,234,567 shows that it does."""
    found = mark in text and re.search(COULD_BE_THOUSANDS.replace("MARK", mark), text)
    if found and not re.search(rf"[{mark}]\d{{3}}[.,]", text):
        fix = f"Give the decimal mark, '.' or ',', with {flag('decimal')}."
        row = text.count("\n", 0, found.start())
        raise column.cell_error(row, f"could be a decimal or a number of thousands.\n{fix}")


def _not_numbers(column: Column, text: str, marks: str, hint: str) -> ValueError:
    row = _misfit("|".join(NUMBER.values()), text)
    if row is None:
        row = max(_misfit(NUMBER[mark], text) or 0 for mark in marks)
        problem = "does not have the column's decimal mark. Use either points or commas throughout."
        return column.cell_error(row, problem)
    if not tidy(column.cells[row]):
        return column.empty_error()
    fix = "Correct it, or delete its row." if re.search(r"\d", text) else hint
    return column.cell_error(row, f"is not a number. {fix}")
