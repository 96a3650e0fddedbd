"""Lays the course out as Sphinx sources, in the repository's own shape, and runs Sphinx on them."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from mlevalkit import widgets
from mlevalkit.widgets.grips import WEB
from mlevalkit_course import drawings
from mlevalkit_course.material import files_in, material, package_files, standard_material
from mlevalkit_course.notebooks.adapting import unlinked
from mlevalkit_course.questions import all_lessons, exercises_of, source_of
from mlevalkit_teach.publishing import frames, prose, publishing
from mlevalkit_teach.site import (
    adapted,
    audits,
    downloads,
    home,
    notebooks,
    questions,
    reference,
    runtime,
)

HERE = Path(__file__).parent
FOR_LEARNERS = [
    "self-study",
    "audits",
    "glossary",
    "installing",
    "report",
    "review",
    "checklist",
    "measures",
    "uncertainty",
    "data",
]
FOR_INSTRUCTORS = [
    "teaching",
    "assignments",
    "exporting",
    "grading",
    "grading-systems",
    "grading-formats",
]
# The target of [words](target), [label]: target or src="target", unless it is a web address.
LINK = re.compile(r'(?:(?<=\]\()|(?<=\]: )|(?<=src="))[\w./-]+(?=[)#"]|$)', re.MULTILINE)


HTML_LINK = re.compile(r'<a href="\.\./(\w+/\w+\.html)[^"]*">(.*?)</a>')
SOLUTION = re.compile(r"<details><summary>Solution</summary>.*?</details>", re.DOTALL)


def build(folder: Path, course: Path | None = None, *, solutions: bool = True) -> str:
    """Write the site into `folder`, and return what Sphinx warns of, such as a dead link."""
    if not course and solutions:
        return _build(folder)
    with (
        tempfile.TemporaryDirectory() as scratch,
        adapted.staged(
            course or standard_material(), Path(scratch), FOR_LEARNERS, solutions=solutions
        ),
    ):
        readme = course and course / "README.md"
        opening = source_of(readme) if readme and readme.exists() else "# Evaluating classifiers"
        return _build(folder, opening, solutions)


def _build(folder: Path, own_opening: str = "", solutions: bool = True) -> str:
    """From `material()`: our own course, or an adapted course, which has its own opening."""
    with tempfile.TemporaryDirectory() as scratch:
        sources, static = Path(scratch) / "sources", folder / "_static"
        static.mkdir(parents=True)
        for file in (
            WEB / "explorer.css",
            WEB / "explorer.js",
            drawings.MODULE,
            *HERE.glob("static/*"),
        ):
            shutil.copyfile(file, static / file.name)
        _write_checker(static)
        _write_index(static)
        questions.write_figures(static)
        downloads.write_downloads(
            folder / "downloads", _notebooks("notebooks") + _notebooks("exercises")
        )
        _write_sources(sources, static, own_opening, solutions)
        if own_opening:
            with (static / "build.js").open("a", encoding="utf-8") as script:
                script.write(f"const MK_ABSENT = {json.dumps(_absent())};\n")
                script.write(f"const MK_SOLUTIONS = {json.dumps(solutions)};\n")
                script.write(source_of(HERE / "adapted.js"))
        flags = ["--quiet", "--conf-dir", HERE, "--doctree-dir", scratch]
        command = [sys.executable, "-m", "sphinx", *flags, sources, folder]
        done = subprocess.run(
            list(map(str, command)), cwd=scratch, capture_output=True, text=True, errors="replace"
        )
        problems = done.stderr.replace(f"{sources}{os.sep}", "")
        if done.returncode:
            raise ValueError(f"The site was not built:\n{problems}")
        return problems


def _write_checker(static: Path) -> None:
    """Without it the pages still show everything, and say how to get checking."""
    try:
        build = runtime.write_runtime(static / "runtime")
    except runtime.Unavailable as error:
        shutil.rmtree(static / "runtime", ignore_errors=True)
        print(f"This site will not check answers, because {error}")
        script = ""
    else:
        script = f'const MK_BUILD = "{build}";\n'
    (static / "build.js").write_text(script, encoding="utf-8")


def _write_index(static: Path) -> None:
    """For search.js: where each turn is, and the first lesson to put each term in bold."""
    places: dict[str, list[str]] = {}
    for path in _notebooks("notebooks"):
        for name, anchor in notebooks.landmarks(path).items():
            places.setdefault(name, [f"notebooks/{path.stem}", anchor])
    with (static / "build.js").open("a", encoding="utf-8") as script:
        script.write(f"const MK_LANDMARKS = {json.dumps(places)};\n")


def _notebooks(folder: str) -> list[Path]:
    found = material().glob(f"{folder}/*.ipynb")
    return sorted(found, key=lambda path: (path.stem == "project", path))


def _absent() -> list[str]:
    """The standard site's pages for the notebooks that this course lacks."""
    names = files_in(standard_material(), "notebooks/*.ipynb", "exercises/*.ipynb")
    return [name.replace(".ipynb", ".html") for name in names if not (material() / name).exists()]


def _own_page(name: str, **parts: object) -> str:
    return (HERE / "pages" / f"{name}.md").read_text(encoding="utf-8").format(**parts)


def _home(static: Path, own_opening: str) -> str:
    readme = (material() / "README.md").read_text(encoding="utf-8")
    shared = {
        "wheel": downloads.WHEEL,
        "credits": readme.partition("## Credits and licence")[2].strip(),
    }
    if own_opening:
        lessons = "\n".join(
            f"- [{publishing.title(prose.read(path))}](<notebooks/{path.stem}.md>)"
            for path in _notebooks("notebooks")
        )
        return _own_page("adapted_home", opening=own_opening, lessons=lessons, **shared)
    exercises = [exercise for lesson in all_lessons() for exercise in exercises_of(lesson.number)]
    first = f"notebooks/{all_lessons()[0].notebook}.html"
    widget = frames.write_widget(widgets.Threshold, static, "_static")
    return _own_page(
        "home",
        widget=notebooks.raw(f'<div class="picture">{widget}</div>'),
        start=notebooks.raw(f'<p><a class="mk-start" href="{first}">Start the course</a></p>'),
        routes=notebooks.raw(home.routes_html()),
        map=notebooks.raw(home.map_html()),
        on_the_page=sum(not exercise.needs for exercise in exercises),
        total=len(exercises),
        notebooks=downloads.ALL_NOTEBOOKS,
        **shared,
    )


def _exercise_page(path: Path, static: Path) -> str:
    if path.stem == "revision":
        return _own_page(
            "revision",
            practice=notebooks.raw(questions.practice_html()),
            quiz=notebooks.raw(questions.quiz_html()),
            placement=notebooks.raw(questions.placement_html()),
            record=notebooks.raw(questions.record_html()),
        )
    if path.stem == "audits":
        return _own_page("audits", cases=notebooks.raw(audits.write(static)))
    if path.stem == "project":
        return notebooks.project_page(path, static)
    lesson = next((each for each in all_lessons() if each.notebook == path.stem), None)
    return notebooks.exercises_page(lesson, path) if lesson else notebooks.page(path, static)


def _write_sources(sources: Path, static: Path, own_opening: str, solutions: bool) -> None:
    root, lessons, exercises = material(), _notebooks("notebooks"), _notebooks("exercises")
    manual = {path.stem: path for path in sorted(root.glob("docs/*.md"))}
    learning, teaching = (
        [manual.pop(name) for name in names if name in manual]
        for names in (FOR_LEARNERS, FOR_INSTRUCTORS)
    )
    grouped = (
        {"Lessons": lessons}
        if own_opening
        else {
            title: [root / "notebooks" / f"{each.notebook}.ipynb" for each in group]
            for title, group in home.groups().items()
        }
    )
    by_lesson = [path for path in exercises if path.stem[0].isdigit()]
    folded = {
        "Exercises": by_lesson,
        "More" if own_opening else "For maintainers": list(manual.values()),
    }
    lists = {
        root / f"{title.lower().replace(' ', '-')}.md": (title, paths)
        for title, paths in folded.items()
        if paths
    }
    exercise_list, others = list(lists)[: bool(by_lesson)], list(lists)[bool(by_lesson) :]
    menus = grouped | {
        "Practise": [*exercise_list, *(path for path in exercises if path not in by_lesson)],
        "Look it up": [*learning, root / "api/index"],
        "For instructors": [*teaching, *others],
    }
    pages = {path: notebooks.page(path, static) for path in lessons}
    pages |= {
        path: f"# {title}\n{_toctree(paths, ':titlesonly:')}"
        for path, (title, paths) in lists.items()
    }
    pages |= {path: _exercise_page(path, static) for path in exercises}
    pages |= {path: source_of(path) for path in root.glob("docs/*.md")}
    listed = "".join(
        _toctree(paths, f":caption: {caption}\n:hidden:")
        for caption, paths in menus.items()
        if paths
    )
    pages[root / "README.md"] = _home(static, own_opening) + listed
    for path, text in pages.items():
        text = _without_dead_links(text, path) if own_opening else text
        text = text if solutions else SOLUTION.sub("", text)
        _write(sources / _page_name(path), _relink(text, path, set(pages), sources))
    for name, text in reference.pages().items():
        _write(sources / "api" / name, text)


def _without_dead_links(text: str, origin: Path) -> str:
    absent = _absent()
    text = HTML_LINK.sub(lambda link: link[2] if link[1] in absent else link[0], text)
    return unlinked(text, origin.relative_to(material()), material(), set())


def _page_name(path: Path) -> str:
    name = path.relative_to(material()).with_suffix(".md").as_posix()
    return "index.md" if name == "README.md" else name


def _toctree(paths: list[Path], options: str) -> str:
    names = "\n".join(_page_name(path).removesuffix(".md") for path in paths)
    return f"\n```{{toctree}}\n{options}\n\n{names}\n```\n"


def _relink(text: str, origin: Path, pages: set[Path], sources: Path) -> str:
    """Point links at pages where there are some, and bring along the other files they name."""

    def follow(link: re.Match[str]) -> str:
        target = Path(os.path.normpath(origin.parent / link[0]))
        if inside := sorted(page for page in pages if target in (page, page.parent)):
            return "../" * (len(origin.relative_to(material()).parts) - 1) + _page_name(inside[0])
        name = Path(os.path.relpath(target, material())).as_posix()
        file = target if target.is_file() else package_files("mlevalkit").get(name)
        if file and target.is_relative_to(material()):
            (sources / name).parent.mkdir(parents=True, exist_ok=True)
            heading = b"---\norphan: true\n---\n" if target.suffix == ".md" else b""
            (sources / name).write_bytes(heading + file.read_bytes())
        return link[0]

    return LINK.sub(follow, text)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
