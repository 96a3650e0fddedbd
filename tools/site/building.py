"""Lays the course out as Sphinx sources, in the repository's own shape, and runs Sphinx on them."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from mlevalkit import widgets
from mlevalkit.course.bank.catalogue import all_lessons
from mlevalkit.widgets.standalone import WEB
from tools.authoring import frames
from tools.authoring.publishing import ROOT
from tools.site import audits, downloads, notebooks, questions, reference, runtime

HERE = Path(__file__).parent
FOR_LEARNERS = [
    "self-study",
    "audits",
    "glossary",
    "installing",
    "report",
    "measures",
    "uncertainty",
    "data",
]
FOR_INSTRUCTORS = ["teaching", "assignments", "grading", "grading-systems", "grading-formats"]
# The target of [words](target), [label]: target or src="target", unless it is a web address.
LINK = re.compile(r'(?:(?<=\]\()|(?<=\]: )|(?<=src="))[\w./-]+(?=[)#"]|$)', re.MULTILINE)


def build(folder: Path) -> str:
    """Write the site into `folder`, and return what Sphinx warns of, such as a dead link."""
    with tempfile.TemporaryDirectory() as scratch:
        sources, static = Path(scratch) / "sources", folder / "_static"
        static.mkdir(parents=True)
        for file in (WEB / "explorer.css", WEB / "explorer.js", *HERE.glob("static/*")):
            shutil.copyfile(file, static / file.name)
        _write_checker(static)
        downloads.write_downloads(
            folder / "downloads", _notebooks("notebooks") + _notebooks("exercises")
        )
        _write_sources(sources, static)
        flags = ["--quiet", "--conf-dir", HERE, "--doctree-dir", scratch]
        command = [sys.executable, "-m", "sphinx", *flags, sources, folder]
        done = subprocess.run(
            list(map(str, command)), cwd=ROOT, capture_output=True, text=True, errors="replace"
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


def _notebooks(folder: str) -> list[Path]:
    return sorted(ROOT.glob(f"{folder}/*.ipynb"), key=lambda path: (path.stem == "project", path))


def _own_page(name: str, **parts: object) -> str:
    return (HERE / "pages" / f"{name}.md").read_text(encoding="utf-8").format(**parts)


def _home(static: Path) -> str:
    exercises = [exercise for lesson in all_lessons() for exercise in lesson.exercises]
    widget = frames.write_widget(widgets.Threshold, static, "_static")
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    return _own_page(
        "home",
        widget=notebooks.raw(f'<div class="picture">{widget}</div>'),
        on_the_page=sum(not exercise.needs for exercise in exercises),
        total=len(exercises),
        wheel=downloads.WHEEL,
        notebooks=downloads.ALL_NOTEBOOKS,
        credits=readme.partition("## Credits and licence")[2].strip(),
    )


def _exercise_pages(static: Path) -> dict[Path, str]:
    folder = ROOT / "exercises"
    pages = {
        path: notebooks.exercises_page(lesson, path)
        for lesson in all_lessons()
        if (path := folder / f"{lesson.notebook}.ipynb").exists()
    }
    pages[folder / "revision.ipynb"] = _own_page(
        "revision",
        practice=notebooks.raw(questions.practice_html()),
        quiz=notebooks.raw(questions.quiz_html()),
        record=notebooks.raw(questions.record_html()),
    )
    pages[folder / "audits.ipynb"] = _own_page("audits", cases=notebooks.raw(audits.write(static)))
    project = folder / "project.ipynb"
    return pages | {project: notebooks.project_page(project, static)}


def _write_sources(sources: Path, static: Path) -> None:
    lessons, exercises = _notebooks("notebooks"), _notebooks("exercises")
    manual = {path.stem: path for path in sorted(ROOT.glob("docs/*.md"))}
    learning, teaching = (
        [manual.pop(name) for name in names if name in manual]
        for names in (FOR_LEARNERS, FOR_INSTRUCTORS)
    )
    menus = {
        "Lessons": lessons,
        "Exercises": exercises,
        "Look it up": [*learning, ROOT / "api/index"],
        "For instructors": teaching,
        "For maintainers": list(manual.values()),
    }
    pages = {path: notebooks.page(path, static) for path in lessons} | _exercise_pages(static)
    pages |= {path: path.read_text(encoding="utf-8") for path in ROOT.glob("docs/*.md")}
    pages[ROOT / "README.md"] = _home(static) + "".join(_menu(*menu) for menu in menus.items())
    for path, text in pages.items():
        _write(sources / _page_name(path), _relink(text, path, set(pages), sources))
    for name, text in reference.pages().items():
        _write(sources / "api" / name, text)


def _page_name(path: Path) -> str:
    name = path.relative_to(ROOT).with_suffix(".md").as_posix()
    return "index.md" if name == "README.md" else name


def _menu(caption: str, paths: list[Path]) -> str:
    names = "\n".join(_page_name(path).removesuffix(".md") for path in paths)
    return f"\n```{{toctree}}\n:caption: {caption}\n:hidden:\n\n{names}\n```\n"


def _relink(text: str, origin: Path, pages: set[Path], sources: Path) -> str:
    """Point links at pages where there are some, and bring along the other files they name."""

    def follow(link: re.Match[str]) -> str:
        target = Path(os.path.normpath(origin.parent / link[0]))
        if inside := sorted(page for page in pages if target in (page, page.parent)):
            return "../" * (len(origin.relative_to(ROOT).parts) - 1) + _page_name(inside[0])
        if target.is_file() and target.is_relative_to(ROOT):
            copy = sources / target.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            heading = b"---\norphan: true\n---\n" if target.suffix == ".md" else b""
            copy.write_bytes(heading + target.read_bytes())
        return link[0]

    return LINK.sub(follow, text)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
