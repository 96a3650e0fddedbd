"""The classroom's web pages. Each is one file that needs no network, with formulas in MathML."""

import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.startswith("data:image/svg+xml;base64,") or super().validateLink(url)  # a chart


def _formula(latex: str, options: dict[str, Any]) -> str:
    try:
        mathml = convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # it has no common class for the faults in a formula
        return f"<code>{escape(latex)}</code>"
    return re.sub(r"<(?!/?m[a-z]+[ >/])", "&lt;", mathml)  # it passes \text{<b>} on as it is


_MARKDOWN = _Markdown("commonmark", {"html": False}).enable("table")
_MARKDOWN.use(dollarmath_plugin, allow_space=False, allow_digits=False, renderer=_formula)
_PAGES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.filters |= {
    "markdown": lambda text: Markup(_MARKDOWN.render(text)),
    "inline": lambda text: Markup(_MARKDOWN.renderInline(text)),
    "short": lambda number: f"{round(number, 2):g}",
    "capital": lambda text: text[:1].upper() + text[1:],
}


def render(page: str, **values: Any) -> str:
    return _PAGES.get_template(page).render(values)
