"""A widget as plain HTML, for pages with no notebook behind them: the projector and the site."""

from __future__ import annotations

import json
from collections.abc import Sequence
from html import escape
from pathlib import Path

from mlevalkit.widgets.base import Explorer, Frame

WEB = Path(__file__).with_name("web")


def starting_stops(explorer: Explorer) -> list[int]:
    """The number of the stop at which each slider starts."""
    return [list(slider.values).index(slider.start) for slider in explorer.sliders]


def frame_at(explorer: Explorer, stops: Sequence[int]) -> Frame:
    """What is shown with each slider at its numbered stop."""
    pairs = zip(explorer.sliders, stops, strict=True)
    return explorer.frame(**{slider.name: slider.values[stop] for slider, stop in pairs})


def markup(explorer: Explorer, background_url: str) -> str:
    """Sliders, picture and readout at their start. web/explorer.js makes them move."""
    stops, controls = starting_stops(explorer), []
    for slider, stop in zip(explorer.sliders, stops, strict=True):
        names = [slider.text(value) for value in slider.values]
        controls.append(
            f"<label>{escape(slider.label)} <b>{escape(names[stop])}</b>"
            f'<input type="range" min="0" max="{len(names) - 1}" value="{stop}" autocomplete="off" '
            f'aria-label="{escape(slider.label)}" data-names="{escape(json.dumps(names))}"></label>'
        )
    frame, (width, height) = frame_at(explorer, stops), explorer.size
    return (
        f'<div class="mk-explorer" id="mk-{type(explorer).__name__}" '
        f'style="--shape:{width / height:.5f}"><div class="mk-sliders">{"".join(controls)}</div>'
        f'<div class="mk-stage"><div class="mk-picture"><img src="{escape(background_url)}" alt="">'
        f'<div class="mk-layer">{frame.svg}</div></div></div>'
        f'<p class="mk-readout" aria-live="polite">{escape(frame.readout)}</p></div>'
    )
