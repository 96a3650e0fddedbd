"""One page on how the class did. It names nobody and quotes no answer, so it can be shown."""

from collections import Counter
from dataclasses import dataclass
from statistics import mean, median

from mlevalkit_course.questions.lesson_links import section_for, slip_in_words
from mlevalkit_teach.assignment import Item
from mlevalkit_teach.gradebook.marks import StudentMarks
from mlevalkit_teach.gradebook.store import Gradebook
from mlevalkit_teach.pages import render

SECTIONS_SHOWN = 3


@dataclass(frozen=True)
class QuestionSummary:
    item: Item
    students: int
    right: int
    earned: float  # in whole answers, with part marks
    slips: list[tuple[int, str]]
    other: int
    blank: int
    sections: Counter[str]  # how many wrong answers each section would mend
    written: list[float]


def summary_page(book: Gradebook, everyone: list[StudentMarks]) -> str:
    graded = [marks for marks in everyone if marks.work.ran and not marks.work.failed]
    outcomes = [
        _outcome(item, [marks for marks in graded if item.id in marks.work.questions])
        for item in book.items.values()
    ]
    finals = [marks.final for marks in graded if marks.final is not None]
    maxima = {f"{marks.out_of:g}" for marks in graded}
    return render(
        "summary.html",
        title=book.title,
        graded=len(graded),
        expected=len(everyone),
        middle=f"{median(finals):g} out of {maxima.pop()}" if finals and len(maxima) == 1 else "",
        outcomes=[each for each in outcomes if each.students],
        sections=sum((each.sections for each in outcomes), Counter()).most_common(SECTIONS_SHOWN),
        waiting=any(marks.unmarked for marks in everyone),
        mean=mean,
    )


def _outcome(item: Item, graded: list[StudentMarks]) -> QuestionSummary:
    wrong = [marks.work.verdicts[item.id] for marks in graded if marks.scores.get(item.id, 1) < 1]
    tried = [verdict for verdict in wrong if verdict.understood]
    slips = Counter(
        verdict.cause or slip_in_words(item.exercise, verdict.slip, verdict.message)
        for verdict in tried
        if verdict.slip
    )
    marks = (each.written[item.id].points for each in graded if item.written_points)
    return QuestionSummary(
        item,
        students=len(graded),
        right=len(graded) - len(wrong),
        earned=sum(each.scores.get(item.id, 0) for each in graded),
        slips=[(number, words) for words, number in slips.most_common()],
        other=len(tried) - slips.total(),
        blank=len(wrong) - len(tried),
        sections=Counter(str(at) for v in tried if (at := section_for(item.exercise, v.slip))),
        written=[mark for mark in marks if mark is not None],
    )
