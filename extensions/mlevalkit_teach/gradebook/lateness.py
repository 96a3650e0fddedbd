"""How many days late a student's work is, by the due date and their extension."""

import math
from datetime import datetime, timedelta

from mlevalkit_course.errors import CourseError
from mlevalkit_teach.gradebook.table import as_number
from mlevalkit_teach.grading.results import MarkedWork

DAY = timedelta(days=1)
LONGEST_EXTENSION = 1000  # days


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


def days_late(work: MarkedWork, due: str, extension: str) -> int | None:
    """Part of a day counts as a day. None if the LMS calls it late and gives no time."""
    until = deadline(due, extension)
    if until and work.received:
        return max(math.ceil((read_time(work.received) - until) / DAY), 0)
    return None if work.late and not extension else 0
