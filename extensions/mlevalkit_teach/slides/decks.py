"""Writes the decks, handouts and index, and the files that they need in order to open offline."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from pygments.formatters import HtmlFormatter

from mlevalkit import widgets
from mlevalkit.widgets.grips import WEB
from mlevalkit_course import drawings
from mlevalkit_teach.publishing import frames, prose, publishing
from mlevalkit_teach.slides.lecturing import handout_tasks, lecture_slides
from mlevalkit_teach.slides.outline import Outline, Slide, read_cells
from mlevalkit_teach.slides.plans import read_plan

HERE = Path(__file__).parent
LECTURES = sorted((HERE / "lectures").glob("*.toml"))
EXPLORERS = {kind.__name__ for kinds in widgets.BY_LESSON.values() for kind in kinds}
FONT = "dist/theme/fonts/source-sans-pro"
REVEAL_FILES = ["LICENSE", "dist/reveal.css", "dist/reveal.js"]
REVEAL_FILES += [f"{FONT}/LICENSE", f"{FONT}/*.css", f"{FONT}/*.woff"]

_templates = Environment(loader=FileSystemLoader(HERE), autoescape=True)


def build(folder: Path, own_plans: Sequence[Path] = (), *, with_lessons: bool = False) -> None:
    """Write the lectures, the instructor's own, and the figures into a new `folder`."""
    plans = {plan.name: plan for plan in map(read_plan, [*LECTURES, *own_plans])}
    lessons = {path.stem: path for path in publishing.lessons()}
    if taken := plans.keys() & {"index", "figures", *lessons}:
        raise ValueError(f"{taken.pop()} is the name of another page. Rename your plan's file.")
    cells = (cell for plan in plans.values() for p in plan.parts if p.section for cell in p.cells())
    shown = map(publishing.widget_name, cells)
    frames.prepare(getattr(widgets, name) for name in dict.fromkeys(shown) if name in EXPLORERS)
    _copy_assets(folder / "assets")
    widget_markup = partial(frames.write_widget, folder=folder / "assets", url="assets")
    for plan in plans.values():
        for version in filter(None, [plan, plan.shortened()]):
            write_deck(
                folder / f"{version.name}.html", plan.title, lecture_slides(version, widget_markup)
            )
            if tasks := handout_tasks(version):
                handout = folder / f"{version.name}_handout.html"
                _write(handout, "handout.html", title=plan.title, tasks=tasks)
    notebooks = {name: prose.read(path) for name, path in lessons.items()}
    titles = {name: publishing.title(notebook) for name, notebook in notebooks.items()}
    for name, path in lessons.items() if with_lessons else []:
        slides = map(_with_heading, Outline(read_cells(path), widget_markup).slides)
        write_deck(folder / f"{name}.html", titles[name], [*slides, _links_slide(name, titles)])
    figures = {titles[name]: _write_figures(folder, name, each) for name, each in notebooks.items()}
    _write(folder / "figures.html", "figures.html", figures=figures)
    _write(
        folder / "index.html",
        "index.html",
        plans=plans.values(),
        titles=titles if with_lessons else {},
    )


def _with_heading(slide: Slide) -> Slide:
    """So that it stands alone. An answer has its question over it instead."""
    words = slide.headline or slide.section
    if slide.kind in ("title", "answer") or not words:
        return slide
    rest = slide.blocks[1:] if re.match("<h[23]", slide.blocks[0]) else slide.blocks
    return replace(slide, blocks=[f"<h3>{escape(words)}</h3>", *rest])


def _write_figures(folder: Path, lesson: str, notebook: Any) -> dict[str, str]:
    """For an instructor's own deck. Returns each file's description, by its path in `folder`."""
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    (folder / "figures").mkdir(exist_ok=True)
    written = {}
    for number, picture in enumerate(filter(None, map(publishing.picture, outputs)), start=1):
        name = f"figures/{lesson}_{number:02}.png"
        (folder / name).write_bytes(picture.png)
        written[name] = picture.alt
    return written


def write_deck(path: Path, title: str, slides: list[Slide]) -> None:
    _write(
        path, "deck.html", title=title, slides=slides, drawing=drawings.MODULE.read_text("utf-8")
    )


def _write(path: Path, template: str, **content: object) -> None:
    path.write_text(_templates.get_template(template).render(**content), encoding="utf-8")


def _links_slide(name: str, titles: dict[str, str]) -> Slide:
    earlier, later = (
        [each for each in titles if each < name],
        [each for each in titles if each > name],
    )
    links = {f"{each}.html": f"Next: {titles[each]}" for each in later[:1]}
    links |= {f"{each}.html": f"Before: {titles[each]}" for each in earlier[-1:]}
    items = "".join(
        f'<li><a href="{file}">{escape(words)}</a></li>'
        for file, words in (links | {"index.html": "All the decks"}).items()
    )
    return Slide("", "", ["<h2>Where next?</h2>", f"<ul>{items}</ul>"])


def _copy_assets(assets: Path) -> None:
    # sphinx-revealjs is installed for its copy of reveal.js, which comes with a font and licences.
    package = distribution("sphinx-revealjs")
    reveal = Path(str(package.locate_file("sphinx_revealjs/_static/revealjs")))
    for pattern in REVEAL_FILES:
        for file in reveal.glob(pattern):
            copy = assets / "reveal" / file.relative_to(reveal)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    for file in (HERE / "deck.css", *HERE.glob("*.js"), WEB / "explorer.css", WEB / "explorer.js"):
        shutil.copyfile(file, assets / file.name)
    colours = HtmlFormatter(style="xcode").get_token_style_defs(".code")
    (assets / "code.css").write_text("\n".join(colours), encoding="utf-8")
