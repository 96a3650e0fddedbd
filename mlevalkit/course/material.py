"""Which files make up the course. The wheel's build runs this alone: import nothing of ours."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
FIRST_LESSON = "notebooks/00_start_here.ipynb"
LINKED_PAGES = ("glossary", "measures", "uncertainty", "report", "self-study")
COURSE = ("notebooks/*.ipynb", "exercises/*.ipynb", *(f"docs/{name}.md" for name in LINKED_PAGES))
SOLUTIONS = "solutions/*.ipynb"
# In the wheel for the commands' help to name, but not copied to learners.
INSTRUCTORS_PAGES = ("docs/assignments.md", "docs/grading*.md", "docs/writing-exercises.md")


def material() -> Path:
    """Where the notebooks are: inside an installed package, or beside it in a checkout."""
    for folder in (PACKAGE / "material", PACKAGE.parent):
        if (folder / FIRST_LESSON).is_file():
            return folder
    raise ValueError("This copy of mlevalkit has no lessons in it. Install it again.")
