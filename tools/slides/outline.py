"""Turns a notebook's cells into slides. docs/adding-a-lesson.md lists the settings that it reads."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from bs4 import BeautifulSoup

from mlevalkit import widgets
from tools import publishing
from tools.slides import blocks
from tools.slides.blocks import prose_blocks

FOLDED = re.compile(r"<details>\s*<summary>(.*?)</summary>(.*?)</details>", re.DOTALL)
MOST_LINES, MOST_LINES_OF_A_DEFINITION = 6, 12
ABOUT_THE_CODE = ("By hand", "With ")  # how the headings of such sections start
FOR_A_READER = "<p>You need "  # how a lesson's paragraph of prerequisites starts

WidgetMarkup = Callable[[type[widgets.Explorer]], str]


@dataclass
class Slide:
    """Blocks of HTML, each of which stays whole if the slide has to be split."""

    section: str
    kind: str = ""
    blocks: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Outline:
    """The slides for some of a notebook's cells. Without `code`, all of it goes to the notes."""

    def __init__(
        self, cells: Iterable[Any], widget_markup: WidgetMarkup, code: bool = True
    ) -> None:
        self._slides = [Slide("")]
        self._widget_markup, self._with_code = widget_markup, code
        self._widget = self._result = ""  # the latest of each
        for cell in cells:
            self._add_cell(cell)

    @property
    def slides(self) -> list[Slide]:
        return [slide for slide in self._slides if slide.blocks]

    def _add_cell(self, cell: Any) -> None:
        settings = cell.metadata.get("slideshow", {})
        role = settings.get("slide_type", "-")
        if role == "skip":
            return
        if role in ("slide", "subslide"):
            self._start()
        if settings.get("again"):
            self._slides[-1].blocks.append(self._result.replace('class="fragment"', ""))
        if settings.get("notes"):
            self._slides[-1].notes += prose_blocks(settings["notes"])
        if role == "notes":
            is_code = cell.cell_type == "code"
            said = [blocks.code_note(cell.source)] if is_code else prose_blocks(cell.source)
            self._slides[-1].notes += said
        elif cell.cell_type == "code":
            self._add_code(cell, settings.get("grow"))
        else:
            self._add_markdown(cell.source)

    def _start(self, kind: str = "") -> None:
        if self._slides[-1].blocks:
            self._slides.append(Slide(self._slides[-1].section, kind))

    def _add_markdown(self, text: str) -> None:
        question, *folded = FOLDED.split(text, maxsplit=1)
        self._add_prose(question)
        if not folded:
            return
        summary, answer, rest = folded
        asking = self._slides[-1]
        asking.kind = "question"
        asking.notes += [f"<p><b>Next slide: {summary}</b></p>", *prose_blocks(answer)]
        asked = re.search(r"^<p><strong>.*</strong></p>\Z", "\n".join(asking.blocks), re.M)
        widget = [self._widget] if self._widget and self._widget not in asking.blocks else []
        asking.blocks += widget
        self._start("answer")
        if asked:
            self._slides[-1].blocks.append(f'<div class="asked">{asked[0]}</div>')
        self._add_prose(answer if widget else f"#### {summary}\n\n{answer.strip()}")
        self._slides[-1].blocks += widget
        if widget or FOLDED.search(rest):
            self._start()
        self._add_markdown(rest)

    def _add_prose(self, text: str) -> None:
        for block in prose_blocks(text):
            if re.match("<h[23]", block):
                self._start()
                self._slides[-1].section = BeautifulSoup(block, "html.parser").get_text()
                self._widget = ""
            slide = self._slides[-1]
            slide.kind = "title" if block.startswith("<h1") else slide.kind
            is_aside = slide.kind == "title" and block.startswith(FOR_A_READER)
            (slide.notes if is_aside else slide.blocks).append(block)

    def _add_code(self, cell: Any, grow: Any) -> None:
        slide = self._slides[-1]
        kind = getattr(widgets, publishing.widget_name(cell) or "", None)
        if kind and issubclass(kind, widgets.Explorer):
            self._widget = f'<div class="widget">{self._widget_markup(kind)}</div>'
            slide.blocks.append(self._widget)
            return
        pictures = [publishing.picture(output) for output in cell.outputs]
        if not any(pictures):
            idea = blocks.idea_in(cell.source) if self._with_code and not grow else ""
            if idea and _is_worth_showing(idea, slide.section):
                slide.blocks.append(blocks.code_block(idea))
            else:
                slide.notes.append(blocks.code_note(cell.source))
        for output, picture in zip(cell.outputs, pictures, strict=True):
            self._result = (
                blocks.figure_block(picture) if picture else blocks.output_block(output, grow)
            )
            slide.blocks.append(self._result)


def _is_worth_showing(code: str, section: str) -> bool:
    """Long code that only runs an experiment would bury its result."""
    lines = [line for line in code.splitlines() if line]
    most = MOST_LINES_OF_A_DEFINITION if code.startswith(("def ", "class ")) else MOST_LINES
    return len(lines) <= most or section.startswith(ABOUT_THE_CODE)
