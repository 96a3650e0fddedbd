"""Teaches Sphinx to write formulas as MathML, which needs no network, and to read docstrings."""

import pkgutil
import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.search.en import SearchEnglish

from mlevalkit_course.markdown import mathml


def _write(writer: Any, node: nodes.Element) -> None:
    is_block = isinstance(node, nodes.math_block)
    formula = mathml(node.astext(), is_block)
    writer.body.append(f'<div class="formula">{formula}</div>' if is_block else formula)
    raise nodes.SkipNode


def _allow_plurals(app: Sphinx, what: str, name: str, thing: Any, _: Any, lines: list[str]) -> None:
    """reStructuredText cannot read `speaker`s without an invisible break before the s."""
    lines[:] = [re.sub(r"(`\w+`)(?=\w)", r"\1\\ ", line) for line in lines]


def _list_arguments(
    app: Sphinx, what: str, name: str, thing: Any, _: Any, lines: list[str]
) -> None:
    """A docstring explains an argument as `name: meaning`, with any further lines indented."""
    text = re.sub(
        r"(?m)^(\*{0,2}[a-zX]\w*(?:, \w+)*): (.*(?:\n {4}\S.*)*)",
        lambda found: f"\n- ``{found[1]}``: {' '.join(found[2].split())}\n",
        "\n".join(lines),
    )
    lines[:] = [*text.splitlines(), ""]


def _place_builtins(app: Sphinx, module: str, name: str) -> str | None:
    """Sphinx follows a default such as `text=str` to `builtins`, then links to a missing page."""
    thing = pkgutil.resolve_name(module)
    for part in name.split("."):
        thing = getattr(thing, part, None)
    return module if getattr(thing, "__module__", None) == "builtins" else None


def _no_icon(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    """Or every page would ask the host for a favicon.ico that is not there."""
    context["metatags"] = context.get("metatags", "") + '<link rel="icon" href="data:,">'


class _English(SearchEnglish):
    """Split at its hyphen, "p-value" would match every page that has a p and a value."""

    _word_re = re.compile(r"\b[a-zA-Z]-[a-z]+|\w+")
    js_splitter_code = (
        r"var splitQuery = (query) => query.match(/\b[a-zA-Z]-[a-z]+|[\p{L}\p{N}_]+/gu) ?? [];"
    )


def setup(app: Sphinx) -> None:
    app.add_search_language(_English)
    app.connect("viewcode-follow-imported", _place_builtins)
    app.connect("autodoc-process-docstring", _allow_plurals)
    app.connect("autodoc-process-docstring", _list_arguments)
    app.connect("html-page-context", _no_icon)
    app.add_html_math_renderer("mathml", (_write, None), (_write, None))
