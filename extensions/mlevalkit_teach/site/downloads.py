"""What the site offers to take away: the wheel, and notebooks that can set themselves up."""

import json
import shutil
import tempfile
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from mlevalkit import __version__
from mlevalkit.support.extensions import PACKAGES
from mlevalkit_course.material import IN_THE_WHEEL, files_in, material, package_files
from mlevalkit_course.notebooks.notebook_format import notebook_text

WHEEL = f"mlevalkit-{__version__}-py3-none-any.whl"
ALL_NOTEBOOKS = "mlevalkit-notebooks.zip"
SET_UP = f'''\
# Set-up: run this first. It does nothing if the course is installed already.
import re
import subprocess
import sys
from importlib import invalidate_caches, metadata, util

WHEEL = "{WHEEL}"  # a web address, or a file beside this notebook


def install(*what):
    pip = [sys.executable, "-m", "pip", "install", *what]
    if (done := subprocess.run(pip, capture_output=True, text=True)).returncode:
        advice = "If the wheel was not found, download it and put it beside this notebook."
        raise RuntimeError(f"{{done.stderr}}\\n{{advice}}")
    invalidate_caches()


if not util.find_spec("mlevalkit"):
    # Only what is missing is added, so none of Colab's own libraries is replaced.
    install("--no-deps", WHEEL)
    present = {{re.sub("[_.]", "-", each.name.lower()) for each in metadata.distributions()}}
    lines = [line for line in metadata.requires("mlevalkit") if "extra ==" not in line]
    if missing := {{re.split("[<>=]", line)[0] for line in lines}} - present - {{"jupyterlab"}}:
        install(*missing)
    print("The course is installed.")'''


def download_link(folder: str, notebook: str, words: str) -> str:
    """From a notebook's page. static/site.js puts the wheel's full address into the download."""
    name = f"{notebook}.ipynb"
    return (
        f'<a href="../downloads/{folder}/{name}" download="{name}" '
        f'data-wheel="../downloads/{WHEEL}">{words}</a>'
    )


def with_set_up(path: Path) -> str:
    """The notebook with the set-up cell first, and with no outputs to give its answers away."""
    notebook = json.loads(path.read_bytes())
    notebook["cells"].insert(
        0, {"cell_type": "code", "id": "set-up", "metadata": {}, "source": SET_UP}
    )
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook_text(notebook)


def write_wheel(folder: Path) -> None:
    """Of this very code and the course in use, laid out again as the repository has them."""
    library, *extensions = PACKAGES
    files = files_in(material(), *IN_THE_WHEEL) | package_files(library)
    files |= {f"extensions/{name}": path for name, path in package_files(*extensions).items()}
    with tempfile.TemporaryDirectory() as root:
        for name, path in files.items():
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, Path(root, name))
        list(WheelBuilder(root).build(directory=str(folder), versions=["standard"]))


def write_downloads(folder: Path, notebooks: list[Path]) -> None:
    folder.mkdir()
    write_wheel(folder)
    with zipfile.ZipFile(folder / ALL_NOTEBOOKS, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in notebooks:
            name, text = path.relative_to(material()), with_set_up(path)
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
            archive.writestr(f"mlevalkit-course/{name.as_posix()}", text)
        for path in sorted(material().glob("data/**/*.*")):
            archive.write(path, f"mlevalkit-course/{path.relative_to(material()).as_posix()}")
