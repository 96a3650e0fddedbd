import nbformat
import pytest

from tools.authoring.list_lessons import Entry, entry_of, outdated, with_lists


def test_the_lists_are_up_to_date():
    assert list(outdated()) == [], "run python -m tools.authoring.list_lessons"


def test_a_new_lesson_joins_the_map_and_follows_the_last(tmp_path):
    old, new = (
        Entry(tmp_path / f"{number}_a.ipynb", "Title", f"Why {number}?", "It is so.", "Is it?")
        for number in (17, 18)
    )
    text = "<!--lessons next--><!--/lessons--> and <!--lessons map from 18-->stale<!--/lessons-->"
    before = with_lists(text, old.path, [old])
    after = with_lists(before, old.path, [old, new])
    assert "completes the course" in before
    assert "-->**Next:** [18 · Title](18_a.ipynb).<!--/lessons--> and " in after
    assert "| [18 · Title](18_a.ipynb) | Why 18? |" in after
    assert "Why 17?" not in after


def test_a_lesson_that_says_nothing_of_itself_is_refused(tmp_path):
    nbformat.write(nbformat.v4.new_notebook(), tmp_path / "01_a.ipynb")
    with pytest.raises(ValueError, match=r'01_a\.ipynb needs "lesson"'):
        entry_of(tmp_path / "01_a.ipynb")
