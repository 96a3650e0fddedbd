"""The classroom's web pages. Each is one file that needs no network, with formulas in MathML."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from mlevalkit_course.markdown import parser_with_mathml
from mlevalkit_course.showing import without_course_links

_MARKDOWN = parser_with_mathml()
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


def page_html(markdown: str) -> str:
    """For a page that travels without the course."""
    return str(_MARKDOWN.render(without_course_links(markdown)))


def render(page: str, **values: Any) -> str:
    return _PAGES.get_template(page).render(values)
