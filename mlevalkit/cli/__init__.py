"""The `mlevalkit` command.

A command is a module here with a one-line docstring, `add_arguments(parser)` and
`run(arguments)`, which may return an exit status. It imports anything heavy inside `run`, and
reports a user's error by raising ValueError or OSError.
"""

import argparse
import importlib
import io
import sys
from collections.abc import Sequence
from typing import NoReturn

from mlevalkit import __version__

COMMANDS = [
    "init",
    "lab",
    "projector",
    "report",
    "issue",
    "grade",
]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\nSee `{self.prog} --help`.\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="mlevalkit", description="A hands-on course on evaluating classifiers.")
    parser.add_argument("--version", action="version", version=f"mlevalkit {__version__}")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")
    for name in COMMANDS:
        module = importlib.import_module(f"{__name__}.{name}")
        summary = (module.__doc__ or "").partition("\n")[0]
        command = commands.add_parser(name, help=summary, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    parser = _parser()
    arguments, unknown = parser.parse_known_args(argv)
    if hasattr(arguments, "further_flags"):  # a command that hands them on to another program
        arguments.further_flags = unknown
    elif unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    if arguments.command is None:
        parser.print_help()
        return 0
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the console cannot show
    try:
        return arguments.run(arguments) or 0
    except OSError as error:
        path = error.filename2 or error.filename
        problem, status = f"{path}: {error.strerror}." if path else str(error), 1
    except ValueError as error:
        problem, status = str(error), 1
    except KeyboardInterrupt:
        problem, status = "interrupted.", 130
    print(f"mlevalkit {arguments.command}: {problem}", file=sys.stderr)
    return status
