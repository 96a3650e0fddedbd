"""What the wheel holds. `verify_install` installs and uses it, which takes minutes."""

import re
import tarfile
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

from mlevalkit import __version__
from mlevalkit_course.material import INSTRUCTORS_PAGES, QUESTIONS
from mlevalkit_course.notebooks.workspace import copy_course
from mlevalkit_teach.cli import COMMANDS, main

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def held(tmp_path_factory):
    """The names in a wheel that was made from the sdist."""
    tmp_path = tmp_path_factory.mktemp("wheel")
    (sdist,) = SdistBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with tarfile.open(sdist) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # new in 3.11.4
        archive.extractall(tmp_path / "source")
    (source,) = (tmp_path / "source").iterdir()
    (wheel,) = WheelBuilder(str(source)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        return {name for name in archive.namelist() if ".dist-info/" not in name}


def test_the_wheel_holds_the_package_the_course_and_the_instructors_pages(held, tmp_path):
    course = copy_course(tmp_path / "course", solutions=True).added
    course += [
        path.relative_to(ROOT)
        for name in (*INSTRUCTORS_PAGES, *QUESTIONS)
        for path in ROOT.glob(name)
    ]
    package = [path for path in ROOT.glob("mlevalkit/**/[!.]*") if path.is_file()]
    assert held == {
        f"mlevalkit-{__version__}.data/data/etc/jupyter/jupyter_server_config.d/mlevalkit.json",
        *(f"mlevalkit/material/{name.as_posix()}" for name in course),
        *(path.relative_to(ROOT).as_posix() for path in package if path.suffix != ".pyc"),
    }
    assert "mlevalkit/material/solutions/01_confusion_matrix.ipynb" in held


def test_every_page_that_a_help_text_names_is_in_the_wheel(held, capsys):
    for command in COMMANDS:
        with pytest.raises(SystemExit):
            main([command, "--help"])
    said = capsys.readouterr().out
    named = [Path(line.strip()) for line in said.splitlines() if ".md" in line]
    assert ROOT / "docs/grading.md" in named
    assert {f"mlevalkit/material/{path.relative_to(ROOT).as_posix()}" for path in named} <= held
    assert not re.search(r"run\.py|tools\.|benchmarks", said)
