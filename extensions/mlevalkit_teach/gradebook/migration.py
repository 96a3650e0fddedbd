"""Taking into the store the tables (versions 1 and 2) and the results of earlier releases.

A table that has lost its store is taken in the same way.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from mlevalkit_course.assigned import from_stored
from mlevalkit_course.errors import CourseError
from mlevalkit_course.notebooks.checking import questions as exercise_ids
from mlevalkit_course.notebooks.coursework import name_key
from mlevalkit_course.questions import Question, Verdict
from mlevalkit_teach.assignment import bank_question
from mlevalkit_teach.gradebook.edits import WrittenRow
from mlevalkit_teach.gradebook.store import Store, student_key
from mlevalkit_teach.gradebook.table import (
    FIRST_WITH_STORE,
    REPEAT,
    STAMP,
    GradeRow,
    GradeTable,
    as_cell,
    as_number,
    in_column_order,
    question_columns,
)
from mlevalkit_teach.grading.results import MarkedWork, reason_digests, work_from
from mlevalkit_teach.roster import Export

SINCE_VERSION_2 = r"override|final|final_out_of|name|late|as_graded|\w+\.\d+ comment"
SINCE_VERSION_3 = r"roster_id|email|extension|excused|penalty|\w+\.\d+ score"
_AS_GRADED = re.compile(r"#(?P<row>\w+) right=(?P<right>\S*) total=(?P<total>\S*) final=(\S*)")
_OUR_NOTE = re.compile(
    r"You set \S+ by hand\.|No final mark: .*? from 0 (?:up|to [\d.]*\d)\.|Nothing was handed in\."
    r"|No submission matches this row now\. It is kept for what you entered\."
    r"|Not final until you mark \S+ reason\.|No final mark until this work is graded again\."
    r"|Not graded yet: grading was stopped\. Run it again\."
)
_UNSETTLED = re.compile(r"No final mark|Not final until|Not graded yet")
GRADE_AGAIN = "No final mark until this work is graded again."
_NUMBER_OR_DATE = re.compile(r"\d+[-./, ]+\w+\.?([-./ ]\d+)?|[^\W\d]{3}[-. ]+\d+")


def take_old_results(store: Store, path: Path) -> None:
    book = store.editing()
    try:
        content = json.loads(path.read_bytes())
        book.questions = {
            name: from_stored(question) for name, question in content["items"].items()
        }
        book.title, book.scale = content["title"], content["scale"]
        book.export = content["export"] and Export(**content["export"])
        for work in map(work_from, content["results"]):
            work = replace(work, answers=reason_digests(work.reasons))
            book.works[student_key(work.student)] = work
            book.has_key |= bool(work.variant)
    except (ValueError, TypeError, KeyError, AttributeError):
        raise CourseError(f"{path} is damaged. Delete it, and grade again.") from None


def upgraded(
    store: Store, table: GradeTable, results: list[MarkedWork], questions: dict[str, Question]
) -> GradeTable:
    """The table as this release would have written it, with the instructor's edits still in it.

    `results` and `questions` are those of a run under way. A version 1 table has no others.
    """
    book = store.editing()
    is_orphan, headings = table.version >= FIRST_WITH_STORE, {name: name for name in table.columns}
    if not is_orphan:
        headings = _headings(
            table, book.questions or questions, [] if book.questions else exercise_ids()
        )
    rows = [{headings[name]: cell for name, cell in row.items()} for row in table.rows]
    if is_orphan:  # the grader finds again which answers it cannot read
        rows = [
            {c: v.rstrip("?") if c.endswith(" score") else v for c, v in r.items()} for r in rows
        ]
    restored: dict[str, tuple[str, str]] = {}
    graded = [row for row in rows if row["format_version"].strip() == str(table.version)]
    owners = _owners([*book.works.values()] or results, graded)
    for at, row in enumerate(graded):
        owner = owners.get(at) or MarkedWork(row["student"], [], {})
        if at not in owners and student_key(owner.student) in book.works:
            owner = replace(owner, student=f"{owner.student} (row {at + 1})")
        key, was = student_key(owner.student), _as_graded(row)
        if table.version != 2 and owner.ran and owner.file == row["file"]:
            was = _as_graded_now(book.works.get(key, owner))
        if key not in book.works:
            book.works[key] = _work_in(row | was, owner, book.questions, questions)
        work, row[STAMP] = book.works[key], row[STAMP].strip() if is_orphan else f"#old{key}"
        if is_orphan:
            was |= {column: row.get(column, "") for column in ("final", "roster_id", "email")}
            restored[key] = as_cell(as_number(was["final"])), row.get("penalty", "").strip()
            if work.file and _UNSETTLED.search(row["notes"]):  # what it waited for is gone
                work = book.works[key] = replace(work, failed=True, notes=[GRADE_AGAIN])
        if (final := as_number(was.get("final", ""))) is not None:
            book.exported[work.student] = sorted({final, *book.exported.get(work.student, [])})
        problems = [problem.splitlines()[0].rstrip(".") + "." for problem in work.problems]
        notes = [*work.notes, *owner.notes, *problems, *_OUR_NOTE.findall(row["notes"])]
        was |= {"student": row["student"], "name": row.get("name", "")}
        was |= {"late": "late" if work.late else "", "notes": " ".join(notes)}
        answers = {column: work.answer_under(column) for column in question_columns(book)}
        answers = {column: answer for column, answer in answers.items() if column in row}
        written = store.get("row", row[STAMP]) or vars(WrittenRow(key, {}, answers, notes=notes))
        store.put("row", row[STAMP], written | {"cells": was})
    store.put("book", "restored", restored)
    return GradeTable(list(dict.fromkeys([*headings.values(), STAMP])), rows)


def was_penalised(store: Store) -> bool:
    """Whether the store has just come back from a table with a late penalty, and lacks the rule."""
    penalties = (penalty for _, penalty in (store.get("book", "restored") or {}).values())
    return any(penalties) and not store.book.late_penalty


def _headings(
    table: GradeTable, questions: dict[str, Question], others: list[str]
) -> dict[str, str]:
    """Today's heading for each column. A spreadsheet may have saved 02.10 as 2.1, or as a date."""
    taken = SINCE_VERSION_3 + (f"|{SINCE_VERSION_2}" if table.version == 1 else "")
    headings = {c: f"{c} (yours)" if re.fullmatch(taken, c) else c for c in table.columns}
    expected = sorted(
        (question.id for question in questions.values() if question.is_automatic),
        key=in_column_order,
    )
    unclaimed = list(table.columns)
    for name in expected + [each for each in others if each not in expected]:
        fitting = (c for c in unclaimed if c == name or _is_spelling(c, name))
        if column := next(fitting, None):
            headings[column] = f"{name} score"
            unclaimed.remove(column)
    missing = [name for name in expected if f"{name} score" not in headings.values()]
    dates = [c for c in unclaimed if _NUMBER_OR_DATE.fullmatch(c.partition(REPEAT)[0])]
    dates = [c for c in dates if not c.endswith(("reason", "comment"))]
    if missing and dates and len(missing) != len(dates):
        raise CourseError(
            f"a spreadsheet seems to have rewritten a heading as `{dates[0]}`, and there is no "
            f"column for {', '.join(missing)}. Type the heading again, as text"
        )
    return headings | {column: f"{n} score" for column, n in zip(dates, missing, strict=False)}


def _is_spelling(column: str, question_id: str) -> bool:
    number = as_number(column.partition(REPEAT)[0])
    return number is not None and not column.startswith("0") and number == as_number(question_id)


def _as_graded(row: GradeRow) -> GradeRow:
    """The cells that the grader had filled in. Version 1 did not record its own marks."""
    scores = {column: cell for column, cell in row.items() if re.fullmatch(r"\S+\d score", column)}
    if was := _AS_GRADED.match(row.get(STAMP, "")):
        right = [f"{name} score" for name in was["right"].split("+")]
        scores = {column: cell and str(int(column in right)) for column, cell in scores.items()}
        return scores | {"total": was["total"], "final": was[4]}
    return scores | {"total": as_cell(sum(as_number(cell) or 0 for cell in scores.values()))}


def _as_graded_now(work: MarkedWork) -> GradeRow:
    """The table does not say which scores were set by hand: those that differ from the grader's."""
    scores = {f"{name} score": verdict.score for name, verdict in work.verdicts.items()}
    return {c: as_cell(n) for c, n in (scores | {"total": sum(scores.values())}).items()}


def _work_in(
    row: GradeRow, owner: MarkedWork, known: dict[str, Question], questions: dict[str, Question]
) -> MarkedWork:
    """All that a row tells of work whose results were not kept. Its questions join `known`."""
    scored = [c.split()[0] for c, cell in row.items() if re.fullmatch(r"\S+\d score", c) and cell]
    names = scored + [
        name for name, question in (known or questions).items() if not question.is_automatic
    ]
    known |= {name: known.get(name) or questions.get(name) or bank_question(name) for name in names}
    credits = {name: min(as_number(row[f"{name} score"]) or 0, 1) for name in scored}
    verdicts = {name: Verdict.scored(c, "") for name, c in credits.items()}
    name, file = owner.name or row.get("name", ""), row["file"] and (owner.file or row["file"])
    is_late, ran = row.get("late") == "late", file and "earlier"
    return MarkedWork(owner.student, names, verdicts, name, file=file, late=is_late, ran=ran)


def _owners(works: list[MarkedWork], rows: list[GradeRow]) -> dict[int, MarkedWork]:
    """Whose each row is, by the first clue that fits only one of each. A save in another encoding
    may have turned names into question marks."""

    def row_id(work: MarkedWork) -> str:
        return hashlib.sha256(name_key(work.student).encode(errors="replace")).hexdigest()[:10]

    def lossy(work: MarkedWork) -> str:
        return work.file.encode("cp1252", "replace").decode("cp1252")

    clues: list[tuple[Callable[[MarkedWork], object], Callable[[GradeRow], object]]] = [
        (row_id, lambda row: row.get(STAMP, "")[1:11]),
        (lambda work: work.file, lambda row: row["file"]),
        (lambda work: work.student, lambda row: row["student"]),
        (lossy, lambda row: row["file"]),
        (
            lambda w: (lossy(w), *sorted(f"{n} score" for n, v in w.verdicts.items() if v.correct)),
            lambda r: (r["file"], *sorted(c for c in r if c.endswith(" score") and r[c] == "1")),
        ),
    ]
    owners: dict[int, MarkedWork] = {}
    for of_work, of_row in clues:
        used = set(map(id, owners.values()))
        free_works, free_rows = defaultdict(list), defaultdict(list)
        for work in (work for work in works if id(work) not in used):
            free_works[of_work(work)].append(work)
        for at in (at for at in range(len(rows)) if at not in owners):
            free_rows[of_row(rows[at])].append(at)
        for clue, places in free_rows.items():
            if clue and len(places) == len(free_works[clue]) == 1:
                owners[places[0]] = free_works[clue][0]
    return owners
