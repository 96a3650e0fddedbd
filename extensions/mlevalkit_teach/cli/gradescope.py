"""Make a Gradescope autograder for an issued assignment."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("key", type=Path, help="the key.json that `mlevalkit issue` wrote")
    add("-o", "--output", type=Path, default="autograder.zip", help="default: autograder.zip")


def run(arguments: argparse.Namespace) -> None:
    from mlevalkit_teach.lms.gradescope import write_autograder

    if arguments.output.exists():
        raise ValueError(f"{arguments.output} exists. Delete it, or name another file with -o.")
    write_autograder(arguments.key, arguments.output)
    print(f"To upload to Gradescope, and keep private since it holds the key: {arguments.output}")
