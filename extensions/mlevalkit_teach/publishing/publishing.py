"""What the slides and the site share: the lessons, their saved outputs as HTML, and a cache."""

import base64
import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from platformdirs import user_cache_path

from mlevalkit_course.markdown import as_html
from mlevalkit_course.material import standard_material
from mlevalkit_teach.publishing import prose


@dataclass(frozen=True)
class Picture:
    """A saved figure, and the size in pixels at which a notebook shows it."""

    png: bytes
    alt: str
    width: int
    height: int


def lessons() -> list[Path]:
    return sorted(standard_material().glob("notebooks/*.ipynb"))


def title(notebook: Any) -> str:
    """The heading on a notebook's first line."""
    return prose.strip_checks(notebook.cells[0].source).partition("\n")[0].lstrip("# ")


def widget_name(cell: Any) -> str | None:
    """The widget that a code cell shows, if it is made with no arguments."""
    found = re.search(r"^(?:\w+ = )?mk\.widgets\.(\w+)\(\)$", cell.source, re.MULTILINE)
    return found[1] if found else None


def picture(output: Any) -> Picture | None:
    """The figure in a cell's output, if it holds one."""
    if "image/png" not in output.get("data", {}):
        return None
    png, details = base64.b64decode(output.data["image/png"]), output.metadata.get("image/png", {})
    if not details.get("alt"):
        raise ValueError("A figure has no alt text. Show it with mk.plots.show(alt).")
    across, down = int.from_bytes(png[16:20]), int.from_bytes(png[20:24])
    width = details.get("width", across)
    return Picture(png, details["alt"], width, round(width * down / across))


def output_html(output: Any) -> str:
    """A table or printed text, without the styles that pandas adds."""
    data = output.get("data", {})
    if "text/markdown" in data and "text/html" not in data:
        return as_html(data["text/markdown"])
    if "text/html" not in data:
        text = output.get("text") or data.get("text/plain", "")
        return f"<pre>{escape(text.rstrip())}</pre>"
    soup = BeautifulSoup(data["text/html"], "html.parser")
    for style in soup.select("style[scoped]"):
        style.decompose()
    for tag in soup.select(".dataframe, .dataframe tr"):
        tag.attrs = {"class": "dataframe"} if tag.name == "table" else {}
    return str(soup)


def cache_folder(job: str, sources: Iterable[Path], libraries: Iterable[str]) -> Path:
    """Where to keep slow work, until one of its sources or a library's version changes."""
    recipe = repr(list(map(version, libraries))).encode() + b"".join(map(Path.read_bytes, sources))
    return user_cache_path("mlevalkit", False) / job / hashlib.sha256(recipe).hexdigest()[:12]
