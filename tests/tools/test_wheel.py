"""What the wheel holds. `verify_install` installs and uses it, which takes minutes."""

import json
import re
import tarfile
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder
from jupyter_server.extension.manager import ExtensionPackage

from mlevalkit import __version__
from mlevalkit_course.material import MANUAL, PACKAGING, QUESTIONS
from mlevalkit_course.notebooks.workspace import copy_course
from mlevalkit_teach.cli import COMMANDS, main
from mlevalkit_teach.site.downloads import WHEEL
from tests.teach.installed import run_with_only

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """A wheel that was made from the sdist."""
    tmp_path = tmp_path_factory.mktemp("wheel")
    (sdist,) = SdistBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with tarfile.open(sdist) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # new in 3.11.4
        archive.extractall(tmp_path / "source")
    (source,) = (tmp_path / "source").iterdir()
    (wheel,) = WheelBuilder(str(source)).build(directory=str(tmp_path), versions=["standard"])
    return wheel


@pytest.fixture(scope="module")
def held(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name for name in archive.namelist() if ".dist-info/" not in name}


def test_the_wheel_holds_the_package_the_course_and_the_manual(held, tmp_path):
    course = copy_course(tmp_path / "course", solutions=True).added
    course += [
        path.relative_to(ROOT)
        for name in (*MANUAL, *PACKAGING, *QUESTIONS)
        for path in ROOT.glob(name)
    ]
    found = [*ROOT.glob("mlevalkit/**/[!.]*"), *ROOT.glob("extensions/*/**/[!.]*")]
    code = [path.relative_to(ROOT) for path in found if path.is_file() and path.suffix != ".pyc"]
    assert held == {
        f"mlevalkit-{__version__}.data/data/etc/jupyter/jupyter_server_config.d/mlevalkit.json",
        *(f"mlevalkit_course/material/{name.as_posix()}" for name in course),
        *(name.as_posix().removeprefix("extensions/") for name in code),
    }
    assert "mlevalkit_course/material/solutions/01_confusion_matrix.ipynb" in held


def test_every_page_that_a_help_text_names_is_in_the_wheel(held, capsys):
    for command in COMMANDS:
        with pytest.raises(SystemExit):
            main([command, "--help"])
    said = capsys.readouterr().out
    named = [Path(line.strip()) for line in said.splitlines() if ".md" in line]
    assert ROOT / "docs/grading.md" in named
    assert {
        f"mlevalkit_course/material/{path.relative_to(ROOT).as_posix()}" for path in named
    } <= held
    assert not re.search(r"run\.py|tools\.|benchmarks", said)


def contents(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "RECORD" not in name}


def test_an_installed_copy_makes_the_same_wheel_for_its_site(wheel, tmp_path):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    code = "from mlevalkit_teach.site.downloads import *; write_wheel(Path('again'))"
    run_with_only(tmp_path, "-c", code)
    assert contents(tmp_path / "again" / WHEEL) == contents(wheel)


def test_jupyter_can_load_the_extension_that_the_wheel_turns_on(wheel):
    (text,) = (text for name, text in contents(wheel).items() if "server_config.d" in name)
    (module,) = json.loads(text)["ServerApp"]["jpserver_extensions"]
    assert ExtensionPackage(name=module, enabled=True).extension_points[module].validate()
