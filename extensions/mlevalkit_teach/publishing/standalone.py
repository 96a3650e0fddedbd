"""A widget as plain HTML, for pages with no notebook behind them: the projector and the site."""

import json
from collections.abc import Sequence
from html import escape

from mlevalkit.widgets.base import Explorer, Frame


def starting_stops(explorer: Explorer) -> list[int]:
    """The number of the stop at which each slider starts."""
    return [list(slider.values).index(slider.start) for slider in explorer.sliders]


def frame_at(explorer: Explorer, stops: Sequence[int]) -> Frame:
    """What is shown with each slider at its numbered stop."""
    pairs = zip(explorer.sliders, stops, strict=True)
    return explorer.frame(**{slider.name: slider.values[stop] for slider, stop in pairs})


def panels_of(explorer: Explorer) -> list[list[float]]:
    """The picture cut between its axes, for a phone: each part's left, top, width and height."""
    to_shares = explorer.figure.transFigure.inverted()
    boxes = [
        [x0, 1 - y1, x1, 1 - y0]
        for ax in explorer.figure.axes
        if (box := ax.get_tightbbox())
        for x0, y0, x1, y1 in [box.transformed(to_shares).extents]
    ]
    return [[round(float(side), 4) for side in part] for part in _cut([0, 0, 1, 1], boxes)]


def _cut(area: list[float], boxes: list[list[float]]) -> list[list[float]]:
    for axis in (1, 0):  # into rows, if it can be, and then into columns
        boxes = sorted(boxes, key=lambda box: box[axis])
        for place in range(1, len(boxes)):
            before, after = max(box[axis + 2] for box in boxes[:place]), boxes[place][axis]
            if before <= after + 0.005:
                first, second = list(area), list(area)
                first[axis + 2] = second[axis] = after - min(0.004, (after - before) / 2)
                return _cut(first, boxes[:place]) + _cut(second, boxes[place:])
    return [[area[0], area[1], area[2] - area[0], area[3] - area[1]]]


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
    values = {slider.name: slider.values for slider in explorer.sliders}
    grip = explorer.grip.markup(values) if explorer.grip else ""
    return (
        f'<div class="mk-explorer" data-name="{type(explorer).__name__}" '
        f'data-panels="{json.dumps(panels_of(explorer))}" data-inches="{width:g}" '
        f'style="--shape:{width / height:.5f}"><div class="mk-sliders">{"".join(controls)}</div>'
        f'<div class="mk-stage"><div class="mk-picture"><img src="{escape(background_url)}" alt="">'
        f'<div class="mk-layer">{frame.svg}</div>{grip}</div></div>'
        f'<p class="mk-readout" aria-live="polite">{escape(frame.readout)}</p></div>'
    )
