"""Labels as people write them: any letter case, stray spaces, 1.0 for 1, yes and TRUE."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from mlevalkit.support.inputs import Array
from mlevalkit_review.files.cells import Column, flag, listed, quoted, tidy

# Excel writes TRUE and FALSE in its user's language.
YES = {"1", "yes", "true", "wahr", "vrai", "verdadero", "vero", "waar"}
NO = {"0", "-1", "no", "false", "falsch", "faux", "falso", "onwaar"}
INITIALS = [{"y": "yes", "n": "no"}, {"t": "true", "f": "false"}]
SIDES = {"positive": "yes", "negative": "no"}
MAY_MEAN_MISSING = {"na", "n/a", "n.a.", "nan", "none", "null", "<na>", "missing", "?", "-", "."}
ALWAYS_MISSING = re.compile(r"|#(n/a|nv|[a-z/0]+[!?])|\d+:\?")  # a spreadsheet's error; Weka's 1:?
NUMERAL = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?%?")


def key_of(cell: str) -> str:
    """What all the spellings of one label have in common."""
    text = tidy(cell).casefold().replace("−", "-")
    if whole := re.fullmatch(r"([-+]?(?:0|[1-9][0-9]{0,17}))(?:\.0+(?:e\+00)?|,00?)?", text):
        return str(int(whole[1]))
    return text


class Labels:
    """The labels of some columns, each under its key, from the commonest to the rarest."""

    def __init__(self, columns: list[Column], keep_case: bool | None, notes: list[str]) -> None:
        """With `keep_case` None, letter case is ignored unless it may tell classes apart."""
        self.columns, self.notes = columns, notes
        spellings: Counter[str] = Counter()
        for column in columns:
            spellings.update(column.cells)
        self.keys = {cell: key_of(cell) for cell in spellings}
        self._settle_letter_case(keep_case)
        self.counts: Counter[str] = Counter()
        self.names: dict[str, str] = {}
        for cell, count in spellings.most_common():
            key = self.keys[cell]
            self.counts[key] += count
            self.names.setdefault(key, key if NUMERAL.fullmatch(key) else tidy(cell))

    def _settle_letter_case(self, keep_case: bool | None) -> None:
        forms = defaultdict(set)
        for cell, key in self.keys.items():
            if not NUMERAL.fullmatch(key):
                forms[key].add(tidy(cell))
        mixed = {key: sorted(forms[key]) for key in sorted(forms) if len(forms[key]) > 1}
        used = [set(map(tidy, set(column.cells))) for column in self.columns] if mixed else []
        for key, each in mixed.items() if keep_case is None else ():
            # Letters and codes often differ only so. Words do if both sides use both spellings.
            if sum(len(cells.intersection(each)) > 1 for cells in used) > (len(key) > 2):
                raise ValueError(
                    f"{listed(each)} may be one class or several.\nGive {flag('keep_case')} to "
                    "keep them apart, or --ignore-case (keep_case=False in Python) to merge them."
                )
        if keep_case:
            self.keys |= {cell: tidy(cell) for cell, key in self.keys.items() if key in mixed}
        elif mixed:
            merged = listed(" = ".join(each) for each in mixed.values())
            self.notes.append(
                f"Spellings that differ only in letter case were merged: {merged}. "
                f"To keep them apart, give {flag('keep_case')}."
            )

    def error(self, keys: set[str], problem: str) -> ValueError:
        """An error about the first cell that holds one of `keys`."""
        for column in self.columns:
            for row, cell in enumerate(column.cells):
                if self.keys[cell] in keys:
                    if not self.keys[cell]:
                        return column.empty_error()
                    return column.cell_error(row, problem)
        raise AssertionError(keys)

    def translated(self, meaning: Mapping[str, Any], dtype: Any) -> list[Array]:
        of_cell = {cell: meaning[key] for cell, key in self.keys.items()}
        return [np.fromiter(map(of_cell.get, c.cells), dtype, len(c.cells)) for c in self.columns]

    def refuse_missing(self, two_classes: bool) -> None:
        """NA or None is a class only where it can hardly be anything else, and then is noted."""
        missing = {key for key in self.counts if ALWAYS_MISSING.fullmatch(key)}
        doubtful = MAY_MEAN_MISSING & set(self.counts)
        others = set(self.counts) - missing - doubtful
        if "+" in others:
            doubtful.discard("-")
        are_codes = all(key in YES | NO or NUMERAL.fullmatch(key) for key in others)
        if are_codes or (two_classes and len(others | doubtful) > 2):
            missing |= doubtful
        if missing:
            raise self.error(missing, "stands for a missing label. Fill it in, or delete its row.")
        for key in sorted(doubtful):
            name = quoted(self.names[key])
            self.notes.append(f"{name} was read as a class, not as a missing label.")


def read_two_classes(labels: Labels, positive: Any) -> tuple[list[Array], tuple[str, str]]:
    """Each column as 1 for positive and 0 for negative, and the names of those two classes."""
    labels.refuse_missing(two_classes=True)
    class_of = merge_yes_and_no(set(labels.counts))
    names: dict[str, str] = {}
    for key, _ in labels.counts.most_common():
        names.setdefault(class_of[key], labels.names[key])
    if len(names) > 2:
        raise _too_many_classes(labels)
    seen = listed(sorted(names.values()))
    if positive is None:
        if not set(names) <= {"yes", "no"}:
            raise ValueError(
                f"the labels are {seen}. Say which is positive, with {flag('positive')}."
            )
        chosen = "yes"
    else:
        key = str(positive) if str(positive) in class_of else key_of(str(positive))
        chosen = class_of.get(key) or merge_yes_and_no({key})[key]
        if chosen not in names:
            raise ValueError(
                f"no label is {quoted(str(positive))}: the labels are {seen}. "
                f"Give one of those with {flag('positive')}."
            )
    negative = next((name for each, name in names.items() if each != chosen), "negative")
    is_positive = {key: each == chosen for key, each in class_of.items()}
    return labels.translated(is_positive, np.int64), (names.get(chosen, "positive"), negative)


def merge_yes_and_no(keys: set[str]) -> dict[str, str]:
    """The class of each key: "yes" or "no" if all are ways to say those, or else itself."""
    spelled = {key: SIDES.get(key, key) for key in keys}
    for words in INITIALS:
        if keys <= {*words, *words.values()}:
            spelled = {key: words.get(key, key) for key in keys}
    if set(spelled.values()) <= YES | NO and not keys >= {"0", "-1"}:
        return {key: "yes" if word in YES else "no" for key, word in spelled.items()}
    return {key: key for key in keys}


def _too_many_classes(labels: Labels) -> ValueError:
    in_truth = Counter(labels.keys[cell] for cell in labels.columns[0].cells)
    ranked = sorted(labels.counts, key=lambda key: (key not in YES | NO, -in_truth[key]))
    two = listed(labels.names[key] for key in ranked[:2])
    if len(in_truth) <= 2:
        fix = "Write both columns' labels in the same way. For scores, leave out --task."
    elif len(ranked) > 20 and all(map(NUMERAL.fullmatch, ranked)):
        fix = "Check that --truth names the labels, or give --task regression."
    else:
        fix = "Correct it, or give --task multiclass if there are many classes."
    return labels.error(set(ranked[2:]), f"is a third label, after {two}.\n{fix}")


def read_many_classes(labels: Labels) -> list[Array]:
    """Each column's labels in one spelling: as integers if all are, and otherwise as text."""
    labels.refuse_missing(two_classes=False)
    in_truth = {labels.keys[cell] for cell in set(labels.columns[0].cells)}
    fractions = {key for key in labels.counts if NUMERAL.fullmatch(key) and re.search("[.,]", key)}
    if fractions - in_truth:
        raise labels.error(
            fractions - in_truth,
            "looks like a score. With many classes, this column must hold the predicted "
            f"label.\nFor a column for each class, give {flag('probability')}. For the confidence "
            f"in a predicted label, give {flag('confidence_in')}.",
        )
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", key) for key in labels.counts):
        return labels.translated({key: int(key) for key in labels.counts}, np.int64)
    return labels.translated(labels.names, object)


def read_ids(column: Column) -> list[str]:
    """Ids keep their letter case and their leading zeros, but 7.0 is 7."""
    ids = [
        cell if cell.isalnum() else re.sub(r"^(\d+)\.0+$", r"\1", tidy(cell))
        for cell in column.cells
    ]
    if "" in ids:
        raise column.empty_error()
    return ids
