"""Rows that are not separate cases of one test: one subject's, or of several parts or models."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from mlevalkit_review.files.cells import Column, flag, listed, quoted, tidy
from mlevalkit_review.files.predictions import Predictions
from mlevalkit_review.files.table import Table

ID_NAME = re.compile(r"(?i:(^|[\W_])(uu)?(id|idx|index)|^\W?row(index)?)$|[a-z](Id|ID)$")
# A bare "subject" is as often a topic.
PERSON = re.compile(r"(?i)(patient|subject(?=.)|participant|user|customer).?(id|n[or]|number)?")
NOT_OF_A_CASE = re.compile(r"(?i)fold|model|run|class|label|split|config|prompt|pred")
MOST_CATEGORIES = 10  # with so few values, each used often, an id is that of a site or a batch
UNSEEN = r"test|val|valid|validation|dev|eval|hold.?out|out.?of.?sample"
PART = re.compile(rf"(?i)(train|in.?sample|{UNSEEN})(ing)?(.?(set|data))?")
OF_A_PART = re.compile(r"split|part|partition|(sub|data)?set|datatype|(is)?(train|test)")
OF_A_MODEL = re.compile(
    r"(model|cl(assifier|f)|algo(rithm)?|learner|estimator|checkpoint)(name|id|type|version)?"
)
# These name a model only where the same cases appear under each of their values.
OF_A_TRY = re.compile(r"(method|config|prompt|run|system|setting|variant|epoch|seed)(name|id)?")
FOLD = re.compile(r"(?i)(fold.?)?\d+(\.0|\.rep\d+)?")
OF_A_FOLD = re.compile(r"(cv|k|test|outer)?fold(id|n[or]|number|idx|index)?|resample")
OF_A_ROW = re.compile(r"row(id)?|(row)?(idx|index)|(case|doc|example|item|question|sample)id")


def names_a_case(name: str) -> bool:
    return bool(ID_NAME.search(name) or PERSON.fullmatch(name)) and not NOT_OF_A_CASE.search(name)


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


def with_folds(data: Predictions, column: Column) -> Predictions:
    """Each fold's scores come from another model, so they are not ranked together."""
    names, folds = np.unique(column.cells, return_inverse=True)
    if len(names) < 2 or not all(map(FOLD.fullmatch, names)):
        return data
    whole = replace(data, places=np.arange(len(folds)))
    rows = np.split(folds.argsort(kind="stable"), np.bincount(folds).cumsum()[:-1])
    note = (
        f"{quoted(column.name)} names {len(names):,} folds. Areas are means over them, and models "
        f"are compared fold by fold. To pool them, give {flag('where', f'{column.name}=*')}."
    )
    parts, share = tuple(map(whole.take, rows)), 1 / len({n.partition(".")[0] for n in names})
    return replace(data, folds=parts, test_share=share, notes=(*data.notes, note))


def part_columns(table: Table) -> list[int]:
    """The columns that may say which part or model a row belongs to."""
    return [
        at
        for at, name in enumerate(table.names.plain[:1000])
        if any(kind.fullmatch(name) for kind in (OF_A_PART, OF_A_MODEL, OF_A_TRY, OF_A_FOLD))
        or all(map(PART.fullmatch, table.sampled(at)))
        or _tells_copies_apart(table, at)
    ]


def _tells_copies_apart(table: Table, place: int) -> bool:
    """A tuning grid has each case once for each value of a setting. A patient's visits are not."""
    values = table.sampled(place, len(table.head))
    for at in id_columns(table):
        ids = table.sampled(at, len(values))
        is_grid = 1 < len(set(values)) == max(Counter(ids).values(), default=0)
        if is_grid and len(set(zip(ids, values, strict=True))) == len(ids):
            return bool(OF_A_ROW.fullmatch(table.names.plain[at]))
    return False


def refuse_pooling(table: Table, places: list[int]) -> None:
    for at in places:
        column, name = table.column(at), table.names.plain[at]
        values = sorted({tidy(cell) for cell in set(column.cells)} - {""})
        if not 1 < len(values) <= len(column.cells) / 2:
            continue
        are_parts = any(map(PART.fullmatch, values)) or (
            len(values) == 2 and OF_A_PART.fullmatch(name)
        )
        are_tries = (OF_A_TRY.fullmatch(name) or _tells_copies_apart(table, at)) and any(
            repeat(table.column(each).cells) for each in id_columns(table)
        )
        if are_parts or are_tries or OF_A_MODEL.fullmatch(name):
            example = max(values, key=lambda v: ("test" in v.lower(), "train" not in v.lower(), v))
            raise ValueError(
                f"{quoted(column.name)} holds {listed(values, most=6)}, so the rows are of several "
                f"{'parts' if are_parts else 'models'}.\nChoose one, as in "
                f"{flag('where', f'{column.name}={example}')}. The value * keeps them all."
            )
