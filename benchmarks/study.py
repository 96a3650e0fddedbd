"""Time a reply and a next question, for every question in the bank: `python -m benchmarks.study`.

Each is the median of five, once its libraries are loaded, with 10,000 attempts in the record.
`--attempts 100000 --lesson 01` tries a longer record on fewer questions.
"""

import argparse
import contextlib
import io
import os
import statistics
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mlevalkit.course import check, practise, questions
from mlevalkit_course.attempts import SETTING, Attempt, add_line, timestamp
from mlevalkit_course.questions import find

TARGET = 100  # milliseconds


def milliseconds(job: Callable[[], Any]) -> float:
    job()
    return 1000 * statistics.median(timeit.repeat(job, number=1, repeat=5))


def answer_to(question_id: str) -> Any:
    """For a number, one that no slip explains, which is the most work for the judge."""
    question = find(question_id)
    if question.outline:
        return question.run_working()[question.function_name]
    is_numeric = not question.options and np.asarray(question.answer).dtype.kind in "iuf"
    return np.multiply(question.answer, 0.87654) if is_numeric else question.answer


def main() -> None:
    times: dict[str, dict[str, float]] = {"A reply from check": {}, "The next question": {}}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--attempts", type=int, default=10_000)
    parser.add_argument("--lesson")
    arguments, ids = parser.parse_args(), questions()
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        os.environ[SETTING] = folder
        for number in range(arguments.attempts):
            add_line(Attempt(timestamp(), ids[number % len(ids)], number, number % 3 > 0, "").line)
        for each in questions(arguments.lesson):
            times["A reply from check"][each] = milliseconds(partial(check, each, answer_to(each)))
            times["The next question"][each] = milliseconds(practise(each).another)
        choosing = practise()
        times["The next question, chosen from all"] = {
            str(turn): milliseconds(choosing.another) for turn in range(30)
        }
    for work, by_id in times.items():
        over = ", ".join(f"{each} ({time:.0f} ms)" for each, time in by_id.items() if time > TARGET)
        print(
            f"{work}: median {statistics.median(by_id.values()):.0f} ms of {len(by_id)} questions, "
            f"slowest {max(by_id.values()):.0f} ms. Over {TARGET} ms: {over or 'none'}"
        )


if __name__ == "__main__":
    main()
