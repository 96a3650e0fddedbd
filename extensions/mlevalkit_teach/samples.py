"""A simulated class and its work, so that grading can be tried before anybody hands in."""

import json
import re
from pathlib import Path

from mlevalkit.support.writing import write_whole
from mlevalkit_course.notebooks.notebook_format import REASON_PLACEHOLDER
from mlevalkit_course.questions import Question
from mlevalkit_teach.answer_key import AnswerKey
from mlevalkit_teach.roster import Roster, Student

RIGHT, MIXED, BLANK = "sample-right", "sample-mixed", "sample-blank"
CLASS = Roster([Student(name) for name in (RIGHT, MIXED, BLANK)])
FOLDER = "samples"
REASON = "A simulated reason, for you to mark."


def write_samples(key: AnswerKey, folder: Path) -> None:
    """Fill in the handouts in `folder`. The mixed one slips on every other question."""
    (folder / FOLDER).mkdir()
    for student, variant in key.variants.items():
        questions = key.posed_in(variant)
        notebook = json.loads((folder / "handouts" / f"{student}.ipynb").read_bytes())
        for cell in notebook["cells"] if student != BLANK else []:
            source = "".join(cell["source"]).replace(REASON_PLACEHOLDER, REASON)
            for place, posed in enumerate(questions):
                source = _answered(source, posed, slips=student == MIXED and place % 2 == 1)
            cell["source"] = source
        text = json.dumps(notebook, indent=1)
        write_whole(folder / FOLDER / f"{student}.ipynb", text, private=True)


def _answered(source: str, posed: Question, *, slips: bool) -> str:
    check = re.search(rf'^check\("{re.escape(posed.id)}", (\w+)\)$', source, re.MULTILINE)
    if not check or (slips and not posed.wrong_answers):
        return source
    if posed.function_name:
        return source if slips else f"{posed.imports}\n{posed.solving_code}\n\n\n{check[0]}"
    answer = posed.wrong_answers[0].value if slips else posed.answer_in_cell
    plain = answer.tolist() if hasattr(answer, "tolist") else answer
    return f"{check[1]} = {plain!r}\n{check[0]}"
