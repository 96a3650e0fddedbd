import subprocess
import sys

import pytest

import mlevalkit as mk
from mlevalkit_teach.cli import main


def test_the_module_gives_its_version_without_loading_anything_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "mlevalkit", "--version"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout == f"mlevalkit {mk.__version__}\n"
    assert not any(name in done.stderr for name in ("pandas", "nbclient", "matplotlib"))


def test_no_command_lists_the_commands(capsys):
    assert main([]) == 0
    assert "Grade a folder" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("grade", "required: folder"),
        ("grede x", "invalid choice"),
        ("grade missing", "missing is not a folder"),
        ("grade empty", "holds no files"),
        ("grade . -o marks.xlsx", "must end in .csv"),
        ("grade . -o mine.csv", "not a table of marks"),
        ("grade . --key mine.csv", "not an answer key"),
        ("grade . --key missing.json", "missing.json: No such file"),
        ("grade . --lesson 77", "Lesson 77 has no exercises"),
        ("grade . --student-pattern (", "not a regular expression"),
        ("grade . --jobs 0", "--jobs must"),
        ("grade . --timeout nan", "--timeout must"),
        ("grade . --memory 2", "--memory is in MB"),
        ("mark mine.csv", "mine-store.sqlite is missing"),
        ("exam mine.csv -o new", "not valid TOML"),
        ("gradescope mine.csv", "not an answer key"),
        ("issue missing.ipynb --students mine.csv -o new", "missing.ipynb: No such file"),
        ("issue mine.csv --students mine.csv -o new", "not a Jupyter notebook"),
    ],
)
def test_a_users_error_is_a_line_or_two_and_changes_nothing(
    command, expected, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    (tmp_path / "mine.csv").write_text("name\nstudent_01\n", encoding="utf-8")
    with pytest.raises(SystemExit) as stop:
        sys.exit(main(command.split()))
    error = capsys.readouterr().err
    assert stop.value.code != 0
    assert expected in error
    assert len(error.splitlines()) <= 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["empty", "mine.csv"]
    assert (tmp_path / "mine.csv").read_text(encoding="utf-8") == "name\nstudent_01\n"
