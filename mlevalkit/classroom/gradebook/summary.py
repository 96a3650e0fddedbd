"""One page on how the class did. It names nobody and quotes no answer, so it can be shown."""

from collections import Counter
from dataclasses import dataclass
from statistics import mean, median

from mlevalkit.classroom.assignment import Item
from mlevalkit.classroom.gradebook.merging import awaiting_marks
from mlevalkit.classroom.gradebook.table import GradeRow, as_number
from mlevalkit.classroom.grading.results import Batch, MarkedWork
from mlevalkit.classroom.pages import render
from mlevalkit.course.bank.lesson_links import section_for, slip_in_words

SECTIONS_SHOWN = 3


@dataclass(frozen=True)
class QuestionSummary:
    item: Item
    students: int
    right: int
    slips: list[tuple[int, str]]
    other: int
    blank: int
    sections: Counter[str]  # how many wrong answers each section would mend
    written: list[float]


def summary_page(batch: Batch, rows: list[GradeRow]) -> str:
    graded = [pair for pair in zip(batch.results, rows, strict=True) if pair[0].ran]
    outcomes = [
        _outcome(item, [pair for pair in graded if item.id in pair[0].questions])
        for item in batch.items.values()
    ]
    finals = [mark for _, row in graded if (mark := as_number(row["final"])) is not None]
    maxima = {row["final_out_of"] for _, row in graded}
    return render(
        "summary.html",
        title=batch.title,
        graded=len(graded),
        expected=len(rows),
        middle=f"{median(finals):g} out of {maxima.pop()}" if finals and len(maxima) == 1 else "",
        outcomes=[each for each in outcomes if each.students],
        sections=sum((each.sections for each in outcomes), Counter()).most_common(SECTIONS_SHOWN),
        waiting=awaiting_marks(batch, rows),
        mean=mean,
    )


def _outcome(item: Item, graded: list[tuple[MarkedWork, GradeRow]]) -> QuestionSummary:
    wrong = [
        result.verdicts[item.id]
        for result, row in graded
        if item.is_automatic and as_number(row[item.id]) != 1
    ]
    tried = [verdict for verdict in wrong if verdict.understood]
    slips = Counter(
        verdict.cause or slip_in_words(item.exercise, verdict.slip, verdict.message)
        for verdict in tried
        if verdict.slip
    )
    marks = (as_number(row.get(f"{item.id} reason", "")) for _, row in graded)
    return QuestionSummary(
        item,
        students=len(graded),
        right=len(graded) - len(wrong),
        slips=[(number, words) for words, number in slips.most_common()],
        other=len(tried) - slips.total(),
        blank=len(wrong) - len(tried),
        sections=Counter(str(at) for v in tried if (at := section_for(item.exercise, v.slip))),
        written=[mark for mark in marks if mark is not None],
    )
