"""Generate exercises/ from solutions/: `python -m tools.make_exercises`."""

from pathlib import Path

from mlevalkit.course.blanking import as_notebook, blank, notebook_text
from mlevalkit.course.documents import read_document

ROOT = Path(__file__).parents[1]


def exercise_text(solution: Path) -> str:
    worked = read_document(solution)
    return notebook_text(as_notebook(blank(worked), lesson=worked.lesson))


def main() -> None:
    for solution in sorted((ROOT / "solutions").glob("*.ipynb")):
        target = ROOT / "exercises" / solution.name
        text = exercise_text(solution)
        if not target.exists() or target.read_text(encoding="utf-8") != text:
            target.write_text(text, encoding="utf-8", newline="\n")
            print(f"wrote {target.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
