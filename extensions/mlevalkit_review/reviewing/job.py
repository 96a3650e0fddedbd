"""What to review: the code of a notebook or a script, and the files that it may read."""

import json
import shutil
import tokenize
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

UNDER_REVIEW = "MLEVALKIT_UNDER_REVIEW"
FOLDS = 4  # of an experiment that makes its own
MOST_COPIED_BYTES, MOST_COPIED_FILES = 50_000_000, 500


@dataclass(frozen=True)
class Job:
    name: str
    cells: dict[int, str]  # by position in the notebook, from 1. A script is cell 0
    files: tuple[Path, ...] = ()  # put in the folder that it runs in
    readable: tuple[Path, ...] = ()  # besides those
    subject: str | None = None
    time: str | None = None
    seconds: float = 600
    experiment_seconds: float = 60
    megabytes: int = 8192

    def line_at(self, cell: int | str, line: int) -> str:
        """Only of the file under review, so that a message cannot ask for another's text."""
        lines = self.cells.get(cell, "").splitlines() if isinstance(cell, int) else []
        return "".join(lines[line - 1 : line]).strip()

    def lay_out(self, folder: Path, *, is_confined: bool) -> None:
        """What the code names is copied if that is quick, so that it can also be written over."""
        folder.mkdir()
        code = "".join(self.cells.values())
        for path in self.files:
            is_named = path.name in code or path.suffix == ".py"
            if is_confined and not (is_named and _is_small(path)):
                (folder / path.name).symlink_to(path)
            elif path.is_file() and (is_named or _is_small(path)):
                shutil.copyfile(path, folder / path.name)
            elif path.is_dir() and is_named:
                shutil.copytree(path, folder / path.name, symlinks=True)


def _is_small(path: Path) -> bool:
    files = list(islice(path.rglob("*"), MOST_COPIED_FILES)) if path.is_dir() else [path]
    size = sum(each.lstat().st_size for each in files)
    return len(files) < MOST_COPIED_FILES and size <= MOST_COPIED_BYTES


def files_beside(path: Path) -> tuple[Path, ...]:
    """Not hidden ones, which may hold secrets, nor links that lead out of the folder."""
    folder = path.resolve().parent
    shown = (each for each in folder.iterdir() if not each.name.startswith(".") and each.exists())
    return tuple(each for each in shown if each.resolve().is_relative_to(folder))


def cells_of(path: Path) -> dict[int, str]:
    if path.suffix.lower() not in (".py", ".ipynb"):
        raise ValueError(
            f"{path.name} is not a notebook (.ipynb) or a script (.py). "
            "For a file of predictions, use `report`."
        )
    try:
        if path.suffix.lower() == ".py":
            with tokenize.open(path) as script:
                return {0: script.read()}
        cells = enumerate(json.loads(path.read_bytes())["cells"], start=1)
        return {at: "".join(cell["source"]) for at, cell in cells if cell["cell_type"] == "code"}
    except (ValueError, KeyError, TypeError, SyntaxError):
        raise ValueError(f"{path.name} cannot be read. Open it, and save it again.") from None
