"""Try question files on many variants, and name each fault by file, line and variant.

A question file runs code: check only files that you trust.
"""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", type=Path, nargs="*", metavar="PATH", help="files or folders (default: our own)")
    add("--variants", type=int, default=50, metavar="N", help="default: 50")


def run(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    from mlevalkit_course.material import questions_folder
    from mlevalkit_course.questions import faults_in_file

    if arguments.variants < 1:
        raise ValueError("--variants must be 1 or more.")
    files = [file for path in arguments.paths or [questions_folder()] for file in _files_in(path)]
    faulty = 0
    for file in tqdm(files, "Checking", unit="file", disable=None, leave=False):
        try:
            faults = list(map(str, faults_in_file(file, arguments.variants)))
        except ValueError as error:
            faults = [str(error)]
        faulty += bool(faults)
        for fault in faults:
            tqdm.write(fault)
    found = f"{faulty} with faults" if faulty else "no faults"
    print(f"Checked {len(files)} question file(s): {found}.")
    return 1 if faulty else 0


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*.md"))
        if file.stem.lower() != "readme"
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not files:
        raise ValueError(f"{path} holds no question files. Their names end in .md.")
    return files
