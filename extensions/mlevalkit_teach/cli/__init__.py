"""The `mlevalkit` command.

A command is a module here with a one-line docstring, `add_arguments(parser)` and
`run(arguments)`, which may return an exit status. It imports anything heavy inside `run`, and
reports a user's error by raising ValueError or OSError.
"""

import argparse
import importlib
import io
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

from mlevalkit import __version__

COMMANDS = {  # each with its pages in the manual
    "init": [],
    "lab": [],
    "projector": [],
    "report": ["report"],
    "review": ["review", "checklist"],
    "check-questions": ["writing-exercises"],
    "preview": ["writing-exercises"],
    "issue": ["assignments"],
    "grade": ["grading", "grading-systems"],
    "mark": ["grading"],
    "share": ["grading"],
    "merge": ["grading"],
    "finish": ["grading"],
    "gradescope": ["grading-systems"],
    "exam": ["assignments"],
    "export": ["exporting"],
    "audit": ["audits"],
    "slides": ["teaching"],
    "site": ["teaching"],
}


class _Parser(argparse.ArgumentParser):
    def format_help(self) -> str:
        """Ends with where the command's pages are, which depends on how it was installed."""
        from mlevalkit_course.material import material

        pages = COMMANDS.get(self.prog.split()[-1], [])
        paths = "".join(f"  {material() / 'docs' / page}.md\n" for page in pages)
        return super().format_help() + (paths and f"\nmanual:\n{paths}")

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\nSee `{self.prog} --help`.\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="mlevalkit", description="A hands-on course on evaluating classifiers.")
    parser.add_argument("--version", action="version", version=f"mlevalkit {__version__}")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")
    for name in COMMANDS:
        module = importlib.import_module(f"{__name__}.{name.replace('-', '_')}")
        summary = (module.__doc__ or "").partition("\n")[0]
        command = commands.add_parser(name, help=summary, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


@contextmanager
def _stopping_as_on_ctrl_c() -> Iterator[None]:
    """`kill` and a closed terminal get the same tidy ending, unless `nohup` said to ignore them."""
    known = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
    is_main = threading.current_thread() is threading.main_thread()
    taken = [number for number in known if is_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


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
        with _stopping_as_on_ctrl_c():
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
