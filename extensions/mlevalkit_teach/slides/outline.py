"""Turns a notebook's cells into slides, by the settings in docs/adding-a-lesson.md."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup

from mlevalkit import widgets
from mlevalkit_course.questions import find
from mlevalkit_teach.publishing import prose, publishing, tags
from mlevalkit_teach.slides import blocks
from mlevalkit_teach.slides.blocks import prose_blocks

FOLDED = re.compile(r"<details>\s*<summary>(.*?)</summary>(.*?)</details>", re.DOTALL)
MOST_LINES, MOST_LINES_OF_A_DEFINITION = 6, 12
ASK_ONCE = re.compile(r' ?<span class="ask-once">.*?</span>', re.DOTALL)
OFF_THE_SLIDES = {tags.NOTEBOOK_ONLY, tags.TURN, tags.TURN_ANSWER}

WidgetMarkup = Callable[[type[widgets.Explorer]], str]


@dataclass
class Slide:
    """Blocks of HTML, each of which stays whole if the slide has to be split."""

    section: str
    kind: str = ""
    blocks: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    headline: str = ""


def read_cells(lesson: Path) -> list[Any]:
    """A lesson's cells. Where one asks for a named result `again`, it is given those outputs."""
    cells: list[Any] = prose.read(lesson).cells
    named: dict[str, list[Any]] = {}
    for cell in cells:
        settings = cell.metadata.setdefault("slideshow", {})
        if name := settings.get("again"):
            if name not in named:
                raise ValueError(
                    f"{lesson.name} shows {name!r} again, but no cell above has that name."
                )
            cell.repeated = named[name]
        if "name" in settings:
            named[settings["name"]] = cell.get("outputs", [])
    return cells


class Outline:
    """The slides for some of a notebook's cells. Without `code`, all of it goes to the notes.

    With `drawings`, each turn that is drawn is there for the room to do.
    """

    def __init__(
        self,
        cells: Iterable[Any],
        widget_markup: WidgetMarkup,
        code: bool = True,
        drawings: bool = False,
    ) -> None:
        self._slides = [Slide("")]
        self._widget_markup, self._with_code = widget_markup, code
        self._widget = ""  # the latest in this section
        self._truth: list[str] = []  # the picture that answers the latest guess
        self._claim = ""  # the headline of the next answer
        for cell in cells:
            if drawings and tags.TURN in tags.of(cell):
                self._add_drawing(cell)
            self._add_cell(cell)

    @property
    def slides(self) -> list[Slide]:
        """Those with more than a heading. A speaker sees the words to say before any code."""
        return [
            replace(slide, notes=sorted(slide.notes, key=lambda note: note.startswith("<pre")))
            for slide in self._slides
            if not all(re.match("<h[23]", block) for block in slide.blocks)
        ]

    def _add_cell(self, cell: Any) -> None:
        settings = cell.metadata.get("slideshow", {})
        role = settings.get("slide_type", "-")
        if OFF_THE_SLIDES.intersection(tags.of(cell)) or role == "skip":
            return
        if role in ("slide", "subslide"):
            self._start()
        self._slides[-1].headline = self._slides[-1].headline or cell.metadata.get("headline", "")
        self._claim = cell.metadata.get("answer_headline", self._claim)
        repeated = [blocks.result_block(output) for output in cell.get("repeated", [])]
        if settings.get("sliders") and self._widget:
            self._widget = _opening_at(self._widget, settings["sliders"])
        if settings.get("notes"):
            self._slides[-1].notes += prose_blocks(settings["notes"])
        if role == "notes":
            is_code = cell.cell_type == "code"
            said = [blocks.code_note(cell.source)] if is_code else prose_blocks(cell.source)
            self._slides[-1].notes += said
        elif cell.cell_type == "code":
            self._slides[-1].blocks += repeated
            self._add_code(cell, settings)
        else:
            self._add_markdown(cell.source, repeated, settings.get("answer_sliders"))

    def _start(self, kind: str = "") -> None:
        if self._slides[-1].blocks:
            self._slides.append(Slide(self._slides[-1].section, kind))

    def _add_drawing(self, cell: Any) -> None:
        posed = find(tags.question_in(cell))
        if len(posed.boards) != 1:
            return
        board = blocks.board_block(posed.boards[0]["spec"])
        if not posed.has_judge:  # a guess, which the lesson asks just above and answers below
            self._slides[-1].blocks.append(board)
            self._truth = [blocks.board_block(posed.solved_board)]
            return
        words, headline = prose_blocks(posed.stem), cell.metadata.get("headline", posed.title)
        why = prose_blocks(posed.explanation)
        solved = blocks.drawn_block(posed.picture_of("", with_solution=True))
        section = self._slides[-1].section
        self._slides += [
            Slide(section, "question", [*words, board], why, headline),
            Slide(
                section,
                "answer",
                [*why, solved],
                [],
                cell.metadata.get("answer_headline", headline),
            ),
            Slide(section),
        ]

    def _add_markdown(
        self, text: str, repeated: Sequence[str] = (), stops: dict[str, str] | None = None
    ) -> None:
        question, *folded = FOLDED.split(text, maxsplit=1)
        self._add_prose(question)
        self._slides[-1].blocks += repeated
        if not folded:
            return
        summary, answer, rest = folded
        asking = self._slides[-1]
        asking.kind = "question"
        asking.notes += [f"<p><b>Next slide: {summary}</b></p>", *prose_blocks(answer)]
        asked = _question_in(prose_blocks(question) or asking.blocks)
        widget = [self._widget] if self._widget and self._widget not in asking.blocks else []
        asking.blocks += widget
        self._start("answer")
        self._slides[-1].headline, self._claim = self._claim or asking.headline, ""
        self._slides[-1].blocks += [f'<div class="asked">{asked}</div>', *repeated]
        self._add_prose(answer if widget else f"#### {summary}\n\n{answer.strip()}")
        self._slides[-1].blocks += [_opening_at(each, stops) if stops else each for each in widget]
        self._slides[-1].blocks += self._truth
        self._truth = []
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
            if any(blocks.STEP in earlier for earlier in slide.blocks):
                block = blocks.shown_last(block)  # it would give away what is yet to appear
            slide.blocks.append(block)

    def _add_code(self, cell: Any, settings: dict[str, Any]) -> None:
        slide = self._slides[-1]
        kind = getattr(widgets, publishing.widget_name(cell) or "", None)
        if kind and issubclass(kind, widgets.Explorer):
            self._widget = f'<div class="widget">{self._widget_markup(kind)}</div>'
            slide.blocks.append(self._widget)
            return
        if not any(map(publishing.picture, cell.outputs)):
            is_wanted = self._with_code and settings.get("code", True)
            idea = blocks.idea_in(cell.source) if is_wanted else ""
            if idea and (_is_short(idea) or tags.LONG_CODE in tags.of(cell)):
                slide.blocks.append(blocks.code_block(idea))
            else:
                slide.notes.append(blocks.code_note(cell.source))
        slide.blocks += [blocks.result_block(each, settings.get("grow")) for each in cell.outputs]


def _opening_at(widget: str, stops: dict[str, str]) -> str:
    """The widget, for deck.js to open with these stops, by their sliders' labels."""
    for slider in BeautifulSoup(widget, "html.parser").select("input"):
        stop = stops.get(str(slider["aria-label"]))
        if stop and stop not in json.loads(str(slider["data-names"])):
            raise ValueError(f"The slider {slider['aria-label']!r} has no stop {stop!r}.")
    return (
        f'<div class="widget" data-opens="{escape(json.dumps(stops))}">{widget.partition(">")[2]}'
    )


def _question_in(paragraphs: list[str]) -> str:
    """The words to repeat over an answer: a closing question in bold, or all that was asked."""
    words = [block for block in paragraphs if not re.match("<h|<fig|<div|<pre", block)]
    if words and re.fullmatch(r"<p><strong>.*</strong></p>", words[-1], re.DOTALL):
        return words[-1]
    return ASK_ONCE.sub("", "".join(words))


def _is_short(code: str) -> bool:
    """Long code that only runs an experiment would bury its result."""
    lines = [line for line in code.splitlines() if line]
    most = MOST_LINES_OF_A_DEFINITION if code.startswith(("def ", "class ")) else MOST_LINES
    return len(lines) <= most
