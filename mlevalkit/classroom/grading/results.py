"""What grading found, stored so that marks can be entered and returned with no notebook run."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from mlevalkit.classroom.assignment import Item
from mlevalkit.classroom.roster import Export
from mlevalkit.course.errors import CourseError
from mlevalkit.course.judging import Verdict
from mlevalkit.course.notebooks.notebook_format import refuse_newer
from mlevalkit.support.writing import write_whole

FORMAT_VERSION = 2


@dataclass(frozen=True)
class MarkedWork:
    student: str
    questions: list[str]
    verdicts: dict[str, Verdict]  # for each question that is marked automatically
    name: str = ""
    file: str = ""
    variant: int = 0
    late: bool = False
    return_as: str = ""
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # cells that failed, in order
    reasons: dict[str, str] = field(default_factory=dict)
    ran: str = ""  # a digest of the code and of how it was run; empty if it was not
    failed: bool = False  # the grader's fault, not the student's
    pending: bool = False  # grading was stopped before its turn


@dataclass(frozen=True)
class Batch:
    title: str
    items: dict[str, Item]
    results: list[MarkedWork]
    export: Export | None = None
    scale: bool = False  # whether the LMS gets marks out of its own maximum

    @property
    def is_finished(self) -> bool:
        return not any(result.pending for result in self.results)

    def items_of(self, result: MarkedWork) -> list[Item]:
        return [self.items[name] for name in result.questions]


def write_batch(batch: Batch, path: Path) -> None:
    content = vars(batch) | {"format_version": FORMAT_VERSION}
    write_whole(path, json.dumps(content, default=asdict, ensure_ascii=False) + "\n")


def read_batch(path: Path) -> Batch:
    if not path.exists():
        raise CourseError(f"{path} is missing. Run `mlevalkit grade`, which writes it.")
    try:
        content = json.loads(path.read_bytes())
        refuse_newer(str(path), content["format_version"], FORMAT_VERSION)
        results = [
            MarkedWork(
                **each | {"verdicts": {n: Verdict(**v) for n, v in each["verdicts"].items()}}
            )
            for each in content["results"]
        ]
        items = {name: Item(**item) for name, item in content["items"].items()}
        export = content["export"] and Export(**content["export"])
        return Batch(content["title"], items, results, export, content["scale"])
    except CourseError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError):
        raise CourseError(f"{path} is damaged. Delete it, and grade again.") from None
