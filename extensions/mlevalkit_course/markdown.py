"""Markdown as HTML, set up once for notebooks, pages and slides."""

import html
import re
from typing import Any

from markdown_it import MarkdownIt

PICTURES = ("data:image/svg+xml;base64,", "data:image/png;base64,")


class _WithPictures(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.startswith(PICTURES) or super().validateLink(url)


def parser(*, raw_html: bool = True) -> MarkdownIt:
    """A new parser, which leaves formulas as they are. Without `raw_html`, a tag stays text."""
    return _WithPictures("commonmark", {"html": raw_html}).enable("table")


def parser_with_mathml() -> MarkdownIt:
    """For a page that stands alone, and may hold users' text: it needs no script or network."""
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    return parser(raw_html=False).use(
        dollarmath_plugin, allow_space=False, allow_digits=False, renderer=_as_mathml
    )


def as_html(markdown: str) -> str:
    """The course's own Markdown, for a page that draws the formulas itself."""
    return str(parser().render(markdown))


def _as_mathml(latex: str, options: dict[str, Any]) -> str:
    from latex2mathml.converter import convert

    try:
        mathml = convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # it has no common class for the faults in a formula
        return f"<code>{html.escape(latex)}</code>"
    return re.sub(r"<(?!/?m[a-z]+[ >/])", "&lt;", mathml)  # it passes \text{<b>} on as it is
