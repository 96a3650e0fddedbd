"""Writing a user's file: either whole or not at all."""

import errno
import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path


def write_whole(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Write beside the file, then swap, so that a failure leaves what was there as it was.

    Text is written as UTF-8. A link is followed, and an existing file keeps its permissions,
    unless it is `private`: then only its owner can read it.
    """
    target = Path(os.path.realpath(path))
    unfinished = target.with_name(f".mlevalkit-{secrets.token_hex(4)}.part")
    try:
        if target.exists() and not os.access(target, os.W_OK):  # the swap would not ask
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        with unfinished.open("xb") as file:
            if private:
                unfinished.chmod(0o600)
            elif target.exists():
                shutil.copymode(target, unfinished)  # before a private file's content is in it
            file.write(content.encode("utf-8", "replace") if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            unfinished.unlink()


def write_new(path: Path, content: str | bytes) -> bool:
    """Write the file and its folders, unless something has that name. Says whether it wrote."""
    if os.path.lexists(path):
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content)
    return True
