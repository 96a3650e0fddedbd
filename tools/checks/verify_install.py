"""Install the last commit into new environments, and use it there as a learner would.

It installs from a wheel (built from the sdist) and from a git URL, outside the checkout, in a
folder with spaces and accents. It needs git and a package index, and takes minutes.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import mlevalkit as mk
from tools.checks.processes import stop

ROOT = Path(__file__).parents[2]
RUN_NOTEBOOK = """
import sys, nbclient, nbformat
notebook = nbformat.read(sys.argv[1], 4)
nbclient.execute(notebook, cwd=sys.argv[2])
print(*(out.get("text", "") for cell in notebook.cells for out in cell.get("outputs", [])))
"""
PLAN = 'title = "Mine"\n[[part]]\nlesson = 4\nsection = "By hand"\nminutes = 5'


class Environment:
    """A new virtual environment, and commands run in it."""

    def __init__(self, folder: Path, python: str) -> None:
        self.folder = folder
        self.bin = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        self.variables = {
            **{name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
            "PATH": f"{self.bin}{os.pathsep}{os.environ['PATH']}",
            "JUPYTER_PREFER_ENV_PATH": "1",
            "JUPYTER_RUNTIME_DIR": str(folder / "runtime"),
            "PYTHONIOENCODING": "utf-8",
            "VIRTUAL_ENV": str(folder / "venv"),
        }
        folder.mkdir()
        self.run(python, "-m", "venv", "venv")

    def command(self, program: str, *arguments: str | Path) -> list[str]:
        return [shutil.which(program, path=self.variables["PATH"]) or program, *map(str, arguments)]

    def run(self, program: str, *arguments: str | Path, inside: Path | None = None) -> str:
        command = self.command(program, *arguments)
        done = subprocess.run(
            command, cwd=inside or self.folder, env=self.variables, capture_output=True
        )
        output = (done.stdout + done.stderr).decode(errors="replace")
        require(done.returncode == 0, f"{command} failed:\n{output}")
        return output

    @contextmanager
    def serving(self, *arguments: str) -> Iterator[str]:
        """Start a mlevalkit command that serves pages, and give the address that it prints."""
        log = self.folder / "server.log"
        with log.open("wb") as file:
            command = self.command("mlevalkit", *arguments, "--no-browser", "--port=0")
            server = subprocess.Popen(
                command, cwd=self.folder, env=self.variables, stdout=file, stderr=file
            )
        try:
            deadline, pattern = time.monotonic() + 120, r"http://127\.0\.0\.1:[1-9]\S+(?=\s)"
            while not (url := re.search(pattern, text := log.read_text("utf-8", "replace"))):
                require(server.poll() is None and time.monotonic() < deadline, text)
                time.sleep(0.2)
            yield url[0]
        finally:
            stop(server)


def require(condition: bool, problem: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {problem}")


def fetch(url: str) -> str:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(url, timeout=60) as response:
        return str(response.read().decode())


def try_init(env: Environment, course: Path) -> None:
    env.run("mlevalkit", "init", course)
    require(not (course / "solutions").exists(), "init copied the solutions unasked")
    edited, deleted = sorted(course.glob("exercises/*"))[:2]
    edited.write_text("my work", encoding="utf-8")
    deleted.unlink()
    env.run("mlevalkit", "init", course, "--solutions")
    require(edited.read_text(encoding="utf-8") == "my work", "init overwrote an edit")
    require(deleted.exists(), "init did not bring back a missing file")


def try_notebooks(env: Environment, course: Path, lessons: str) -> None:
    found = sorted(course.glob(f"notebooks/{lessons}"))
    require(bool(found), "there are no lessons")
    for lesson in found:
        env.run("python", "-c", RUN_NOTEBOOK, lesson, lesson.parent)
    for folder, verdict in [("exercises", "02.1: not answered"), ("solutions", "02.1: correct")]:
        notebook = course / folder / "02_roc_by_hand.ipynb"
        said = env.run("python", "-c", RUN_NOTEBOOK, notebook, notebook.parent)
        require(verdict in said.lower(), f"{notebook} said:\n{said}")


def try_report(env: Environment) -> None:
    cases = mk.datasets.ten_instances()[["label", "score"]]
    cases.to_csv(env.folder / "prévisions.csv", index=False)
    cases.to_excel(env.folder / "prévisions.xlsx", index=False)
    for kind in ("csv", "xlsx"):
        page = env.folder / f"rapport {kind}.html"
        env.run("mlevalkit", "report", f"prévisions.{kind}", "-o", page)
        require("0.800" in page.read_text(encoding="utf-8"), "the report lacks the AUROC")


def try_slides(env: Environment) -> None:
    (env.folder / "mon plan.toml").write_text(PLAN, encoding="utf-8")
    command = env.command("mlevalkit", "slides")
    refusal = subprocess.run(command, cwd=env.folder, env=env.variables, capture_output=True)
    require(b"pip install" in refusal.stderr, "slides does not say how to get its libraries")
    env.run("python", "-m", "pip", "install", "mlevalkit[publish]")
    env.run("mlevalkit", "slides", "mon plan.toml", "--lessons", "-o", "mes diapos")
    for deck in ("mon plan", "lecture_1", "04_base_rates"):
        page = (env.folder / "mes diapos" / f"{deck}.html").read_text(encoding="utf-8")
        require("precision" in page, f"the deck {deck} lacks its lesson")


def try_servers(env: Environment, course: Path) -> None:
    with env.serving("projector", "04") as url:
        require("precision is 0.153" in fetch(url), "the projector shows no widget")
    with env.serving("lab", str(course)) as url:
        listing = json.loads(fetch(re.sub(r"/lab\b[^?]*", "/api/contents/notebooks", url)))
        require("00_start_here.ipynb" in str(listing), "JupyterLab serves no lessons")


def verify(route: str, scratch: Path, python: str, lowest: bool) -> None:
    env, clone = Environment(scratch / route, python), scratch / "clone"
    if lowest:  # the floors bind only what uv takes as direct requirements
        floors = ["--resolution", "lowest-direct", "-r", str(clone / "pyproject.toml")]
        env.run("uv", "pip", "install", "--compile-bytecode", *floors)
    if route == "wheel":
        builder = Environment(scratch / "builder", python)
        builder.run("python", "-m", "pip", "install", "build")
        builder.run("python", "-m", "build", clone, "--outdir", "dist")
        source = str(next(builder.folder.glob("dist/*.whl")))
    else:
        source = f"git+{clone.as_uri()}"
    env.run("python", "-m", "pip", "install", source)
    course = env.folder / "mon cours d'été"
    try_init(env, course)
    try_notebooks(env, course, "*.ipynb" if lowest else "04_*.ipynb")
    try_report(env)
    try_servers(env, course)
    try_slides(env)
    pins = env.run("python", "-m", "pip", "freeze")
    versions = re.findall(r"^(?:numpy|pandas|matplotlib|scikit-learn|jupyterlab)==\S+", pins, re.M)
    print(f"{route}: passed on {env.run('python', '-V').strip()},", *versions, flush=True)
    if lowest:
        env.run("python", "-m", "pip", "install", f"{clone}[test]")
        tests = [
            "tests",
            "mlevalkit",
            "extensions",
            "--ignore=tests/browser",
            "-q",
            "-rf",
            "--tb=short",
        ]
        # Old libraries warn of each other's deprecations, and may differ from a saved last digit.
        leniency = ["-W", "ignore::DeprecationWarning", "--ignore=tests/test_lessons.py"]
        said = env.run("python", "-m", "pytest", *tests, *leniency, inside=clone)
        print("Unit tests:", *re.findall(r"^\d+ passed.*", said, re.M))


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m tools.checks.verify_install", description=__doc__
    )
    parser.add_argument("--python", default=sys.executable, help="the Python to try")
    parser.add_argument("--only", choices=["wheel", "git"], help="try one route, not both")
    parser.add_argument(
        "--lowest",
        action="store_true",
        help="with the lowest versions allowed, run every lesson and the unit tests (needs uv)",
    )
    arguments = parser.parse_args()
    scratch = Path(tempfile.mkdtemp(prefix="essai à blanc "))
    print(f"Working in {scratch}, which is kept if anything fails.", flush=True)
    subprocess.run(["git", "clone", "--quiet", ROOT, scratch / "clone"], check=True)
    for route in [arguments.only] if arguments.only else ["wheel", "git"]:
        verify(route, scratch, arguments.python, arguments.lowest)
    shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    main()
