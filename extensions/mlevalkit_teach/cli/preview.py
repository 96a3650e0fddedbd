"""Write a question, or an assignment, as the page that a student would see."""

import argparse
from pathlib import Path

SIGNATURE = b'"is_preview": true'


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("question", help="a question's file or its id, or an assignment's .toml file")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="such as look.html")
    add("--variant", type=int, default=1, metavar="N", help="for other numbers; 1 by default")


def run(arguments: argparse.Namespace) -> None:
    from mlevalkit.support.writing import write_whole
    from mlevalkit_teach.assignment import Assignment, read_assignment
    from mlevalkit_teach.browser_homework import alone, preview_page

    path, source = arguments.output, arguments.question
    if arguments.variant < 0:
        raise ValueError("--variant must be 0 or more.")
    if path.exists() and SIGNATURE not in path.read_bytes():
        raise ValueError(f"{path} exists, and is not an earlier preview. Name a new file.")
    if source.lower().endswith(".toml"):
        assignment = read_assignment(Path(source))
    else:
        assignment = Assignment("Preview", [alone(source)])
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, preview_page(assignment, arguments.variant))
    print(f"Open {path} in a browser. It holds the answers too, so keep it private.")
