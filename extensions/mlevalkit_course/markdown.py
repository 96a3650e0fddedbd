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
        dollarmath_plugin, allow_space=False, allow_digits=False, renderer=_mathml_or_code
    )


def as_html(markdown: str) -> str:
    """The course's own Markdown, for a page that draws the formulas itself."""
    return str(parser().render(markdown))


def mathml(latex: str, display: bool) -> str:
    """A formula that browsers draw by themselves, with no script and no download."""
    from latex2mathml.converter import convert

    try:
        formula = convert(latex.strip(), display="block" if display else "inline")
    except Exception:  # it has no common class for the faults in a formula
        raise ValueError(f"The formula {latex} cannot be read.") from None
    if unknown := re.search(r"\\[A-Za-z]+", formula):
        raise ValueError(f"{unknown[0]} has no MathML form, in the formula {latex}")
    formula = re.sub(r"(?<=[A-Z])</mi><mi>(?=[A-Z])", "", formula)  # TP is a name, not T times P
    return re.sub(r"<(?!/?m[a-z]+[ >/])", "&lt;", formula)  # it passes \text{<b>} on as it is


def _mathml_or_code(latex: str, options: dict[str, Any]) -> str:
    try:
        return mathml(latex, options["display_mode"])
    except ValueError:
        return f"<code>{html.escape(latex)}</code>"
