"""Which files make up the course. The wheel's build runs this alone: import nothing of ours."""

import os
from importlib.util import find_spec
from pathlib import Path

FIRST_LESSON = "notebooks/00_start_here.ipynb"
LINKED_PAGES = (
    *("glossary", "measures", "uncertainty", "report", "review", "checklist"),
    *("self-study", "audits"),
)
COURSE = (
    "notebooks/*.ipynb",
    "exercises/*.ipynb",
    "data/**/*.*",
    *(f"docs/{name}.md" for name in LINKED_PAGES),
)
SOLUTIONS = "solutions/*.ipynb"
QUESTIONS = ("questions/*.*", "questions/*/*.toml", "questions/*/*.md", "audits/**/*.*")
DROPPED = "dropped.txt"  # in questions/: the lessons that an adapted course does without
SETTING = "MLEVALKIT_MATERIAL"  # a folder to use in place of the package's, while a site is built
# The rest is not copied to learners. The commands' help names it, and a site is made of it.
MANUAL = ("CHANGELOG.md", "docs/*.*")
PACKAGING = (
    "pyproject.toml",
    "README.md",
    "LICENSE",
    "tools/wheel_hook.py",
    "tools/jupyter/*",
)
IN_THE_WHEEL = (*COURSE, SOLUTIONS, *QUESTIONS, *MANUAL, *PACKAGING)
INSTALLED_AT = "mlevalkit_course/material"


def material() -> Path:
    """Where the files of the course in use are."""
    return Path(os.environ.get(SETTING) or standard_material())


def standard_material() -> Path:
    """Where our own course is: inside an installed package, or beside it in a checkout."""
    extensions = Path(__file__).parents[1]
    for folder in (extensions / INSTALLED_AT, extensions.parent):
        if (folder / "questions").is_dir():
            return folder
    raise ValueError("This copy of mlevalkit has no lessons in it. Install it again.")


def questions_folder() -> Path:
    return material() / "questions"


def files_in(folder: Path, *patterns: str) -> dict[str, Path]:
    """The files that match, by their names within the folder."""
    found = sorted(path for pattern in patterns for path in folder.glob(pattern))
    return {path.relative_to(folder).as_posix(): path for path in found if path.is_file()}


def package_files(*packages: str) -> dict[str, Path]:
    """Their code and data, without the course, by the names that they are installed under."""
    files: dict[str, Path] = {}
    for package in packages:
        spec = find_spec(package)
        assert spec and spec.origin, f"{package} is not installed"
        files |= files_in(Path(spec.origin).parents[1], f"{package}/**/[!.]*")
    return {
        name: path
        for name, path in files.items()
        if "__pycache__" not in name and not name.startswith(f"{INSTALLED_AT}/")
    }


def files_for_checking() -> dict[str, Path]:
    """What a copy of the package needs to pose and judge questions, by its place in that copy."""
    files = files_in(material(), *QUESTIONS)
    return {f"{INSTALLED_AT}/{name}": path for name, path in files.items()}
