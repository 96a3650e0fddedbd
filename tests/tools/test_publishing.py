import argparse
import sys

import pytest

from tools.authoring import publishing


def test_formulas_keep_names_whole_and_refuse_what_they_cannot_show():
    formula = publishing.mathml(r"\frac{TP}{FPR + p}", display=True)
    assert all(part in formula for part in ["<mfrac>", "<mi>TP</mi>", "<mi>FPR</mi>", "<mi>p</mi>"])
    with pytest.raises(ValueError, match="nonsense"):
        publishing.mathml(r"\nonsense{x}", display=False)


def test_a_build_replaces_only_an_earlier_build_and_only_if_it_works(tmp_path, monkeypatch):
    def publish(folder, page):
        def build(fresh):
            if page is None:
                raise ValueError("broken")
            fresh.mkdir()
            (fresh / page).touch()

        monkeypatch.setattr(sys, "argv", ["site", "-o", str(folder)])
        publishing.publish(build, "site", argparse.ArgumentParser())

    publish(tmp_path / "out", "old.html")
    publish(tmp_path / "out", "new.html")
    for folder, page in [(tmp_path / "out", None), (tmp_path, "other.html")]:
        with pytest.raises(SystemExit, match="1"):
            publish(folder, page)
    assert [path.name for path in tmp_path.rglob("*.html")] == ["new.html"]
