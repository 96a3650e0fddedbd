import argparse
import sys

import pytest

from mlevalkit_teach.publishing import publishing


def test_formulas_keep_names_whole_and_refuse_what_they_cannot_show():
    formula = publishing.mathml(r"\frac{TP}{FPR + p}", display=True)
    assert all(part in formula for part in ["<mfrac>", "<mi>TP</mi>", "<mi>FPR</mi>", "<mi>p</mi>"])
    with pytest.raises(ValueError, match="nonsense"):
        publishing.mathml(r"\nonsense{x}", display=False)


@pytest.fixture
def publish(monkeypatch):
    def publish(folder, page):
        def build(fresh):
            if page is None:
                raise ValueError("broken")
            (fresh / page).parent.mkdir(parents=True)
            (fresh / page).touch()

        monkeypatch.setattr(sys, "argv", ["site", "-o", str(folder)])
        publishing.publish(build, "site", argparse.ArgumentParser())

    return publish


def test_a_build_replaces_only_an_earlier_build_and_only_if_it_works(tmp_path, publish):
    publish(tmp_path / "out", "old.html")
    publish(tmp_path / "out", "new.html")
    for folder, page in [(tmp_path / "out", None), (tmp_path, "other.html")]:
        with pytest.raises(SystemExit, match="1"):
            publish(folder, page)
    assert [path.name for path in tmp_path.rglob("*.html")] == ["new.html"]


def test_what_a_build_did_not_write_is_neither_removed_nor_overwritten(tmp_path, publish, capsys):
    (tmp_path / ".git").mkdir()
    own = [tmp_path / name for name in (".git/HEAD", "CNAME", "kept/syllabus.html")]
    for path in own[:2]:
        path.write_text("mine")
    publish(tmp_path, "kept/old.html")
    own[2].write_text("mine")
    publish(tmp_path, "gone/deep/old.html")
    publish(tmp_path, "new.html")
    with pytest.raises(SystemExit, match="1"):
        publish(tmp_path, "kept/syllabus.html")
    assert "would overwrite your" in capsys.readouterr().err
    assert [path.read_text() for path in own] == ["mine"] * 3
    assert sorted(path.name for path in tmp_path.rglob("*.html")) == ["new.html", "syllabus.html"]
    assert (tmp_path / ".nojekyll").exists()
    assert not (tmp_path / "gone").exists()


@pytest.mark.parametrize(
    ("stamp", "left"),
    [
        ("The next build replaces this whole folder.\n", ["index.html", "old.html"]),
        ('{"format_version": 1, "files": ["index.html", "old.html"]}', ["index.html"]),
    ],
)
def test_each_releases_stamp_is_read(tmp_path, publish, stamp, left):
    for name in (publishing.STAMP, "index.html", "old.html"):
        (tmp_path / name).write_text(stamp)
    publish(tmp_path, "index.html")
    assert sorted(path.name for path in tmp_path.glob("*.html")) == left
    assert (tmp_path / "index.html").read_text() == ""
