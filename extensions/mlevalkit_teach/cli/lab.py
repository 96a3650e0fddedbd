"""Open a working folder in JupyterLab, first bringing its copy of the course up to date.

Flags other than these go to JupyterLab, as in: mlevalkit lab DIR --port 9000
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from mlevalkit_teach.cli import init


def add_arguments(parser: argparse.ArgumentParser) -> None:
    init.add_arguments(parser)
    parser.set_defaults(further_flags=[])


def jupyterlab_command(folder: Path, notebook: str, flags: list[str]) -> list[str]:
    """The command that serves `folder` and opens `notebook`. The user's `flags` come first."""

    def given(*names: str) -> bool:  # JupyterLab refuses a setting that is made twice
        return any(name in flag for flag in flags for name in names)

    command = [sys.executable, "-m", "jupyterlab", *flags]
    if not given("root_dir", "notebook-dir"):
        command.append(f"--ServerApp.root_dir={folder}")
    if not given("default_url"):
        command.append(f"--LabApp.default_url=/lab/tree/{notebook}")
    if hasattr(os, "geteuid") and os.geteuid() == 0 and not given("allow-root", "allow_root"):
        command.append("--allow-root")
    return command


def run(arguments: argparse.Namespace) -> int:
    from mlevalkit_course.material import FIRST_LESSON

    init.copy(arguments)
    folder = arguments.folder.expanduser().resolve()
    first = FIRST_LESSON if (folder / FIRST_LESSON).exists() else ""  # in an adapted course
    command = jupyterlab_command(folder, first, arguments.further_flags)
    # A "python3" kernel that the user has registered elsewhere would not have the course in it.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    sys.stdout.flush()
    if os.name != "nt":
        os.execv(sys.executable, command)  # so that Ctrl+C and kill reach JupyterLab itself
    return subprocess.call(command)
