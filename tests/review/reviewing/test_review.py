"""The review finds planted flaws, passes their twins, and says what it could not follow."""

import json
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mlevalkit as mk
from mlevalkit_review import reviewing
from mlevalkit_review.confinement.rules import can_confine
from mlevalkit_teach.cli import main

SCRIPTS = tomllib.loads(Path(__file__).with_name("scripts.toml").read_text(encoding="utf-8"))
START = SCRIPTS.pop("start")
LEAK = "test(StandardScaler().fit_transform(X), y)"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def reviewed(*cells, **options):
    cells = [{"cell_type": "code", "source": each} for each in (START, *cells)]
    Path("work.ipynb").write_text(json.dumps({"cells": cells}), encoding="utf-8")
    return mk.review("work.ipynb", trust=True, **options)


def unchecked(review):
    return " ".join(review.unchecked)


@pytest.mark.parametrize("case", SCRIPTS.values(), ids=SCRIPTS)
def test_a_flaw_is_found_and_sized_and_its_twin_is_not(case):
    review = reviewed(case["code"], subject=case.get("subject"), time=case.get("time"))
    found = {each.id: each for each in review.findings}
    assert found.keys() - {*case.get("may", [])} == {*case.get("finds", [])}
    assert "it failed" not in unchecked(review)
    assert {"fitted-on-test", "same-rows", "chosen-on-test"} <= {*review.checked}
    if bounds := case.get("inflation"):
        assert bounds[0] <= found[case["finds"][0]].inflation <= bounds[1]


def test_the_inflation_is_what_a_pipeline_takes_away():
    names = {}
    exec(START, names)
    leaky = "cross_val_score(model, SelectKBest(k=25).fit_transform(noise, y), y).mean()"
    sound = "cross_val_score(make_pipeline(SelectKBest(k=25), model), noise, y).mean()"
    review = reviewed(f"noise = StandardScaler().fit_transform(noise)\n{leaky}")
    selector, scaler = (each for each in review.findings if each.id == "fitted-on-test")
    names["noise"] = names["StandardScaler"]().fit_transform(names["noise"])
    assert selector.figures == pytest.approx((eval(leaky, names), eval(sound, names)))
    assert (selector.cell, selector.line, selector.code) == (2, 2, leaky)
    assert (scaler.line, abs(scaler.inflation) < 0.01) == (1, True)


def test_watching_changes_no_result():
    code = """
from sklearn.model_selection import ShuffleSplit
np.random.seed(3)
tree = DecisionTreeClassifier(max_features=1)
search = GridSearchCV(tree, {"max_depth": [2, 9]}, cv=ShuffleSplit(3)).fit(X, y)
seen = [*cross_val_score(tree, X, y, cv=ShuffleSplit(3)), search.best_score_, test(X, y, tree)]
seen = f"{type(search.cv).__name__} {np.dot(seen, np.random.rand(5))}"
"""
    names = {}
    exec(START + code, names)
    assert f"ValueError: {names['seen']}" in unchecked(reviewed(code, "raise ValueError(seen)"))


def test_it_reads_the_files_and_modules_beside_it_and_changes_none():
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(99, 3))).assign(ill=np.arange(99) % 2)
    Path("data").mkdir()
    rows.to_csv("data/rows.csv", index=False)
    before = Path("data/rows.csv").read_bytes()
    helper = "from sklearn.decomposition import PCA\ndef pack(X): return PCA().fit_transform(X)"
    Path("helpers.py").write_text(helper, encoding="utf-8")
    review = reviewed(
        "%matplotlib inline\n!pip install seaborn\nimport helpers",
        "%%time\nrows = pd.read_csv('data/rows.csv')\nrows.head().to_csv('data/rows.csv')",
        " test(helpers.pack(rows.drop(columns='ill')), rows.ill)",
    )
    assert [each.place for each in review.findings] == ["helpers.py, line 2"]
    assert Path("data/rows.csv").read_bytes() == before


@pytest.mark.skipif(not can_confine(), reason="this system offers no confinement")
def test_it_cannot_read_a_hidden_file_or_write_beside_itself(tmp_path):
    Path(".env").write_text("secret", encoding="utf-8")
    review = reviewed(f"open('{tmp_path}/.env').read()", f"open('{tmp_path}/new.txt', 'w')")
    assert unchecked(review).count("PermissionError") == 2


def test_what_could_not_be_followed_is_never_passed():
    review = reviewed(
        "class Loss:\n    def backward(self): pass\nLoss().backward()",
        "accuracy_score(b, B[:, 0] > 3)",
        "x = 1 / 0",
        subject="patient",
    )
    assert (review.findings, review.checked) == ((), ())
    assert "nothing could be checked" in repr(review)
    for words in ("Cell 2, line 3: this model is", "Cell 3, line 1: the pred", "ZeroDivisionError"):
        assert words in unchecked(review)


def test_a_subject_that_is_not_there_is_not_listed_as_checked():
    review = reviewed("test(X, y)", subject="pateint", experiment_seconds=0)
    assert "same-subjects" not in review.checked
    assert "a column 'pateint'" in unchecked(review)


def test_what_ran_before_the_time_limit_is_checked():
    review = reviewed(LEAK, "while True: pass", seconds=3, experiment_seconds=0)
    assert [each.id for each in review.findings] == ["fitted-on-test"]
    assert "limit of 3 seconds" in unchecked(review)


def test_a_crash_is_told():
    assert "Cell 2, line 1: Python crashed" in unchecked(reviewed("import os; os._exit(1)"))


def test_without_confinement_it_needs_trust(monkeypatch):
    monkeypatch.setattr(reviewing, "can_confine", lambda: False)
    Path("work.py").write_text("pass", encoding="utf-8")
    with pytest.raises(ValueError, match="--trust"):
        mk.review("work.py")


def test_the_command_writes_a_page_but_not_over_another(capsys):
    Path("work.py").write_text(f"{START}{LEAK}  # <b>", encoding="utf-8")
    for _ in range(2):
        assert main(["review", "work.py", "--trust", "-o", "review.html"]) == 0
    assert "# &lt;b&gt;" in Path("review.html").read_text(encoding="utf-8")
    assert "In an experiment, the accuracy is" in capsys.readouterr().out
    Path("mine.html").write_text("mine", encoding="utf-8")
    assert main(["review", "work.py", "-o", "mine.html"]) == 1
    assert main(["review", "mine.html"]) == 1
    assert Path("mine.html").read_text(encoding="utf-8") == "mine"
