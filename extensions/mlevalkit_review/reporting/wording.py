"""Values, intervals and users' names as the report writes them."""

import math
import re
from collections.abc import Callable, Sequence

from mlevalkit.measures.definitions import Measure
from mlevalkit.support.formats import amount, decimals, percent
from mlevalkit_review.files.cells import shared_start


def share(value: float) -> str:
    """A percentage, which keeps two digits however small it is.

    >>> share(0.0005), share(0.00123), share(0.25)
    ('0.05%', '0.12%', '25.0%')
    """
    if not 0 < abs(value) < 0.0095:
        return percent(value)
    return percent(value, places=-1 - math.floor(math.log10(abs(value))))[:-1].rstrip("0") + "%"


FORMAT_OF_UNIT: dict[str, Callable[[float], str]] = {
    "share": share,
    "number": decimals,
    "target": amount,
}


def written(measure: Measure, value: float) -> str:
    return FORMAT_OF_UNIT[measure.unit](value)


def from_to(measure: Measure, low: float, high: float) -> str:
    """An interval, or nothing if there is none."""
    return "" if math.isnan(low) else f"{written(measure, low)} to {written(measure, high)}"


def short_names(names: Sequence[object], most: int) -> list[str]:
    """Short forms of `names`, no two of them alike.

    >>> short_names(["forest_of_100_trees_tuned", "forest_of_500_trees_tuned"], 12)
    ['…of_100…', '…of_500…']
    """
    texts = [str(name) for name in names]
    forms = [short(text, most) for text in texts]
    for form in {form for form in forms if forms.count(form) > 1}:
        alike = [at for at, each in enumerate(forms) if each == form]
        same = [texts[at] for at in alike]
        # What differs is kept in whole words, with the word before it, as in depth_3.
        start = len(re.sub(r"([^\W_]{0,8}[\W_])?[^\W_]*$", "", shared_start(same)))
        end = len(re.sub(r"[^\W_]+$", "", shared_start([text[::-1] for text in same])))
        for at in alike:
            middle = texts[at][start : len(texts[at]) - end]
            forms[at] = short(f"{'…' if start else ''}{middle}{'…' if end else ''}", most)
    if len(set(forms)) < len(forms):
        return [f"{number}. {form}" for number, form in enumerate(forms, 1)]
    return forms


def short(name: object, most: int = 120) -> str:
    """A user's text, on one line and of a length that fits."""
    text = str(name)
    if len(text) > most:  # both ends are kept, since names often differ only at the end
        text = f"{text[: most // 2]}…{text[1 - most // 2 :]}"
    return "".join(char if char.isprintable() else " " for char in text)


def majority_sentence(label: object, accuracy: float) -> str:
    return (
        f"With no model, always predicting “{short(label)}” is right in "
        f"{share(accuracy)} of these cases."
    )
