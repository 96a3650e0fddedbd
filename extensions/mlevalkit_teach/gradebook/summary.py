"""One page on how the class did. It names nobody and quotes no answer, so it can be shown."""

from collections import Counter
from dataclasses import dataclass
from statistics import mean, median

from mlevalkit_course.questions import Question
from mlevalkit_teach.gradebook.marks import StudentMarks
from mlevalkit_teach.gradebook.store import Gradebook
from mlevalkit_teach.pages import render

SECTIONS_SHOWN = 3


@dataclass(frozen=True)
class QuestionSummary:
    question: Question
    students: int
    right: int
    earned: float  # in whole answers, with part marks
    slips: list[tuple[int, str]]
    partly: int  # with no known slip, as are the `other` wrong ones
    other: int
    blank: int
    sections: Counter[str]  # how many wrong answers each section would mend
    written: list[float]


def summary_page(book: Gradebook, everyone: list[StudentMarks]) -> str:
    graded = [marks for marks in everyone if marks.work.ran and not marks.work.failed]
    outcomes = [
        _outcome(question, [marks for marks in graded if question.id in marks.work.questions])
        for question in book.questions.values()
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


def _outcome(question: Question, graded: list[StudentMarks]) -> QuestionSummary:
    wrong = [
        marks.work.verdicts[question.id] for marks in graded if marks.scores.get(question.id, 1) < 1
    ]
    tried = [verdict for verdict in wrong if verdict.understood]
    causes = (v.cause or question.slip_in_words(v.slip, v.message) for v in tried if v.slip)
    slips = Counter(
        each for cause in causes for each in cause.split("\n\n")
    )  # an audit has several
    unexplained = [verdict.score > 0 for verdict in tried if not verdict.slip]
    marks = (each.written[question.id].points for each in graded if question.written_points)
    return QuestionSummary(
        question,
        students=len(graded),
        right=len(graded) - len(wrong),
        earned=sum(each.scores.get(question.id, 0) for each in graded),
        slips=[(number, words) for words, number in slips.most_common()],
        partly=unexplained.count(True),
        other=unexplained.count(False),
        blank=len(wrong) - len(tried),
        sections=Counter(str(at) for v in tried if (at := question.taught_in(v.slip))),
        written=[mark for mark in marks if mark is not None],
    )
