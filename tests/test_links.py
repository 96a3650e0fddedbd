"""Links work, in the repository and in a learner's folder."""

import re
import shutil
from functools import cache
from pathlib import Path

import pytest

from mlevalkit_course.material import IN_THE_WHEEL
from mlevalkit_course.notebooks.workspace import copy_course
from mlevalkit_teach.publishing import prose

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def markdown(path):
    if path.suffix == ".ipynb":
        return "\n".join(c.source for c in prose.read(path).cells if c.cell_type == "markdown")
    return re.sub(r"```.*?```", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)


@cache
def anchors(path):
    headings = re.findall(r"^#+ (.*)", markdown(path), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def dead_links(paths):
    dead = []
    for path in paths:
        text = re.sub(r"`[^`\n]*`|<!--.*?-->", "", markdown(path))
        for link in re.findall(r'(?:\]\(|^\[[^\]]+\]: |src=")([^\s)"]+)', text, re.MULTILINE):
            file, _, anchor = link.partition("#")
            target = path.parent / file if file else path
            is_alive = target.exists() and (not anchor or anchor in anchors(target))
            if not is_alive and not link.startswith("https://"):
                dead.append(f"{path.name}: {link}")
    return dead


def test_links_in_the_repository():
    notebooks = [ROOT.glob(f"{name}/*.ipynb") for name in ("notebooks", "exercises", "solutions")]
    assert dead_links([*PAGES, *(path for found in notebooks for path in found)]) == []


@pytest.mark.parametrize("solutions", [False, True])
def test_links_in_a_learners_folder(tmp_path, solutions):
    added = copy_course(tmp_path, solutions).added
    assert dead_links(tmp_path / name for name in added) == []


def test_links_between_the_wheels_pages(tmp_path):
    for path in (path for pattern in IN_THE_WHEEL for path in ROOT.glob(pattern)):
        copy = tmp_path / path.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)
    shutil.copytree(ROOT / "mlevalkit/datasets", tmp_path / "mlevalkit/datasets")
    assert dead_links(tmp_path / page.relative_to(ROOT) for page in PAGES) == []


def test_a_learners_folder_names_no_maintainers_tool(tmp_path):
    tool = re.compile(r"\b(tools|benchmarks)[./]\w|\btests/|run\.py (test|lint|bench)")
    added = copy_course(tmp_path, solutions=True).added
    assert [name for name in added if tool.search((tmp_path / name).read_text("utf-8"))] == []


def test_a_dead_link_is_seen(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# On top\n[a](#on-top) [b](#gone) [c](gone.md)\n[d]: lost.md", "utf-8")
    assert dead_links([page]) == ["a.md: #gone", "a.md: gone.md", "a.md: lost.md"]
