"""What tools write: class probabilities, the winner's confidence, and truth in a second file."""

import io
import json

import numpy as np
import pytest

import mlevalkit as mk

TRUTH = [1] * 6 + [0] * 6
PREDICTED = [1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 1]
SURE = [0.9, 0.8, 0.7, 0.85, 0.65, 0.55, 0.95, 0.75, 0.88, 0.6, 0.72, 0.52]
THREE = "0.7,0.2,0.1", "0.1,0.6,0.3", "0.2,0.2,0.6"


def read(text, labels=None, **options):
    labels = labels and io.BytesIO(labels.encode())
    return mk.read_predictions(io.BytesIO(text.encode()), labels=labels, **options)


def table(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


@pytest.mark.parametrize(
    ("header", "spelling", "options", "fix"),
    [
        ("outcome,prediction_label,prediction_score", [0, 1], {}, {}),
        ("outcome,prediction_label,prediction_score", [0, 1], {"score": "prediction_score"}, {}),
        ("churned,Label,Score", [0, 1], {}, {"truth": "churned"}),
        ("gold,label,score", ["LABEL_0", "LABEL_1"], {"truth": "gold"}, {}),
        ("gold,label,score", ["NEGATIVE", "POSITIVE"], {"truth": "gold"}, {}),
        ("actual,predicted,prediction", ["no", "yes"], {}, {}),
    ],
)
def test_the_winners_confidence_is_refused_and_then_read(header, spelling, options, fix):
    text, label = table(header, TRUTH, [spelling[p] for p in PREDICTED], SURE), header.split(",")[1]
    with pytest.raises(ValueError, match=f"--confidence-in {label} "):
        read(text, **options)
    numbers = mk.report(read(text, confidence_in=label, **options, **fix)).numbers
    assert numbers["auroc"] == pytest.approx(35 / 36)
    assert numbers["models"][0]["matrix"]["accuracy"]["estimate"] == pytest.approx(10 / 12)
    assert numbers["columns"]["confidence_in"] == label


def test_the_winners_confidence_is_seen_when_the_truth_is_in_another_file():
    files = table("label,score", PREDICTED, SURE), table("label", TRUTH)
    with pytest.raises(ValueError, match="--confidence-in label"):
        read(*files)
    assert mk.auroc(*read(*files, confidence_in="label")) == pytest.approx(35 / 36)


def test_high_scores_can_still_be_the_positive_classs():
    assert "never below 0.5" in read(table("label,score", TRUTH, SURE)).notes[0]
    at_07 = [int(score >= 0.7) for score in SURE]
    assert read(table("label,pred,score", TRUTH, at_07, SURE)).y_score.tolist() == SURE
    text = table("label,pred,score", TRUTH, PREDICTED, SURE)
    assert read(text, probability="score").y_score.tolist() == SURE


def test_an_even_chance_keeps_the_predicted_label():
    found = read("y,pred,score\n1,1,0.5\n0,0,0.5\n", confidence_in="pred")
    assert (found.y_score >= 0.5).tolist() == [True, False]


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        ("p_a,p_b,p_c", [0, 1, 2]),
        ("p0,p1,p2", ["cat", "dog", "eel"]),
        ("p2,p0,p1", [2, 0, 1]),
        (".pred_eel,.pred_cat,.pred_cow", ["eel", "cat", "cow"]),
        ("prediction_Iris-c,prediction_Iris-a,prediction_Iris-b", ["Iris-c", "Iris-a", "Iris-b"]),
        ("prob_new.york,prob_leeds,prob_rome", ["New York", "Leeds", "Rome"]),
        ("confidence(z),confidence(y),confidence(x)", "zyx"),
        ("dog,cat,eel", ["dog", "cat", "eel"]),
    ],
)
def test_class_probabilities_are_refused_as_scores_and_matched_to_their_classes(names, labels):
    text, columns = table(f"target,{names}", labels, THREE), names.split(",")
    for score in (None, columns, columns[0]):
        with pytest.raises(ValueError, match=r"(?s)probability for each class.*--probability"):
            read(text, task="multiclass", score=score)
    found = read(text, task="multiclass", probability=columns)
    assert found.y_pred.tolist() == found.y_true.tolist() == list(found.class_order)


@pytest.mark.parametrize(
    "text",
    [
        "label,predict,p0,p1\n1,1,0.1,0.9\n0,0,0.8,0.2",
        "truth,.pred_class,.pred_yes,.pred_no\nyes,yes,0.9,0.1\nno,no,0.2,0.8",
        "truth,.pred_class,.pred_yes,.pred_no\n1,1,0.9,0.1\n0,0,0.2,0.8",
    ],
)
def test_of_two_classes_the_positive_ones_column_is_the_score(text):
    with pytest.raises(ValueError, match="--probability"):
        read(text)
    for given in (text.split()[0].split(",")[2:], "p*" if "p0" in text else ".pred_*"):
        assert read(text, probability=given).y_score.tolist() == [0.9, 0.2]


def test_classes_are_not_guessed_where_the_names_fit_only_in_part():
    text, options = (
        table("y,p0,p1,p2", [1, 2, 3], THREE),
        {"task": "multiclass", "probability": "p*"},
    )
    with pytest.raises(ValueError, match="--classes"):
        read(text, **options)
    assert read(text, classes=[1, 2, 3], **options).y_pred.tolist() == [1, 2, 3]


def test_rows_must_add_up_to_one_but_for_rounding():
    text, options = "y,p0,p1,p2\n0,0.33,0.33,0.33\n", {"task": "multiclass", "probability": "p*"}
    assert "scaled" in read(text, **options).notes[0]
    with pytest.raises(ValueError, match=r"line 3: the probabilities add up to 1\.5"):
        read(text + "1,0.5,0.5,0.5", **options)
    with pytest.raises(ValueError, match="line 3, column 'p0': '50' is not a probability"):
        read(text + "1,50,25,25", **options)


def test_a_pipelines_ranked_labels_become_a_column_each():
    rows = [("b", {"b": 0.8, "a": 0.2}), ("a", {"a": 0.7, "b": 0.3})]
    lines = [{"y": y, "out": [{"label": k, "score": v} for k, v in p.items()]} for y, p in rows]
    found = read("\n".join(map(json.dumps, lines)), probability="out.*", positive="b")
    assert found.y_score.tolist() == [0.8, 0.3]


def test_likely_scores_that_were_left_out_are_named():
    text = table("label,score,forest,age,prob_svm", TRUTH, SURE, SURE, range(12), range(12))
    assert "predictions: 'forest', 'prob_svm'." in read(text).notes[-1]


SUBMISSION, LABELS = (
    "id,sick\n4,0.6\n3,0.7\n2,0.2\n1,0.9\n",
    "id,sick,g\n1,1,a\n2,0,b\n3,0,c\n4,1,d\n",
)


def test_two_files_are_joined_on_an_id_or_line_by_line():
    found = read(SUBMISSION, LABELS, on="id", truth="sick", by="g")
    assert (mk.auroc(*found), found.groups.tolist()) == (0.75, list("dcba"))
    assert mk.auroc(*read("risk\n0,9\n0,2\n0,7\n0,6\n", "sick\nTrue\nFalse\nFalse\nTrue\n")) == 0.75


@pytest.mark.parametrize(
    ("predictions", "labels", "options", "message"),
    [
        (SUBMISSION + "9,0.5", LABELS + "7,1,a", {"on": "id"}, "'9', and 1 id only in .*: '7'"),
        (SUBMISSION, LABELS + "2.0,1,a", {"on": "id"}, "labels: line 6.*'2' is on line 3 too"),
        (SUBMISSION, LABELS.replace("2,0", "2,"), {"on": "id"}, "labels: line 3.*empty"),
        (SUBMISSION, LABELS, {"score": "sick"}, "--on id"),
        ("score\n0.2\n", LABELS, {}, "1 row under its header.* has 4"),
        ("0.2\n0.4\n", "sick\n0\n1\n", {}, "no header"),
        (SUBMISSION, None, {"on": "id"}, "--labels"),
    ],
)
def test_files_that_do_not_match_are_refused(predictions, labels, options, message):
    with pytest.raises(ValueError, match=message):
        read(predictions, labels, truth="sick", **options)


@pytest.mark.parametrize(
    "dates",
    [
        ["2024-02-01", "2024-02-13"],
        ["01/02/2024", "13/02/2024"],
        ["02/01/2024", "02/13/2024"],
        ["01.02.2024", "13.02.2024"],
        ["1 Feb 2024", "13 Feb 2024"],
        ["2024-02-01T01:00+01:00", "2024-02-13T00:00Z"],
    ],
)
def test_dates_are_read_where_they_have_one_meaning(dates):
    found = read(table("y,score,day", [0, 1], [0.1, 0.9], dates), time="day")
    assert np.array_equal(found.times, np.array(["2024-02-01", "2024-02-13"], "datetime64[D]"))


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        (["01/02/2024", "03/02/2024"], "line 2.*day or the month first"),
        (["2024-02-01", "2024-02-30"], "line 3.*not a date"),
        (["March", "April"], "line 2.*not a date or a number"),
    ],
)
def test_a_doubtful_date_is_refused(dates, message):
    with pytest.raises(ValueError, match=message):
        read(table("y,score,day", [0, 1], [0.1, 0.9], dates), time="day")
