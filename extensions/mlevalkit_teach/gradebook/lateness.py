"""How many days late a student's work is, by the due date and their extension."""

import math
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import product

from mlevalkit_course.errors import CourseError
from mlevalkit_teach.gradebook.table import as_number
from mlevalkit_teach.grading.results import MarkedWork

DAY = timedelta(days=1)
LONGEST_EXTENSION = 1000  # days
# What a spreadsheet makes of a time that is typed into it, in one country or another.
SAVED_DATES = ("%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%Y/%m/%d", "%d-%b-%Y")
SAVED_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


def read_time(text: str) -> datetime:
    """Local time, to the minute. A date alone means the end of that day."""
    try:
        time = datetime.fromisoformat(text.strip() + ("" if ":" in text else " 23:59"))
    except ValueError:
        raise CourseError(
            f'{text!r} is not a time. Write it as 2026-03-01, or as "2026-03-01 17:00".'
        ) from None
    time = time.astimezone() if time.tzinfo else time
    return time.replace(tzinfo=None, second=0, microsecond=0)


def deadline(due: str, extension: str) -> datetime | None:
    """An extension is a number of days or a new deadline."""
    days = as_number(extension or "0")
    if days is None or days > LONGEST_EXTENSION:
        return read_time(extension)
    return read_time(due) + days * DAY if due else None


def _saved_times(text: str, due: str) -> list[datetime]:
    """Each way to read it that extends the due date, by half a year at most."""
    times = []
    for date, year, clock in product(SAVED_DATES, ("%Y", "%y"), SAVED_CLOCKS):
        with suppress(ValueError):
            time = datetime.strptime(text, date.replace("%Y", year) + clock)
            times.append(time.replace(second=0) if clock else time.replace(hour=23, minute=59))
    return [time for time in times if timedelta() <= time - read_time(due) <= 183 * DAY]


def days_late(work: MarkedWork, due: str, extension: str) -> int | None:
    """Part of a day counts as a day. None if it is late by an unknown time, or may be."""
    deadlines = _saved_times(extension, due) if due and extension else []
    if not deadlines and (until := deadline(due, extension)):
        deadlines = [until]
    if deadlines and work.received:
        days = {max(math.ceil((read_time(work.received) - until) / DAY), 0) for until in deadlines}
        return days.pop() if len(days) == 1 else None
    return None if work.late and not extension else 0
