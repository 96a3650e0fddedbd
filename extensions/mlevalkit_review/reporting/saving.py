"""Where a report may be saved: never over its input, or over another kind of file."""

import os
from pathlib import Path

SUFFIXES = (".html", ".htm", ".json")


def check_destination(path: Path, *sources: Path | None) -> None:
    if path.exists() and any(each and each.exists() and path.samefile(each) for each in sources):
        raise ValueError(f"{path} is the file of predictions itself. Give the report another name.")
    if path.is_dir():
        raise ValueError(f"{path} is a folder. Give a file's name, such as {path / 'report.html'}.")
    target = Path(os.path.realpath(path))
    if not all(each.suffix.lower() in SUFFIXES for each in (path, target)):
        raise ValueError(f"{target.name} must end in .html, or in .json for the numbers alone.")
    if not target.parent.is_dir():
        raise ValueError(f"There is no folder {path.parent}. Make it, or choose another place.")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise ValueError(f"{path} may not be written. Choose another place.")
