"""Exported quizzes, read back by the rules of Moodle's and Canvas's importers."""

import html
import io
import re
import zipfile
from decimal import ROUND_HALF_UP, Decimal
from xml.etree import ElementTree

import numpy as np
import pytest

from mlevalkit.course import questions
from mlevalkit_course.audits.library import all_flaws
from mlevalkit_course.questions import Blank, Reply
from mlevalkit_course.questions.catalogue import find
from mlevalkit_teach.assignment import read_assignment
from mlevalkit_teach.cli import main
from mlevalkit_teach.lms import quizzes
from mlevalkit_teach.lms.quiz_files import _for_canvas, quiz_file

VARIANTS = [10**6 + 10**13 + number for number in (1, 2)]
ON_PAPER = [name for name in questions() if find(name).kind == "calculation"]
AWKWARD = r"a {b} ~c #d ]]> <i>e</i> & {1:NM:=5} {#1} _____ 5\}"
OWN = f"""+++
title = "A pair"
kind = "calculation"
+++
`{AWKWARD}` Give {{{{n}}}} and its double.

## Numbers
```python
n = dice.integer(3, 900)
```

## Answer
```python
[n, 2 * n]
```

## Slips
- tripled `[n, 3 * n]` has `{AWKWARD}` in it.
"""


@pytest.fixture
def export(tmp_path, monkeypatch):
    """The assignment's items, the root of the quiz's XML, and the notes."""
    monkeypatch.setattr(quizzes, "unlike_variants", lambda *_: VARIANTS)

    def export(system, *entries):
        blocks = (each if "=" in each else f'id = "{each}"' for each in entries)
        (tmp_path / "quiz.toml").write_text("".join(f"[[question]]\n{b}\n" for b in blocks))
        assignment = read_assignment(tmp_path / "quiz.toml")
        content, _, notes = quiz_file(assignment, system, len(VARIANTS), seed=1)
        if system == "canvas":
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
                listed = [file.get("href") for file in manifest.findall(".//{*}file")]
                assert sorted([*listed, "imsmanifest.xml"]) == sorted(archive.namelist())
                content = re.sub(rb' xmlns="[^"]*"(?=>)', b"", archive.read(listed[0]), count=1)
                pictures = re.findall(r"FILEBASE%24/([\w/.]+)", content.decode())
                assert set(pictures) <= set(listed)
        return assignment.questions, ElementTree.fromstring(content), notes

    return export


def plain(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


def moodle_blanks(question):
    """For each blank, its answers as (credit, text, tolerance, feedback)."""
    if question.get("type") != "cloze":
        parts = ("text", "tolerance", "feedback/text")
        answers = question.findall("answer")
        return [[(float(a.get("fraction")), *map(a.findtext, parts)) for a in answers]]
    blanks = re.findall(r"\{\d+:[A-Z_]+:(.*?)\}", question.findtext("questiontext/text"), re.DOTALL)
    pattern = re.compile(r"%(-?\d+)%(.*?)(?::([\d.]+))?(?:(?<!&)#(.*))?", re.DOTALL)
    return [
        [
            (float(found[1]), html.unescape(found[2]), found[3], html.unescape(found[4] or ""))
            for found in map(pattern.fullmatch, blank.split("~"))
        ]
        for blank in blanks
    ]


def moodle_mark(blank, number):
    """The first answer that fits decides."""
    fitting = (a for a in blank if a[1] == "*" or abs(number - float(a[1])) <= float(a[2]))
    credit, _, _, feedback = next(fitting, (0, "", "", ""))
    return credit, plain(feedback)


def in_moodle(root):
    return [each for each in root if each.get("type") != "category"]


@pytest.mark.parametrize("name", ON_PAPER)
def test_moodle_marks_as_the_course_does_and_names_each_slip(export, name):
    (item,), root, _ = export("moodle", name)
    assert [each.get("type") for each in root].count("category") == 1
    for variant, question in zip(VARIANTS, in_moodle(root), strict=False):
        drawn, blanks, posed = (
            item.in_variant(variant).draw,
            moodle_blanks(question),
            item.in_variant(variant, shuffled=True),
        )
        rounded = np.vectorize(lambda number: float(f"{number:.3g}"))(drawn.right)
        slips = [each for each in drawn.wrong if each.cause and each.value.shape == rounded.shape]
        for given in (drawn.right, rounded, 1.02 * drawn.right, *(each.value for each in slips)):
            marks = [moodle_mark(*pair)[0] for pair in zip(blanks, np.ravel(given), strict=True)]
            assert (min(marks) == 100) == posed.check(given).correct
        for slip in slips:
            said = [moodle_mark(*pair)[1] for pair in zip(blanks, slip.value.flat, strict=True)]
            assert slip.message.replace("`", "") in " ".join(said)


def canvas_accepts(question, number):
    """It rounds what is typed to four decimals, and then applies the margin."""
    text = question.findtext("presentation/material/mattext")
    factor = re.search(r"Multiply it by ([\d,]+)", text)
    typed = Decimal(repr(float(number))) * int(factor[1].replace(",", "") if factor else 1)
    (exact,), high = question.findall(".//varequal"), Decimal(question.findtext(".//varlte"))
    assert question.find(".//vargt") is None  # which would make it cut the digits
    typed = typed.quantize(Decimal("0.0001"), ROUND_HALF_UP)
    return abs(typed - Decimal(exact.text)) <= high - Decimal(exact.text)


@pytest.mark.parametrize("name", ON_PAPER)
def test_canvas_accepts_every_right_number_and_never_a_slip(export, name):
    (item,), root, _ = export("canvas", name)
    groups = root.findall(".//section/section")
    assert sum(float(g.findtext(".//points_per_item")) for g in groups) == pytest.approx(1)
    for place, group in enumerate(groups):
        assert group.findtext(".//selection_number") == "1"
        for variant, question in zip(VARIANTS, group.findall("item"), strict=False):
            right, *slips = item.in_variant(variant).blanks[place].replies
            typed = [float(f"{right.value:.{digits}g}") for digits in range(1, 9)]
            typed += [right.value + share * right.margin for share in (-0.99, 0.99)]
            for number in (each for each in typed if abs(each - right.value) <= right.margin):
                assert canvas_accepts(question, number)
            assert not any(canvas_accepts(question, slip.value) for slip in slips)


@pytest.mark.parametrize(
    ("answer", "typed", "wrong"),
    [(0.001408, 0.001408, 0.0016), (0.0478549, 0.04785, 0.048), (0.000123, 0.000123, 0.0001)],
)
def test_canvas_rounding_costs_no_right_answer(export, answer, typed, wrong):
    question = export("canvas", f"id = 'own.1'\ntext = 'x'\nanswer = {answer}")[1].find(".//item")
    assert (canvas_accepts(question, typed), canvas_accepts(question, wrong)) == (True, False)


def test_a_text_that_canvas_would_drop_is_named_and_a_changed_quiz_has_new_categories(export):
    long = f"id = 'own.1'\ntext = '{'word ' * 4000}'\nanswer = 1"
    assert "Left out own.1: Canvas drops" in export("canvas", "01.1", long)[2][0]
    roots = [export("moodle", f"id = 'own.1'\ntext = 'x'\nanswer = {n}")[1] for n in (1, 2)]
    assert len({root.findtext(".//category/text") for root in roots}) == 2
    assert "A comma, a % sign" in roots[0].findtext(".//questiontext/text")


def test_canvas_splits_mixed_parts_by_their_weights():
    blanks = [Blank("number", [Reply(1, 1)], "a", 3), Blank("choice", [Reply("x", 1)], "b")]
    group = quizzes.QuizGroup("q", 2, [quizzes.QuizEntry("", blanks, "")])
    parts = [(g.points, g.questions[0].blanks[0].control) for g in _for_canvas(group, [])]
    assert parts == [(1.5, "number"), (0.5, "choice")]


def test_a_choice_has_its_right_option_and_its_replies(export):
    (item,), root, _ = export("moodle", "01.6")
    posed, (options,) = (
        item.in_variant(VARIANTS[0], shuffled=True),
        moodle_blanks(in_moodle(root)[0]),
    )
    assert [plain(text)[1] for credit, text, *_ in options if credit] == [posed.answer]
    assert all(feedback for credit, *_, feedback in options if not credit)
    question = export("canvas", "01.6")[1].find(".//item")
    right = question.findtext(".//respcondition[setvar]//varequal")
    assert plain(question.findtext(f".//*[@ident='{right}']//mattext"))[1] == posed.answer
    links = {each.get("linkrefid") for each in question.iter("displayfeedback")}
    assert links == {each.get("ident") for each in question.iter("itemfeedback")}


def test_text_stays_text(export, tmp_path):
    (tmp_path / "pair.md").write_text(OWN)
    choice = (
        f"id = 'own.9'\ntitle = '</x> a/b'\ntext = '`{AWKWARD}`'\noptions = ['`{AWKWARD}`', 'no']"
    )
    entries = "file = 'pair.md'", f"{choice}\nanswer = 'a'"
    items, root, _ = export("moodle", *entries)
    pair, *_, picked = in_moodle(root)
    first, second = moodle_blanks(pair)
    assert len(first) == 1  # the slip's first number is the right one
    assert (
        AWKWARD
        in moodle_mark(second, 3 * items[0].in_variant(VARIANTS[0], shuffled=True).given.n)[1]
    )
    assert AWKWARD in plain(pair.findtext("questiontext/text"))
    assert "_____" not in picked.findtext("questiontext/text")
    assert AWKWARD in plain(next(text for credit, text, *_ in moodle_blanks(picked)[0] if credit))
    for question in export("canvas", *entries)[1].iter("item"):
        assert AWKWARD in plain(question.findtext("presentation/material/mattext"))


def test_a_figure_travels_as_a_file_and_a_missing_one_is_named(export):
    question = in_moodle(export("moodle", "02.9")[1])[0].find("questiontext")
    assert f"@@PLUGINFILE@@/{question.find('file').get('name')}" in question.findtext("text")
    lost = "id = 'own.1'\ntext = '![A curve](curve.png)'\nanswer = 1"
    assert "own.1: its picture curve.png" in export("canvas", "02.9", lost)[2][0]


def test_an_audit_asks_for_the_flaws_the_figure_and_the_decision(export):
    entry = "id = 'audit'\nlesson = 8\nreason_points = 0"
    (item,), root, _ = export("moodle", entry)
    in_canvas = export("canvas", entry)[1].iter("item")
    for variant, question, lists in zip(VARIANTS, in_moodle(root), in_canvas, strict=True):
        key = item.in_variant(variant).case["key"]
        flaws = {all_flaws()[name].title for name in key["planted"]}
        ticks, figure, decision = moodle_blanks(question)
        assert {plain(text) for credit, text, *_ in ticks if credit > 0} == (flaws or {"No flaw"})
        marks = [
            moodle_mark(figure, key["truth"] + far * max(key["error"], 0.02))[0]
            for far in (0.9, 1.1)
        ]
        assert marks == [100, 0]
        assert [text for credit, text, *_ in decision if credit] == [key["decision"]]
        *named, number, word = (
            lists.findtext(f".//*[@ident='{each.text}']//mattext")
            for each in lists.iter("varequal")
        )
        assert set(named) - {"No flaw"} == flaws
        assert (float(number), word) == (pytest.approx(key["truth"], abs=0.0051), key["decision"])


def test_the_command_names_what_it_leaves_out_and_spares_other_files(tmp_path, capsys):
    source, target = tmp_path / "quiz.toml", tmp_path / "quiz.xml"
    source.write_text("".join(f'[[question]]\nid = "{n}"\n' for n in ("04.1", "01.4", "01.7")))
    command = ["export", str(source), "--to", "moodle", "--variants", "3", "--seed", "4", "-o"]
    assert main([*command, str(target)]) == 0
    assert re.search(r"Left out 01\.4 .*: its answer is code", capsys.readouterr().out)
    first = target.read_bytes()
    kinds = [each.get("type") for each in ElementTree.fromstring(first)]
    assert kinds == ["category", *["numerical"] * 3, "category", *["essay"] * 3]
    assert (main([*command, str(target)]), target.read_bytes()) == (0, first)
    target.write_text("mine")
    assert (main([*command, str(target)]), target.read_text()) == (1, "mine")
    assert main([*command, str(tmp_path / "quiz.zip")]) == 1
    source.write_text('[[question]]\nid = "01.4"')
    assert main([*command, str(tmp_path / "empty.xml")]) == 1
    assert not (tmp_path / "empty.xml").exists()
