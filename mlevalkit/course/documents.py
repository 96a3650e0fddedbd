"""The conventions of a coursework notebook, and reading one that a student has been at."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlevalkit.course.catalogue import lesson_numbers
from mlevalkit.course.errors import CourseError

FORMAT_VERSION = 1
LARGEST_FILE = 50_000_000

HEADING = re.compile(r"## (\d\d\.\d+) ")
CHECK_LINE = re.compile(r'^check\("(\d\d\.\d+)", (\w+)\)$', re.MULTILINE)
REASON_LABEL = re.compile(r"\*\*Your reason \((\d\d\.\d+)\)\.\*\*")
REASON_PLACEHOLDER = "*Double-click here, and write two to four sentences.*"
_CHECKED_ID = re.compile(r"""check\(\s*["'](\d\d?)\.(\d+)["']""")


def reason_cell_id(exercise_id: str) -> str:
    return "reason-" + exercise_id.replace(".", "-")


def ids_checked_in(source: str) -> list[str]:
    return [f"{lesson:0>2}.{number}" for lesson, number in _CHECKED_ID.findall(source)]


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    id: str


@dataclass(frozen=True)
class Document:
    """A notebook's text. Its saved outputs are never read."""

    cells: list[Cell]
    stamp: dict[str, Any]  # the notebook's own claims about itself, under metadata.mlevalkit

    @property
    def code(self) -> str:
        return "\n".join(cell.source for cell in self.cells if cell.kind == "code")

    @property
    def lesson(self) -> str | None:
        """The lesson that most of its checks belong to, or else the one that it claims."""
        checked = Counter(found[:2] for found in ids_checked_in(self.code))
        candidates = [*(lesson for lesson, _ in checked.most_common()), self.stamp.get("lesson")]
        return next((lesson for lesson in candidates if lesson in lesson_numbers()), None)

    def reason(self, exercise_id: str) -> str:
        """The written reason, found by its label or, if that was typed over, by its cell's id."""
        for cell in self.cells:
            labelled = exercise_id in REASON_LABEL.findall(cell.source)
            if labelled or cell.id == reason_cell_id(exercise_id):
                return REASON_LABEL.sub("", cell.source).replace(REASON_PLACEHOLDER, "").strip()
        return ""


def read_document(path: Path) -> Document:
    """Read leniently: an editor's departure from the notebook schema should cost no marks."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise CourseError(f"The file is over {LARGEST_FILE // 10**6} MB. Clear its outputs.")
        content = path.read_bytes()
    except OSError as error:
        raise CourseError(f"The file cannot be opened: {error.strerror}.") from error
    try:
        notebook = json.loads(content)
        cells = [
            Cell(cell["cell_type"], _text(cell.get("source", "")), str(cell.get("id", "")))
            for cell in notebook["cells"]
        ]
        stamp = dict(notebook.get("metadata", {}).get("mlevalkit", {}))
        version = int(stamp.get("format_version", FORMAT_VERSION))
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        raise CourseError(
            "The file is not a Jupyter notebook, or is damaged. Save it again as .ipynb."
        ) from None
    refuse_newer("The notebook", version, FORMAT_VERSION)
    return Document(cells, stamp)


def refuse_newer(what: str, version: int, newest_known: int) -> None:
    if version > newest_known:
        raise CourseError(
            f"{what} has format version {version}, and this mlevalkit reads up to "
            f"{newest_known}. Upgrade mlevalkit."
        )


def _text(source: str | list[str]) -> str:
    # JSON can carry half of a surrogate pair, which no file or kernel would accept.
    return "".join(source).encode("utf-8", "replace").decode("utf-8")
