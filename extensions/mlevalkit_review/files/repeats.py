"""An id that repeats shows that the rows are not separate cases."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from mlevalkit_review.files.cells import flag, quoted
from mlevalkit_review.files.predictions import Predictions
from mlevalkit_review.files.table import Table

ID_NAME = re.compile(r"(?i:(^|[\W_])(uu)?(id|idx|index)|^\W?row(index)?)$|[a-z](Id|ID)$")
NOT_OF_A_CASE = re.compile(r"(?i)fold|model|run|class|label|split|config|prompt|pred")
MOST_CATEGORIES = 10  # with so few values, each used often, an id is that of a site or a batch


def names_a_case(name: str) -> bool:
    return bool(ID_NAME.search(name)) and not NOT_OF_A_CASE.search(name)


def id_columns(table: Table) -> list[int]:
    return [at for at, name in enumerate(table.names.cells) if names_a_case(name)][:3]


def repeat(ids: list[str]) -> bool:
    counts = Counter(filter(None, ids))
    return min(MOST_CATEGORIES, max(counts.values(), default=0)) < len(counts) < counts.total()


def with_repeats_as_subjects(data: Predictions, ids: dict[str, list[str]]) -> Predictions:
    """`data`, with the id that repeats most as its subjects, unless it has subjects."""
    if data.subjects is not None or not (found := [name for name in ids if repeat(ids[name])]):
        return data
    name = min(found, key=lambda name: len(set(ids[name])))
    subjects = np.array([cell or row for row, cell in enumerate(ids[name])], dtype=object)
    note = (
        f"{quoted(name)} repeats, so the rows of each id were taken to be one subject's. To name "
        f"another column, give {flag('subject')}."
    )
    columns = data.columns | {"subject": name}
    return replace(data, subjects=subjects, columns=columns, notes=(*data.notes, note))
