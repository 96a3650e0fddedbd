"""Time `python run.py lab` from a new clone until the first lesson has run in Chromium.

python -m benchmarks.first_start [COMMIT ...]    the commits take turns; by default, the last one
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser

from mlevalkit_course.material import FIRST_LESSON
from tools.checks import browsing
from tools.checks.processes import stop

ROOT = Path(__file__).parents[1]
ADDRESS = re.compile(r"(http://127\.0\.0\.1:[1-9]\d*/)\S*token=(\w+)\s")


def first_start(browser: Browser, commit: str, scratch: Path) -> tuple[float, float, float]:
    """Seconds until JupyterLab serves and until the lesson has run, and megabytes in .venv."""
    clone, log = scratch / "clone", scratch / "log"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    subprocess.run(["git", "checkout", "--quiet", commit], cwd=clone, check=True)
    environment = {name: value for name, value in os.environ.items() if name[:6] != "PYTHON"}
    for name in ("PIP_CACHE_DIR", "UV_CACHE_DIR", "MPLCONFIGDIR", "JUPYTER_CONFIG_DIR"):
        environment[name] = str(scratch / name)
    command = [sys.executable, "run.py", "lab", "--no-browser", "--expose-app-in-browser"]
    page, start = browser.new_page(), time.perf_counter()
    with log.open("wb") as file:
        server = subprocess.Popen(command, cwd=clone, env=environment, stdout=file, stderr=file)
    try:
        while not (address := ADDRESS.search(said := log.read_text("utf-8", "replace"))):
            if server.poll() is not None:
                sys.exit(said)
            time.sleep(0.1)
        serving = time.perf_counter() - start
        lab = browsing.Lab(*address.groups())
        lab.open(page, FIRST_LESSON)
        lab.run_all(page)
        running = time.perf_counter() - start
        cells = page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        if not outputs or any(output["output_type"] == "error" for output in outputs):
            sys.exit(f"The lesson did not run in {commit}.")
    finally:
        page.close()
        stop(server)
    size = sum(path.lstat().st_size for path in (clone / ".venv").rglob("*"))
    return serving, running, size / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commits", nargs="*", default=["HEAD"])
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    runs: dict[str, list[tuple[float, float, float]]] = {each: [] for each in arguments.commits}
    with browsing.chromium() as browser:
        for commit in arguments.commits * arguments.rounds:
            with tempfile.TemporaryDirectory() as scratch:
                runs[commit].append(first_start(browser, commit, Path(scratch)))
    for commit, measured in runs.items():
        serving, running, size = map(statistics.median, zip(*measured, strict=True))
        print(
            f"{commit}: JupyterLab in {serving:.1f} s, the lesson run in {running:.1f} s, "
            f"{size:.0f} MB in .venv"
        )


if __name__ == "__main__":
    main()
