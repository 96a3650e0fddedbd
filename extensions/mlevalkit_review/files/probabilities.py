"""A probability for each class: which column is which class's, and do they add up?"""

import re
from collections.abc import Iterator, Sequence

from mlevalkit.measures.probabilities import WHY_NOT_ONE, rows_not_adding_up
from mlevalkit.support.inputs import Array
from mlevalkit_review.files.cells import flag, listed, shared_start, tidy
from mlevalkit_review.files.classes import key_of, merge_yes_and_no

ROW_SUM_SLACK = 0.0005  # for each column: what rounding to three decimals can lose


def classes_of_columns(names: list[str], labels: list[str], given: Sequence[str]) -> list[str]:
    """Each column's class: one of the truth's sorted `labels`, or else one that never occurs."""
    if given and len(given) != len(names):
        raise ValueError(
            f"there are {len(names)} columns of probabilities, but {flag('classes')} names "
            f"{len(given)}. Give one class for each column."
        )
    lacking = set(labels)
    for parts in [list(given)] if given else _differing_parts(names):
        for form in (tidy, _loosely, _as_yes_or_no):
            label_of = {form(label): label for label in labels}
            classes = [label_of.get(form(part), part) for part in parts]
            lacking = min(lacking, set(labels) - set(classes), key=len)
            if set(labels) <= set(classes) and len(set(classes)) == len(classes):
                return classes
    if not given and lacking == set(labels) and len(names) == len(labels):
        # One side holds only codes, so there is only scikit-learn's order to go by.
        if all(re.fullmatch(r"-?\d+", label) for label in labels):
            return labels
        for parts in _differing_parts(names):
            if sorted(parts) == sorted(map(str, range(len(labels)))):
                return [labels[int(part)] for part in parts]
    raise ValueError(
        f"the truth holds {listed(sorted(lacking) or labels)}, and it is not clear which of "
        f"{listed(given or names)} is for which class.\nGive a column for each class, of zeros if "
        f"it is never predicted, and name their classes in that order with {flag('classes')}."
    )


def _differing_parts(names: list[str]) -> Iterator[list[str]]:
    """The names less what all start and end with, from the most that can be cut to nothing."""
    start = len(shared_start(names).rstrip("0123456789"))
    end = len(shared_start([name[::-1] for name in names]).rstrip("0123456789"))
    for before in range(min(start, 80), -1, -1):
        for after in range(min(end, 20), -1, -1):
            yield [name[before : len(name) - after] for name in names]


def _loosely(label: str) -> str:
    return re.sub(r"(?<=\D)[\s_.\-]|[\s_.\-](?=\D)", "", key_of(label))


def _as_yes_or_no(label: str) -> str:
    return merge_yes_and_no({key_of(label)})[key_of(label)]


def add_up_rows(table: Array, lines: Sequence[int], notes: list[str]) -> None:
    """Refuse a row that is further from 1 than rounding explains, and scale those that it does."""
    sums, width = table.sum(axis=1), table.shape[1]
    if (wrong := rows_not_adding_up(table)).any():
        row = int(wrong.argmax())
        raise ValueError(
            f"line {lines[row]}: the probabilities add up to {sums[row]:.4g}, not 1. {WHY_NOT_ONE}"
        )
    if (rounded := abs(sums - 1) > ROW_SUM_SLACK * width).any():
        table[rounded] /= sums[rounded, None]
        notes.append(
            f"In {rounded.sum():,} rows, rounded probabilities were scaled to add up to 1."
        )
