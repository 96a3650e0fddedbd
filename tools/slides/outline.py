"""Turns a notebook's cells into slides.

A cell's `slideshow.slide_type` is `slide` (start one), `-` (stay on it), `notes` (say it) or
`skip`. `slideshow.notes` holds a speaker's note. A folded answer gets the slide after its question.
"""

import base64
import re
from dataclasses import dataclass, field
from html import escape
from typing import Any

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from mlevalkit.widgets import BY_LESSON
from tools import prose, publishing

FOLDED = re.compile(r"<details>\s*<summary>(.*?)</summary>(.*?)</details>", re.DOTALL)
WIDEST_BESIDE_TEXT = 1.35  # width over height: a squarer figure shares the slide side by side
MOST_LINES, MOST_LINES_OF_A_DEFINITION = 6, 9
ABOUT_THE_CODE = ("By hand", "With ")  # how the headings of such sections start
ON_THE_PROJECTOR = {kind.__name__ for kinds in BY_LESSON.values() for kind in kinds}

_markdown = MarkdownIt("commonmark").enable("table")
_markdown.use(
    dollarmath_plugin,
    allow_digits=False,
    double_inline=True,
    renderer=lambda latex, options: publishing.mathml(latex, options["display_mode"]),
)


@dataclass
class Slide:
    """Blocks of HTML, each of which stays whole if the slide has to be split."""

    section: str
    kind: str = ""
    blocks: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Outline:
    """The slides of one notebook."""

    def __init__(self, notebook: Any) -> None:
        self.slides = [Slide("", "title")]
        for cell in notebook.cells:
            self._add_cell(cell)

    def _add_cell(self, cell: Any) -> None:
        settings = cell.metadata.get("slideshow", {})
        role = settings.get("slide_type", "-")
        if role == "skip":
            return
        if role in ("slide", "subslide"):
            self._start()
        if settings.get("notes"):
            self.slides[-1].notes += _blocks(settings["notes"])
        if role == "notes":
            is_code = cell.cell_type == "code"
            self.slides[-1].notes += [_code(cell.source)] if is_code else _blocks(cell.source)
        elif cell.cell_type == "code":
            self._add_code(cell)
        else:
            self._add_markdown(cell.source)

    def _start(self, kind: str = "") -> None:
        if self.slides[-1].blocks:
            self.slides.append(Slide(self.slides[-1].section, kind))

    def _add_markdown(self, text: str) -> None:
        question, *folded = FOLDED.split(text, maxsplit=1)
        self._add_prose(question)
        if not folded:
            return
        summary, answer, rest = folded
        asking = self.slides[-1]
        asking.kind = "question"
        asking.notes += [f"<p><b>Next slide: {summary}</b></p>", *_blocks(answer)]
        self._start("answer")
        if asked := re.search(r"^<p><strong>.*</strong></p>\Z", "\n".join(asking.blocks), re.M):
            self.slides[-1].blocks.append(f'<div class="asked">{asked[0]}</div>')
        self._add_prose(f"#### {summary}\n\n{answer.strip()}")
        if FOLDED.search(rest):
            self._start()
        self._add_markdown(rest)

    def _add_prose(self, text: str) -> None:
        for block in _blocks(text):
            if re.match("<h[23]", block):
                self._start()
                self.slides[-1].section = BeautifulSoup(block, "html.parser").get_text()
            self.slides[-1].blocks.append(block)

    def _add_code(self, cell: Any) -> None:
        slide = self.slides[-1]
        pictures = [publishing.picture(output) for output in cell.outputs]
        if not any(pictures):
            place = slide.blocks if _is_worth_showing(cell.source, slide.section) else slide.notes
            place.append(_code(cell.source))
        for output, picture in zip(cell.outputs, pictures, strict=True):
            text = "" if picture else publishing.output_html(output)
            slide.blocks.append(
                _figure(picture) if picture else f'<div class="output">{text}</div>'
            )
        if (name := publishing.widget_name(cell)) in ON_THE_PROJECTOR:
            slide.notes.append(f"<p>To move it: <code>mlevalkit projector {name}</code></p>")


def _blocks(markdown: str) -> list[str]:
    soup = BeautifulSoup(_markdown.render(prose.strip_checks(markdown)), "html.parser")
    for link in soup("a"):  # a deck travels without the files that a lesson links to
        if not str(link.get("href")).startswith("https:"):
            link.unwrap()
    return [str(block) for block in soup.children if isinstance(block, Tag)]


def _is_worth_showing(code: str, section: str) -> bool:
    """Long code that only runs an experiment would bury its result."""
    lines = [line for line in code.splitlines() if line]
    most = MOST_LINES_OF_A_DEFINITION if code.startswith(("def ", "class ")) else MOST_LINES
    return len(lines) <= most or section.startswith(ABOUT_THE_CODE)


def _code(source: str) -> str:
    coloured = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)).splitlines()
    lines = [  # a line that has to wrap carries on under its own indentation
        f'<span style="--indent:{len(plain) - len(plain.lstrip()) + 4}ch">{line}\n</span>'
        for plain, line in zip(source.strip("\n").splitlines(), coloured, strict=True)
    ]
    return f'<pre class="code">{"".join(lines)}</pre>'


def _figure(picture: publishing.Picture) -> str:
    kind = "beside" if picture.width / picture.height < WIDEST_BESIDE_TEXT else "wide"
    size = f"--height:{picture.height}px;--tallness:{picture.height / picture.width:.4f}"
    return (
        f'<figure class="{kind}" style="{size}">'
        f'<img alt="{escape(picture.alt)}" '
        f'src="data:image/png;base64,{base64.b64encode(picture.png).decode()}"></figure>'
    )
