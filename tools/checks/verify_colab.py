"""Run the set-up cell, every lesson and every solution on Colab's library versions.

Name a folder. It gets the environment, and is kept for a next run.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

from mlevalkit_teach.site import downloads

ROOT = Path(__file__).parents[2]
# As Colab published them in August 2026.
PINS = """
    ipykernel==6.17.1 ipython==7.34.0 ipywidgets==7.7.1 Jinja2==3.1.6 joblib==1.5.3
    jupyter_client==7.4.9 jupyter_core==5.9.1 jupyter_server==2.20.0 matplotlib==3.10.0
    nbclient==0.10.4 nbformat==5.11.1 notebook==6.5.7 numpy==2.1.3 openpyxl==3.1.5 pandas==2.2.3
    psutil==5.9.5 scikit-learn==1.6.1 scipy==1.16.3 tornado==6.5.7 tqdm==4.67.3
    widgetsnbextension==3.6.10
"""


def faults_in(notebook: bytes) -> list[str]:
    """A widget that cannot show itself prints an error, yet does not stop the notebook."""
    outputs = [out for cell in json.loads(notebook)["cells"] for out in cell.get("outputs", [])]
    errors = [f"{out['ename']}: {out['evalue']}" for out in outputs if "ename" in out]
    texts = ("".join(out.get("text", "")) for out in outputs)
    return errors + [text for text in texts if re.search("Not yet|(Deprecation|Future)Warn", text)]


def verify(folder: Path) -> list[str]:
    """What went wrong. Outputs are not compared, since fitted models differ between versions."""
    python = folder / "env" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {"MLEVALKIT_RECORD": "off", "PATH": f"{python.parent}{os.pathsep}{os.defpath}"}

    def run(*arguments: str | Path) -> "subprocess.CompletedProcess[str]":
        command = [python, "-m", *arguments]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)

    if not python.exists():
        venv.create(folder / "env", with_pip=True)
    run("pip", "install", *PINS.split()).check_returncode()
    run("pip", "uninstall", "--yes", "mlevalkit")
    before = set(run("pip", "freeze").stdout.splitlines())
    downloads.write_wheel(folder)
    faults = []
    for path in sorted([*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("solutions/*.ipynb")]):
        copy = folder / f"{path.parent.name}-{path.name}"
        copy.write_text(downloads.with_set_up(path), encoding="utf-8")
        done = run("jupyter", "execute", "--inplace", copy)
        found = [done.stderr.strip()[-300:]] if done.returncode else faults_in(copy.read_bytes())
        faults += [f"{copy.name}: {fault}" for fault in found]
        print(copy.name, flush=True)
    replaced = before - set(run("pip", "freeze").stdout.splitlines())
    return faults + [f"replaced: {line}" for line in replaced]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    sys.exit("\n".join(verify(parser.parse_args().folder.resolve())) or None)
