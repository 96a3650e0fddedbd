"""Teaches Sphinx to write formulas as MathML, which needs no network, and to read docstrings."""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from tools.publishing import mathml


def _write(writer: Any, node: nodes.Element) -> None:
    is_block = isinstance(node, nodes.math_block)
    formula = mathml(node.astext(), is_block)
    writer.body.append(f'<div class="formula">{formula}</div>' if is_block else formula)
    raise nodes.SkipNode


def _allow_plurals(app: Sphinx, what: str, name: str, thing: Any, _: Any, lines: list[str]) -> None:
    """reStructuredText cannot read `speaker`s without an invisible break before the s."""
    lines[:] = [re.sub(r"(`\w+`)(?=\w)", r"\1\\ ", line) for line in lines]


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-docstring", _allow_plurals)
    app.add_html_math_renderer("mathml", (_write, None), (_write, None))
