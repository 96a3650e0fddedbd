"""Which files make up the course. The wheel's build runs this alone: import nothing of ours."""

import os
from pathlib import Path

PACKAGE = Path(__file__).parent
FIRST_LESSON = "notebooks/00_start_here.ipynb"
LINKED_PAGES = ("glossary", "measures", "uncertainty", "report", "self-study", "audits")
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
# In the wheel for the commands' help to name, but not copied to learners.
INSTRUCTORS_PAGES = (
    "docs/assignments.md",
    "docs/exporting.md",
    "docs/grading*.md",
    "docs/writing-exercises.md",
)


def material() -> Path:
    """Where the course's files are: inside an installed package, or beside it in a checkout."""
    if chosen := os.environ.get(SETTING):
        return Path(chosen)
    for folder in (PACKAGE / "material", PACKAGE.parents[1]):
        if (folder / "questions").is_dir():
            return folder
    raise ValueError("This copy of mlevalkit has no lessons in it. Install it again.")


def questions_folder() -> Path:
    return material() / "questions"


def files_for_checking() -> dict[str, Path]:
    """What a copy of the package needs to pose and judge questions, by its place in that copy."""
    return {
        f"mlevalkit_course/material/{path.relative_to(material()).as_posix()}": path
        for pattern in QUESTIONS
        for path in sorted(material().glob(pattern))
    }
