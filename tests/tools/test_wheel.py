"""What the wheel holds. tools/verify_install.py installs and uses it, which takes minutes."""

import tarfile
import zipfile
from pathlib import Path

from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

from mlevalkit import __version__
from mlevalkit.course.workspace import copy_course

ROOT = Path(__file__).parents[2]


def test_a_wheel_made_from_the_sdist_holds_the_package_and_the_course(tmp_path):
    (sdist,) = SdistBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with tarfile.open(sdist) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # new in 3.11.4
        archive.extractall(tmp_path / "source")
    (source,) = (tmp_path / "source").iterdir()
    (wheel,) = WheelBuilder(str(source)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    course = copy_course(tmp_path / "course", solutions=True).added
    package = [path for path in ROOT.glob("mlevalkit/**/[!.]*") if path.is_file()]
    assert held == {
        f"mlevalkit-{__version__}.data/data/etc/jupyter/jupyter_server_config.d/mlevalkit.json",
        *(f"mlevalkit/material/{name.as_posix()}" for name in course),
        *(path.relative_to(ROOT).as_posix() for path in package if path.suffix != ".pyc"),
    }
    assert "mlevalkit/material/solutions/01_confusion_matrix.ipynb" in held
