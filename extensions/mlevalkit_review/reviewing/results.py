"""What a review found, as values, as text and as a page."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlevalkit.support.writing import write_whole

HERE = Path(__file__).parent
WORDS: dict[str, Any] = tomllib.loads((HERE / "words.toml").read_text(encoding="utf-8"))
MARK = '<meta name="generator" content="mlevalkit review">'


def where(cell: Any, line: Any) -> str:
    within = f"cell {cell}, " if isinstance(cell, int) else f"{cell}, "
    return f"{within if cell else ''}line {line}"


@dataclass(frozen=True)
class Finding:
    id: str
    cell: int | str | None  # counted from 1 over all cells, or a module's name; None in a script
    line: int
    code: str
    evidence: str
    title: str
    advice: str
    lesson: str
    inflation: float | None = None  # how much better the figure looks for it, where measured
    measure: str = ""
    figures: tuple[float, float] | None = None  # the experiment's, with the fault and without it

    @property
    def place(self) -> str:
        return where(self.cell, self.line)

    @property
    def size(self) -> str:
        """The experiment's result, in words."""
        words = WORDS[self.id]
        if self.figures is None or self.inflation is None:
            return str(words.get("unsized", "Its size was not measured."))
        measure = WORDS["measures"].get(self.measure, self.measure.replace("_", " "))
        with_it, without = (round(each, 3) for each in self.figures)
        seen = f"the {measure} is {with_it:.3f} as it stands, and {without:.3f} {words['without']}"
        effect = f"{abs(with_it - without):.3f} {'better' if self.inflation > 0 else 'worse'}"
        effect = "It makes no difference" if with_it == without else f"So it looks {effect}"
        return f"In an experiment, {seen}. {effect}."


@dataclass(frozen=True, repr=False)
class Review:
    """No finding does not mean that the work is sound: read `unchecked` too."""

    name: str
    findings: tuple[Finding, ...]  # the largest first
    unchecked: tuple[str, ...]  # what could not be followed, and why
    checked: tuple[str, ...]  # the ids of the checks that were made

    @property
    def headline(self) -> str:
        count = len(self.findings)
        if count:
            return f"{count} finding{'s' * (count > 1)}"
        return "no finding in what could be checked" if self.checked else "nothing could be checked"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as a page."""
        check_destination(Path(path))
        write_whole(Path(path), _template("review.html").render(review=self, mark=MARK))

    def __repr__(self) -> str:
        return str(_template("review.txt").render(review=self)).strip()

    def _repr_html_(self) -> str:
        return str(_template("review.html").render(review=self, mark=None))


def check_destination(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"{path.name} must end in .html.")
    if not path.parent.is_dir():
        raise ValueError(f"There is no folder {path.parent}. Make it, or choose another place.")
    if path.exists() and MARK.encode() not in path.read_bytes():
        raise ValueError(f"{path} is there already, and is not a review. Choose another name.")


def _template(name: str) -> Any:
    from jinja2 import Environment, FileSystemLoader, select_autoescape

    loader = FileSystemLoader(HERE)
    pages = Environment(loader=loader, autoescape=select_autoescape(), trim_blocks=True)
    return pages.get_template(name, globals={"words": WORDS})
