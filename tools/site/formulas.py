"""A Sphinx extension that writes formulas as MathML, so that they need no network."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from tools.publishing import mathml


def _write(writer: Any, node: nodes.Element) -> None:
    is_block = isinstance(node, nodes.math_block)
    formula = mathml(node.astext(), is_block)
    writer.body.append(f'<div class="formula">{formula}</div>' if is_block else formula)
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (_write, None), (_write, None))
