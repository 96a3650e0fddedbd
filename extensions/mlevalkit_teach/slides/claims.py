"""A lecture's slides: a headline, and one thing to look at. The paragraphs go to the notes."""

import re
from dataclasses import replace
from html import escape

from bs4 import BeautifulSoup

from mlevalkit_teach.slides.outline import Slide

# What a block can be to a slide, the most worth showing first.
EXHIBITS = [
    '<div class="board"',
    '<div class="widget"',
    "<figure",
    '<div class="output[^>]*>.*<table',
    "<table",
    '<div class="math block',
    "<[uo]l",
    '<div class="output',
]
PICTURES = 3  # the first of EXHIBITS. None of these is dropped: each gets a slide
LONGEST_ANSWER = 170  # characters on the slide, unless its first sentence is longer


def as_claims(slides: list[Slide]) -> list[Slide]:
    claims: list[Slide] = []
    waiting: list[Slide] = []  # of words alone, to be said over the next picture
    for place, slide in enumerate(slides):
        shown, is_asked = _exhibits(slide), slide.kind in ("question", "answer")
        is_printout = bool(shown) and _rank(shown[0]) == len(EXHIBITS) - 1
        has_better = any(_rank(b) < PICTURES for each in slides[place:] for b in each.blocks)
        if not is_asked and (not shown or (is_printout and has_better)):
            waiting.append(slide)
            continue
        before = [block for each in waiting for block in _said(each, []) + each.notes]
        waiting = []
        if is_asked:
            claims.append(_question_or_answer(replace(slide, notes=before + slide.notes), claims))
            continue
        said = _said(slide, shown)
        lead = [block for block in slide.blocks if block.startswith('<pre class="code')]
        if is_printout:  # a bare number needs the sentence that says what it is
            lead = [_opening(block) for block in said[:1] if block.startswith("<p>")] + lead
        notes = before + said + slide.notes
        claims += [_claim(slide, [*lead, block], notes) for block in shown]
    return claims + _words_alone(waiting, claims)


def _claim(slide: Slide, blocks: list[str], notes: list[str]) -> Slide:
    heading = f"<h2>{escape(slide.headline or slide.section)}</h2>"
    return replace(
        slide,
        kind=f"{slide.kind.replace('title', '')} claim",
        blocks=[heading, *blocks],
        notes=list(notes),
    )


def _rank(block: str) -> int:
    fits = (re.match(pattern, block, re.DOTALL) for pattern in EXHIBITS)
    return next((rank for rank, found in enumerate(fits) if found), len(EXHIBITS))


def _exhibits(slide: Slide) -> list[str]:
    pictures = [block for block in slide.blocks if _rank(block) < PICTURES]
    best = min(slide.blocks, key=_rank)
    return pictures or ([best] if _rank(best) < len(EXHIBITS) else [])


def _said(slide: Slide, shown: list[str]) -> list[str]:
    """The rest of its blocks, with nothing left to appear at a key press."""
    rest = (b for b in slide.blocks if b not in shown and not re.match(r'<h\d|.*"asked"', b))
    return [re.sub(r'(class="[\w ]*)fragment', r"\1", block) for block in rest]


def _last_exhibit(claims: list[Slide]) -> list[str]:
    shown = [block for slide in claims[-1:] for block in _exhibits(slide)]
    return _said(Slide("", blocks=shown), [])


def _words_alone(slides: list[Slide], claims: list[Slide]) -> list[Slide]:
    """With no picture to come, they are said over the last one, or else shown."""
    if claims and "answer" not in claims[-1].kind:
        claims[-1].notes += [block for each in slides for block in _said(each, []) + each.notes]
        return []
    return [_claim(each, _said(each, []), each.notes) for each in slides if _said(each, [])]


def _question_or_answer(slide: Slide, claims: list[Slide]) -> Slide:
    """The room needs a question's own words, and the start of its answer."""
    shown = _exhibits(slide)[:1]
    words = _said(slide, shown)
    shown = shown or _last_exhibit(claims)
    if slide.kind == "question":
        return _claim(slide, [*words, *shown], slide.notes)
    opening = [_opening(words[0])] if words else []
    return _claim(slide, [*opening, *shown], words + slide.notes)


def _opening(block: str) -> str:
    if "<math" in block:
        return block
    text = BeautifulSoup(block, "html.parser").get_text()
    kept, *more = re.split(r"(?<=[.?!])\s+(?=[A-Z])", text)
    while more and len(kept) + len(more[0]) <= LONGEST_ANSWER:
        kept += f" {more.pop(0)}"
    return f"<p>{escape(kept)}</p>"
