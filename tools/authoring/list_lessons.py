"""Write every list of lessons, and each lesson's link to the next, from the lessons themselves.

A list stands between `<!--lessons KIND-->` and `<!--/lessons-->`, in a lesson, the README or a
page of the manual. docs/adding-a-lesson.md has the kinds.
"""

import os
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

import nbformat

from mlevalkit_course.questions.lessons import lesson_of
from mlevalkit_teach.publishing import prose, publishing

ROOT = Path(__file__).parents[2]
LIST = re.compile(
    r"(?s)(?<!`)(<!--lessons (\w+)(?: from (\d\d))?(?: to (\d\d))?-->).*?(<!--/lessons-->)"
)
THE_END = (
    "That completes the course: the [revision page](../exercises/revision.ipynb) "
    "mixes questions from all of it."
)


@dataclass(frozen=True)
class Entry:
    """What the lists say of one lesson."""

    path: Path
    title: str
    question: str
    misunderstanding: str
    ask: str

    @property
    def number(self) -> str:
        return self.path.name[:2]

    def link(self, origin: Path, *, titled: bool = True) -> str:
        words = f"{self.number} · {self.title}" if titled else self.number
        return f"[{words}]({Path(os.path.relpath(self.path, origin.parent)).as_posix()})"


def entry_of(path: Path) -> Entry:
    stated = prose.read(path).metadata.get("lesson", {})
    if set(stated) != {"question", "misunderstanding", "ask"}:
        raise ValueError(
            f'The metadata of {path.name} needs "lesson", with a question, a misunderstanding '
            "and what to ask. See docs/adding-a-lesson.md."
        )
    return Entry(path, lesson_of(path.name[:2]).title, **stated)


def with_lists(text: str, origin: Path, entries: list[Entry]) -> str:
    """The Markdown of the file `origin`, with its lists brought up to date."""

    def rewrite(found: re.Match[str]) -> str:
        opening, kind, first, last, closing = found.groups()
        chosen = [each for each in entries if (first or "00") <= each.number <= (last or "99")]
        return opening + _list(kind, origin, chosen) + closing

    return LIST.sub(rewrite, text)


def _list(kind: str, origin: Path, entries: list[Entry]) -> str:
    if kind == "next":
        later = [each for each in entries if each.path.name > origin.name]
        if not later:
            return THE_END
        stop = "" if later[0].title.endswith("?") else "."
        return f"**Next:** {later[0].link(origin)}{stop}"
    if kind == "map":
        rows = [[each.link(origin), each.question] for each in entries]
        return _table(["Lesson", "The question"], rows)
    if kind == "routes":
        links = {each.number: each.link(origin, titled=False) for each in entries}
        routes = tomllib.loads((ROOT / "questions/routes.toml").read_text(encoding="utf-8"))
        rows = [
            [
                f"**{route['title']}.** {route['about']}",
                re.sub(r"\d+", r"\g<0><!--given-->", route["time"]),
                "All"
                if len(route["lessons"]) == len(links)
                else " ".join(map(links.__getitem__, route["lessons"])),
            ]
            for route in routes["route"]
        ]
        return _table(["Route", "Time", "Lessons"], rows)
    if kind == "misunderstandings":
        rows = [
            [f'"{each.misunderstanding}"', each.ask, each.link(origin, titled=False)]
            for each in entries
        ]
        return _table(["A student says", "Ask", "Lesson"], rows)
    raise ValueError(
        f"{origin.name} asks for {kind!r}. Give next, map, routes or misunderstandings."
    )


def _table(header: list[str], rows: list[list[str]]) -> str:
    top, *rest = (f"| {' | '.join(row)} |" for row in [header, *rows])
    return "\n".join(["\n", top, "|---" * len(header) + "|", *rest, "\n"])


def outdated() -> dict[Path, str]:
    """The new content of each file that has a list to bring up to date."""
    entries, changed = list(map(entry_of, publishing.lessons())), {}
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        text = path.read_text(encoding="utf-8")
        if (new := with_lists(text, path, entries)) != text:
            changed[path] = new
    for path in publishing.lessons():
        notebook = prose.read(path)
        before = [cell.source for cell in notebook.cells]
        for cell in notebook.cells:
            cell.source = with_lists(cell.source, path, entries)
        if before != [cell.source for cell in notebook.cells]:
            changed[path] = nbformat.writes(notebook) + "\n"  # type: ignore[no-untyped-call]
    return changed


def main() -> None:
    for path, text in outdated().items():
        path.write_text(text, encoding="utf-8", newline="\n")
        print(path.relative_to(ROOT))


if __name__ == "__main__":
    main()
