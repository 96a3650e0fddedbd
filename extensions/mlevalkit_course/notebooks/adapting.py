"""What an instructor's own course has dropped, and the links that then lead nowhere."""

import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote

from mlevalkit_course.errors import CourseError
from mlevalkit_course.material import questions_folder
from mlevalkit_course.notebooks.notebook_format import notebook_text

_LINK = re.compile(r"(?<![!\w\]])\[([^][]*)\]\(([\w%./-]+\.(?:ipynb|md))(?:#[^)]*)?\)")
_DEFINITION = re.compile(r"(?m)^\[([^][]+)\]: ([\w%./-]+\.(?:ipynb|md))\b.*\n?")


def dropped_lessons(course: Path) -> list[str]:
    """Our lessons that it has no notebook for. Its own may not take one of their numbers."""
    ours = {path.parent.name[:2]: path.parent.name for path in questions_folder().glob("*/*.toml")}
    for own in (path.parent for path in course.glob("questions/[0-9][0-9]*/*.md")):
        if ours.get(own.name[:2], own.name) != own.name:
            raise CourseError(
                f"{own} has the number of {ours[own.name[:2]]}. Number your lessons from 50 to 99."
            )
        if not (own / "lesson.toml").exists():
            raise CourseError(f'{own} needs a lesson.toml, with a line such as title = "Triage".')
    present = {path.stem for path in course.glob("notebooks/*.ipynb")}
    return sorted(set(ours.values()) - present) if present else []


def without_dead_links(name: Path, content: bytes, course: Path, lost: set[str]) -> bytes:
    """A link to a page that `course` lacks becomes plain text, and the page is added to `lost`."""
    changed = _with_prose(name, content, lambda text: unlinked(text, name, course, lost))
    return changed if lost else content


def unlinked(text: str, name: Path, course: Path, lost: set[str]) -> str:
    def is_dead(link: re.Match[str]) -> bool:
        target = Path(os.path.normpath(name.parent / unquote(link[2])))
        if is_missing := not (course / target).exists():
            lost.add(target.as_posix())
        return is_missing

    for definition in filter(is_dead, list(_DEFINITION.finditer(text))):
        use = rf"(?:\[([^][]*)\]|(?<![\w\]]))\[({re.escape(definition[1])})\](?![(\[:])"
        text = re.sub(use, lambda found: found[1] or found[2], text.replace(definition[0], ""))
    return _LINK.sub(lambda link: link[1] if is_dead(link) else link[0], text)


def _with_prose(name: Path, content: bytes, change: Callable[[str], str]) -> bytes:
    if name.suffix == ".md":
        return change(content.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    if name.suffix != ".ipynb":
        return content
    try:
        notebook = json.loads(content)
        for cell in notebook["cells"]:
            if cell["cell_type"] == "markdown":
                cell["source"] = change("".join(cell["source"])).splitlines(keepends=True)
    except (ValueError, TypeError, KeyError):
        raise CourseError(f"The course's {name} is damaged. Get the course again.") from None
    return notebook_text(notebook).encode()


def needs_in_words(lost: dict[Path, set[str]]) -> list[str]:
    """A line for each lesson that is gone, with the later ones that refer back to it."""
    needed_by: dict[str, list[str]] = {}
    for name, pages in lost.items():
        for page in map(Path, pages):
            if name.parts[0] == page.parts[0] == "notebooks" and page.stem < name.stem:
                needed_by.setdefault(page.stem, []).append(name.stem)
    count = sum(map(bool, lost.values()))
    opening = [f"In {count} file(s), links to pages that are gone are now plain text."]
    return (opening if count else []) + [
        f"{page} is not in this course. It is needed by: {', '.join(names)}"
        for page, names in sorted(needed_by.items())
    ]
