"""Stopping a server that a tool or a test has started."""

import subprocess
from typing import Any


def stop(server: "subprocess.Popen[Any]", patience: float = 15) -> None:
    """Ask it to end, and kill it if it has not after `patience` seconds, as JupyterLab may hang."""
    server.terminate()
    try:
        server.wait(patience)
    except subprocess.TimeoutExpired:
        server.kill()
        server.wait()
