"""The learner's own copy of the course. A file is replaced only if they never changed it."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from mlevalkit.support.writing import write_new, write_whole
from mlevalkit_course.errors import CourseError, refuse_newer
from mlevalkit_course.material import COURSE, DROPPED, SOLUTIONS, material
from mlevalkit_course.notebooks.adapting import dropped_lessons, without_dead_links
from mlevalkit_course.notebooks.notebook_format import notebook_text
from mlevalkit_course.notebooks.private_files import private_files

FORMAT_VERSION = 1
LEDGER = ".mlevalkit-course.json"  # the fingerprints of what this folder has been given
FIRST_RELEASE = Path(__file__).with_name("first_release.json")  # which wrote no ledger


@dataclass(frozen=True)
class Copied:
    """Paths within the folder."""

    added: list[Path] = field(default_factory=list)
    updated: list[Path] = field(default_factory=list)
    differing: list[Path] = field(default_factory=list)  # the learner's own, left alone
    beside: dict[Path, Path] = field(default_factory=dict)  # for some of those, the new version
    deleted: list[Path] = field(default_factory=list)  # and not brought back
    withheld: list[Path] = field(default_factory=list)  # the instructor's private files
    lost: dict[Path, set[str]] = field(default_factory=dict)  # the missing pages that each links to


def fingerprint(name: Path, content: bytes) -> str:
    """For a notebook, of its cells' text alone: running and saving it is no change."""
    if name.suffix == ".ipynb":
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            cells = json.loads(content)["cells"]
            texts = [(cell["cell_type"], "".join(cell["source"]).rstrip()) for cell in cells]
            content = json.dumps([each for each in texts if each[1]]).encode()
    return hashlib.sha256(content).hexdigest()[:16]


def copy_course(
    folder: Path, solutions: bool = False, source: Path | None = None, *, restore: bool = False
) -> Copied:
    """Bring `folder` up to date with the course, or with an adapted one in `source`.

    Whoever deletes a lesson of the standard course is adapting it: only `restore` undoes that.
    """
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder, or a new one to be made.")
    if source and not any(source.glob("**/*.ipynb")):
        raise CourseError(f"{source} holds no notebooks. Give the unzipped folder of the course.")
    ledger, copied = _read_ledger(folder), Copied()
    before = json.dumps(ledger)
    if source:
        ledger["source"] = str(source.resolve())
    # A folder made from an adapted course stays with it, even once that has been moved away.
    origin = Path(ledger["source"]) if ledger["source"] else material()
    if origin.resolve() == folder.resolve():
        return copied
    released = json.loads(FIRST_RELEASE.read_bytes())
    is_adapted = bool(ledger["source"])
    names, withheld = files_of(origin, folder, is_adapted)
    copied.withheld.extend(withheld)
    deleted = [n for n in names if n.as_posix() in ledger["files"] and not (folder / n).exists()]
    if not (restore or is_adapted) and any(name.parts[0] == "notebooks" for name in deleted):
        copied.deleted.extend(deleted)
    listing = Path("questions", DROPPED)
    dropped = dropped_lessons(origin) if is_adapted and origin.exists() else None
    if dropped or (dropped is not None and listing.as_posix() in ledger["files"]):
        given = ledger["files"].setdefault(listing.as_posix(), [])
        _deliver(folder, listing, "\n".join(dropped).encode(), given, Copied())
    for name in (name for name in names if name not in copied.deleted):
        if name.parts[0] == "solutions" and not (solutions or (folder / name).exists()):
            continue
        content = _for_learner(name, (origin / name).read_bytes())
        if is_adapted:
            content = without_dead_links(name, content, origin, copied.lost.setdefault(name, set()))
        given = ledger["files"].setdefault(name.as_posix(), [])
        if not given and name.as_posix() in released:
            given.append(released[name.as_posix()])
        _deliver(folder, name, content, given, copied)
    if json.dumps(ledger) != before:
        write_whole(folder / LEDGER, json.dumps(ledger, indent=1))
    return copied


def _deliver(folder: Path, name: Path, content: bytes, given: list[str], copied: Copied) -> None:
    path, new = folder / name, fingerprint(name, content)
    if write_new(path, content):
        copied.added.append(name)
    elif (held := _fingerprint_at(path)) == new:
        pass
    elif held in given or (held and not path.stat().st_size):  # empty: a copy that was cut short
        write_whole(path, content)
        copied.updated.append(name)
    else:
        copied.differing.append(name)
        if new not in given[-1:]:
            copied.beside[name] = _put_beside(path, content, [*given, new]).relative_to(folder)
    if new not in given[-1:]:
        given.append(new)


def _put_beside(path: Path, content: bytes, unchanged: list[str]) -> Path:
    names = (path.with_stem(f"{path.stem}_new{n if n > 1 else ''}") for n in count(1))
    free = next(name for name in names if not name.exists() or _fingerprint_at(name) in unchanged)
    write_whole(free, content)
    return free


def _fingerprint_at(path: Path) -> str | None:
    return fingerprint(path, path.read_bytes()) if path.is_file() else None


def files_of(origin: Path, folder: Path, is_adapted: bool) -> tuple[list[Path], list[Path]]:
    """Those for learners, and those that are withheld from them."""
    patterns = ("**/*",) if is_adapted else (*COURSE, SOLUTIONS)
    found = [path for pattern in patterns for path in sorted(origin.glob(pattern))]
    if is_adapted and folder.resolve().is_relative_to(origin):
        found = [path for path in found if not path.is_relative_to(folder.resolve())]
    names = [path.relative_to(origin) for path in found if path.is_file()]
    names = [name for name in names if not any(p.startswith((".", "__")) for p in name.parts)]
    private = private_files(origin, names) if is_adapted else set()
    return [name for name in names if name not in private and name.suffix != ".pyc"], sorted(
        private
    )


def withheld_in_words(withheld: list[Path]) -> list[str]:
    places = dict.fromkeys(name.parts[0] + "/" * bool(name.parts[1:]) for name in withheld)
    said = f"Left out {len(withheld)} private file(s), which do not belong in a shared course"
    return [f"{said}: {', '.join(places)}"] if withheld else []


def _for_learner(name: Path, content: bytes) -> bytes:
    """Saved outputs would answer the questions that ask for a prediction."""
    if name.suffix != ".ipynb" or name.parts[0] == "solutions":
        return content
    try:
        notebook = json.loads(content)
        notebook["metadata"].pop("widgets", None)
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                cell |= {"outputs": [], "execution_count": None}
    except (ValueError, TypeError, KeyError):
        raise CourseError(f"The course's {name} is damaged. Get the course again.") from None
    return notebook_text(notebook).encode()


def _read_ledger(folder: Path) -> dict[str, Any]:
    """Without a sound one, files count as the learner's own, which loses nothing."""
    ledger: dict[str, Any] = {"format_version": FORMAT_VERSION, "source": "", "files": {}}
    try:
        stored = json.loads((folder / LEDGER).read_bytes())
        version = int(stored["format_version"])
        files = {name: list(given) for name, given in stored["files"].items()}
        ledger |= {"source": str(stored["source"]), "files": files}
    except (FileNotFoundError, ValueError, TypeError, KeyError, AttributeError):
        return ledger
    refuse_newer(str(folder / LEDGER), version, FORMAT_VERSION)
    return ledger
