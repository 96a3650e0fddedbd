"""A question from the bank for a show of hands. Its wrong options are the known slips."""

import re
from html import escape
from typing import Any

import numpy as np

from mlevalkit.support.formats import as_typed
from mlevalkit_course.questions import PUBLIC, Dice, find
from mlevalkit_course.showing import option_list
from mlevalkit_teach.slides.blocks import prose_blocks
from mlevalkit_teach.slides.outline import Slide

SECTION = "Hands up"
MOST_SLIPS = 3


def options_for(question_id: str) -> dict[str, tuple[str, str | None]]:
    """By letter: the option, and what a vote for it reveals, which is None for the right one."""
    question = find(question_id)
    if question.options:
        replies = {wrong.value: wrong.message for wrong in question.wrong_answers}
        return {
            letter: (text, None if letter == question.answer else replies.get(letter, ""))
            for letter, text in question.options.items()
        }
    if not question.is_by_hand:
        raise ValueError(f"{question_id} takes code, so a room cannot vote on it. Pick another.")
    if not isinstance(question.answer, float | list):
        raise ValueError(f"{question_id} has no one number for a room to vote on. Pick another.")
    values = [question.answer]
    options: list[tuple[str, str | None]] = [(_option(question.answer), None)]
    for wrong in question.wrong_answers:
        if len(values) <= MOST_SLIPS and not any(_look_alike(wrong.value, each) for each in values):
            number, mended = _option(wrong.value), question.taught_in(wrong.slip)
            values.append(wrong.value)
            options.append((number, f"{number} {wrong.message} Go back to {mended}."))
    return dict(zip("abcd", Dice(f"{question.id}/vote", PUBLIC).shuffled(options), strict=False))


def _look_alike(first: Any, second: Any) -> bool:
    """A room that works in its head cannot tell close options apart."""
    return np.shape(first) == np.shape(second) and np.allclose(first, second, rtol=0.02)


def _option(value: Any) -> str:
    """Three digits, or four where those are all that the number has."""
    typed = as_typed(value, 4 if as_typed(value, 4) == as_typed(value, 9) else 3)
    return f"({typed[1:-1]})" if np.ndim(value) == 1 else typed


def vote_slides(question_id: str, claim: str = "") -> list[Slide]:
    posed, options = find(question_id), options_for(question_id)
    stem = prose_blocks(re.sub(r"\A\*.*?\* |Answer with .*", "", posed.stem))
    (listed,) = prose_blocks(option_list({letter: text for letter, (text, _) in options.items()}))
    listed = listed.replace("<ul>", f'<ul class="options{"" if posed.options else " numbers"}">')
    (right,) = (letter for letter, (_, reveals) in options.items() if reveals is None)
    notes = ["<p>Give them a minute alone. Then count hands for each option.</p>"]
    notes += [
        f"<p><b>({letter})</b> {escape(reveals or 'is right.')}</p>"
        for letter, (_, reveals) in options.items()
    ]
    why, *more = prose_blocks(posed.explanation)
    asked = f'<div class="asked">{"".join(stem if not posed.options else stem[-1:])}</div>'
    answer = f"<h4>({right}) {escape(options[right][0])}</h4>"
    section, headline = f"{SECTION}: {posed.id}", f"<h2>{SECTION}: {escape(posed.title)}</h2>"
    over_the_answer = f"<h2>{escape(claim)}</h2>" if claim else headline
    return [
        Slide(section, "question claim", [headline, *stem, listed], notes),
        Slide(section, "answer claim", [over_the_answer, asked, answer, why], more),
    ]
