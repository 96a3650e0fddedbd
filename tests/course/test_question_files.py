"""A teacher's own file, starting from the one in the guide."""

import re
from pathlib import Path

import pytest

from mlevalkit.course import check, hint, question
from mlevalkit_course.questions import general_slips, wrong_functions
from mlevalkit_course.questions.code import FileLine
from mlevalkit_course.questions.templates import Template
from mlevalkit_teach.cli import main
from tests.course.helpers import GUIDE, TRIAGE

CHOICE = """\
+++
title = "Which?"
kind = "choice"
+++
Which ignores the true negatives?

## Options
- [ ] Accuracy
- [x] F1

# Another situation
Which counts them?

## Options
- [x] Accuracy
- [ ] F1
  - It never looks at them.
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine").mkdir()

    def write(text, **options):
        Path("mine/triage.md").write_text(text, **{"encoding": "utf-8"} | options)
        return "mine/triage.md"

    return write


def test_the_guides_question_varies_names_slips_and_gives_hints(write, capsys):
    posed = question(write(TRIAGE), variant=3)
    n = posed.given
    assert posed.check(n.tpr / (n.tpr + n.fpr * (n.one_in - 1))).correct
    assert posed.check(n.tpr).slip == "recall-for-precision"
    assert r"$P(\text{urgent} \mid \text{marked})$" in posed.text != question(posed.id, 4).text
    assert main(["check-questions", "mine"]) == 0
    hint(posed.id)
    check(posed.id, 0.001)
    assert re.search(r"(?s)Hint 1 of 2: Imagine.*too low.*run hint", capsys.readouterr().out)


def test_a_file_from_notepad_gives_the_same_question(write):
    clean = question(write(TRIAGE), 3).solution
    assert question(write(TRIAGE, encoding="utf-8-sig", newline="\r\n"), 3).solution == clean
    with pytest.raises(ValueError, match="Save it again as UTF-8"):
        question(write(TRIAGE, encoding="utf-16"))


def test_an_edit_shows_without_a_restart(write):
    question(write(TRIAGE))
    assert "ward" in question(write(TRIAGE.replace("triage model", "ward"))).text


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("true_marks + false_marks)", "false_marks)", ", variant 0: the solution disagrees"),
        ("`tpr` is", "`answer` is", ".*recall-for-precision equals the answer"),
        ("`tpr / (tpr + fpr)`", "`tpr`", ".*prevalence-left-out equals the slip recall-for"),
        ("`tpr` is", "`tp` is", ", variant 0: the name `tp` is unknown"),
        ("{{one_in}}", "{{onein}}", ", variant 0: the name `onein` is unknown"),
        ("{{answer:.1%}}", "{{anwser}}", ", variant 0: the name `anwser` is unknown"),
        ("{{answer:.1%}}", "{{if tpr}}", ".*has no {{end}}"),
        ("`tpr` is", "`tpr + 'a'` is", ", variant 0: the code raises TypeError"),
        ("`tpr` is", "`{10: 0.5, 20: 0.5}[one_in]` is", r", variant \d+: the code raises KeyError"),
        ("one_in, tpr, fpr)", "one_in, tpr, fpr) / 0", ".*ZeroDivisionError"),
        ("one_in, tpr, fpr)", "one_in, tpr, fpr) * np.nan", ".*the answer is nan"),
        ("hundredths(5, 15)", "hundredths(5 15)", ".*not valid Python"),
        ('"calculation"', '"sum"', ": there is no such kind"),
        ('kind = "calc', "kind = calc", ": the settings are not valid TOML"),
        ("## Hints", "## Hint", ": this kind has no section `Hint`"),
        ("- Imagine", "Imagine", ": each entry under `## Hints` must start"),
        ("`tpr` is", "tpr is", ": write a slip as"),
    ],
)
def test_a_fault_is_named_by_file_line_and_variant(old, new, fault, write, capsys):
    line = TRIAGE.count("\n", 0, TRIAGE.index(old)) + 1
    assert main(["check-questions", write(TRIAGE.replace(old, new))]) == 1
    assert re.match(rf"mine.triage\.md, line {line}{fault}", capsys.readouterr().out)


@pytest.mark.parametrize("one_in", ["10", "dice.pick([10, 20])"])
def test_numbers_that_hardly_vary_are_a_fault(one_in, write, capsys):
    numbers = f"one_in = {one_in}\ntpr = 0.9\nfpr = 0.05\n"
    write(re.sub(r"one_in = dice.*\n.*\n.*\n", numbers, TRIAGE))
    assert main(["check-questions", "mine"]) == 1
    assert "the numbers hardly vary" in capsys.readouterr().out


def test_a_further_slip_changes_no_variant_and_is_checked_too(write, capsys):
    before = [question(write(TRIAGE), variant).text for variant in range(9)]
    path = write(TRIAGE + "\n## Further slips\n- same `answer * 1` is the same.\n")
    assert [question(path, variant).text for variant in range(9)] == before
    assert main(["check-questions", path]) == 1
    assert "the slip same equals the answer" in capsys.readouterr().out


def test_a_choice_draws_from_its_situations_except_where_it_was_issued_without(write):
    def right_in(variant):
        posed = question(path, variant, shuffled=True)
        (letter,) = (each for each in posed.options if each == posed.answer)
        return posed.stem, posed.options[letter]

    path = write(CHOICE)
    both = {("Which ignores the true negatives?", "F1"), ("Which counts them?", "Accuracy")}
    assert {right_in(variant) for variant in range(20)} == both
    assert {right_in(10**13 + 10**6 + variant) for variant in range(20)} == both
    assert {right_in(variant)[1] for variant in (0, *range(10**6, 10**6 + 20))} == {"F1"}


@pytest.mark.parametrize(
    ("template", "filled"),
    [
        (r"$\frac{3}{10}$ and $\frac{1}{\sqrt{n}}$", r"$\frac{3}{10}$ and $\frac{1}{\sqrt{n}}$"),
        (r"$\frac{{{x}}}{{{n}}}$", r"$\frac{0.5}{1,200}$"),
        ("{{x\n- 1:.1%}}, {{[1, 2]}}", "−50.0%, 1, 2"),
        ("{{if n > 1}}a{{if x > 1}}b{{else}}c{{end}}d{{else}}e{{end}}", "acd"),
        ("```\n{{x}}\n```", "```\n{{x}}\n```"),
    ],
)
def test_a_template_fills_double_braces_only(template, filled):
    assert Template(template, FileLine("")).fill({"n": 1200, "x": 0.5}) == filled


def test_the_guide_lists_every_name_that_the_judge_looks_for():
    names = [name for swap in general_slips.SWAPS for name in swap[:2]]
    for name in (*names, general_slips.LABELS, *wrong_functions.RANKED, *wrong_functions.PAIRED):
        assert f"`{name}`" in GUIDE
