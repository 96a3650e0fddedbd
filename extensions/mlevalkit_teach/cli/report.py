"""Evaluate a file of predictions, and write a report that warns about common mistakes.

The file is CSV, TSV, JSON Lines or a workbook, with one row for each case.
"""

import argparse
import shutil
import sys
from pathlib import Path

LARGE_ROWS = 100_000  # from here on, a log or a pipe is told of each step too
FOR_READING = (
    "truth score positive task probability classes confidence_in labels on by time subject "
    "second_truth where sheet decimal keep_case"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, help="the predictions")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="PAGE",
        help="where to write (default: FILE-report.html)",
    )
    add("--json", action="store_true", help="print the numbers; write a page only if -o is given")
    add(
        "--task",
        choices=["binary", "labels", "multiclass", "regression"],
        default="binary",
        help="scores for two classes (the default), predicted labels of two or of many, or amounts",
    )
    add("--truth", metavar="COLUMN", help="the true labels (default: found by name)")
    add("--score", metavar="COLUMN", action="append", help="a model's predictions; may be repeated")
    add("--positive", metavar="LABEL", help="the positive class (default: 1, yes or true)")
    add(
        "--probability",
        metavar="COLUMN",
        action="append",
        help="one class's probability; repeat it for each class, or use a *, as in 'p_*'",
    )
    add(
        "--classes",
        metavar="A,B,C",
        type=lambda text: text.split(","),
        help="the class of each --probability, if the columns' names do not say",
    )
    add("--confidence-in", metavar="COLUMN", help="the score is the confidence in this label")
    add("--labels", type=Path, metavar="FILE", help="a second file, which holds the truth")
    add("--on", metavar="COLUMN", help="the id to join the files on (default: line by line)")
    add(
        "--where",
        metavar="COLUMN=VALUE",
        action="append",
        help="keep only these rows, as in split=test; may be repeated",
    )
    add("--by", metavar="COLUMN", help="give the measures for each subgroup, and the differences")
    add("--time", metavar="COLUMN", help="give the measures over time, from dates or numbers")
    add("--subject", metavar="COLUMN", help="allow for subjects that have several rows")
    add("--second-truth", metavar="COLUMN", help="another labeller's labels, for their agreement")
    add(
        "--threshold",
        type=float,
        metavar="SCORE",
        help="predict positive at this score or above (default: 0.5)",
    )
    add("--cost-fp", type=float, metavar="COST", help="the cost of a false positive")
    add("--cost-fn", type=float, metavar="COST", help="the cost of a false negative")
    add(
        "--prevalence",
        type=float,
        metavar="SHARE",
        help="the share of positives in real use, as in 0.02",
    )
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--decimal", choices=[".", ","], metavar="MARK", help="'.' or ',', where 1,234 is unclear")
    case = parser.add_mutually_exclusive_group().add_argument
    case("--keep-case", action="store_const", const=True, help="take A and a to be two labels")
    case("--ignore-case", action="store_const", const=False, dest="keep_case", help="or to be one")


def run(arguments: argparse.Namespace) -> None:
    from mlevalkit_review.files import read_predictions
    from mlevalkit_review.reporting import report
    from mlevalkit_review.reporting.saving import check_destination
    from mlevalkit_review.reporting.settings import checked_settings

    settings = {n: getattr(arguments, n) for n in ("threshold", "cost_fp", "cost_fn", "prevalence")}
    checked_settings(arguments.task, **settings)
    output = arguments.output
    if output is None and not arguments.json:
        output = Path(f"{arguments.file.stem}-report.html")
    if output:
        check_destination(output, arguments.file, arguments.labels)
    status = Status()
    try:
        status.show("Reading")
        data = read_predictions(
            arguments.file,
            progress=status.show,
            **{n: getattr(arguments, n) for n in FOR_READING.split()},
        )
        status.log_steps = len(data.y_true) >= LARGE_ROWS
        result = report(data, progress=status.show, **settings)
        if output:
            status.show("Writing the report")
            result.save(output)
    except MemoryError:
        raise ValueError("there is not enough memory. Use a random sample of the rows.") from None
    finally:
        status.erase()
    for note in data.notes:
        print(f"Note: {note}", file=sys.stderr)
    if arguments.json:
        print(result.to_json(), end="")
    else:
        print(f"{result.as_text()}\nWritten to {output}")


class Status:
    """Progress on stderr, which never ends up beside an error about the input.

    A terminal gets one line that is erased. A log cannot erase, so it gets nothing until the
    file has passed its checks.
    """

    def __init__(self) -> None:
        self.log_steps = False
        self._shown = 0

    def show(self, step: str) -> None:
        if sys.stderr.isatty():
            self.erase()
            line = f"{step}..."[: shutil.get_terminal_size().columns - 1]
            print(line, end="", file=sys.stderr, flush=True)
            self._shown = len(line)
        elif self.log_steps:
            print(f"{step}...", file=sys.stderr, flush=True)

    def erase(self) -> None:
        if self._shown:
            print(f"\r{' ' * self._shown}\r", end="", file=sys.stderr, flush=True)
            self._shown = 0
