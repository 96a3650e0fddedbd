"""The bank's prose, which holds places for one variant's numbers.

    {caught}  {answer:.1%}          any expression, with a format as in an f-string
    {if claim}...{else}...{end}     words that hold in some variants only; `else` is optional

A paragraph may be wrapped over several lines, and indented as a whole.
"""

import re
import textwrap
from collections.abc import Callable
from typing import Any

_PLACE = re.compile(r"\{([^{}]+?)(?::([,.\d]*[f%]))?\}")
_BRANCH = re.compile(r"\{if ([^{}]+)\}((?:(?!\{if ).)*?)(?:\{else\}(.*?))?\{end\}", re.DOTALL)
_FENCE = re.compile(r"(```.*?```)", re.DOTALL)
_WRAPPED = re.compile(r"(?<=[^\n])\n *(?=[^\n ])(?![-|] |\|-|\d+\. )")


def unwrap(template: str) -> str:
    """Each paragraph, list item and table row on one line."""
    parts = _FENCE.split(textwrap.dedent(template).strip())
    for index in range(0, len(parts), 2):
        joined = re.sub(r"\{[^{}]*\}", lambda place: " ".join(place[0].split()), parts[index])
        parts[index] = _WRAPPED.sub(" ", joined)
    return "".join(parts)


def fill(
    template: str, names: dict[str, Any], after: Callable[[str], str] = lambda expression: ""
) -> str:
    """The template with its places filled from `names`, each followed by `after(expression)`."""

    def branch(found: re.Match[str]) -> str:
        return found[2] if eval(found[1], names) else found[3] or ""

    def place(found: re.Match[str]) -> str:
        return in_prose(eval(found[1], names), found[2]) + after(found[1])

    parts = _FENCE.split(unwrap(template))
    parts[::2] = [_PLACE.sub(place, _BRANCH.sub(branch, part)) for part in parts[::2]]
    return "".join(parts).strip()


def in_prose(value: Any, form: str | None) -> str:
    if isinstance(value, str):
        return value
    return format(float(value), f"z,{form.lstrip(',') if form else '.10g'}").replace("-", "−")
