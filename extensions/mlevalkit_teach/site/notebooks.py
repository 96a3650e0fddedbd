"""A notebook and its saved outputs as a page of MyST Markdown."""

import re
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from mlevalkit import widgets
from mlevalkit_course.notebooks.worksheets import turn_opening
from mlevalkit_course.questions import Lesson, all_lessons, exercises_of, find
from mlevalkit_course.web import anchor_of
from mlevalkit_teach.publishing import frames, prose, publishing, tags
from mlevalkit_teach.site.downloads import download_link
from mlevalkit_teach.site.questions import question_html

STATIC = "../_static"  # from a notebook's page
ENLARGE = '<label class="enlarge"><input type="checkbox"> Enlarge the picture</label>'
ONLY_A_WIDGET = re.compile(r"(\w+ = )?mk\.widgets\.\w+\(\)(\n\w+)?\s*")
SIDE_BY_SIDE = re.compile(r"plots\.panels\((\d)(?![^)]*stacked)")
WIDEST_ON_A_PHONE = 480  # pixels
EXERCISES_OPENING = """\
# Exercises {lesson.number}: {lesson.title}

These go with [lesson {lesson.number}](../notebooks/{lesson.notebook}.ipynb),
and are checked as you go. **Do these first: {first}.**

- Unless a question says otherwise, three significant figures are enough. `2/3` and `75%` are fine.
- Write functions in plain Python or numpy, as `np`. Lists of labels and scores reach them as \
numpy arrays, and a label of 1 is positive.
- Your answers stay in this browser, and are sent nowhere."""


def page(path: Path, static: Path) -> str:
    """The page for the notebook at `path`. Its pictures and frames are written into `static`."""
    return _page(path, prose.read(path).cells, static)


def project_page(path: Path, static: Path) -> str:
    """The project's first code cell loads its data. The others are blanks for the learner."""
    cells = prose.read(path).cells
    blanks = [cell for cell in cells if cell.cell_type == "code"][1:]
    return _page(path, [cell for cell in cells if cell not in blanks], static)


def _page(path: Path, cells: list[Any], static: Path) -> str:
    parts: list[str] = []
    folded: list[str] = []  # code that waits for the picture that it leads to
    for number, cell in enumerate(cells):
        roles = tags.of(cell)
        if tags.NOTEBOOK_ONLY in roles or tags.TURN_ANSWER in roles:
            continue
        if tags.TURN in roles:
            parts.append(_turn(cell))
        elif cell.cell_type == "markdown":
            parts.append(_with_pasted_pictures(cell))
        elif cell.cell_type == "code":
            is_folded = tags.PLUMBING in roles or bool(ONLY_A_WIDGET.fullmatch(cell.source))
            if is_folded:
                folded.append(cell.source)
            else:
                parts += [*_fold(folded), _fenced("python", cell.source)]
            outputs = _outputs(cell, static, f"{path.parent.name}-{path.stem}-{number}")
            if tags.SPOILER in roles:
                outputs = [f"<details><summary>The result</summary>{''.join(outputs)}</details>"]
            parts += [*map(raw, outputs), *(_fold(folded) if outputs else [])]
    parts += [*_fold(folded), _offer(path, "To run and change the code")]
    return "\n\n".join(parts) + "\n"


def _fold(sources: list[str]) -> list[str]:
    """Takes them out of the list."""
    code = "\n\n".join(sources)
    sources.clear()
    opening = raw('<details class="mk-plumbing"><summary>The code</summary>')
    return [opening, _fenced("python", code), raw("</details>")] if code else []


def landmarks(path: Path) -> dict[str, str]:
    """A lesson's turns and its terms in bold, in lower case, with the anchor of each."""
    found, anchor = dict[str, str](), ""
    for cell in (cell for cell in prose.read(path).cells if cell.cell_type == "markdown"):
        if tags.TURN in tags.of(cell):
            found[tags.question_in(cell).lower()] = cell.id
        elif tags.NOTEBOOK_ONLY not in tags.of(cell):
            for heading, term in re.findall(r"(?m)^#{2,3} (.*)|\*\*([\w -]+)\*\*", cell.source):
                anchor = anchor_of(heading) or anchor
                found |= {term.lower(): anchor} if term and term.lower() not in found else {}
    return found


def exercises_page(lesson: Lesson, path: Path) -> str:
    parts = [
        EXERCISES_OPENING.format(lesson=lesson, first=", ".join(lesson.first)),
        _offer(path, "To work in Jupyter or Colab"),
    ]
    for exercise in exercises_of(lesson.number):
        parts += [f"## {exercise.id} {exercise.title}", raw(question_html(exercise.id))]
    later = [each for each in all_lessons() if each.number > lesson.number]
    parts.append("## Next\n\n[Revision](revision.ipynb) has practice, a quiz and your record.")
    parts += [
        f"Then go on to [lesson {each.number}: {each.title}](../notebooks/{each.notebook}.ipynb)."
        for each in later[:1]
    ]
    return "\n\n".join(parts) + "\n"


def _with_pasted_pictures(cell: Any) -> str:
    text = prose.strip_checks(cell.source)
    for name, bundle in cell.get("attachments", {}).items():
        kind, content = next(iter(bundle.items()))
        text = text.replace(f"attachment:{name}", f"data:{kind};base64,{''.join(content.split())}")
    return text


def _offer(path: Path, purpose: str) -> str:
    link = download_link(path.parent.name, path.stem, "download the notebook")
    return raw(f'<p class="mk-note">{purpose}, {link}.</p>')


def _turn(cell: Any) -> str:
    question_id = tags.question_in(cell)
    html = question_html(question_id, opening=f"{turn_opening(find(question_id))} ")
    return raw(f'<div id="{cell.id}">{html}</div>')


def raw(html: str) -> str:
    return _fenced("{raw} html", html)


def _fenced(kind: str, text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{kind}\n{text}\n{fence}"


def _outputs(cell: Any, static: Path, stem: str) -> list[str]:
    name = publishing.widget_name(cell)
    kind = getattr(widgets, name) if name else None
    if kind and issubclass(kind, widgets.Explorer):
        return [f'<div class="picture">{frames.write_widget(kind, static, STATIC)}</div>']
    outputs = []
    for number, output in enumerate(cell.outputs):
        if picture := publishing.picture(output):
            in_a_row = SIDE_BY_SIDE.search(cell.source)
            count = int(in_a_row[1]) if in_a_row and picture.width > WIDEST_ON_A_PHONE else 1
            outputs.append(_figure(picture, static / f"{stem}-{number}.png", count))
        else:
            outputs.append(f'<div class="output">{publishing.output_html(output)}</div>')
    if name:
        outputs.append('<p class="still">A still picture. This form needs the notebook.</p>')
    return outputs


def _figure(picture: publishing.Picture, file: Path, panels: int) -> str:
    file.write_bytes(picture.png)
    enlarge = ENLARGE if picture.width > WIDEST_ON_A_PHONE else ""
    for_a_phone = _stacked(file, panels, picture.alt) or enlarge
    return (
        f'<div class="picture"><div class="mk-stage"><img src="{STATIC}/{file.name}" '
        f'alt="{escape(picture.alt)}" width="{picture.width}" height="{picture.height}"></div>'
        f"{for_a_phone}</div>"
    )


def _stacked(file: Path, count: int, alt: str) -> str:
    """The figure's panels, one under another. Nothing, unless blank columns part them."""
    image = Image.open(file)
    blank = np.flatnonzero(np.asarray(image.convert("L")).min(axis=0) == 255)
    cuts = []
    for even in np.linspace(0, image.width, count + 1)[1:-1]:
        near = blank[abs(blank - even) < 0.1 * image.width]
        gap = max(np.split(near, np.flatnonzero(np.diff(near) > 1) + 1), key=len)
        cuts += [int(gap.mean())] if len(gap) else []
    if not 0 < len(cuts) == count - 1:
        return ""
    images = ""
    for number, (left, right) in enumerate(pairwise([0, *cuts, image.width])):
        part = file.with_stem(f"{file.stem}-panel-{number}")
        image.crop((left, 0, right, image.height)).save(part)
        size = f'width="{right - left}" height="{image.height}"'
        images += f'<img src="{STATIC}/{part.name}" alt="" {size}>'
    return f'<div class="mk-stacked" role="img" aria-label="{escape(alt)}">{images}</div>'
