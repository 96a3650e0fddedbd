"""Make printable versions of an exam, each with its own numbers and its answer sheet."""

import argparse
import secrets
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("assignment", type=Path, help="a .toml file of questions")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="a new folder")
    add("--versions", type=int, default=2, metavar="N", help="default: 2")
    add("--seed", type=int, help="to make the same versions again (default: a random one)")


def run(arguments: argparse.Namespace) -> None:
    from mlevalkit.classroom.assignment import read_assignment
    from mlevalkit.classroom.exams.paper import write_exam

    seed = secrets.randbelow(10**9) if arguments.seed is None else arguments.seed
    write_exam(read_assignment(arguments.assignment), arguments.versions, arguments.output, seed)
    print(f"{arguments.versions} version(s) and their answer sheets: {arguments.output}")
    print(f"Open each in a browser, and print it. For the same numbers again, add --seed {seed}.")
