"""A fresh process for each notebook, which leaves nothing behind.

Where the system can fork, each is a copy of one process that has loaded the libraries and run no
student's code. Loading them takes far longer than running a notebook does.
"""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import psutil

from mlevalkit_teach.grading.student_process import run_cells

CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
CONTEXT: Any = multiprocessing.get_context("forkserver" if CAN_FORK else "spawn")
SETTINGS = {
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONSAFEPATH": "1",  # the current folder may hold students' files
}


_STARTING = threading.Lock()


@contextlib.contextmanager
def _without_the_main_script() -> Iterator[None]:
    """multiprocessing would run it again in each child, and it may be the script that grades."""
    with _STARTING:
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = main


def warm_up(modules: list[str]) -> None:
    """Start the process that the others are copied from. Later calls find it running."""
    before = dict(os.environ)
    os.environ.update(SETTINGS, PYTHONPATH=os.pathsep.join(filter(None, sys.path)))
    if CAN_FORK:
        from multiprocessing import forkserver

        CONTEXT.set_forkserver_preload([run_cells.__module__, *modules])
        forkserver.ensure_running()
        os.environ.clear()
        os.environ.update(before)


class StudentProcess:
    def __init__(self, *arguments: Any) -> None:
        self.pipe, theirs = CONTEXT.Pipe(duplex=False)
        self._child = CONTEXT.Process(target=run_cells, args=(theirs, *arguments))
        with _without_the_main_script():
            self._child.start()
        theirs.close()
        self._family: set[psutil.Process] = set()

    def is_alive(self) -> bool:
        with _STARTING:  # starting one child polls the others, and only one reader gets the status
            return bool(self._child.is_alive())

    def interrupt(self) -> None:
        if sys.platform != "win32":  # there, the cell is treated as one that ignores this
            with contextlib.suppress(OSError):
                os.killpg(self._child.pid, signal.SIGINT)

    def memory_in_use(self) -> int:
        """Add up the process and its descendants, and remember them for `stop`."""
        total = 0
        with contextlib.suppress(psutil.Error):
            own = psutil.Process(self._child.pid)
            self._family.update([own, *own.children(recursive=True)])
        for process in self._family:
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def stop(self) -> None:
        self.memory_in_use()
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self._child.pid, signal.SIGKILL)
        for process in self._family:
            with contextlib.suppress(psutil.Error):
                process.kill()
        with _STARTING:
            self._child.kill()
            self._child.join()
        self.pipe.close()
