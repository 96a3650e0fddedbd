"""Finding the header among a file's first rows, and a column in it by its name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from mlevalkit_review.files.cells import Row, all_blank, tidy

HEAD_ROWS = 200  # the header must lie among this many rows
TRUTH_NAMES = (
    "label labels y_true actual truth true target y class outcome observed gold y_test "
    "true_label true_class actual_label actual_class ground_truth"
)
SCORE_NAMES = (
    "score scores y_score prob probs proba probability y_prob y_proba y_pred_proba y_pred_prob "
    "pred_prob pred_proba predicted_prob predicted_probability"
)
PREDICTION_NAMES = (
    "prediction predictions predicted pred y_pred y_hat pred_label predicted_label predicted_class"
)
CONFIDENCE_NAMES = "prediction_score confidence conf prediction"
NUMERIC = re.compile(r"[-+]?[.,]?\d[-+\d.,e%]*")


class Names:
    """A row's cells, read as the names of columns."""

    def __init__(self, cells: list[str]) -> None:
        self.cells = cells
        self.plain = squeezed("\0".join(cells)).split("\0")  # at one go, as a row may be very wide

    def usual(self, usual_names: str) -> list[int]:
        usual = set(usual_names.replace("_", "").split())
        return [place for place, name in enumerate(self.plain) if name in usual]

    def called(self, given: str) -> list[int]:
        """An exact match if there is one, so that `Score` and `score` can be told apart."""
        loose = squeezed(given)
        near = [at for at, name in enumerate(self.plain) if name == loose and self.cells[at]]
        for form in (tidy, lambda name: tidy(name).casefold()):
            if places := [at for at in near if form(self.cells[at]) == form(given)]:
                return places
        return near

    def matching(self, given: str) -> list[int]:
        """As `called`, but a * stands for any text."""
        start, star, end = given.casefold().partition("*")
        return self.called(given) or [
            at
            for at, name in enumerate(map(str.casefold, self.cells))
            if star and name.startswith(start) and name.endswith(end)
        ]


def squeezed(name: str) -> str:
    return re.sub(r"[\s_.\-]", "", tidy(name).casefold())


@dataclass(frozen=True)
class Wanted:
    """The columns that the user named. The others are looked for under their usual names.

    `others` holds the further columns, by option. `needs` is what this file must hold.
    """

    task: str
    truth: str | None
    scores: tuple[str, ...]
    probabilities: tuple[str, ...] = ()
    others: Mapping[str, str] = field(default_factory=dict)
    needs: tuple[str, ...] = ("truth", "score")

    def truth_among(self, names: Names) -> list[int]:
        return names.usual(TRUTH_NAMES) if self.truth is None else names.called(self.truth)

    def scores_among(self, names: Names) -> list[int]:
        if given := self.scores or self.probabilities:
            return names.matching(given[0]) or names.matching(given[-1])
        scores, predictions = names.usual(SCORE_NAMES), names.usual(PREDICTION_NAMES)
        if "confidence_in" in self.others:
            return scores or names.usual(CONFIDENCE_NAMES)
        return (scores or predictions) if self.task == "binary" else (predictions or scores)

    def known_names(self, cells: list[str]) -> int:
        """How many these cells name, of the truth, the scores and the id to join on."""
        names = Names(cells)
        return (
            ("truth" in self.needs and bool(self.truth_among(names)))
            + ("score" in self.needs and bool(self.scores_among(names)))
            + ("on" in self.others and bool(names.called(self.others["on"])))
        )


class Fit(NamedTuple):
    """How much some rows look like the table that is wanted. Greater is better."""

    known_names: int
    even_rows: int  # as wide as the header, or one wider


def fit_of(rows: list[Row], wanted: Wanted) -> Fit:
    rows = [row for row in rows if not all_blank(row[1])]
    if not rows:
        return Fit(0, 0)
    at = header_position(rows, wanted)
    header = rows[at][1]
    is_one_column = at and len(rows[at - 1][1]) == 1 and NUMERIC.fullmatch("".join(header))
    if len(header) < 2 or is_one_column:  # whose decimal commas are no separators
        return Fit(0, 0)
    even = sum(len(cells) - len(header) in (0, 1) for _, cells in rows[at:])
    return Fit(wanted.known_names(header), even)


def header_position(rows: list[Row], wanted: Wanted) -> int:
    """The first row that names two columns. Failing that, the first that is as full as most."""
    for at, (_, cells) in enumerate(rows):
        if wanted.known_names(cells) >= 2:
            return at
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows]
    usual = max(set(filled), key=lambda count: (filled.count(count), count))
    at = next(at for at, count in enumerate(filled) if count >= max(usual - 1, min(usual, 2)))
    is_a_case = any(NUMERIC.fullmatch(cell.strip()) for cell in rows[at][1])
    if at and is_a_case and (filled[at - 1] > 1 or wanted.known_names(rows[at - 1][1])):
        return at - 1  # a header with blank names, or over numbers with decimal commas
    return at
