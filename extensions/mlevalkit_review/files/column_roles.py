"""Which column holds what. If that is unclear, an error names the option to give."""

from dataclasses import dataclass
from typing import NamedTuple

from mlevalkit_review.files.cells import FileFault, flag, listed, quoted
from mlevalkit_review.files.header import NUMERIC, Wanted
from mlevalkit_review.files.shapes import PREDICTED_LABEL_NAMES, shape_by_names
from mlevalkit_review.files.table import Table


class Place(NamedTuple):
    table: Table
    at: int

    @property
    def name(self) -> str:
        return self.table.names.cells[self.at]


@dataclass(frozen=True)
class Chosen:
    """`scores` are the models' columns, or one model's probabilities. `others` go by option."""

    truth: Place
    scores: list[Place]
    others: dict[str, Place]
    ids: list[Place]  # in the predictions and in the labels, if they are joined on one

    def within(self, table: Table) -> list[int]:
        places = [self.truth, *self.scores, *self.ids, *self.others.values()]
        return [place.at for place in places if place.table is table]


def choose_columns(wanted: Wanted, table: Table, labels: Table) -> Chosen:
    """`labels` holds the truth. It is `table` itself, unless there are two files."""
    for each in (table, labels):
        _refuse_no_header(each, wanted)
    others, ids = {}, []
    for option, name in wanted.others.items():
        if option == "on":
            ids = [only_column(each, name, option) for each in (table, labels)]
        else:
            homes = [labels, table] if option == "second_truth" else [table, labels]
            home = next((each for each in homes if each.names.called(name)), table)
            others[option] = only_column(home, name, option)
    taken = [*ids, *(others[o] for o in ("confidence_in", "second_truth") if o in others)]

    def unnamed(home: Table, found: list[int]) -> list[int]:
        """Those found by a usual name. With two files, the only column left will do."""
        found = [at for at in found if (home, at) not in taken]
        left = [at for at, name in enumerate(home.names.cells) if name and (home, at) not in taken]
        if not found and table is not labels and len(left) == 1:
            return [] if home.names.cells[left[0]] in home.sampled(left[0]) else left
        return found

    found = wanted.truth_among(labels.names)
    truth = _only(labels, found if wanted.truth else unnamed(labels, found), "truth", wanted.truth)
    if truth in taken:
        raise ValueError(f"{quoted(truth.name)} cannot be the truth and something else too.")
    taken.append(truth)
    if wanted.scores:
        scores = [only_column(table, name, "score") for name in wanted.scores]
    elif wanted.probabilities:
        scores = [place for name in wanted.probabilities for place in _all(table, name, taken)]
    else:
        found = unnamed(table, wanted.scores_among(table.names))
        if len(found) != 1 and (shape := shape_by_names(table, labels.sampled(truth.at))):
            raise ValueError(shape)
        scores = [_only(table, found, "score", None)]
    if truth in scores:
        raise ValueError(f"{quoted(truth.name)} cannot be both the truth and a score.")
    if len(set(scores)) < len(scores):
        raise ValueError("the same score column is named twice. Name each one once.")
    return Chosen(truth, scores, others, ids)


def _refuse_no_header(table: Table, wanted: Wanted) -> None:
    are_numbers = all(NUMERIC.fullmatch(name) for name in table.names.cells if name)
    if are_numbers and not wanted.known_names(table.names.cells):
        fix = "Add a first row of names, such as: label,score"
        raise FileFault(f"{table.file}: there is no header. {fix}")


def _all(table: Table, given: str, taken: list[Place]) -> list[Place]:
    """The column called `given`, or those that its * matches, less any predicted label's."""
    labels = table.names.usual(PREDICTED_LABEL_NAMES)
    matches = [Place(table, at) for at in table.names.matching(given) if at not in labels]
    matches = [place for place in matches if place not in taken]
    if matches and not table.names.called(given):
        return matches
    return [only_column(table, given, "probability")]


def only_column(table: Table, name: str, option: str) -> Place:
    return _only(table, table.names.called(name), option, name)


def _only(table: Table, places: list[int], option: str, given: str | None) -> Place:
    if len(places) == 1:
        return Place(table, places[0])
    found = [table.names.cells[place] for place in places]
    if len(set(found)) < len(found):
        numbers = " and ".join(str(place + 1) for place in places[:12])
        problem = f"columns {numbers} have the same name: {listed(found)}. Rename one."
        raise FileFault(f"{table.file}: {problem}")
    what, fix = "the truth" if option == "truth" else "the predictions", flag(option)
    if found:
        problem = f"any of {listed(found)} could hold {what}"
    elif given is None:
        problem = f"no column's name says that it holds {what}"
        if option == "truth":
            fix += f", or give the truth's own file with {flag('labels')}"
    else:
        problem = f"there is no column {quoted(given)}"
    columns = listed(filter(None, table.names.cells), most=30)
    raise FileFault(f"{table.file}: {problem}. The columns are {columns}. Choose with {fix}.")
