"""What the system lets a confined process do. Linux enforces it, with Landlock and seccomp."""

import ctypes
import errno
import importlib
import mmap
import multiprocessing.heap
import os
import sys
import sysconfig
from collections.abc import Iterable
from functools import cache, wraps
from pathlib import Path
from typing import Any

LEAST_LANDLOCK = 3  # Linux 6.2. Before it, any file could be truncated
LANDLOCK_WITH_SIGNALS = 6
SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/share"),
    *("/usr/local/lib", "/usr/local/share", "/nix/store", "/dev/urandom", "/dev/random"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/fonts", "/etc/mime.types"),
    *("/sys/devices/system/cpu", "/sys/fs/cgroup"),
    "/proc",  # Landlock itself hides other processes' memory, environment and files there
)
REFUSED_CALLS = (
    *("socket", "io_uring_setup", "keyctl", "add_key", "request_key"),
    *("shmget", "msgget", "semget", "mq_open"),  # what they make is shared, and outlives its maker
)
# Landlock does not guard a file's mode, owner or dates. Refusing would break copying a file.
IGNORED_CALLS = (
    *("chmod", "fchmod", "fchmodat", "fchmodat2", "chown", "fchown", "lchown", "fchownat"),
    *("utime", "utimes", "futimesat"),
    *("setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr"),
)
SIGNAL_CALLS = ("tkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo", "pidfd_send_signal")
CAPABILITY_FORMAT, MAY_READ_ANY_OWNER = 0x20080522, 1 << 2


@cache
def can_confine() -> bool:
    if sys.platform != "linux":
        return False
    try:
        import landlockpy
        import pyseccomp  # noqa: F401
    except (ImportError, RuntimeError):  # the system has no libseccomp
        return False
    return landlockpy.supported() and landlockpy.abi_version() >= LEAST_LANDLOCK


def confine(folder: Path, readable: Iterable[Path]) -> None:
    """For good, and for all that this thread starts. Call it before there is another thread."""
    from landlockpy import AccessFS, Ruleset, Scope

    read = AccessFS.READ_FILE | AccessFS.EXECUTE
    change = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
    make = AccessFS.MAKE_REG | AccessFS.REMOVE_FILE
    arrange = AccessFS.MAKE_DIR | AccessFS.REMOVE_DIR | AccessFS.MAKE_SYM | AccessFS.REFER
    with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        for path in filter(os.path.exists, {*map(Path, SYSTEM), *_python(), *readable}):
            rules.allow_path(path, read | AccessFS.READ_DIR if path.is_dir() else read)
        rules.allow_path(folder, read | AccessFS.READ_DIR | change | make | arrange)
        rules.allow_path(os.devnull, change)
        rules.restrict()
    _filter_calls()
    _keep_out_of_dev_shm(folder)
    if os.geteuid() == 0:
        _give_up_root()


def _python() -> list[Path]:
    """Not all of sys.path, which may hold the folder that the user works in."""
    paths = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    paths += [each for each in sys.path if each.endswith(("site-packages", "dist-packages"))]
    prefixes = map(Path, (sys.prefix, sys.base_prefix))
    own = [prefix / name for prefix in prefixes for name in ("bin", "lib", "pyvenv.cfg")]
    return [*map(Path, paths), *own]


def _filter_calls() -> None:
    import landlockpy
    import pyseccomp as seccomp

    calls, refuse = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM)
    not_itself = seccomp.Arg(0, seccomp.NE, 0)
    calls.add_rule(refuse, "prlimit64", not_itself)
    # Path.touch asks for the present time, and makes the file only if that fails.
    calls.add_rule(refuse, "utimensat", seccomp.Arg(2, seccomp.EQ, 0))
    calls.add_rule(seccomp.ERRNO(0), "utimensat", seccomp.Arg(2, seccomp.NE, 0))
    actions = dict.fromkeys(REFUSED_CALLS, refuse) | dict.fromkeys(IGNORED_CALLS, seccomp.ERRNO(0))
    if landlockpy.abi_version() < LANDLOCK_WITH_SIGNALS:
        calls.add_rule(refuse, "kill", not_itself)
        calls.add_rule(refuse, "tgkill", seccomp.Arg(0, seccomp.NE, os.getpid()))
        actions |= dict.fromkeys(SIGNAL_CALLS, refuse)
    for name, action in actions.items():
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:  # not every system has each
            calls.add_rule(action, name)
    calls.load()


def _keep_out_of_dev_shm(folder: Path) -> None:
    """multiprocessing keeps its locks and arrays there, but a fork needs only shared pages."""
    system: Any = importlib.import_module("_multiprocessing")
    from_address, libc, pages = system.SemLock._rebuild, ctypes.CDLL(None), []

    @wraps(system.SemLock)
    def unnamed(kind: int, value: int, most: int, name: str, unlink: bool) -> Any:
        pages.append(page := ctypes.c_char.from_buffer(mmap.mmap(-1, mmap.PAGESIZE)))
        libc.sem_init(ctypes.byref(page), 1, value)
        return from_address(ctypes.addressof(page), kind, most, None)

    system.SemLock = unnamed
    multiprocessing.heap.Arena._dir_candidates = [folder]  # type: ignore[attr-defined]


def _give_up_root() -> None:
    """All but reading whatever Landlock allows, since Python may be in another user's home."""
    header = (ctypes.c_uint32 * 2)(CAPABILITY_FORMAT, 0)
    held, libc = (ctypes.c_uint32 * 6)(), ctypes.CDLL(None, use_errno=True)
    libc.capget(header, held)
    kept = held[1] & MAY_READ_ANY_OWNER
    if libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError(ctypes.get_errno(), "root's powers could not be given up")
