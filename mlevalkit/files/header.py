"""Finding the header among a file's first rows, and the wanted columns in it."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from mlevalkit.files.cells import Row, all_blank, flag, listed, quoted, tidy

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


@dataclass(frozen=True)
class Wanted:
    """The columns that the user named. The others are looked for under their usual names."""

    truth: str | None
    scores: tuple[str, ...]
    by: str | None
    task: str

    def truth_among(self, names: list[str]) -> list[int]:
        return _usual(TRUTH_NAMES, names) if self.truth is None else _named(self.truth, names)

    def scores_among(self, names: list[str]) -> list[int]:
        if self.scores:
            return [place for name in self.scores for place in _named(name, names)]
        scores, predictions = _usual(SCORE_NAMES, names), _usual(PREDICTION_NAMES, names)
        return (scores or predictions) if self.task == "binary" else (predictions or scores)

    def known_names(self, cells: list[str]) -> int:
        """2 if these cells name both a truth and a score column, 1 if one of them, else 0."""
        return bool(self.truth_among(cells)) + bool(self.scores_among(cells))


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
    if len(header) < 2:
        return Fit(0, 0)
    even = sum(len(cells) - len(header) in (0, 1) for _, cells in rows[at:])
    return Fit(wanted.known_names(header), even)


def header_position(rows: list[Row], wanted: Wanted) -> int:
    """The first row that names both columns. Failing that, the first that is as full as most."""
    for at, (_, cells) in enumerate(rows):
        if wanted.known_names(cells) == 2:
            return at
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows]
    usual = max(set(filled), key=lambda count: (filled.count(count), count))
    return next(at for at, count in enumerate(filled) if count >= max(usual - 1, min(usual, 2)))


def choose_columns(names: list[str], wanted: Wanted) -> tuple[int, list[int], int | None]:
    """The places of the truth, the scores and the subgroup."""
    if all(re.fullmatch(r"[-+\d.,e%]*", name) for name in names) and not wanted.truth:
        raise ValueError("there is no header. Add a first row of names, such as: label,score")
    truth = _only(wanted.truth_among(names), names, "truth", wanted.truth)
    if wanted.scores:
        scores = [_only(_named(name, names), names, "score", name) for name in wanted.scores]
    else:
        others = [place for place in wanted.scores_among(names) if place != truth]
        scores = [_only(others, names, "score", None)]
    if truth in scores:
        raise ValueError(f"{quoted(names[truth])} cannot be both the truth and a score.")
    if len(set(scores)) < len(scores):
        raise ValueError("the same score column is named twice. Name each one once.")
    by = None if wanted.by is None else _only(_named(wanted.by, names), names, "by", wanted.by)
    return truth, scores, by


def _only(places: list[int], names: list[str], option: str, given: str | None) -> int:
    if len(places) == 1:
        return places[0]
    found = [names[place] for place in places]
    if len(set(found)) < len(found):
        numbers = " and ".join(str(place + 1) for place in places)
        raise ValueError(f"columns {numbers} have the same name: {listed(found)}. Rename one.")
    what = "the truth" if option == "truth" else "the predictions"
    if found:
        problem = f"any of {listed(found)} could hold {what}"
    elif given is None:
        problem = f"no column's name says that it holds {what}"
    else:
        problem = f"there is no column {quoted(given)}"
    columns = listed(filter(None, names), most=30)
    raise ValueError(f"{problem}. The columns are {columns}. Choose with {flag(option)}.")


def _plain(name: str) -> str:
    return re.sub(r"[\s_.\-]", "", tidy(name).casefold())


def _usual(usual_names: str, names: list[str]) -> list[int]:
    usual = usual_names.replace("_", "").split()
    return [place for place, name in enumerate(names) if _plain(name) in usual]


def _named(given: str, names: list[str]) -> list[int]:
    """An exact match if there is one, so that `Score` and `score` can be told apart."""
    for form in (tidy, lambda name: tidy(name).casefold(), _plain):
        if places := [at for at, name in enumerate(names) if name and form(name) == form(given)]:
            return places
    return []
