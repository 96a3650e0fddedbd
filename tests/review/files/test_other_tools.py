"""Files in the shapes that other tools save, which are easy to misread."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mlevalkit as mk

HERE = Path(__file__).parent


def finding_ids(result):
    return [finding.id for finding in result.findings]


def test_a_tuning_grid_repeats_its_cases():
    options = {"truth": "obs", "score": "Yes"}
    result = mk.report(mk.read_predictions(HERE / "tuning_grid.csv", **options))
    assert result.findings[0].id == "repeated_cases"
    assert "'rowIndex' has only 60 different values in 180 rows" in result.findings[0].evidence
    assert "'cp' tells those rows apart" in result.findings[0].evidence
    apart = mk.report(mk.read_predictions(HERE / "tuning_grid.csv", by="cp", **options))
    areas = [group["models"][0]["auroc"]["estimate"] for group in apart.numbers["subgroups"]]
    assert areas == pytest.approx([0.988, 0.830, 0.5], abs=0.001)
    known = mk.read_predictions(HERE / "tuning_grid.csv", subject="rowIndex", **options)
    assert "repeated_cases" not in finding_ids(mk.report(known))


@pytest.mark.parametrize(
    ("name", "values", "repeats"),
    [
        ("id", 20, True),
        ("patientId", 20, True),
        (".row", 20, True),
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
    assert bool(data.repeats) == repeats
    indexed = table.set_index(name)
    assert ("repeated_cases" in finding_ids(mk.report(indexed.label, indexed.score))) == repeats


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
    with pytest.raises(ValueError, match=r"(?s)holds 'eel', but none.*column of zeros"):
        mk.read_predictions(file, task="multiclass", probability="p_*", classes=classes)
