"""Running a copy of our code that cannot fall back on the checkout."""

import os
import subprocess
import sys
import sysconfig


def run_with_only(folder, *arguments):
    """Without `site`, Python reads no .pth file, so an editable install stays out of sight."""
    paths = os.pathsep.join([str(folder), sysconfig.get_path("purelib")])
    done = subprocess.run(
        [sys.executable, "-S", *map(str, arguments)],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": paths},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
