"""Make printable versions of an exam, their keys, and a sheet to type the answers into."""

import argparse
import secrets
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("assignment", type=Path, help="a .toml file of questions")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="a new folder")
    add("--versions", type=int, default=2, metavar="N", help="default: 2")
    add("--students", type=Path, metavar="FILE", help="a roster, to give each student a version")
    add("--id-column", metavar="NAME", help="the roster's column that tells students apart")
    add("--seed", help="to make the same versions again (default: a random one)")


def run(arguments: argparse.Namespace) -> None:
    from mlevalkit_teach.assignment import read_assignment
    from mlevalkit_teach.exams.paper import write_exam
    from mlevalkit_teach.roster import read_roster

    folder, seed = arguments.output, arguments.seed or f"v{secrets.randbelow(10**9)}"
    roster = read_roster(arguments.students, arguments.id_column) if arguments.students else None
    key = write_exam(
        read_assignment(arguments.assignment), arguments.versions, folder, seed, roster
    )
    print(f"{arguments.versions} version(s), their answer sheets and a one-page key: {folder}")
    if roster:
        print(
            *roster.cautions, f"A named paper for each student: {folder / 'papers.html'}", sep="\n"
        )
    for question in (question for question in key.questions if question.reason_only):
        print(f"{question.id} has its computer's part printed, so only its reason earns points.")
    print(f"Open each in a browser, and print it. For the same numbers again, add --seed {seed}.")
    print(
        f"After the exam, type the answers into {folder / 'answers.csv'}, and run:\n"
        f'  mlevalkit grade "{folder / "answers.csv"}" --key "{folder / "key.json"}" '
        f'-o "{folder / "grades.csv"}"'
    )
