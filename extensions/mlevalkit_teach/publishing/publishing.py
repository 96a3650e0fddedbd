"""What the slides and the site share: the lessons, their saved outputs as HTML, and formulas."""

import argparse
import base64
import json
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

from mlevalkit.support.writing import write_whole
from mlevalkit_course.errors import refuse_newer
from mlevalkit_course.markdown import as_html
from mlevalkit_teach.publishing import prose

ROOT = Path(__file__).parents[3]
STAMP = ".built-by-mlevalkit"  # lists the files that the last build wrote
STAMP_VERSION = 1
IN_A_NEW_REPOSITORY = (".", "CNAME", "README", "LICENSE")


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
    held = [path.name for path in folder.iterdir()] if folder.is_dir() else []
    is_free = STAMP in held or all(each.startswith(IN_A_NEW_REPOSITORY) for each in held)
    if folder.is_file() or not is_free:
        parser.exit(1, f"{folder} holds other files. Name a new or empty folder.\n")
    print(f"Building the {name} ...", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        fresh = Path(scratch) / name
        try:
            warnings = build(fresh)
            (fresh / ".nojekyll").touch()  # or GitHub Pages drops folders such as _static
            _replace_build(fresh, folder)
        except ValueError as error:
            parser.exit(1, f"{error}\n")
    print(f"Open {folder / 'index.html'}")
    if warnings:
        parser.exit(1, f"It was built, with these faults:\n{warnings}")


def _files_in(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def _replace_build(fresh: Path, folder: Path) -> None:
    """Remove or overwrite only what the last build wrote."""
    new, present = _files_in(fresh), _files_in(folder)
    try:
        stamp = json.loads((folder / STAMP).read_bytes())
    except FileNotFoundError:
        old = set()
    except ValueError:  # an earlier release wrote a sentence, and no list
        old = new & present
        if others := sorted(name for name in present - new if not name.startswith(".")):
            print(f"The last build left no list. Delete those that are not yours: {others}")
    else:
        refuse_newer(str(folder / STAMP), stamp["format_version"], STAMP_VERSION)
        old = present.intersection(stamp["files"])
    for name in sorted(new & (present - old)):
        if (folder / name).read_bytes() != (fresh / name).read_bytes():
            raise ValueError(f"The build would overwrite your {folder / name}. Move it away.")

    def note(names: set[str]) -> None:
        content = {"format_version": STAMP_VERSION, "files": sorted(names)}
        write_whole(folder / STAMP, json.dumps(content, indent=0))

    folder.mkdir(parents=True, exist_ok=True)
    note(old | new)  # so that a build which is cut short can be replaced too
    for path in (folder / name for name in old - new):
        path.unlink()
        while not any((path := path.parent).iterdir()):
            path.rmdir()
    shutil.copytree(fresh, folder, dirs_exist_ok=True)
    note(new)
