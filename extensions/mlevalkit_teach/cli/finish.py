"""Update the final marks, the feedback and the files to upload, after you have edited the table."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mlevalkit_teach.gradebook.store import Store

TABLE_HELP = "the table that `mlevalkit grade` wrote"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", type=Path, help=TABLE_HELP)
    add_rules(parser)


def add_rules(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("kept for later runs").add_argument
    add(
        "--scale",
        action=argparse.BooleanOptionalAction,
        help="scale the marks for Canvas or Moodle to its own maximum (the default)",
    )
    add("--due", metavar="TIME", help='such as 2026-03-01 or "2026-03-01 17:00"')
    add("--late-penalty", type=float, metavar="PERCENT", help="of the points, for each day late")
    add("--extend", action="append", metavar="STUDENT=UNTIL", help="a time, or a number of days")
    add("--excuse", action="append", metavar="STUDENT", help="give this student no mark")
    add("--worksheet", type=Path, metavar="FILE", help="Moodle's worksheet, newly downloaded")
    parser.add_argument("--as", dest="author", metavar="NAME", help="who you are, for the history")


def apply_rules(arguments: argparse.Namespace, store: Store) -> None:
    from mlevalkit_teach.gradebook.lateness import deadline, read_time
    from mlevalkit_teach.gradebook.migration import was_penalised
    from mlevalkit_teach.gradebook.outputs import user_name
    from mlevalkit_teach.gradebook.uploads import take_worksheet

    book = store.editing()
    if arguments.scale is not None:
        book.scale = arguments.scale
    if arguments.due is not None:
        book.due = arguments.due and str(read_time(arguments.due))
    if arguments.late_penalty is not None:
        if not 0 <= arguments.late_penalty <= 100:
            raise ValueError("--late-penalty is a percentage, from 0 to 100.")
        book.late_penalty = arguments.late_penalty
    elif was_penalised(store):
        raise ValueError(
            "The store was lost, and with it the rule behind the table's late penalties. Give "
            "--due and --late-penalty again, or --late-penalty 0 to drop them. Nothing was changed."
        )
    if book.late_penalty and not book.due:
        raise ValueError("--late-penalty needs a due date. Add --due.")
    entries = [(student, "excused", "yes") for student in arguments.excuse or ()]
    for student, equals, until in (each.partition("=") for each in arguments.extend or ()):
        if not equals:
            raise ValueError("Write --extend as STUDENT=2026-03-08, or STUDENT=3 for three days.")
        deadline(book.due, until)  # refuses one that cannot be read
        entries.append((student, "extension", until.strip()))
    for student, column, value in entries:
        if not (key := book.find(student)):
            raise ValueError(f"No student has the id {student!r}. Give one from the table.")
        store.entries.add((key, column, ""), value, arguments.author or user_name())
    if arguments.worksheet:
        take_worksheet(store, arguments.worksheet)


def refuse_unfinished(store: Store) -> None:
    if any(work.pending for work in store.book.works.values()):
        raise ValueError("Grading was stopped part of the way. Run `mlevalkit grade` again.")


def run(arguments: argparse.Namespace) -> None:
    from mlevalkit_teach.gradebook.outputs import Outputs

    outputs = Outputs(arguments.table, arguments.author)
    with outputs.opened() as store:
        refuse_unfinished(store)
        outputs.refuse_unwritable()
        apply_rules(arguments, store)
        print(*outputs.write_all(store), sep="\n")
