"""Every frame of a widget, worked out here so that a page or a slide only has to look them up."""

import hashlib
import itertools
import json
import math
import multiprocessing
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from mlevalkit.support.writing import write_new
from mlevalkit.widgets import Explorer
from mlevalkit_course.material import package_files
from mlevalkit_course.notebooks.notebook_format import Cell
from mlevalkit_teach.publishing import publishing
from mlevalkit_teach.publishing.standalone import frame_at, markup

MOST_FRAMES = 1000
BACKGROUND_URL = "{background}"  # in the cache, which serves pages at any depth


@cache
def _fewer_stops() -> dict[str | None, dict[str, list[float]]]:
    """By widget, the `stops` that its lesson's cell asks for: all that the questions need."""
    return {
        publishing.widget_name(Cell("code", "".join(cell["source"]))): cell["metadata"]["stops"]
        for lesson in publishing.lessons()
        for cell in json.loads(lesson.read_bytes())["cells"]  # each process would load nbformat
        if "stops" in cell["metadata"]
    }


def for_a_page(kind: Callable[[], Explorer]) -> Explorer:
    """The widget, with few enough stops that all its frames can be worked out beforehand."""
    explorer = kind()
    fewer = _fewer_stops().get(type(explorer).__name__, {})
    explorer.sliders = tuple(
        replace(slider, values=fewer.get(slider.name, slider.values)) for slider in explorer.sliders
    )
    if math.prod(len(slider.values) for slider in explorer.sliders) > MOST_FRAMES:
        raise ValueError(
            f"{type(explorer).__name__} has over {MOST_FRAMES:,} positions. Choose fewer as "
            '"stops" in the metadata of its cell, as docs/adding-a-lesson.md shows.'
        )
    return explorer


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


def write_widget(kind: type[Explorer], folder: Path, url: str) -> str:
    """Write a widget's background and frames into `folder`. Returns HTML that looks at `url`."""
    name = kind.__name__
    background, page = _cache_file(kind, "png"), _cache_file(kind, "html")
    if not page.exists():
        explorer = for_a_page(kind)
        write_new(background, explorer.background)
        write_new(page, markup(explorer, BACKGROUND_URL))
    if not (folder / f"{name}.js").exists():
        shutil.copyfile(background, folder / f"{name}.png")
        # A script, not JSON: a page opened from a folder may load the one but not the other.
        script = f'connectTable("{name}", {_cached_table(kind)});\n'
        (folder / f"{name}.js").write_text(script, encoding="utf-8")
    html = page.read_text(encoding="utf-8").replace(BACKGROUND_URL, f"{url}/{name}.png")
    return f'{html}<script defer src="{url}/{name}.js"></script>'


def prepare(kinds: Iterable[type[Explorer]]) -> None:
    """Draw on every core those widgets' frames that are not in the cache."""
    missing = [kind for kind in kinds if not _cache_file(kind, "json").exists()]
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        list(pool.map(_prepare, missing))


def _prepare(kind: type[Explorer]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write_widget(kind, Path(scratch), "")


def _cached_table(kind: type[Explorer]) -> str:
    path = _cache_file(kind, "json")
    if not path.exists():
        write_new(path, json.dumps(frame_table(for_a_page(kind)), separators=(",", ":")))
    return path.read_text(encoding="utf-8")


def _cache_file(kind: type[Explorer], suffix: str) -> Path:
    """Drawing takes minutes, so it is kept until the package, the stops or a library change."""
    stops = hashlib.sha256(repr(_fewer_stops().get(kind.__name__)).encode()).hexdigest()[:12]
    return _cache() / f"{kind.__name__}-{stops}.{suffix}"


@cache
def _cache() -> Path:
    sources = [
        Path(__file__),
        Path(__file__).with_name("standalone.py"),
        *package_files("mlevalkit").values(),
    ]
    return publishing.cache_folder("frames", sources, ["matplotlib", "numpy", "scikit-learn"])
