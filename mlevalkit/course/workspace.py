"""The learner's own copy of the course. Files are only ever added to it."""

from dataclasses import dataclass
from pathlib import Path

from mlevalkit.support.writing import write_new

PACKAGE = Path(__file__).parents[1]
FIRST_LESSON = "notebooks/00_start_here.ipynb"
LINKED_PAGES = [f"docs/{name}.md" for name in ("glossary", "measures", "uncertainty", "report")]
COURSE = ("notebooks/*.ipynb", "exercises/*.ipynb", *LINKED_PAGES)
SOLUTIONS = "solutions/*.ipynb"


@dataclass(frozen=True)
class Copied:
    """Paths within the folder: those just added, and those left alone that differ from ours."""

    added: list[Path]
    differing: list[Path]


def material() -> Path:
    """Where the notebooks are: inside an installed package, or beside it in a checkout."""
    for folder in (PACKAGE / "material", PACKAGE.parent):
        if (folder / FIRST_LESSON).is_file():
            return folder
    raise ValueError("This copy of mlevalkit has no lessons in it. Install it again.")


def copy_course(folder: Path, solutions: bool = False) -> Copied:
    """Add to `folder` whatever it lacks of the lessons and exercises, and solutions if asked."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder, or a new one to be made.")
    source, copied = material(), Copied([], [])
    for pattern in (*COURSE, SOLUTIONS) if solutions else COURSE:
        for original in sorted(source.glob(pattern)):
            name, content = original.relative_to(source), original.read_bytes()
            if write_new(folder / name, content):
                copied.added.append(name)
            elif not (folder / name).is_file() or (folder / name).read_bytes() != content:
                copied.differing.append(name)
    return copied
