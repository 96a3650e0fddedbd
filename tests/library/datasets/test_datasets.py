import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlevalkit import datasets
from mlevalkit.datasets.arrays import LOADERS
from mlevalkit.datasets.tables import DATA_FOLDER
from tools.data.prepare_data import CREDIT_COLUMNS
from tools.data.prepare_scores import shorten

TWO_CLASS = ["hypothyroid", "yeast", "german_credit", "breast_cancer"]
MANUAL = (Path(__file__).parents[3] / "docs/data.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", [*LOADERS, "ten_instances", "twelve_instances"])
def test_the_manual_gives_the_true_counts(name):
    table = getattr(datasets, name)()
    row = next(line for line in MANUAL.splitlines() if line.startswith(f"| `{name}()`"))
    assert f"| {len(table):,} |" in row
    if name not in ("vowel", "diabetes"):
        assert f"`label`: {table.label.sum()} " in row
        assert f"({table.label.mean():.1%})" in row
    assert all(re.fullmatch("[a-z][a-z0-9_]*", column) for column in table)


@pytest.mark.parametrize(
    ("load", "auroc", "average_precision"),
    [(datasets.ten_instances, 20 / 25, 167 / 200), (datasets.twelve_instances, 23 / 32, 131 / 210)],
)
def test_paper_tables_have_their_known_areas(load, auroc, average_precision):
    table = load()
    assert roc_auc_score(table.label, table.score) == pytest.approx(auroc)
    assert average_precision_score(table.label, table.score) == pytest.approx(average_precision)


def test_hypothyroid_keeps_its_gaps_and_has_no_repeats():
    patients = datasets.hypothyroid()
    assert not patients.duplicated().any()
    gaps = patients.isna().sum()
    assert ", ".join(f"`{name}` {count:,}" for name, count in gaps[gaps > 0].items()) in MANUAL
    assert patients.tsh[:3].tolist() == [30, 145, 0]


def test_yeast_sites():
    proteins = datasets.yeast()
    documented = {site: int(n) for site, n in re.findall(r"\| (\w{3}) \|.*\| (\d+) \|", MANUAL)}
    assert proteins.site.value_counts().to_dict() == documented
    assert ((proteins.site == "EXC") == proteins.label).all()


def test_every_speaker_gives_every_vowel_six_times():
    sizes = datasets.vowel().groupby(["speaker", "label"]).size()
    assert sizes.tolist() == [6] * (15 * 11)


def test_malignant_is_positive():
    source = load_breast_cancer()
    assert set(source.target_names[source.target[datasets.breast_cancer().label == 1]]) == {
        "malignant"
    }


@pytest.mark.parametrize(
    "line",
    [
        "1 18 2 6 750 1 1 4 2 1 1 1 27 3 2 1 1 2 1 2 0",
        "2 24 2 1 12579 1 5 4 2 1 2 4 44 3 3 1 4 2 2 2 0",
        "1 18 2 1 7511 5 5 1 3 1 4 2 51 3 3 1 3 1 2 2 0",
        "1 18 4 0 3966 1 5 1 2 1 4 1 33 1 1 3 3 2 2 2 0",
        "1 12 0 3 6199 1 3 4 3 1 2 2 28 3 1 2 3 2 2 2 0",
        "1 24 2 0 2303 1 5 4 3 2 1 1 45 3 2 1 3 2 1 2 0",
    ],
)
def test_loans_match_lines_of_groempings_corrected_file(line):
    # Her file counts two columns from 0, and runs two others and the label the opposite way.
    *codes, good = map(int, line.split())
    expected = []
    for (column, meanings), code in zip(CREDIT_COLUMNS.items(), codes, strict=True):
        if column in ("dependants", "foreign_worker"):
            code = 3 - code
        first = 0 if column in ("credit_history", "purpose") else 1
        expected.append(meanings[code - first] if meanings else code)
    assert [*expected, 1 - good] in datasets.german_credit().to_numpy().tolist()


@pytest.mark.parametrize(
    ("name", "columns"),
    [("hypothyroid", 27), ("yeast", 8), ("german_credit", 71), ("vowel", 10), ("diabetes", 10)],
)
def test_features_are_finite_and_hold_no_target(name, columns):
    X, y = datasets.features(name)
    assert X.shape == (len(y), columns)
    assert np.isfinite(X).all()
    assert not (y == X.T).all(axis=1).any()
    assert X.flags.writeable and y.flags.writeable


@pytest.mark.parametrize("name", TWO_CLASS)
def test_scores_are_out_of_fold_and_in_the_datas_order(name):
    scores = datasets.scores(name)
    X, y = datasets.features(name)
    assert (scores.label == y).all()
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    refitted = cross_val_predict(model, X, y, cv=folds, method="predict_proba")[:, 1]
    assert scores.logistic.to_numpy() == pytest.approx(refitted, abs=0.01)
    halves = scores.groupby("part").label.agg(["size", "sum"])
    assert (halves.loc["test"] - halves.loc["validation"]).abs().max() <= 1


def test_diabetes_predictions_line_up_with_their_target():
    scores = datasets.scores("diabetes")
    assert list(scores) == ["part", "progression", "linear", "forest"]
    assert scores[["linear", "forest"]].corrwith(scores.progression).min() > 0.6


def test_the_holdout_is_scored_by_a_model_of_the_other_half_alone():
    scores = datasets.scores("german_credit_holdout")
    X, y = datasets.features("german_credit")
    known = (scores.part == "validation").to_numpy()
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X[known], y[known])
    refitted = model.predict_proba(X[~known])[:, 1]
    assert pd.read_csv(datasets.holdout_file()).score.to_numpy() == pytest.approx(
        refitted, abs=0.01
    )
    assert scores.logistic[~known].to_numpy() == pytest.approx(refitted, abs=0.01)


@pytest.mark.parametrize(
    "name", ["landsat", "word_ratings", "replies", "verdicts", "attempts", "census", "flights"]
)
def test_the_later_tables_are_whole_and_as_long_as_the_manual_says(name):
    table = getattr(datasets, name)()
    assert re.search(rf"\| `{name}\(\)`[^|]*\| {len(table):,} \|", MANUAL)
    assert table.notna().all(axis=None)


def test_every_prompt_was_put_to_the_same_whole_families():
    replies, words = datasets.replies(), datasets.word_ratings()
    asked = replies.groupby("prompt").word.agg(tuple)
    assert list(asked.index) == list(datasets.prompts().prompt)
    assert set(asked) == {tuple(words.word[words.family.isin(replies.family)])}
    assert (replies.p_yes + replies.p_no).max() < 1.001


def test_every_pair_was_judged_in_both_orders_and_keeps_its_peoples_ratings():
    verdicts = datasets.verdicts()
    orders = verdicts.groupby(["judge", "prompt", "padded", "pair"]).shown_first.agg(tuple)
    assert set(orders) == {("x", "y")}
    means = datasets.word_ratings().set_index("word").filter(like="rating").mean(axis=1)
    for side in "xy":
        expected = means[verdicts[f"word_{side}"]].to_numpy()
        assert verdicts[f"rating_{side}"].to_numpy() == pytest.approx(expected)


def test_every_sum_has_ten_attempts_and_every_model_a_revision():
    assert set(datasets.attempts().groupby(["prompt", "problem", "a", "b"]).size()) == {10}
    assert datasets.judging_prompts().revision.str.fullmatch("[0-9a-f]{40}").all()


def test_rounding_keeps_extreme_scores_apart():
    extremes = [0, 1e-200, 2e-200, 0.5, 1 - 2e-12, 1 - 1e-12, 1]
    assert [shorten(score) for score in extremes] == extremes
    assert shorten(0.123456789) == 0.123457


@pytest.mark.parametrize("load", [datasets.features, datasets.scores])
def test_an_unknown_name_lists_the_known_ones(load):
    with pytest.raises(ValueError, match=r"'iris'\. Choose one of 'hypothyroid'"):
        load("iris")
    with pytest.raises(ValueError, match="a DataFrame"):
        load(datasets.yeast())


def test_the_files_are_small_and_credited():
    assert sum(path.stat().st_size for path in DATA_FOLDER.iterdir()) < 5_000_000
    credits = (DATA_FOLDER / "CREDITS.md").read_text(encoding="utf-8")
    tables = [path.name for path in DATA_FOLDER.glob("*.csv") if "scores" not in path.name]
    assert tables
    assert all(f"`{name}`" in credits for name in tables)
