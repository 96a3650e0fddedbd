"""The handed-in files, from a folder or a zip, with students' own zips opened."""

import shutil
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PurePosixPath, PureWindowsPath

from mlevalkit_course.errors import CourseError

CLASS_LIMITS = (50_000, 4000)  # files, and MB once unpacked
STUDENT_LIMITS = (2000, 200)
LITTER = ("thumbs.db", "desktop.ini")
UTF8_FLAG = 0x800


@dataclass(frozen=True)
class HandedIn:
    name: str  # its path among the submissions
    path: Path  # where it can be read
    modified: float
    outer: str  # the same as `name`, or the student's own zip that held it
    problem: str = ""


def handed_in_files(source: Path, scratch: Path, ignore: Callable[[Path], bool]) -> list[HandedIn]:
    if source.is_dir():
        files = [
            HandedIn(name, path, path.stat().st_mtime, name)
            for path in sorted(source.rglob("*"))
            # A name in a foreign encoding could not be written to the table.
            if _is_visible(
                name := path.relative_to(source).as_posix().encode(errors="replace").decode()
            )
            and path.is_file()
            and not ignore(path)
        ]
    elif source.is_file() and source.suffix.lower() == ".zip":
        try:
            files = _unzip(source, scratch, CLASS_LIMITS)
        except CourseError as error:
            raise CourseError(f"{source} was not opened: {error}") from None
    elif source.is_file() and source.suffix.lower() == ".ipynb":
        files = [HandedIn(source.name, source, source.stat().st_mtime, source.name)]
    else:
        raise CourseError(f"{source} is not a folder or a zip. Give one that holds the notebooks.")
    if not files:
        raise CourseError(f"{source} holds no files. Give the folder that holds the notebooks.")
    return [inner for file in files for inner in _opened(file, scratch)]


def _is_visible(name: str) -> bool:
    *folders, file = PurePosixPath(name).parts or [""]
    is_hidden = any(part.startswith((".", "__")) for part in folders) or file.startswith(".")
    return not is_hidden and file.lower() not in LITTER


def _opened(file: HandedIn, scratch: Path) -> Iterator[HandedIn]:
    if not file.name.lower().endswith(".zip"):
        yield file
        return
    try:
        inside = _unzip(file.path, scratch, STUDENT_LIMITS)
    except CourseError as error:
        yield replace(file, problem=f"The zip was not opened: {error}")
        return
    for each in inside:
        yield replace(each, name=f"{file.name}/{each.name}", outer=file.name)
    if not inside:
        yield file


def _unzip(path: Path, scratch: Path, limits: tuple[int, int]) -> list[HandedIn]:
    """Members are stored under numbers, so no name in an archive ever reaches the file system."""
    files = []
    try:
        with zipfile.ZipFile(path) as archive:
            _refuse_unsafe(archive.infolist(), *limits)
            folder = Path(tempfile.mkdtemp(dir=scratch))
            for number, member in enumerate(archive.infolist()):
                name = _name_of(member)
                if not name.endswith("/") and _is_visible(name):
                    with archive.open(member) as packed, (folder / str(number)).open("wb") as file:
                        shutil.copyfileobj(packed, file)
                    files.append(HandedIn(name, folder / str(number), _time_of(member), name))
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, UnicodeError):
        raise CourseError("it is damaged, or has a password. Get it again.") from None
    return sorted(files, key=lambda file: file.name)


def _refuse_unsafe(members: list[zipfile.ZipInfo], most_files: int, most_megabytes: int) -> None:
    if len(members) > most_files or sum(m.file_size for m in members) > most_megabytes * 10**6:
        raise CourseError(f"it unpacks to over {most_files:,} files or {most_megabytes:,} MB.")
    for member in members:
        path = PureWindowsPath(member.filename)  # which knows both kinds of slash
        if path.anchor or ".." in path.parts or stat.S_ISLNK(member.external_attr >> 16):
            raise CourseError(f"{member.filename!r} is a link, or a path that leads out of it.")


def _name_of(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & UTF8_FLAG:  # many programs write UTF-8 and do not say so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(name.replace("\\", "/")).as_posix() + "/" * name.endswith(("/", "\\"))


def _time_of(member: zipfile.ZipInfo) -> float:
    with suppress(ValueError):
        return datetime(*member.date_time).timestamp()
    return 0
