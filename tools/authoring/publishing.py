"""What the slides and the site share: the lessons, their saved outputs as HTML, and formulas."""

import argparse
import base64
import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from latex2mathml.converter import convert

from mlevalkit.course.notebooks.markdown import as_html
from tools.authoring import prose

ROOT = Path(__file__).parents[2]
STAMP = ".built-by-mlevalkit"


@dataclass(frozen=True)
class Picture:
    """A saved figure, and the size in pixels at which a notebook shows it."""

    png: bytes
    alt: str
    width: int
    height: int


def lessons() -> list[Path]:
    return sorted((ROOT / "notebooks").glob("*.ipynb"))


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


def mathml(latex: str, display: bool) -> str:
    """A formula that browsers draw by themselves, with no script and no download."""
    formula = convert(latex.strip(), display="block" if display else "inline")
    if unknown := re.search(r"\\[A-Za-z]+", formula):
        raise ValueError(f"{unknown[0]} has no MathML form, in the formula {latex}")
    # TP is one name, not T times P.
    return re.sub(r"(?<=<mi>[A-Z])(</mi><mi>[A-Z])+", _without_tags, formula)


def _without_tags(found: re.Match[str]) -> str:
    return re.sub("<.*?>", "", found[0])


def publish(
    build: Callable[[Path], str | None], name: str, parser: argparse.ArgumentParser
) -> None:
    """The command line of a builder. The last build is replaced only by a whole new one."""
    parser.add_argument(
        "-o", "--output", type=Path, default=ROOT / "build" / name, help=f"default: build/{name}"
    )
    folder = parser.parse_args().output.expanduser().resolve()
    is_ours = (folder / STAMP).exists()
    if folder.is_file() or (folder.exists() and any(folder.iterdir()) and not is_ours):
        parser.exit(1, f"{folder} holds other files. Name a new or empty folder.\n")
    print(f"Building the {name} ...", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        fresh = Path(scratch) / name
        try:
            warnings = build(fresh)
        except ValueError as error:
            parser.exit(1, f"{error}\n")
        (fresh / STAMP).write_text("The next build replaces this whole folder.\n", "utf-8")
        if is_ours:
            shutil.rmtree(folder)
        shutil.copytree(fresh, folder, dirs_exist_ok=True)
    print(f"Open {folder / 'index.html'}")
    if warnings:
        parser.exit(1, f"It was built, with these faults:\n{warnings}")
