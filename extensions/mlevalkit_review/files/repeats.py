"""An id that repeats shows that the rows are not separate cases."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from mlevalkit_review.files.cells import quoted
from mlevalkit_review.files.table import Table

ID_NAME = re.compile(r"(?i:(^|[\W_])(uu)?(id|idx|index)|^\W?row(index)?)$|[a-z](Id|ID)$")
NOT_OF_A_CASE = re.compile(r"(?i)fold|model|run|class|label|split|config|prompt|pred")
MOST_CATEGORIES = 10  # with so few values, each used often, an id is that of a site or a batch


def names_a_case(name: str) -> bool:
    return bool(ID_NAME.search(name)) and not NOT_OF_A_CASE.search(name)


def id_columns(table: Table) -> list[int]:
    return [at for at, name in enumerate(table.names.cells) if names_a_case(name)][:3]


def about_repeats(name: str, ids: Sequence[Any]) -> str:
    """A sentence on how often the ids repeat, or nothing if they do not."""
    counts = Counter(ids)
    rows = len(ids) - counts.pop("", 0)
    if len(counts) == rows or len(counts) <= min(MOST_CATEGORIES, max(counts.values())):
        return ""
    ((example, times),) = counts.most_common(1)
    return (
        f"{quoted(name)} has only {len(counts):,} different values in {rows:,} rows. "
        f"For example, {quoted(str(example))} appears {times:,} times."
    )


def repeats_in(table: Table, used: list[int]) -> str:
    """`about_repeats` for a file, with any unused column that tells the repeated rows apart."""
    for at in id_columns(table):
        if not (text := about_repeats(table.names.cells[at], table.column(at).cells)):
            continue
        ids = table.sampled(at, len(table.head))
        most = max(Counter(ids).values())
        for other, name in enumerate(table.names.cells[:100]):
            values = table.sampled(other, len(table.head))
            is_apart = len(set(zip(ids, values, strict=True))) == len(ids)
            if other not in used and is_apart and 1 < len(set(values)) == most:
                return f"{text} The column {quoted(name)} tells those rows apart."
        return text
    return ""
