import json
import os
import sys
from pathlib import Path

import pytest

from mlevalkit import __version__
from mlevalkit_teach.cli import main
from mlevalkit_teach.cli import report as command

FILE = "March\nlabel,score\n1,0.9\n0,0.6\n1,0.6\n0,0.1\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"in.csv": FILE, "bad.csv": FILE + "1,x\n", "old.html": "old"}.items():
        Path(name).write_text(text, encoding="utf-8")


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def test_json_is_alone_on_stdout_and_the_rest_is_on_stderr(capsys, monkeypatch):
    monkeypatch.setattr(command, "LARGE_ROWS", 4)
    before = contents()
    assert main(["report", "in.csv", "--json"]) == 0
    out, err = capsys.readouterr()
    numbers = json.loads(out)
    keys = ["format_version", "n", "positives", "auroc", "average_precision"]
    assert [numbers[key] for key in keys] == pytest.approx([1, 4, 2, 7 / 8, 5 / 6])
    assert numbers["mlevalkit_version"] == __version__
    assert "Measuring" in err
    assert "Skipped 1 line" in err
    assert contents() == before


def test_by_default_a_page_is_written_and_the_findings_are_printed(capsys):
    assert main(["report", "in.csv"]) == 0
    assert "too few positives" in capsys.readouterr().out
    assert "Skipped 1 line" in Path("in-report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("bad.csv -o old.html", "bad.csv: line 7, column 'score'"),
        ("missing.csv", "missing.csv: No such file"),
        ("in.csv -o ./in.csv", "predictions itself"),
        ("in.csv -o bad.csv", "must end in .html"),
        ("in.csv -o nowhere/a.html", "no folder"),
        ("in.csv --score risk", "'label', 'score'"),
        ("in.csv --score label", "both the truth and a score"),
        ("in.csv --cost-fn -1", "0 or more"),
        ("in.csv --threshold nan", "finite"),
    ],
)
def test_an_error_is_a_line_or_two_and_changes_nothing(arguments, expected, capsys, monkeypatch):
    monkeypatch.setattr(command, "LARGE_ROWS", 1)
    before = contents()
    assert main(["report", *arguments.split()]) == 1
    out, err = capsys.readouterr()
    assert expected in err
    assert (out, len(err.splitlines()) <= 2, contents()) == ("", True, before)


@pytest.mark.skipif(sys.platform == "win32", reason="links need special rights")
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_the_input_is_safe_under_another_name(link):
    link("in.csv", "link.html")
    assert main(["report", "in.csv", "-o", "link.html"]) == 1
    assert Path("link.html").read_text(encoding="utf-8") == FILE


def test_a_full_disk_leaves_the_older_report_whole(monkeypatch, capsys):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    before = contents()
    monkeypatch.setattr(os, "fsync", fail)
    assert main(["report", "in.csv", "-o", "old.html"]) == 1
    assert capsys.readouterr().err == "mlevalkit report: old.html: No space left on device.\n"
    assert contents() == before


def test_the_terminal_and_the_json_name_the_columns_and_the_labels_are_safe(capsys):
    Path("mine.csv").write_text("id,risk\n2,0.2\n1,0.9\n", encoding="utf-8")
    Path("truth.json").write_text('[{"id": 1, "y": 1}, {"id": 2, "y": 0}]', encoding="utf-8")
    arguments = ["report", "mine.csv", "--labels", "truth.json", "--on", "id"]
    assert main(arguments) == 0
    assert "Truth: “y”, where “1” is positive. Predictions: “risk”." in capsys.readouterr().out
    assert main([*arguments, "--json"]) == 0
    columns = {"truth": "y", "predictions": ["risk"], "labels": "truth.json", "on": "id"}
    assert json.loads(capsys.readouterr().out)["columns"] == columns
    assert main([*arguments, "-o", "truth.json"]) == 1
