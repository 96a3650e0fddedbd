"""What an instructor's folder may hold that is not for learners: keys, marks and students' work.

They are told by what is in them, since any of them can be given any name.
"""

import re
import zipfile
from contextlib import suppress
from pathlib import Path

from mlevalkit_course.notebooks.coursework import ID_PLACEHOLDER

MOST_READ = 100_000  # bytes of a file's start
PRIVATE_NAMES = (
    *("key.json", "key.html", "answers-[A-Z].html", "version-[A-Z].html", "papers.html"),
    *("*.marks", "*-store.sqlite", "roster*", "mlevalkit-record*.jsonl", "mlevalkit-quiz.jsonl"),
    *("mlevalkit-audit.json", "class.txt"),
)
_KEY = rb'"mlevalkit_version":[^{]*"exercises":'
_TABLE = rb"\bnotes\W+(as_graded\W+)?format_version\b"
_CLASS_LIST = rb"(Student|FirstName)\W+ID\W+(SIS|Section)|Maximum [Gg]rade|student\W+name\W+version"
_ADDRESSES = rb"\A(?i:(?=.*\b(?:student|username)).*\be-?mail)"
_EXPORT = rb"Written by mlevalkit export"
FEEDBACK = rb"\A(?s:.){1,500}?:\s(\S+\sout\sof\s[\d.]+|excused|no\sfinal\smark\syet)\r?\n"
_REASONS = rb"\A==== \w+\.\d+ ===="
_PREVIEW_OR_EXAM = rb'"is_preview": true|@page A \{ @bottom-center \{ content: "Version A"'
SIGNS = {
    ".json": _KEY,
    ".csv": b"|".join([_TABLE, _CLASS_LIST, _ADDRESSES]),
    ".txt": FEEDBACK + b"|" + _REASONS,
    ".toml": rb"(?m)^\s*\[\[\s*question\s*\]\]",
    ".xml": _EXPORT,
}


def private_files(course: Path, names: list[Path]) -> set[Path]:
    """Of these `names` within it. Whatever stands with a key, or is named after a table, too."""
    private, folders, openings = set(), set(), set()
    for name in names:
        content = _start_of(course / name) if name.suffix in (*SIGNS, ".md") else b""
        if name.suffix == ".json" and re.search(_KEY, content):
            folders |= {name.parent} - {Path()}
        if name.match("*-store.sqlite") or (name.suffix == ".csv" and re.search(_TABLE, content)):
            openings.add(name.with_name(name.stem.removesuffix("-store")).as_posix())
        if any(map(name.match, PRIVATE_NAMES)) or _is_private(course, name, content):
            private.add(name)
    after_tables = tuple(opening + joint for opening in openings for joint in "-.")
    return private | {
        name
        for name in names
        if folders & set(name.parents) or name.as_posix().startswith(after_tables)
    }


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MOST_READ)


def _is_private(course: Path, name: Path, content: bytes) -> bool:
    path = course / name
    if name.suffix == ".md":  # an assignment's question, with its answer
        is_question = content.removeprefix(b"\xef\xbb\xbf").startswith(b"+++")
        return is_question and name.parts[0] not in ("questions", "audits")
    if name.suffix == ".ipynb":  # someone's copy of issued work
        content = path.read_bytes()
        is_issued = re.search(rb'"mlevalkit":\s*\{[^{}]*"assignment":', content)
        return bool(is_issued) and ID_PLACEHOLDER.encode() not in content
    if name.suffix == ".zip":  # handed-in work, an autograder or a quiz
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            inside = archive.namelist()
            return archive.comment == _EXPORT or any(
                n.endswith((".ipynb", "key.json")) for n in inside
            )
    if name.suffix == ".html":
        is_audits = name.name == "answer.html" and path.with_name("case.html").exists()
        return is_audits or bool(re.search(_PREVIEW_OR_EXAM, path.read_bytes()))
    return name.suffix in SIGNS and bool(re.search(SIGNS[name.suffix], content))
