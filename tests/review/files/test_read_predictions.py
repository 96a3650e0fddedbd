"""Files as people save them give the clean file's result, and doubt is an error."""

import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlevalkit as mk
from mlevalkit_review.files import cells
from tools.data import prepare_example

LABELS, SCORES = [1, 0, 1, 0], [0.913, 0.07, 0.5, 0.625]
CLEAN = "label,score\n1,0.913\n0,0.07\n1,0.5\n0,0.625\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def read(content, **options):
    content = content.encode() if isinstance(content, str) else content
    return mk.read_predictions(io.BytesIO(content), **options)


def with_labels(*labels):
    return "label,score\n" + "".join(f"{a},{b}\n" for a, b in zip(labels, SCORES, strict=True))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
            sheet.cell(sheet.max_row, 2).number_format = "0.0%"
    book.save(file := io.BytesIO())
    return file.getvalue()


def edited(book, old, new):
    with (
        zipfile.ZipFile(io.BytesIO(book)) as source,
        zipfile.ZipFile(copy := io.BytesIO(), "w") as to,
    ):
        assert any(old in source.read(name) for name in source.namelist())
        for name in source.namelist():
            to.writestr(name, source.read(name).replace(old, new))
    return copy.getvalue()


ROWS = [["label", "score"], *zip(LABELS, SCORES, strict=True)]
FORMULA = workbook(a=[*ROWS[:3], [1, "=1/2"], ROWS[4]])
SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": EUROPEAN,
    "quoted decimal commas": 'label,score\n1,"0,913"\n0,"0,07"\n1,"0,5"\n0,"0,625"',
    "percent": "label;score\n1;91,3 %\n0;7%\n1;50\xa0%\n0;62,5%",
    "exponents": "label,score\n1.0,9.13E-1\n0.0,7e-2\n1.0,.5\n0.0,+0.625",
    **{name: CLEAN.encode(name) for name in ["utf-8-sig", "utf-16", "utf-32"]},
    "windows": ("Résumé €\r\n" + EUROPEAN.replace("\n", "\r\n")).encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "title": "Results, by model, for March\nTarget,churn\n,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n , \n"),
    "spaces": CLEAN.replace(",", " ,  ").replace("label", '" LABEL" '),
    "hint": "sep=;\n" + EUROPEAN,
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "pandas": pd.DataFrame({"y_true": LABELS, "Y Score": SCORES}).to_csv(),
    "write.table": '"actual" "prob"\n"7" 1 0.913\n"2" 0 0.07\n"3" 1 0.5\n"9" 0 0.625\n',
    "write.table with commas": "actual,prob\n7,1,0.913\n2,0,0.07\n3,1,0.5\n9,0,0.625\n",
    "yes and no": with_labels("Yes", " no", "YES ", "No"),
    "true and false": with_labels("TRUE", "FALSE", "true", "False"),
    "signs": with_labels("+1", "-1", "1", "−1"),
    "blank names": "\n".join([",,label,score,,", *(f"a,b,{r},c,d" for r in CLEAN.split()[1:])]),
    "json lines": pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_json(orient="records", lines=True),
    "json list": pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_json(orient="records", indent=1),
    "excel": workbook(notes=[["Read me"]], data=[["Title"], [], *ROWS]),
    "excel booleans": workbook(a=[ROWS[0], *[(bool(a), b) for a, b in ROWS[1:]]]),
    "excel formula": edited(edited(FORMULA, b"<v />", b""), b"</f>", b"</f><v>0.5</v>"),
    "excel of a false size": edited(workbook(a=ROWS), b"A1:B5", b"A1:B3"),
}


@pytest.mark.parametrize("name", SAME)
def test_each_way_of_saving_gives_the_clean_result(name):
    truth, scores = read(SAME[name])
    assert (truth.tolist(), scores.tolist()) == (LABELS, SCORES)


@given(
    scores=st.lists(st.floats(allow_nan=False), min_size=1, max_size=8),
    separator=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
)
def test_any_numbers_are_read_exactly_or_refused_as_ambiguous(scores, separator, decimal):
    table = pd.DataFrame({"label": 1, "score": [0.5, *scores]})
    assert read(table.to_csv(sep=separator, decimal=decimal)).y_score.tolist() == [0.5, *scores]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("label,score\n\n", "no rows under it"),
        ("1,0.5\n0,0.2\n", "no header"),
        (CLEAN.encode("utf-16-be"), "not text.*CSV UTF-8"),
        (CLEAN.encode("utf-16-le"), "not text.*byte-order mark"),
        (bytes(range(256)), "not text|binary data"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "damaged, locked"),
        (workbook(a=ROWS)[:500], "damaged"),
        (CLEAN + "1,\n0,\n", "line 6, column 'score': the cell is empty, like 1 more"),
        (CLEAN + ",0.4\n", "line 6, column 'label': the cell is empty"),
        (CLEAN + "1,NaN\n", "line 6, column 'score': 'NaN' is not a number"),
        (CLEAN + "1,1_0\n", "'1_0' is not a number"),
        (CLEAN + "NA,0.4\n", "line 6, column 'label': 'NA' stands for a missing"),
        (CLEAN + "2,0.4\n", "line 6, column 'label': '2' is a third label"),
        (CLEAN + "-1,0.4\n", "'-1' is a third label"),
        (CLEAN + "1,40%\n", "line 6.* is a percentage, unlike"),
        (CLEAN + '1,"0,4"\n', "line 6.*decimal mark"),
        (CLEAN + '1,"1,000"\n', "line 6.*--decimal"),
        ("label;score\n1;1,234\n0;12\n", "line 2.*--decimal"),
        ("label;score\n1;1.234\n0;12\n", "line 2.*--decimal"),
        (CLEAN + "1,0,4\n", "line 6 has 3 cells"),
        (CLEAN.replace(".", ","), "line 2 has 3 cells"),
        (CLEAN + "1\n", "line 6 has 1 cell.*column 'score'"),
        (CLEAN + '1,"0.4\n0,0.3\n', "line 6.*is not a number"),
        ("label,score,\n1,0,5,\n", "line 2 has 4 cells"),
        (",,sick,risk\n1,a,0,0.2\n2,b,1,0.4\n", "columns are 'sick', 'risk'"),
        ("@relation run\n@attribute label {no,yes}\n@data\nyes\n", "ARFF"),
        ('{"label": 1, "score": 0.9}\n{"label": 0', "line 2 is not valid JSON"),
        ('{"label": 1, "score": 0.9}\n\n{"label": 0}', "line 3, column 'score'.*absent"),
        ('{"label": {"0": 1}, "score": {"0": 0.9}}', "only one JSON object"),
        ('label,score,note\n1,0.9,"two\nlines"\n\n0,x,\n', "line 5, column 'score'"),
        ("id,label,score\na,1,0.9\nb,0,0.1\nTotal,1,1.0\n", "line 4 starts with 'Total'"),
        (CLEAN + CLEAN, "line 6.*header is repeated"),
        ("1,0.3\n" + CLEAN, "line 1 looks like a case"),
        ("label,score,score\n1,2,3\n", "columns 2 and 3 have the same name"),
        ("label,score,prob\n1,2,3\n", "'score', 'prob' could.*--score"),
        ("True Label,My Score\n1,0.5\n0,0.2\n", "columns are 'True Label', 'My Score'"),
        ("sick,risk\n1,2\n", "columns are 'sick', 'risk'.*--truth"),
        (with_labels("spam", "ham", "ham", "ham"), "'ham', 'spam'.*--positive"),
        ("label,pred\nyes,no\n", "--task labels"),
        (FORMULA, "line 4, column 'score'.*formula with no saved value"),
        (workbook(a=ROWS, b=ROWS), "'a', 'b'.*--sheet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(content, message):
    with pytest.raises(ValueError, match="(?s)" + message) as caught:
        read(content)
    assert len(str(caught.value).splitlines()) <= 2


def test_what_was_skipped_is_noted():
    assert read(CLEAN).notes == ()
    assert read("March\n" + CLEAN + "\n\n").notes == (
        "Skipped 1 line above the header, from 'March'.",
        "Skipped 2 empty rows, starting at line 7.",
    )


def test_none_can_be_a_class_and_any_label_can_be_positive():
    found = read(with_labels("Severe", "None", "severe", "NONE"), positive="SEVERE")
    assert (found.y_true.tolist(), found.classes) == (LABELS, ("Severe", "None"))
    assert "read as a class" in found.notes[1]
    assert read(CLEAN, positive=0).y_true.tolist() == [0, 1, 0, 1]
    with pytest.raises(ValueError, match="no label is 'sick'"):
        read(CLEAN, positive="sick")


def test_options_settle_doubt():
    unclear = "actual;pred\n1,234;2\n"
    assert read(unclear, task="regression", decimal=",").y_true.tolist() == [1.234]
    assert read(unclear, task="regression", decimal=".").y_true.tolist() == [1234]
    grouped = read("actual;pred\n1.234,5;1 000\n2.000;7\n", task="regression")
    assert [column.tolist() for column in grouped] == [[1234.5, 2000], [1000, 7]]
    assert len(read(workbook(a=ROWS, b=ROWS[:3]), sheet="B").y_true) == 2


def test_many_classes_and_subgroups_get_one_spelling():
    found = read("actual,pred,g\nCat,CAT,a\nCat,dog ,A\ndog,eel,\n", task="multiclass", by="G")
    assert found.y_pred.tolist() == ["Cat", "dog", "eel"]
    assert found.groups.tolist() == ["a", "a", None]


@pytest.mark.parametrize(("limit", "value"), [("bytes", 100), ("rows", 10)])
def test_too_much_is_refused_before_any_cell_is_read(limit, value, tmp_path, monkeypatch):
    monkeypatch.setitem(cells.LIMITS, limit, value)
    (file := tmp_path / "big.csv").write_text("label,score\n" + "bad\n" * 999, encoding="utf-8")
    with pytest.raises(ValueError, match=r"big\.csv: .*the limit"):
        mk.read_predictions(file)


def test_the_example_file_is_what_its_script_writes():
    found, table = mk.read_predictions(mk.datasets.example_file()), prepare_example.example()
    assert np.array_equal(found.y_score, table["score"])
    assert mk.auroc(*found) == mk.auroc(table["actual"], table["score"], positive="yes")


@pytest.mark.parametrize(
    "text",
    ['"Great" movie', '"never closed', '5" disk', '"Ship to:\n12, Main St, Leeds"', "x y" * 10**6],
    ids=range(5),
)
@pytest.mark.parametrize("separator", ",\t")
def test_text_in_an_unused_column_never_stops_a_run(text, separator):
    rows = [["label", "text", "score"], ["1", text, "0.9"], ["0", "b", "0.2"], ["0", text, "0.1"]]
    found = read("\n".join(map(separator.join, rows)))
    assert found.y_score.tolist() == [0.9, 0.2, 0.1]


def test_rows_that_are_joined_or_blank_are_noted():
    assert "join lines 2 to 3" in read('label,score,note\n1,0.9,"\n0,0.1,"\n0,0.2,\n').notes[0]
    for row in (["#N/A", "#N/A"], ["=A2", "=B2"]):
        (note,) = read(workbook(a=[*ROWS[:2], row, *ROWS[2:]])).notes
        assert "at line 3" in note
        assert "an error, or a formula" in note


def test_a_wide_file_is_read_and_one_past_a_limit_is_refused():
    def wide(columns):
        return "".join(f"{row},{'x,' * columns}\n" for row in CLEAN.split())

    assert read(wide(20_000)).y_score.tolist() == SCORES
    with pytest.raises(ValueError, match="50,000 columns, the limit"):
        read(wide(50_000))
    with pytest.raises(ValueError, match="characters in line 1, the limit"):
        read("0.25," * 500_000)


def test_an_open_document_sheet_is_read():
    def row(values):
        cells = [
            f'"string"><text:p>{v}</text:p>'
            if isinstance(v, str)
            else f'"float" office:value="{v}">'
            for v in values
        ]
        inner = "".join(
            f"<table:table-cell office:value-type={c}</table:table-cell>" for c in cells
        )
        return f"<table:table-row>{inner}</table:table-row>"

    with zipfile.ZipFile(file := io.BytesIO(), "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<table:table table:name="a">{"".join(map(row, ROWS))}</table:table>'
        book.writestr("content.xml", f"<office:spreadsheet>{table}</office:spreadsheet>")
    assert read(file.getvalue()).y_score.tolist() == SCORES


AMOUNTS = pd.DataFrame(
    np.random.default_rng(0).normal(100, 15, (40, 2)), columns=["actual", "pred"]
)


@pytest.mark.parametrize("label", ["", "Summe", "合計"])
@pytest.mark.parametrize("how", ["sum", "mean"])
@pytest.mark.parametrize("line", [2, 42])
def test_a_row_of_sums_or_means_is_refused_by_its_line(label, how, line):
    rows = AMOUNTS.round(2).to_csv().split()
    rows.insert(line - 1, ",".join([label, *(f"{v:.2f}" for v in AMOUNTS.agg(how))]))
    with pytest.raises(ValueError, match=f"line {line}, .* is the {how} of the rows"):
        read("\n".join(rows), task="regression")


def test_ordinary_amounts_are_not_taken_for_totals():
    rng = np.random.default_rng(0)
    for rows in [4, 8, 30] * 50:
        truth = rng.choice([rng.poisson(2, rows), rng.normal(size=rows), rng.lognormal(size=rows)])
        table = pd.DataFrame({"actual": truth, "pred": truth + rng.normal(0, 0.3, rows)})
        assert len(read(table.round(2).to_csv(), task="regression").y_true) == rows


def test_a_point_is_in_doubt_beside_a_decimal_comma():
    text = "actual\tpredicted\n1.234\t1.100,5\n950\t900,25\n2.500\t2.400,75\n"
    with pytest.raises(ValueError, match=r"line 2.*decimal or a number of thousands"):
        read(text, task="regression")
    assert read(text, task="regression", decimal=",").y_true.tolist() == [1234, 950, 2500]


def test_merged_spellings_are_named_and_can_be_kept_apart():
    text = "label,pred\nA,a\na,A\nB,b\nb,B\n"
    assert "'A = a', 'B = b'" in read(text, task="multiclass", keep_case=False).notes[0]
    for unclear in (text, "label,pred\nPolish,polish\npolish,Polish\n"):
        with pytest.raises(ValueError, match=r"(?s)one class or several.*--keep-case"):
            read(unclear, task="multiclass")
    for clear in ("label,pred\nA,a\nB,b\n", "label,pred\nCat,cat\ncat,cat\ndog,dog\n"):
        assert np.array_equal(*read(clear, task="multiclass"))
    truth, predicted = read(text, task="multiclass", keep_case=True)
    assert not (truth == predicted).any()
    assert read(with_labels(*"AaAa"), positive="A", keep_case=True).y_true.tolist() == LABELS


def test_wekas_question_mark_is_a_missing_label():
    text = "actual,predicted\n1:yes,1:yes\n2:no,2:no\n1:yes,1:yes\n" + "1:?,1:yes\n" * 3
    with pytest.raises(ValueError, match=r"line 5.*missing label"):
        read(text, task="labels", positive="1:yes")
