"""A share of the written answers for each marker, and merging their marks back."""

from dataclasses import replace
from pathlib import Path

from mlevalkit_course.errors import CourseError
from mlevalkit_course.notebooks.coursework import name_key
from mlevalkit_teach.folders import new_folder
from mlevalkit_teach.gradebook.marks import class_marks
from mlevalkit_teach.gradebook.store import Gradebook, Store
from mlevalkit_teach.grading.results import MarkedWork
from mlevalkit_teach.roster import UNSAFE_NAME

SUFFIX = ".marks"


def write_shares(
    store: Store, markers: list[str], folder: Path, *, question: str | None, hide_names: bool
) -> dict[str, int]:
    """Deal out the unmarked answers, and say how many each marker has.

    They are dealt question by question, so that a marker has as few questions as can be.
    """
    book = store.book
    if len(set(map(name_key, markers)) - {""}) < len(markers) or any(
        map(UNSAFE_NAME.search, markers)
    ):
        raise CourseError("Each marker needs a name of their own, fit for a file.")
    marks = class_marks(store)
    names = [name for name in book.questions if question in (None, name)]
    waiting = [(each.key, name) for name in names for each in marks if name in each.unmarked]
    if not waiting:
        raise CourseError(f"No written answer to {question or 'any question'} awaits a mark.")
    history, counts = store.entries.history(), {}
    with new_folder(folder) as staging:
        for at, marker in enumerate(markers):
            start, end = (len(waiting) * place // len(markers) for place in (at, at + 1))
            theirs = waiting[start:end]
            works: dict[str, MarkedWork] = {}
            for key, name in theirs:
                work = works.get(key) or _for_a_marker(book.works[key], key, hide_names)
                works[key] = replace(
                    work, reasons=work.reasons | {name: book.works[key].reasons[name]}
                )
            places = {(key, f"{n} {part}") for key, n in theirs for part in ("reason", "comment")}
            with (share := Store(staging / f"{marker}{SUFFIX}")).locked():
                share.book = Gradebook(
                    book.id, book.title, book.questions, works, marker=marker, hide_names=hide_names
                )
                for entry in history:
                    if not entry.student or (entry.student, entry.heading) in places:
                        share.entries.take(entry)
                share.save()
            counts[marker] = len(theirs)
        for lock in staging.glob(".*.lock"):
            lock.unlink()
    return counts


def _for_a_marker(work: MarkedWork, key: str, hide_names: bool) -> MarkedWork:
    work = replace(work, reasons={}, aliases=[], file="", return_as="", problems=[])
    return replace(work, student=key, name="", notes=[]) if hide_names else work


def existing_share(path: Path) -> Store:
    if not path.is_file() or not path.stat().st_size:
        raise CourseError(f"{path} is missing or empty. Give a file that `mlevalkit share` wrote.")
    return Store(path)


def merge_share(store: Store, path: Path) -> str:
    """Merging the same share again, or an older copy of it, changes nothing."""
    if path.resolve() == store.path.resolve():
        raise CourseError(f"{path} is the store itself. Give the markers' {SUFFIX} files.")
    with (share := existing_share(path)).locked():
        if share.book.id != store.book.id:
            raise CourseError(f"{path} is a share of other marks: {share.book.title}.")
        new = [
            entry
            for entry in share.entries.history()
            if store.entries.take(
                entry._replace(student=store.get("moved", entry.student) or entry.student)
            )
        ]
        left = sum(len(each.unmarked) for each in class_marks(share))
    answers = {(entry.student, entry.heading.split()[0]) for entry in new if entry.student}
    return f"{path}: new entries for {len(answers)} answer(s), and {left} left unmarked."
