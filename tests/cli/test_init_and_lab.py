import os
from pathlib import Path

import pytest

from mlevalkit.cli import lab, main
from mlevalkit.course.workspace import FIRST_LESSON

ROOT = Path(__file__).parents[2]


def test_init_adds_what_is_missing_and_keeps_what_is_edited(tmp_path, capsys):
    folder = tmp_path / "mes leçons"
    assert main(["init", str(folder)]) == 0
    assert not (folder / "solutions").exists()
    edited, deleted = sorted((folder / "exercises").iterdir())[:2]
    edited.write_text("my work")
    deleted.unlink()
    assert main(["init", str(folder), "--solutions"]) == 0
    assert edited.read_text() == "my work"
    assert deleted.read_bytes() == (ROOT / "exercises" / deleted.name).read_bytes()
    assert (folder / "solutions" / deleted.name).exists()
    assert "Kept your version of 1 file" in capsys.readouterr().out


def test_init_refuses_a_file_and_unknown_flags(tmp_path, capsys):
    (tmp_path / "notes").write_text("mine")
    assert main(["init", str(tmp_path / "notes")]) == 1
    assert "is a file" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        main(["init", str(tmp_path), "--port=1"])


def test_lab_copies_the_course_and_hands_flags_on(tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(os, "execv", lambda python, command: None)
    monkeypatch.setattr(lab.subprocess, "call", started.append)
    monkeypatch.setattr(os, "geteuid", lambda: 0, raising=False)
    main(["lab", str(tmp_path), "--port", "9000", "--no-browser"])
    assert (tmp_path / FIRST_LESSON).exists()
    assert started[0][2:] == [
        "jupyterlab",
        *["--port", "9000", "--no-browser"],
        f"--ServerApp.root_dir={tmp_path.resolve()}",
        f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
        "--allow-root",
    ]
    assert lab.jupyterlab_command(tmp_path, "x", ["--allow-root"]).count("--allow-root") == 1
