"""Every frame of a widget, worked out here so that the site's script only has to look them up."""

import itertools
import json
import math
import re
from collections import defaultdict
from typing import Any

from mlevalkit.widgets import Explorer
from mlevalkit.widgets.standalone import frame_at

MOST_FRAMES = 1000  # a widget with more positions than this stays a still picture


def is_small_enough(explorer: Explorer) -> bool:
    return math.prod(len(slider.values) for slider in explorer.sliders) <= MOST_FRAMES


def frame_table(explorer: Explorer) -> dict[str, Any]:
    """`frames` maps stops, as in "3,0,2", to a readout and the numbers of its SVG's `pieces`.

    Most pieces are the same in many frames, and each is stored once.
    """
    numbers: dict[str, int] = defaultdict(itertools.count().__next__)
    frames = {}
    for stops in itertools.product(*(range(len(slider.values)) for slider in explorer.sliders)):
        svg, readout = frame_at(explorer, stops)
        frames[",".join(map(str, stops))] = readout, [numbers[piece] for piece in _pieces(svg)]
    return {"pieces": list(numbers), "frames": frames}


def _pieces(svg: str) -> list[str]:
    """The SVG, cut around each style, with its paths to a hundredth of a point."""
    svg = re.sub(r'(?<=<g) id="[^"]*"', "", svg)  # nothing refers to a group
    svg = re.sub(r"\s*\n\s*", " ", svg)
    svg = re.sub(r' d="[^"]*"', lambda path: re.sub(r"(\.\d\d)\d+", r"\1", path[0]), svg)
    return re.split(r'( style="[^"]*")', svg)


def script(explorer: Explorer) -> str:
    """A script, not JSON: a page opened from a folder may load the one but not the other."""
    table = json.dumps(frame_table(explorer), separators=(",", ":"))
    return f'connectTable("mk-{type(explorer).__name__}", {table});\n'
