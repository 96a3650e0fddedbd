"""Run the notebooks that are named, and save their outputs."""

import argparse
import json
import os
import re
import sys
import time
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

from mlevalkit.support.live_view import LIVE_WIDGET
from mlevalkit_teach.publishing import prose

CELL_FILE = re.compile(r"^.*ipykernel_\d+[/\\]\d+\.py", re.MULTILINE)  # where a warning points
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def refresh(path: Path, update_numbers: bool = False) -> list[str]:
    """Run one notebook and save it. Returns what is wrong with its prose."""
    notebook = prose.read(path)
    text_cells = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    probe = (
        f"{prose.code_that_imports_this_module()}import json as _json\n"
        f"print(_json.dumps([_prose.recompute(_text, globals()) "
        f"for _text in {[cell.source for cell in text_cells]!r}]))"
    )
    notebook.cells.append(nbformat.v4.new_code_cell(probe))  # type: ignore[no-untyped-call]
    NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    ).execute(env={**os.environ, "TQDM_DISABLE": "1", "MLEVALKIT_RECORD": "off"})
    printed = [out.text for out in notebook.cells.pop().outputs if out.get("name") == "stdout"]
    problems = []
    for cell, (updated, changes, false) in zip(text_cells, json.loads(printed[0]), strict=True):
        problems += false if update_numbers else changes + false
        cell.source = updated if update_numbers else cell.source
    _make_portable(notebook)
    nbformat.write(notebook, path)  # type: ignore[no-untyped-call]
    return problems


def _make_portable(notebook: Any) -> None:
    notebook.metadata.update(kernelspec=KERNEL, language_info={"name": "python"})
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # A saved widget has no kernel behind it. Without this entry, viewers show its picture.
            output.get("data", {}).pop(LIVE_WIDGET, None)
            if output.output_type == "stream":
                output.text = CELL_FILE.sub("<cell>", output.text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="+", type=Path)
    parser.add_argument(
        "--update-numbers",
        action="store_true",
        help="rewrite the checked numbers in the prose; then reread the sentences around them",
    )
    arguments = parser.parse_args()
    failed = False
    for path in arguments.notebooks:
        start = time.perf_counter()
        problems = refresh(path, arguments.update_numbers)
        print(f"{path}: {time.perf_counter() - start:.1f} s", *problems, sep="\n  ")
        failed |= bool(problems)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
