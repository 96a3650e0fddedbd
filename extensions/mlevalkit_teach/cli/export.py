"""Write an assignment as a quiz for Moodle or Canvas, with many variants of each question."""

import argparse
import secrets
from pathlib import Path

SUFFIXES = {"moodle": ".xml", "canvas": ".zip"}
MOST_VARIANTS = 1000
NEXT_STEP = {
    "moodle": "Import it into the question bank as Moodle XML. Then add to your quiz one random "
    "question from each category, and give it the points above. A changed quiz gets categories "
    "of its own, so point your quiz at those.",
    "canvas": "In the course's settings, choose Import Course Content, then QTI .zip file.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("assignment", type=Path, help="a .toml file of questions")
    add("--to", choices=SUFFIXES, required=True, help="your LMS")
    add("--variants", type=int, default=20, metavar="N", help="of each question; 20 by default")
    add("--seed", type=int, help="makes the same variants again")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="quiz.xml, or quiz.zip")


def run(arguments: argparse.Namespace) -> None:
    from mlevalkit.support.writing import write_whole
    from mlevalkit_teach.assignment import read_assignment
    from mlevalkit_teach.lms.quiz_files import SIGNATURE, quiz_file

    path, system = arguments.output, arguments.to
    if not 1 <= arguments.variants <= MOST_VARIANTS:
        raise ValueError(f"--variants is {arguments.variants}. Give 1 to {MOST_VARIANTS}.")
    if path.suffix.lower() != SUFFIXES[system]:
        raise ValueError(
            f"{system.title()} imports a file such as quiz{SUFFIXES[system]}, not {path}."
        )
    if path.exists() and SIGNATURE.encode() not in path.read_bytes():
        raise ValueError(f"{path} exists, and is not an earlier export. Name a new file.")
    seed = secrets.randbelow(10**6) if arguments.seed is None else arguments.seed
    assignment = read_assignment(arguments.assignment)
    content, groups, notes = quiz_file(assignment, system, arguments.variants, seed)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content, private=True)
    for group in groups:
        print(f"{group.name}: {len(group.questions)} variant(s), {group.points:g} point(s)")
    print("", *notes, sep="\n")
    print(f"Wrote {path}, with --seed {seed}. It holds the answers, so keep it private.")
    print(NEXT_STEP[system])
