"""Plans, votes and handouts, before a browser sees them."""

import json
import re
from fractions import Fraction

import pytest
from bs4 import BeautifulSoup

from mlevalkit.course import question
from mlevalkit_course.questions.catalogue import find
from mlevalkit_teach.slides import plans
from mlevalkit_teach.slides.decks import LECTURES
from mlevalkit_teach.slides.lecturing import handout_tasks, homework, lecture_slides
from mlevalkit_teach.slides.plans import read_plan
from mlevalkit_teach.slides.votes import options_for, vote_slides
from tests.course.helpers import ROOT

FROZEN = ROOT / "tests/teach/publishing/frozen"
PLANS = [read_plan(path) for path in LECTURES]
VOTES = [part.vote for plan in PLANS for part in plan.parts if part.vote]


def plan_from(tmp_path, text):
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    return read_plan(tmp_path / "mine.toml")


def words_of(blocks):
    return BeautifulSoup("".join(blocks), "html.parser").get_text(" ")


def test_the_guides_plan_makes_a_long_deck_and_a_short_one(tmp_path):
    guide = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    plan = plan_from(tmp_path, re.search(r"```toml\n(.*?)```", guide, re.DOTALL)[1])
    assert (plan.minutes, plan.shortened().minutes) == (18, 15)
    sections = dict.fromkeys(slide.section for slide in lecture_slides(plan, str))
    assert list(sections)[1:-1] == [
        "11 Calibration · Predict",
        "11 Calibration · By hand",
        "Hands up: 11.1",
    ]


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ('minutes = 5\nlesson = 4\nsection = "Predicted"', "It has: Opening; Predict; By hand"),
        ('minutes = "5"\nvote = "04.1"', "`minutes` is .* a whole number"),
        ('minutes = 5\nvote = "04.1"\nsecton = "x"', "`secton` is not a setting"),
        ('vote = "04.1"', "`minutes` is missing"),
        ('minutes = -5\nvote = "04.1"', "from 0 up"),
        ('minutes = 0\nvote = "04.1"', "give minutes"),
        ('minutes = 5\nvote = "04.1"\ngrid = ["Recall"]', "two axes"),
        ('minutes = 5\nvote = "04.1"\nleave_out = [3]', "`leave_out` is 3"),
        ('minutes = 5\nvote = "04.99"', "04.99"),
        ('minutes = 5\nvote = "04.4"', "takes code"),
        ('minutes = 5\nlesson = 4\nsection = "Predict"\nuntil = "Zebra"', "starts with 'Zebra'"),
    ],
)
def test_a_mistake_in_a_plan_is_named_with_its_part(tmp_path, part, message):
    with pytest.raises(ValueError, match=f"part 1: .*{message}"):
        plan_from(tmp_path, f'title = "Mine"\n[[part]]\n{part}')


def test_a_plan_in_the_first_format_still_opens_and_a_later_one_is_refused(tmp_path):
    frozen = FROZEN / "plan_1.toml"
    plan = read_plan(frozen)
    assert (plan.minutes, plan.shortened().minutes) == (19, 16)
    assert handout_tasks(plan)[0].grid == ["FPR", "TPR"]
    assert "Calls the rows." in words_of(lecture_slides(plan, str)[2].notes)
    later = frozen.read_text(encoding="utf-8").replace("version = 1", "version = 2")
    with pytest.raises(ValueError, match="Upgrade"):
        plan_from(tmp_path, later)


@pytest.mark.parametrize("vote", VOTES)
def test_a_vote_has_one_option_that_the_judge_accepts_and_says_what_the_others_reveal(vote):
    posed, options = question(vote), options_for(vote)
    accepted = [
        letter
        for letter, (text, _) in options.items()
        if posed.check(letter if posed.options else text).correct
    ]
    asking, answering = vote_slides(vote)
    assert len(options) >= 3
    assert accepted == [letter for letter, (_, reveals) in options.items() if reveals is None]
    assert f"({accepted[0]}) {options[accepted[0]][0]}" in words_of(answering.blocks)
    assert all(reveals in words_of(asking.notes) for _, reveals in options.values() if reveals)


def test_homework_is_only_on_what_was_shown():
    set_work = [each for ids in homework(PLANS[0].shortened()).values() for each in ids]
    shown = {(part.lesson, part.section) for part in PLANS[0].shortened().parts}
    assert "01.3" in set_work
    assert "01.1" not in set_work  # the room has voted on it
    assert {(int(each[:2]), find(each).section) for each in set_work} <= shown


def test_the_handout_gives_the_cases_and_leaves_the_working_blank():
    rows = {
        row.th.get_text(): [cell.get_text() for cell in row("td")]
        for row in BeautifulSoup(handout_tasks(PLANS[0])[1].given[0], "html.parser").tbody("tr")
    }
    assert Fraction(rows["score"][0]) > Fraction(rows["score"][-1])
    assert set(rows["tpr"]) == set(rows["fpr"]) == {""}


def test_a_stored_plan_survives_a_renamed_section_and_a_cut_one(tmp_path, capsys):
    parts = [
        (3, "The luck in a threshold", ""),
        (13, "Several labels for one case", ""),
        (17, "Recalibrate, move the threshold, or retrain?", 'leave_out = ["Recalibrating saves"]'),
    ]
    entries = (
        f'[[part]]\nminutes = 5\nlesson = {n}\nsection = "{s}"\n{more}\n' for n, s, more in parts
    )
    (path := tmp_path / "old.toml").write_text('title = "Old"\n' + "".join(entries), "utf-8")
    first, last = read_plan(path).parts
    assert first.cells()[0].source.startswith("### Sampling error in a threshold")
    assert last.cells()
    assert "no longer has 'Several labels for one case'" in capsys.readouterr().out


def test_a_plan_that_stops_at_a_cut_cell_is_told_so(tmp_path, capsys):
    part = 'minutes = 5\nlesson = 0\nsection = "Predict"\nuntil = "If you see"'
    assert plan_from(tmp_path, f'title = "Old"\n[[part]]\n{part}').parts[0].cells()
    assert "so that section is shown to its end" in capsys.readouterr().out


@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: plan.name)
def test_an_answers_headline_states_a_claim(plan):
    answers = [each for each in lecture_slides(plan, lambda _: "") if "answer" in each.kind]
    headlines = [BeautifulSoup(each.blocks[0], "html.parser").get_text() for each in answers]
    assert len(headlines) > 5
    assert [each for each in headlines if "?" in each or "Hands up" in each] == []


def test_a_plan_may_note_what_it_likes_above_its_parts(tmp_path):
    plan = plan_from(tmp_path, 'title = 2027\nby = "Us"\n[[part]]\nminutes = 5\nvote = "04.1"')
    assert (plan.title, plan.minutes) == ("2027", 5)


def test_every_released_opening_still_finds_its_cell_or_is_known_to_be_cut():
    """If this fails, add the cell's old opening to slides/released_openings.json."""
    for lesson, openings in json.loads((FROZEN / "openings.json").read_bytes()).items():
        sections = plans._sections(int(lesson)).values()
        now = {(cell.id, plans._opening(cell)) for cells in sections for cell in cells}
        kept = plans._released_openings().get(lesson, {})
        for name, words in openings.items():
            is_same = any(each == name and text.startswith(words) for each, text in now)
            assert is_same or kept.get(name) == words, (lesson, name, words)


def test_a_plan_that_quotes_a_reworded_cell_leaves_that_cell_out():
    tried = 0
    for lesson, openings in plans._released_openings().items():
        for section, cells in plans._sections(int(lesson)).items():
            for cell in (each for each in cells if each.id in openings):
                part = plans.Part(lesson=int(lesson), section=section)
                places = part._places(cells, openings[cell.id])
                is_shared = any(plans._opening(c).startswith(openings[cell.id]) for c in cells)
                assert is_shared or cells.index(cell) in places
                tried += not is_shared
    assert tried > 10
