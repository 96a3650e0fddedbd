"""A fresh process for each piece of work, confined where the system can, that leaves nothing.

Where the system can fork, each is a copy of one process that has loaded the libraries and run no
user's code. Loading them takes far longer than running a notebook does.
"""

import contextlib
import gc
import json
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import psutil

from mlevalkit.support.extensions import PACKAGES
from mlevalkit_review.confinement.rules import can_confine, confine

CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
CONTEXT: Any = multiprocessing.get_context("forkserver" if CAN_FORK else "spawn")
SETTINGS = {
    # n_jobs then works in one process. Its own workers would need /dev/shm, which all share.
    "JOBLIB_MULTIPROCESSING": "0" if sys.platform == "linux" else "1",
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONSAFEPATH": "1",  # the current folder may hold students' files
}
KEPT_VARIABLES = (
    *("PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "LD_LIBRARY_PATH", "SYSTEMROOT"),
    *("PYTHONHOME", "PYTHONPATH", "PYTHONUSERBASE", "MLEVALKIT_MATERIAL"),
)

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


def warm_up(modules: list[str], **variables: str) -> None:
    """Start the process that the others are copied from. Later calls find it running.

    It imports `modules`, which can read `variables` from its environment.
    """
    before = dict(os.environ)
    os.environ.update(SETTINGS, PYTHONPATH=os.pathsep.join(filter(None, sys.path)))
    if CAN_FORK:
        from multiprocessing import forkserver

        confining = ["landlockpy", "pyseccomp"] if can_confine() else []
        # What a process started with stays in its memory. Matplotlib's cache is in the home.
        _clean_environment("HOME", "XDG_CACHE_HOME", "MPLCONFIGDIR")
        os.environ.update(variables)
        CONTEXT.set_forkserver_preload([__name__, *confining, "matplotlib.font_manager", *modules])
        forkserver.ensure_running()
        os.environ.clear()
        os.environ.update(before)


def _clean_environment(*also_kept: str) -> None:
    for name in os.environ.keys() - {*KEPT_VARIABLES, *SETTINGS, *also_kept}:
        del os.environ[name]


class ConfinedProcess:
    """Runs `work(report, *arguments)`. Each `report(**content)` comes down `pipe` as JSON.

    It starts in `scratch / "work"`, can write only in `scratch`, and can read only that, Python's
    libraries and `readable`. Unless `can_confine()`, nothing holds it to that: ask the user first.
    """

    def __init__(
        self,
        work: Callable[..., None],
        *arguments: Any,
        scratch: Path,
        megabytes: int,
        readable: Sequence[Path] = (),
    ) -> None:
        self.pipe, theirs = CONTEXT.Pipe(duplex=False)
        terms = scratch, megabytes, readable if can_confine() else None
        self._child = CONTEXT.Process(target=_run, args=(theirs, work, arguments, *terms))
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


def _run(
    pipe: Any,
    work: Callable[..., None],
    arguments: tuple[Any, ...],
    scratch: Path,
    megabytes: int,
    readable: Sequence[Path] | None,
) -> None:
    def report(**content: Any) -> None:
        pipe.send_bytes(json.dumps(content).encode())  # the parent must unpickle nothing of ours

    gc.freeze()  # or the first full collection would copy all the libraries' memory
    _move_into(scratch)
    _limit_memory(megabytes * 2**20)
    if readable is not None:
        confine(scratch, [*readable, *_linked_packages(scratch / "packages")])
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    work(report, *arguments)
    report(done=True)
    threading.Event().wait()  # stay, so that the parent can still find this process's children


def _move_into(scratch: Path) -> None:
    (work := scratch / "work").mkdir(exist_ok=True)
    os.chdir(work)
    sys.path.insert(0, str(work))
    tempfile.tempdir = None
    _clean_environment()
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(work)))
    os.environ.update(USER="user")
    null = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(null, stream)
    if sys.platform == "win32":  # there, the user's Ctrl+C reaches the whole console
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    else:
        os.setsid()
        signal.signal(signal.SIGINT, signal.default_int_handler)
    # A fork's locks leave nothing behind if it is killed, but macOS's own libraries crash in one.
    multiprocessing.set_start_method("fork" if sys.platform == "linux" else "spawn", force=True)


def _linked_packages(folder: Path) -> list[Path]:
    """Ours may be in a checkout, which cannot be listed. A worker finds them through `folder`."""
    folder.mkdir()
    sys.path.append(str(folder))
    os.environ["PYTHONPATH"] = str(folder)
    found = [Path(spec.origin).parent for spec in map(find_spec, PACKAGES) if spec and spec.origin]
    for package in found:
        (folder / package.name).symlink_to(package)
    return found


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
        os._exit(1)


def _limit_memory(limit: int) -> None:
    """Make a huge allocation fail at once. Elsewhere, watch `memory_in_use`."""
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # a stricter limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
