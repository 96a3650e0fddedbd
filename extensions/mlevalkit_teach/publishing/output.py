"""The folder that a build goes into. The last build is replaced only by a whole new one."""

import contextlib
import json
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

from mlevalkit.support.writing import write_whole
from mlevalkit_course.errors import refuse_newer
from mlevalkit_course.material import files_in

STAMP = ".built-by-mlevalkit"  # lists the files that the last build wrote
STAMP_VERSION = 1
IN_A_NEW_REPOSITORY = (".", "CNAME", "README", "LICENSE")


def require_the_extra() -> None:
    """Call this before importing a builder."""
    lines = [line for line in metadata.requires("mlevalkit") or [] if "publish" in line]
    needed = {re.split("[<>=;]", line)[0]: line.partition(";")[0] for line in lines}
    if missing := [
        f'"{line}"' for name, line in needed.items() if not any(metadata.distributions(name=name))
    ]:
        fix = f'"{sys.executable}" -m pip install {" ".join(missing)}'
        raise ValueError(f"this needs the libraries of the `publish` extra. Add them with:\n{fix}")


def publish(build: Callable[[Path], str | None], name: str, folder: Path) -> None:
    """`build` fills a new folder, and returns any warnings. Give it absolute paths."""
    folder = folder.expanduser().resolve()
    held = [path.name for path in folder.iterdir()] if folder.is_dir() else []
    is_free = STAMP in held or all(each.startswith(IN_A_NEW_REPOSITORY) for each in held)
    if folder.is_file() or not is_free:
        raise ValueError(f"{folder} holds other files. Name a new or empty folder.")
    print(f"Building the {name}. The first build is the slowest ...", flush=True)
    # In a working folder, the bank would take up that folder's own questions.
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        warnings = build(fresh := Path(scratch) / name)
        (fresh / ".nojekyll").touch()  # or GitHub Pages drops folders such as _static
        _replace_build(fresh, folder)
    print(f"Open {folder / 'index.html'}")
    if warnings:
        raise ValueError(f"it was built, with these faults:\n{warnings}")


def _replace_build(fresh: Path, folder: Path) -> None:
    """Remove or overwrite only what the last build wrote."""
    new, present = set(files_in(fresh, "**/*")), set(files_in(folder, "**/*"))
    try:
        stamp = json.loads((folder / STAMP).read_bytes())
    except FileNotFoundError:
        old = set()
    except ValueError:  # an earlier release wrote a sentence, and no list
        old = new & present
        if others := sorted(name for name in present - new if not name.startswith(".")):
            print(f"The last build left no list. Delete those that are not yours: {others}")
    else:
        refuse_newer(str(folder / STAMP), stamp["format_version"], STAMP_VERSION)
        old = present.intersection(stamp["files"])
    for name in sorted(new & (present - old)):
        if (folder / name).read_bytes() != (fresh / name).read_bytes():
            raise ValueError(f"The build would overwrite your {folder / name}. Move it away.")

    def note(names: set[str]) -> None:
        content = {"format_version": STAMP_VERSION, "files": sorted(names)}
        write_whole(folder / STAMP, json.dumps(content, indent=0))

    folder.mkdir(parents=True, exist_ok=True)
    note(old | new)  # so that a build which is cut short can be replaced too
    for path in (folder / name for name in old - new):
        path.unlink()
        while not any((path := path.parent).iterdir()):
            path.rmdir()
    shutil.copytree(fresh, folder, dirs_exist_ok=True)
    note(new)
