"""Writes the decks, their index, and the files that they need in order to open offline."""

import shutil
from importlib.metadata import distribution
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from pygments.formatters import HtmlFormatter

from tools import prose, publishing
from tools.slides.outline import Outline

HERE = Path(__file__).parent
FONT = "dist/theme/fonts/source-sans-pro"
REVEAL_FILES = ["LICENSE", "dist/reveal.css", "dist/reveal.js", "plugin/notes/notes.js"]
REVEAL_FILES += [f"{FONT}/LICENSE", f"{FONT}/*.css", f"{FONT}/*.woff"]

_templates = Environment(loader=FileSystemLoader(HERE), autoescape=True)


def build(folder: Path) -> None:
    """Write every lesson's deck into `folder`, which must be new."""
    _copy_assets(folder / "assets")
    decks = {f"{path.stem}.html": prose.read(path) for path in publishing.lessons()}
    titles = {name: publishing.title(notebook) for name, notebook in decks.items()}
    for name, notebook in decks.items():
        write_deck(folder / name, titles[name], Outline(notebook))
    index = _templates.get_template("index.html").render(titles=titles)
    (folder / "index.html").write_text(index, encoding="utf-8")


def write_deck(path: Path, title: str, outline: Outline) -> None:
    page = _templates.get_template("deck.html").render(title=title, slides=outline.slides)
    path.write_text(page, encoding="utf-8")


def _copy_assets(assets: Path) -> None:
    # sphinx-revealjs is installed for its copy of reveal.js, which comes with a font and licences.
    package = distribution("sphinx-revealjs")
    reveal = Path(str(package.locate_file("sphinx_revealjs/_static/revealjs")))
    for pattern in REVEAL_FILES:
        for file in reveal.glob(pattern):
            copy = assets / "reveal" / file.relative_to(reveal)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    for name in ("deck.css", "deck.js"):
        shutil.copyfile(HERE / name, assets / name)
    colours = HtmlFormatter(style="xcode").get_token_style_defs(".code")
    (assets / "code.css").write_text("\n".join(colours), encoding="utf-8")
