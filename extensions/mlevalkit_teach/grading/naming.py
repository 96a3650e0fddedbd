"""What a file's name says about its sender, in each learning management system's way."""

import re
from dataclasses import dataclass

# NAME_[LATE_]USER_ATTACHMENT_FILE, or NAME_[LATE_]USER_text.html for a typed entry
_CANVAS = re.compile(
    r"(?:^|/)(?P<prefix>(?P<name>[^/\d][^/]*?)_(?P<late>(?i:LATE)_)?(?P<id>\d+)_"
    r"(?:(?P<attempt>\d+)_|(?=(?:text|link)\.html$)))"
)
# NAME_PARTICIPANT_assignsubmission_PLUGIN, and then a folder's slash or the file's own name
_MOODLE = re.compile(r"(?:^|/)(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_[a-z]+")
# ASSIGNMENT_USERNAME_attempt_TIME_FILE, or ASSIGNMENT_USERNAME_attempt_TIME.txt for the receipt
_BLACKBOARD = re.compile(r"(?:^|/)(?P<start>[^/]+_[^/]+)_attempt_(?P<attempt>\d{4}(?:-\d\d){5})")


@dataclass(frozen=True)
class Sender:
    ids: tuple[str, ...]  # the readings of their id, the likeliest first
    name: str = ""
    attempt: int = 0  # higher is later
    late: bool = False
    received: str = ""
    return_as: str = ""  # what the system wants their feedback file to be called


def sender_of(file: str) -> Sender | None:
    """
    >>> sender_of("onesample_LATE_50101_9001_hw_1.ipynb").return_as
    'onesample_LATE_50101_9001_feedback.txt'
    """
    if found := _MOODLE.search(file):
        start = f"{found['name'].replace('_', ' ')}_{found['id']}"
        return_as = f"{start}_assignsubmission_file_feedback.txt"
        return Sender((found["id"],), found["name"], return_as=return_as)
    if found := _BLACKBOARD.search(file):
        parts = found["start"].split("_")  # both the title and the username may hold underscores
        ids = tuple("_".join(parts[at:]) for at in range(1, len(parts)))
        time = "{}-{}-{} {}:{}:{}".format(*found["attempt"].split("-"))
        return Sender(ids, attempt=int(found["attempt"].replace("-", "")), received=time)
    if found := _CANVAS.search(file):
        return_as = f"{found['prefix']}feedback.txt" if found["attempt"] else ""
        attempt, late = int(found["attempt"] or 0), bool(found["late"])
        return Sender((found["id"],), found["name"], attempt, late, return_as=return_as)
    return None
