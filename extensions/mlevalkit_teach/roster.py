"""The class list: plain lines, Canvas's or Moodle's export, or any table with a column of ids."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from mlevalkit_course.errors import CourseError
from mlevalkit_course.notebooks.coursework import name_key
from mlevalkit_review.files.text import plain_rows, read_text

UNSAFE_CHARACTER = r'[<>:"/\\|?*\x00-\x1f]'  # in a file's name
UNSAFE_NAME = re.compile(UNSAFE_CHARACTER + r"|^\.|^(con|prn|aux|nul|com\d|lpt\d)$", re.I)
LONGEST_NAME = 200  # bytes
MOST_STUDENTS, MOST_MEGABYTES = 10_000, 20
HEADER_WITHIN = 5  # rows
# Headings in lower case with letters only, the likeliest first.
ID_COLUMNS = (
    *("id", "studentid", "studentnumber", "idnumber", "sid", "sisuserid", "sisloginid"),
    *("username", "login", "emailaddress", "email"),
)
NAME_COLUMNS = ("student", "fullname", "name", "studentname")
CANVAS_APART = ("lastname", "firstname")  # if it is set to show the names in two columns
CANVAS_TEST_STUDENT = "Student, Test"
_CODE_FENCE = re.compile(r"(?m)^(```|~~~)\w*[ \t]*(?=\r?$)")  # around a list from a chat or a wiki
_AS_DECIMAL = re.compile(r"\b(\d+)\.0+\b")


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    aliases: list[str] = field(default_factory=list)  # other ids, such as an email address


@dataclass(frozen=True)
class Export:
    """What the LMS needs back of its own export, when the marks are imported."""

    system: str  # "canvas" or "moodle"
    header: list[str]
    rows: dict[str, list[str]]  # by student
    points_possible: list[str] = field(default_factory=list)  # Canvas's row of that name


@dataclass(frozen=True)
class Roster:
    students: list[Student]
    id_columns: list[str] = field(default_factory=list)  # what a student may type
    export: Export | None = None
    cautions: list[str] = field(default_factory=list)


def read_roster(path: Path, column: str | None = None) -> Roster:
    mended: list[str] = []
    try:
        if path.stat().st_size > MOST_MEGABYTES * 10**6:
            raise CourseError(f"a roster can have {MOST_MEGABYTES} MB at most. Is this one?")
        text = _CODE_FENCE.sub("", read_text(path.read_bytes()))
        if not (roster := _from_table(text, column, path.suffix.lower(), mended)):
            lines = _within_limit([[line.strip()] for line in text.splitlines()], start=1)
            roster = Roster(_checked({n: Student(_whole(c[0], mended)) for n, c in lines.items()}))
    except ValueError as error:
        raise CourseError(f"{path}: {error}") from None
    if not roster.students:
        raise CourseError(f"{path} names no student. Write one name a line.")
    if mended:
        caution = f"{path} has ids such as {mended[0]}, which was read as {_whole(mended[0], [])}."
        return replace(roster, cautions=[f"{caution} Check that none has lost a leading 0."])
    return roster


def _within_limit(rows: list[list[str]], start: int) -> dict[int, list[str]]:
    """Those that hold anything, by line."""
    filled = {line: cells for line, cells in enumerate(rows, start) if any(cells)}
    if len(filled) > MOST_STUDENTS:
        raise CourseError(f"it has over {MOST_STUDENTS:,} rows. Split the class into sections.")
    return filled


def _whole(student_id: str, mended: list[str]) -> str:
    """A program that took the ids for numbers saves 50101 as 50101.0, and rounds long ones."""
    if re.fullmatch(r"\d[.,]\d+E\+\d+", student_id, re.IGNORECASE):
        raise CourseError(f"the id {student_id} has lost digits. Export the ids again, as text.")
    if found := _AS_DECIMAL.fullmatch(student_id):
        mended.append(student_id)
    return found[1] if found else student_id


def _squashed(heading: str) -> str:
    return re.sub(r"[\W_]", "", name_key(heading))


def _from_table(text: str, column: str | None, suffix: str, mended: list[str]) -> Roster | None:
    is_table = bool(column) or suffix in (".csv", ".tsv")
    try:
        rows = [[cell.strip() for cell in row] for row in plain_rows(text)]
    except ValueError:
        if is_table:
            raise
        return None
    wanted = [_squashed(column)] if column else [*ID_COLUMNS, "identifier", *NAME_COLUMNS]
    for at, header in enumerate(rows[:HEADER_WITHIN]):
        names = list(map(_squashed, header))
        if set(wanted) & set(names) and (is_table or len(header) > 1):
            body = _within_limit(rows[at + 1 :], start=at + 2)
            key = next(name for name in wanted if name in names)
            return _roster(header, body, key, column, mended)
    first = next(filter(any, rows), [])
    is_surname_first = not re.search(r",(?! )|[;\t]", text)  # a plain list of "Deux, Sample"
    if column or (is_table and len(first) > 1 and not is_surname_first):
        raise CourseError(
            f"name the column that tells students apart, with --id-column. "
            f"The first row has: {', '.join(first)}."
        )
    return None


def _roster(
    header: list[str], body: dict[int, list[str]], key: str, chosen: str | None, mended: list[str]
) -> Roster:
    names = list(map(_squashed, header))
    is_canvas = {"id", "section"} <= set(names) and (
        "student" in names or set(CANVAS_APART) <= set(names)
    )
    is_moodle = {"identifier", "grade"} <= set(names)
    key = "identifier" if is_moodle and not chosen else key
    others = [name for name in ID_COLUMNS if name in names and name != key]
    students, rows = {}, {}
    possible: list[str] = []
    for line, cells in body.items():
        cells = cells + [""] * (len(header) - len(cells))
        cells = [
            _whole(c, mended) if n in (key, *others) else c
            for n, c in zip(names, cells, strict=False)
        ]
        row = dict(zip(names, cells, strict=False))
        if is_canvas and "student" not in names:
            row["student"] = ", ".join(filter(None, map(row.get, CANVAS_APART)))
        if is_canvas and (not row["id"] or row["student"] == CANVAS_TEST_STUDENT):
            possible = cells if row["student"] == "Points Possible" else possible
            continue
        if is_moodle:
            row["identifier"] = re.sub(r"\D", "", row["identifier"])  # "Participant 7001"
        if not row[key]:
            raise CourseError(f"line {line} has nothing under {header[names.index(key)]!r}.")
        parts = [row.get(name, "") for name in ("firstname", "lastname", "surname")]
        name = next((row[name] for name in NAME_COLUMNS if row.get(name)), " ".join(parts).strip())
        aliases = [row[each] for each in others + ["identifier"] * is_moodle if row[each]]
        students[line] = Student(row[key], name, aliases)
        if row[key]:  # Canvas's export holds other assignments' marks, which we need not keep
            known = {
                "student",
                "section",
                *CANVAS_APART,
                *ID_COLUMNS,
                "integrationid",
                "rootaccount",
            }
            kept = [is_moodle or name in known for name in names]
            rows[row[key]] = [c if keep else "" for c, keep in zip(cells, kept, strict=False)]
    system = "canvas" if is_canvas else "moodle" if is_moodle else None
    typed = [header[names.index(name)] for name in (key, *others)]
    return Roster(
        _checked(students), typed, Export(system, header, rows, possible) if system else None
    )


def _checked(by_line: dict[int, Student]) -> list[Student]:
    """Each id names a file and one student. An alias that two share is dropped."""
    students: dict[str, Student] = {}
    for line, each in by_line.items():
        if UNSAFE_NAME.search(each.id) or len(each.id.encode()) > LONGEST_NAME:
            raise CourseError(f"line {line}: {each.id!r} cannot be a file's name. Edit it.")
        if name_key(each.id) in students:
            raise CourseError(f"line {line}: {each.id!r} is there twice. Make them differ.")
        if each.id:
            students[name_key(each.id)] = each
    uses = Counter(key for s in students.values() for key in set(map(name_key, [s.id, *s.aliases])))
    return [
        replace(s, aliases=[a for a in s.aliases if uses[name_key(a)] == 1 and name_key(a) != key])
        for key, s in students.items()
    ]
