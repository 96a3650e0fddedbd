"""Signs that a file's scores are not what they would be taken for.

A score may be one class's probability among several, or the confidence in whichever class was
predicted. Read as the positive class's, either gives a wrong number that looks like a right one.
"""

import re

import numpy as np

from mlevalkit.measures.probabilities import rows_not_adding_up
from mlevalkit.support.inputs import Array
from mlevalkit_review.files.cells import flag, listed, quoted, shared_start
from mlevalkit_review.files.classes import key_of
from mlevalkit_review.files.header import CONFIDENCE_NAMES, PREDICTION_NAMES
from mlevalkit_review.files.table import Table

PREDICTED_LABEL_NAMES = f"{PREDICTION_NAMES} prediction_label predict pred_class label class"
LIKE_A_SCORE = re.compile(r"(?i)pred|prob(?!lem)|score|conf(?!i[gr])|logit|^p([\W_\d]|$)")


def sampled_numbers(table: Table, place: int, rows: int | None = None) -> Array | None:
    """Roughly read, for signs alone. None unless every cell is a number."""
    cells = (cell.replace(",", ".").replace("%", "e-2") for cell in table.sampled(place, rows))
    try:
        return np.array([float(cell.replace(" ", "")) for cell in cells])
    except ValueError:
        return None


def add_up_to_one(table: Table, places: list[int]) -> bool:
    rows = max(2, 200_000 // len(places))  # so that a very wide table takes no longer
    columns = [each for at in places if (each := sampled_numbers(table, at, rows)) is not None]
    if len(columns) < max(2, len(places)) or not table.sample:
        return False
    numbers = np.column_stack(columns)
    return bool(numbers.min() >= 0 and not rows_not_adding_up(numbers).any())


def class_columns(table: Table, truth: list[str]) -> list[int]:
    """The columns that seem to hold a probability for each class."""
    classes, labels = set(map(key_of, set(truth))), table.names.usual(PREDICTED_LABEL_NAMES)
    stems: dict[str, list[int]] = {}
    for at, name in enumerate(table.names.cells):
        if key_of(name) in classes:
            stems.setdefault("", []).append(at)
        elif (word := LIKE_A_SCORE.search(name)) and at not in labels:
            for end in (word.start() + 1, word.end(), name.rfind("_"), name.rfind(".")):
                stem = stems.setdefault(f"{name[: max(end, 0)]}*", [])
                if at not in stem[-1:]:
                    stem.append(at)
    return next((each for each in stems.values() if add_up_to_one(table, each)), [])


def about_class_columns(table: Table, places: list[int]) -> str:
    names = given = [table.names.cells[at] for at in places]
    pattern = shared_start(names) + "*"
    matches = sorted({*table.names.matching(pattern)} - {*table.names.usual(PREDICTED_LABEL_NAMES)})
    if len(names) > 3 and matches == places:
        given = [pattern]
    task = "--task multiclass and " if len(names) > 2 else ""
    return (
        f"{listed(names, most=4)} add up to 1 in each row, so they look like a probability for "
        f"each class.\nTo read them in that way, give {task}{flag('probability', *given)}."
    )


def shape_by_names(table: Table, truth: list[str]) -> str | None:
    """What to say of a file in which no one column has a score's usual name."""
    if places := class_columns(table, truth):
        return about_class_columns(table, places)
    scores = table.names.usual(CONFIDENCE_NAMES)
    labels = [at for at in table.names.usual(PREDICTED_LABEL_NAMES) if at not in scores]
    labels = [at for at in labels if table.sampled(at) != truth]
    if len(scores) == len(labels) == 1:
        score, label = (table.names.cells[at] for at in (scores[0], labels[0]))
        return (
            f"{quoted(score)} may be the confidence in the class that {quoted(label)} predicts.\n"
            f"If so, give {flag('confidence_in', label)}. If not, choose with {flag('score')}."
        )
    return None


def refuse_confidence(
    table: Table, score: int, values: Array, truth: int | None, truth_was_named: bool
) -> None:
    """With two classes, the confidence in the predicted one is never below a half."""
    names, sample = table.names, sampled_numbers(table, score)
    is_high = values.min() >= 0.5 and values.max() <= 1
    is_pycaret = names.plain[score] == "predictionscore" and "predictionlabel" in names.plain
    if sample is None or not (is_high or is_pycaret):
        return
    labels = [at for at in names.usual(PREDICTED_LABEL_NAMES) if _overlap(table, at, sample)]
    others, more = [at for at in labels if at != truth], ""
    if not others and labels and not truth_was_named:
        # Older PyCaret and Hugging Face call their prediction "label", which passes for the truth.
        real = [
            n for at, n in enumerate(names.cells) if at != truth and _overlap(table, at, sample)
        ]
        if real:
            option = flag("truth", *real) if len(real) == 1 else flag("truth")
            others, more = labels, f" and {option}"
    if others:
        name, predicted = names.cells[score], names.cells[others[0]]
        raise ValueError(
            f"{quoted(name)} {'is never below 0.5, so it ' if is_high else ''}looks like the "
            f"confidence in the class that {quoted(predicted)} predicts.\nIf so, give "
            f"{flag('confidence_in', predicted)}{more}. If it is the positive class's "
            f"probability, give it as {flag('probability', name)} instead."
        )


def _overlap(table: Table, place: int, scores: Array) -> bool:
    """Whether a column holds two labels, which no threshold on the scores would give."""
    cells = table.sampled(place)
    if len(set(cells)) > 8 or len(set(map(key_of, set(cells)))) != 2:
        return False
    is_first = np.array([key_of(cell) == key_of(cells[0]) for cell in cells])
    a, b = scores[is_first], scores[~is_first]
    return bool(a.min() < b.max() and b.min() < a.max())


def scores_left_out(table: Table, used: list[int], task: str) -> list[str]:
    """The unread columns that look like a model's, by their name or, in a narrow table, cells."""
    found, is_narrow = [], task == "binary" and len(table.names.cells) <= 12
    for at, name in enumerate(table.names.cells):
        is_named = LIKE_A_SCORE.search(name)
        if at in used or not name or not (is_named or is_narrow):
            continue
        values = sampled_numbers(table, at, rows=max(5, 200_000 // len(table.names.cells)))
        if values is None or len(set(values)) <= 2:
            if task in ("labels", "multiclass"):
                found.append(name)
        elif is_named or (values.min() >= 0 and values.max() <= 1):
            found.append(name)
    return found
