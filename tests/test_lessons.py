"""The saved lessons: their shape, pictures and prose, and proof that nbval can fail."""

import os
import re
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest

from mlevalkit import widgets
from mlevalkit_course.questions.catalogue import find
from mlevalkit_course.questions.lessons import lesson_of
from mlevalkit_teach.publishing import prose

ROOT = Path(__file__).parents[1]
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
TAUGHT = [path for path in LESSONS if path.name[:2] != "00"]  # 00 is the tour
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def source(path, kind):
    return "\n".join(cell.source for cell in prose.read(path).cells if cell.cell_type == kind)


@each_lesson
def test_every_number_in_the_prose_is_vouched_for(path):
    assert prose.unchecked_numbers(prose.read(path)) == []


@each_lesson
def test_a_lesson_has_one_title(path):
    lesson = lesson_of(path.name[:2])
    assert source(path, "markdown").startswith(f"# {lesson.number} · {lesson.title}\n")


@each_lesson
def test_saved_outputs_read_well_without_a_kernel(path):
    cells = [cell for cell in prose.read(path).cells if cell.cell_type == "code"]
    # nbval does not compare a cell that has no execution count.
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell.outputs]
    pictures = [output for output in outputs if "image/png" in output.get("data", {})]
    assert pictures
    assert all(len(picture.metadata["image/png"]["alt"]) > 20 for picture in pictures)
    text = str([{**output.get("data", output), "image/png": ""} for output in outputs])
    assert not re.search(r"widget-view|VBox|np\.float|np\.int|ipykernel_|site-packages|<Axes", text)
    assert not re.search(r"NBVAL_|nbval-", path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("path", TAUGHT, ids=lambda path: path.stem)
def test_a_lesson_has_every_part(path):
    text = source(path, "markdown")
    for part in ["Predict", "By hand", "Explore", "On real data", "The usual mistake", "Recap"]:
        assert f"\n## {part}" in text
    assert text.count("<details>") >= 3
    assert f"../exercises/{path.name}" in text
    shown = re.findall(r"widgets\.(\w+)\(", source(path, "code"))
    assert shown
    with_sliders = [name for name in shown if issubclass(getattr(widgets, name), widgets.Explorer)]
    listed = [kind.__name__ for kind in widgets.BY_LESSON.get(path.name[:2], [])]
    everywhere = {kind.__name__ for kinds in widgets.BY_LESSON.values() for kind in kinds}
    assert set(listed) <= set(with_sliders) <= everywhere


@each_lesson
def test_predict_takes_a_guess_whose_truth_is_the_lessons_own(path):
    guess = find(f"{path.name[:2]}.P")
    cells = prose.read(path).cells
    place = [cell.id for cell in cells].index(f"turn-{path.name[:2]}-P-answer")
    assert guess.kind == "prediction"
    assert cells[place + 1].source.startswith("<details>")
    # A truth that is typed in, and not worked out, must be among the numbers that nbval checks.
    if re.fullmatch(r"[][\d.,\s]+", guess.answer_code.source):
        checked = {
            shown.rstrip("%") for shown, _ in prose.COMPUTED.findall(cells[place + 1].source)
        }
        assert set(guess.answer.split(", ")) <= checked


def test_each_lesson_links_to_the_next():
    for path, following in pairwise(LESSONS):
        assert f"]({following.name})" in prose.read(path).cells[-1].source, path.name


def test_the_prose_check_sees_wrong_numbers_and_false_claims():
    text = "9.1%<!--= x --> or 1/11<!--= x --> or 0.10<!--= x -->.<!--? x > 1 -->"
    updated, changes, false = prose.recompute(text, {"x": 1 / 11})
    assert prose.strip_checks(updated) == "9.1% or 1/11 or 0.09."
    assert (changes, false) == (["the prose says 0.10, but x is 0.09"], ["not true: x > 1"])
    cells = [nbformat.v4.new_code_cell("p = 0.3"), nbformat.v4.new_markdown_cell("30% and 31%")]
    (only,) = prose.unchecked_numbers(nbformat.v4.new_notebook(cells=cells))
    assert only.startswith("31%")


def test_a_wrong_formula_fails_a_notebook(tmp_path):
    lesson = "notebooks/01_confusion_matrix.ipynb"
    shutil.copytree(ROOT / "mlevalkit", tmp_path / "mlevalkit")
    module = tmp_path / "mlevalkit/measures/binary.py"
    right = module.read_text(encoding="utf-8")
    wrong = right.replace("ratio(self.tp + self.tn, self.total", "ratio(self.tp, self.total")
    assert wrong != right
    module.write_text(wrong, encoding="utf-8")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-rf", "-p", "no:cacheprovider", lesson],
        cwd=ROOT,
        env={**os.environ, "PYTHONPATH": str(tmp_path)},  # the lesson's kernel gets the wrong copy
        capture_output=True,
        text=True,
    )
    assert run.returncode == 1
    assert "Cell outputs differ" in run.stdout
    assert "the prose says 0.850, but clinic.accuracy is 0.150" in run.stdout
