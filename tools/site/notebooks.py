"""A notebook and its saved outputs as a page of MyST Markdown."""

import re
from html import escape
from pathlib import Path
from typing import Any

from mlevalkit import widgets
from mlevalkit.widgets.standalone import markup
from tools import prose, publishing
from tools.site import frames

STATIC = "../_static"  # from a notebook's page
ENLARGE = '<label class="enlarge"><input type="checkbox"> Enlarge the picture</label>'
WIDEST_ON_A_PHONE = 480  # pixels


def page(path: Path, static: Path) -> str:
    """The page for the notebook at `path`. Its pictures and frames are written into `static`."""
    parts = []
    for number, cell in enumerate(prose.read(path).cells):
        if cell.cell_type == "markdown":
            parts.append(prose.strip_checks(cell.source))
        elif cell.cell_type == "code":
            parts.append(_fenced("python", cell.source))
            outputs = _outputs(cell, static, f"{path.parent.name}-{path.stem}-{number}")
            parts += [_fenced("{raw} html", output) for output in outputs]
    download = f"To run the code, {{download}}`download this notebook <{path.name}>`."
    return "\n\n".join([*parts, download]) + "\n"


def _fenced(kind: str, text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{kind}\n{text}\n{fence}"


def _outputs(cell: Any, static: Path, stem: str) -> list[str]:
    name = publishing.widget_name(cell)
    kind = getattr(widgets, name) if name else None
    if kind and issubclass(kind, widgets.Explorer) and frames.is_small_enough(explorer := kind()):
        return [_draggable(explorer, static)]
    outputs = []
    for number, output in enumerate(cell.outputs):
        if picture := publishing.picture(output):
            outputs.append(_figure(picture, static / f"{stem}-{number}.png"))
        else:
            outputs.append(f'<div class="output">{publishing.output_html(output)}</div>')
    if name:
        outputs.append(
            '<p class="still">A still picture. This widget needs the notebook to move.</p>'
        )
    return outputs


def _figure(picture: publishing.Picture, file: Path) -> str:
    file.write_bytes(picture.png)
    return (
        f'<div class="picture"><div class="mk-stage"><img src="{STATIC}/{file.name}" '
        f'alt="{escape(picture.alt)}" width="{picture.width}" height="{picture.height}"></div>'
        f"{ENLARGE if picture.width > WIDEST_ON_A_PHONE else ''}</div>"
    )


def _draggable(explorer: widgets.Explorer, static: Path) -> str:
    name = type(explorer).__name__
    (static / f"{name}.png").write_bytes(explorer.background)
    (static / f"{name}.js").write_text(frames.script(explorer), encoding="utf-8")
    return (
        f'<div class="picture">{markup(explorer, f"{STATIC}/{name}.png")}{ENLARGE}</div>'
        f'<script defer src="{STATIC}/{name}.js"></script>'
    )
