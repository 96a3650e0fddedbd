"""Keeps a notebook's sentences true, through comments that readers do not see.

    90.9%<!--= cm.accuracy -->   the number must be this expression, to the digits shown
    <!--? gap > 0 -->            the claim beside it holds only if this is true
    1987<!--given-->             a fact from a cited source, or a supposition: nothing to compute

Expressions are evaluated after the notebook's last cell, so do not reuse a name that one needs.
Any other number in a lesson's prose must be 0, 1, or a literal in one of its code cells.
"""

import json
import math
import re
from fractions import Fraction
from pathlib import Path
from typing import Any

from mlevalkit_teach.publishing import tags

NUMBER = r"\d+/\d+|[−-]?\d+(?:,\d{3})*(?:\.\d+)?%?"
COMPUTED = re.compile(rf"({NUMBER})<!--=\s*(.+?)\s*-->", re.DOTALL)
CLAIM = re.compile(r"<!--\?\s*(.+?)\s*-->", re.DOTALL)
ANY_CHECK = re.compile(r"<!--(?:[=?].*?|given)-->", re.DOTALL)
NOT_PROSE = re.compile(
    "|".join(
        [
            rf"(?:{NUMBER})<!--(?:=.*?|given)-->",
            r"<!--.*?-->",
            r"```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$\n]*\$",
            r"\[[^\]]*\]\([^)]*\)",
            r"^#[^\n]*|^\s*\d+\. ",
            r"\*\*Further reading.*|about \d+ minutes",
            r"\b(?:[Ll]essons?|[Ee]xercises?) \d[\d.]*(?:(?: to | and |, )\d[\d.]*)*",
        ]
    ),
    re.DOTALL | re.MULTILINE,
)


def read(path: str | Path) -> Any:
    """The notebook at `path`."""
    import nbformat  # slow to load, and `verify` runs in every notebook's kernel

    return nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]


def strip_checks(text: str) -> str:
    """Markdown without the checking comments."""
    return ANY_CHECK.sub("", text)


def written_like(shown: str, value: float) -> str:
    """`value` in the form of `shown`: as many decimals, and a percentage or fraction if it is."""
    if "/" in shown:
        is_right = math.isclose(Fraction(shown), value, rel_tol=1e-12)
        return shown if is_right else str(Fraction(value).limit_denominator())
    decimals = len(shown.rstrip("%").partition(".")[2])
    return format(value, f"z,.{decimals}{'%' if '%' in shown else 'f'}").replace("-", "−")


def recompute(text: str, namespace: dict[str, Any]) -> tuple[str, list[str], list[str]]:
    """Markdown with its numbers recomputed, what changed, and the claims that are false."""
    changes = []

    def replace(found: re.Match[str]) -> str:
        shown, expression = found.groups()
        right = written_like(shown, float(eval(expression, namespace)))
        if right != shown.replace("-", "−"):
            changes.append(f"the prose says {shown}, but {expression} is {right}")
        return right + found[0][len(shown) :]

    updated = COMPUTED.sub(replace, text)
    false = [f"not true: {claim}" for claim in CLAIM.findall(text) if not eval(claim, namespace)]
    if len(COMPUTED.findall(text)) != text.count("<!--="):
        false.append(f"a <!--= comment does not directly follow a number in: {text[:60]!r}")
    return updated, changes, false


def verify(path: str, namespace: dict[str, Any]) -> None:
    """Raise unless every checked number and claim is right. Runs inside the notebook's kernel."""
    problems = []
    for cell in json.loads(Path(path).read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "markdown":
            _, changes, false = recompute("".join(cell["source"]), namespace)
            problems += changes + false
    if problems:
        raise AssertionError("\n".join(problems))


def code_that_imports_this_module() -> str:
    """A line that makes this module available as `_prose` in any kernel."""
    return f"import {__name__} as _prose\n"


def unchecked_numbers(notebook: Any) -> list[str]:
    """Numbers in the prose that nothing vouches for, each with the words around it."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    literals = {0.0, 1.0, *map(float, re.findall(r"(?<![\w.])\d+(?:_\d+)*(?:\.\d+)?", code))}
    unchecked = []
    for cell in notebook.cells:
        is_prose = cell.cell_type == "markdown" and tags.TURN not in tags.of(cell)  # the bank's
        text = NOT_PROSE.sub(" ", cell.source) if is_prose else ""
        for found in re.finditer(r"(?<![\w.])(\d+(?:,\d{3})*(?:\.\d+)?)(%?)", text):
            value = Fraction(found[1].replace(",", "")) / (100 if found[2] else 1)
            if float(value) not in literals:
                around = text[max(0, found.start() - 25) : found.end() + 15]
                unchecked.append(f"{found[0]} in {around!r}")
    return unchecked
