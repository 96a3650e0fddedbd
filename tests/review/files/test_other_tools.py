"""Files in the shapes that other tools save, which are easy to misread."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import mlevalkit as mk

HERE = Path(__file__).parent


def read(text, **options):
    return mk.read_predictions(io.BytesIO(text.encode()), **options)


def test_a_tuning_grid_repeats_its_cases():
    options = {"truth": "obs", "score": "Yes"}
    with pytest.raises(ValueError, match=r"(?s)'cp' holds.*several models.*--where cp="):
        mk.read_predictions(HERE / "tuning_grid.csv", **options)
    apart = mk.report(mk.read_predictions(HERE / "tuning_grid.csv", by="cp", **options))
    areas = [group["models"][0]["auroc"]["estimate"] for group in apart.numbers["subgroups"]]
    folds = pd.read_csv(HERE / "tuning_grid.csv").groupby(["cp", "Resample"])[["obs", "Yes"]]
    by_fold = folds.apply(lambda fold: roc_auc_score(fold["obs"], fold["Yes"]))
    assert areas == pytest.approx(by_fold.groupby("cp").mean().tolist())
    assert apart.numbers["subjects"] == 60


@pytest.mark.parametrize(
    ("name", "values", "repeats"),
    [
        ("id", 20, True),
        ("patientId", 20, True),
        (".row", 20, True),
        ("patientid", 20, True),
        ("Participant", 20, True),
        ("subject_no", 20, True),
        ("patient_age", 20, False),
        ("id", 40, False),
        ("paid", 20, False),
        ("fold_id", 20, False),
        ("site_id", 3, False),
    ],
)
def test_only_a_cases_id_counts(name, values, repeats):
    rows = np.arange(40)
    table = pd.DataFrame({name: rows % values, "label": rows % 2, "score": rows / 40})
    data = mk.read_predictions(io.BytesIO(table.to_csv(index=False).encode()))
    assert (data.subjects is not None) == repeats
    indexed = table.set_index(name)
    assert mk.report(indexed.label, indexed.score).numbers["subjects"] == (20 if repeats else None)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b""])
def test_cases_nested_in_a_log_are_read(line_end):
    content = (HERE / "wrapped_log.json").read_bytes().replace(b"\n", line_end)
    data = mk.read_predictions(io.BytesIO(content), score="answer", task="multiclass")
    assert (data.y_true.tolist(), data.y_pred.tolist()) == (["A", "B"], ["A", "A"])
    assert "under 'samples'" in data.notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"a": [{"y": 1}, {"y": 0}], "b": {"c": [{"y": 1}, {"y": 0}]}}', "nested.*'a', 'b.c'"),
        (b'{\n"y": [1, 0],\n"score": [0.8, 0.1]\n}', "only one JSON object"),
        (b'{\n"y": 1\n}\n{\n"y": 0\n}', "each on several lines"),
        (b'{\n"y": 1,\n"score": oops\n}', "line 3 is not valid JSON"),
    ],
)
def test_other_json_gets_its_true_cause(content, message):
    with pytest.raises(ValueError, match=message):
        mk.read_predictions(io.BytesIO(content))


@pytest.mark.parametrize("classes", [None, ["ant", "bee", "dog"]])
def test_a_class_without_a_column_is_named(classes):
    file = io.BytesIO(b"label,p_ant,p_bee,p_dog\nbee,1,0,0\ndog,0,1,0\neel,0,0,1")
    with pytest.raises(ValueError, match=r"(?s)holds 'eel', and.*of zeros"):
        mk.read_predictions(file, task="multiclass", probability="p_*", classes=classes)


def in_parts(name, first, second):
    rows = [f"{at % 2},0.{at % 2}{at},{first}" for at in range(300)]
    rows += [
        f"{label},{score},{second}" for label, score in [(1, 0.9), (0, 0.6), (1, 0.4), (0, 0.1)]
    ]
    return "\n".join([f"truth,score,{name}", *rows])


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("stage", "Training", "Test"),
        ("is_test", 0, 1),
        ("Model", "forest", "tree"),
        ("split", 0, 1),
        ("clf", "forest", "tree"),
        ("model_type", "forest", "tree"),
        ("sample", "in-sample", "out-of-sample"),
        ("stage", "train", "oot"),
    ],
)
def test_parts_and_models_are_never_pooled_unasked(name, first, second):
    text = in_parts(name, first, second)
    with pytest.raises(ValueError, match=f"--where {name}={second}"):
        read(text)
    for where in (f"{name}={second}".lower(), {name: second}):
        assert mk.auroc(*read(text, where=where)) == 0.75
        assert read(text, where=where).notes == (f"Skipped 300 rows with '{name}={first}'.",)
    for asked in ({"by": name}, {"where": f"{name}=*"}, {"where": {name: [first, second]}}):
        assert len(read(text, **asked).y_true) == 304


@pytest.mark.parametrize(
    ("where", "message"),
    [("split", "a column and a value"), ("set=test", "no column 'set'"), ("split=x", "no row has")],
)
def test_a_bad_where_is_explained(where, message):
    with pytest.raises(ValueError, match=message):
        read(in_parts("split", "train", "test"), where=where)


def test_where_applies_to_a_joined_file():
    labels = io.BytesIO(b"id,label\n1,1\n2,0\n")
    text = "id,model,score\n1,a,0.9\n2,a,0.1\n1,b,0.2\n2,b,0.7\n"
    assert mk.auroc(*read(text, labels=labels, on="id", where="model=b")) == 0


def test_a_patients_visits_are_not_models():
    rows = [f"{at // 3},{at % 3},{at % 2},0.{at}" for at in range(60)]
    assert len(set(read("\n".join(["patient_id,visit,label,score", *rows])).subjects)) == 20


@pytest.mark.parametrize(
    "more", ["cat dog,cat dog,continuous\nclass,meta,meta\n", "---,---,---\n", "```\n"]
)
def test_a_row_that_is_no_case_is_skipped_with_a_note(more):
    data = read(f"label,pred,size\n{more}cat,cat,1\ndog,cat,2\n", task="multiclass")
    assert data.y_true.tolist() == ["cat", "dog"] and "Skipped" in data.notes[0]


def test_a_row_of_types_stops_the_run():
    with pytest.raises(ValueError, match="line 2 has words"):
        read("label,pred,size\ntext,text,number\n" + "cat,dog,1\n" * 8, task="multiclass")


def test_wekas_distribution_is_a_column_for_each_class():
    text = "inst#,actual,predicted,error,distribution,\n1,1:no,1:no,,*0.7,0.3\n"
    text += "2,2:yes,2:yes,,0.2,*0.8\n"
    with pytest.raises(ValueError, match="--probability p_1:no --probability p_2:yes"):
        read(text)
    assert read(text, probability="p_*", positive="2:yes").y_score.tolist() == [0.3, 0.8]


def test_a_table_split_into_columns_and_data_is_read():
    text = pd.DataFrame({"label": [1, 0], "score": [0.7, 0.2]}).to_json(orient="split")
    assert read(text).y_score.tolist() == [0.7, 0.2]


@pytest.mark.parametrize("task", ["binary", "labels", "multiclass", "regression"])
@pytest.mark.parametrize("name", ["fold", "cv_fold", "Resample"])
def test_a_files_folds_are_not_pooled(name, task):
    rng = np.random.default_rng(0)
    truth, folds = np.arange(200) % 2, rng.permutation(200) % 5
    scores = {each: truth + rng.normal(size=200) + 3 * folds for each in "ab"}
    given = {k: v if task in ("binary", "regression") else (v > 6) * 1 for k, v in scores.items()}
    table = pd.DataFrame({"truth": truth, name: [f"Fold{n}" for n in folds], **given})
    options = {"truth": "truth", "score": ["a", "b"], "task": task}
    report = mk.report(read(table.to_csv(index=False), **options))
    assert "corrected t" in str(report.numbers["comparisons"])
    if task == "binary":
        by_fold = [roc_auc_score(truth[folds == n], scores["a"][folds == n]) for n in range(5)]
        pooled = mk.report(read(table.to_csv(index=False), where=f"{name}=*", **options))
        areas = [each.numbers["models"][0]["auroc"]["estimate"] for each in (report, pooled)]
        assert areas == pytest.approx([np.mean(by_fold), roc_auc_score(truth, scores["a"])])
