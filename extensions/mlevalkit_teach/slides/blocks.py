"""Prose, code and results as blocks of HTML for a slide."""

import ast
import base64
import json
import re
from html import escape
from typing import Any

from bs4 import BeautifulSoup, Tag
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from mlevalkit_course.markdown import mathml, parser
from mlevalkit_teach.publishing import prose, publishing

WIDEST_BESIDE_TEXT = 1.35  # width over height: a squarer figure shares the slide side by side
STEP = "data-fragment-index"  # reveal.js shows what has this at a later key press
BEFORE_PUNCTUATION = re.compile(r'<span class="math inline">(?:(?!</span>).)*</span>[.,:;]')
FORMATTING = {"print", "round", "format", "DataFrame", "Series", "to_frame", "T"}

_markdown = parser().use(
    dollarmath_plugin,
    allow_digits=False,
    double_inline=True,
    renderer=lambda latex, options: mathml(latex, options["display_mode"]),
)


def prose_blocks(markdown: str) -> list[str]:
    text = prose.strip_checks(markdown)
    html = BEFORE_PUNCTUATION.sub(r'<span class="unbroken">\g<0></span>', _markdown.render(text))
    soup = BeautifulSoup(html, "html.parser")
    for link in soup("a"):  # a deck travels without the files that a lesson links to
        if not str(link.get("href")).startswith("https:"):
            link.unwrap()
    return [str(block) for block in soup.children if isinstance(block, Tag)]


def idea_in(source: str) -> str:
    """The code without its imports and checks. Nothing, if it is bound up with formatting."""
    statements = ast.parse(source).body
    while statements and _formats(statements[-1]):
        if isinstance(statements.pop(), ast.For):  # the work is in the loop that prints
            return ""
    if len(statements) > 1 and ast.unparse(statements[-1]).isidentifier():
        statements.pop()  # it only displays what the line above made
    kept = [
        each
        for each in statements
        if not isinstance(each, ast.Import | ast.ImportFrom | ast.Assert)
    ]
    lines = source.splitlines()
    code = "\n".join("\n".join(lines[each.lineno - 1 : each.end_lineno]) for each in kept)
    return "" if any(map(_formats, kept)) else code


def _formats(statement: ast.stmt) -> bool:
    """Read from the syntax, so that the words of a comment or a label have no say."""
    return any(
        isinstance(node, ast.JoinedStr)
        or (isinstance(node, ast.Name) and node.id in FORMATTING)
        or (isinstance(node, ast.Attribute) and node.attr in FORMATTING)
        for node in ast.walk(statement)
    )


def code_block(source: str) -> str:
    coloured = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)).splitlines()
    lines = [  # a line that has to wrap carries on under its own indentation
        f'<span style="--indent:{len(plain) - len(plain.lstrip()) + 4}ch">{line}\n</span>'
        for plain, line in zip(source.strip("\n").splitlines(), coloured, strict=True)
    ]
    return f'<pre class="code">{"".join(lines)}</pre>'


def code_note(source: str) -> str:
    """The speaker's view has none of the deck's styles."""
    style = "white-space:pre-wrap;overflow-wrap:anywhere;font-size:0.7em"
    return f'<pre style="{style}">{escape(source)}</pre>'


def _figure_block(picture: publishing.Picture) -> str:
    kind = "beside" if picture.width / picture.height < WIDEST_BESIDE_TEXT else "wide"
    size = f"--height:{picture.height}px;--tallness:{picture.height / picture.width:.4f}"
    return (
        f'<figure class="{kind}" style="{size}">'
        f'<img alt="{escape(picture.alt)}" '
        f'src="data:image/png;base64,{base64.b64encode(picture.png).decode()}"></figure>'
    )


def board_block(spec: dict[str, Any]) -> str:
    """For deck.js to bring to life. The input holds what is drawn."""
    return f'<div class="board" data-spec="{escape(json.dumps(spec))}"><input hidden></div>'


def drawn_block(markdown: str) -> str:
    image = BeautifulSoup(_markdown.render(markdown), "html.parser").img
    return f'<figure class="wide">{image}</figure>'


def shown_last(block: str) -> str:
    return re.sub(r"\A<(\w+)", rf'<\1 class="fragment" {STEP}="99"', block)


def result_block(output: Any, grow: str | list[str] | None = None) -> str:
    """`grow` is "whole" or "rows", or the names of rows to fill a column at a time."""
    if picture := publishing.picture(output):
        return _figure_block(picture)
    html = _as_warning(output) or publishing.output_html(output)
    if grow == "whole":
        return f'<div class="output fragment" {STEP}="0">{html}</div>'
    soup = BeautifulSoup(f'<div class="output">{html}</div>', "html.parser")
    _lift_index_name(soup)
    for number, row in enumerate(soup.select("tbody tr") if grow else []):
        is_named = row.th is not None and row.th.get_text() in (grow or [])
        for place, cell in enumerate(row.select("td") if grow == "rows" or is_named else []):
            step = str(place if is_named else number)
            value = soup.new_tag("span", attrs={"class": "fragment", STEP: step})
            value.extend(list(cell.contents))
            cell.append(value)
    return str(soup)


def _lift_index_name(soup: BeautifulSoup) -> None:
    """pandas gives the name of the rows a line of its own, which reads as an empty row."""
    rows = [row.select("th") for row in soup.select("thead tr")]
    if len(rows) == 2 and not rows[0][0].get_text() and not any(th.string for th in rows[1][1:]):
        rows[0][0].string = rows[1][0].get_text()
        soup.select("thead tr")[1].decompose()


def _as_warning(output: Any) -> str:
    """A warning's words, without the line of code that Python prints with them."""
    warning = re.search(r"\w*Warning: .*", output.text) if output.get("name") == "stderr" else None
    return f"<p>{escape(warning[0])}</p>" if warning else ""
