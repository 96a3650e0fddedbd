"""Time a reply and a next question, for every question in the bank: `python -m benchmarks.study`.

Each is the median of five, once its libraries are loaded, with 10,000 attempts in the record.
"""

import contextlib
import io
import os
import statistics
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

from mlevalkit.course import check, practise, questions
from mlevalkit_course.attempts import SETTING, Attempt, add_line, timestamp
from mlevalkit_course.questions.catalogue import find
from mlevalkit_course.questions.kinds import Calculation, Choice, function_name
from mlevalkit_course.questions.solutions import run_working
from mlevalkit_course.questions.variants import variant_of

TARGET = 100  # milliseconds


def milliseconds(job: Callable[[], Any]) -> float:
    job()
    return 1000 * statistics.median(timeit.repeat(job, number=1, repeat=5))


def answer_to(question_id: str) -> Any:
    """For a number, one that no slip explains, which is the most work for the judge."""
    exercise = find(question_id)
    if isinstance(exercise, Calculation):
        return variant_of(find(question_id), 0).right * 0.87654
    if isinstance(exercise, Choice):
        return "a"
    return run_working(exercise, 0)[str(function_name(exercise))]


def main() -> None:
    times: dict[str, dict[str, float]] = {"A reply from check": {}, "The next question": {}}
    ids = questions()
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        os.environ[SETTING] = folder
        for number in range(10_000):
            add_line(Attempt(timestamp(), ids[number % len(ids)], number, number % 3 > 0, "").line)
        for each in ids:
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
