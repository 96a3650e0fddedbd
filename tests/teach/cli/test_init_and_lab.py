import json
import os
import shutil
from pathlib import Path

import pytest

from mlevalkit_course.material import FIRST_LESSON
from mlevalkit_course.notebooks import workspace
from mlevalkit_teach.cli import lab, main

ROOT = Path(__file__).parents[3]


def cells_of(path):
    return json.loads(path.read_bytes())["cells"]


def run_and_save(path, last_cell=""):
    """As JupyterLab does it: Shift+Enter in the last cell adds an empty one."""
    notebook = json.loads(path.read_bytes())
    notebook["cells"].append({"cell_type": "code", "source": last_cell})
    for cell in notebook["cells"]:
        cell |= {"source": "".join(cell["source"]), "execution_count": 1, "outputs": [{}]}
    path.write_text(json.dumps(notebook), encoding="utf-8")


def test_init_adds_what_is_missing_and_keeps_what_is_edited(tmp_path, capsys):
    folder = tmp_path / "mes leçons"
    assert main(["init", str(folder)]) == 0
    assert not (folder / "solutions").exists()
    edited, deleted = sorted((folder / "exercises").iterdir())[:2]
    edited.write_text("my work")
    deleted.unlink()
    assert main(["init", str(folder), "--solutions"]) == 0
    assert edited.read_text() == "my work"
    assert cells_of(deleted) == cells_of(ROOT / "exercises" / deleted.name)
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


def test_a_learners_lessons_hold_no_outputs(tmp_path):
    main(["init", str(tmp_path)])
    assert any(cell.get("outputs") for cell in cells_of(ROOT / FIRST_LESSON))
    for lesson in tmp_path.glob("notebooks/*"):
        assert not any(cell.get("outputs") for cell in cells_of(lesson))


def test_a_fix_reaches_what_was_never_changed_and_goes_beside_the_rest(tmp_path, capsys):
    course, mine = tmp_path / "course", tmp_path / "mine"
    (course / "data").mkdir(parents=True)
    (course / "data/cases.csv").write_text("a,b")
    (course / "mlevalkit-record.jsonl").write_text("the instructor's")
    for name in ("ran", "edited"):
        shutil.copy(ROOT / FIRST_LESSON, course / f"{name}.ipynb")
    main(["init", str(mine), "--from", str(course)])
    assert (mine / "data/cases.csv").read_text() == "a,b"
    assert not (mine / "mlevalkit-record.jsonl").exists()
    (mine / "mlevalkit-record.jsonl").write_text("mine")
    run_and_save(mine / "ran.ipynb")
    run_and_save(mine / "edited.ipynb", "my_work = 1")
    before = {path: path.read_bytes() for path in mine.glob("*.*")}
    main(["init", str(mine)])
    assert {path: path.read_bytes() for path in mine.glob("*.*")} == before

    for fix in ("fix = 1", "fix = 2"):
        for name in ("ran", "edited"):
            run_and_save(course / f"{name}.ipynb", fix)
        main(["init", str(mine)])
        last = {path.stem: cells_of(path)[-1]["source"] for path in mine.glob("*.ipynb")}
        assert last == {"ran": fix, "edited": "my_work = 1", "edited_new": fix}
    assert "edited.ipynb (the new version is beside it: edited_new" in capsys.readouterr().out
    assert (mine / "mlevalkit-record.jsonl").read_text() == "mine"
    assert not (mine / "notebooks").exists()


def test_the_first_releases_copy_is_recognised_after_a_run_and_so_is_a_cut_one(tmp_path):
    old, cut = Path("exercises/01_confusion_matrix.ipynb"), Path("docs/glossary.md")
    for name in (old, cut):
        (tmp_path / name.parent).mkdir()
    shutil.copy(ROOT / "tests/course/frozen/exercises_01.json", tmp_path / old)
    run_and_save(tmp_path / old)
    (tmp_path / cut).touch()
    assert workspace.copy_course(tmp_path).updated == [old, cut]


def test_a_deleted_lesson_stays_deleted_until_it_is_restored(tmp_path, capsys):
    main(["init", str(tmp_path)])
    deleted = [tmp_path / "notebooks/02_roc_by_hand.ipynb", tmp_path / "exercises/project.ipynb"]
    for path in deleted:
        path.unlink()
    main(["init", str(tmp_path)])
    assert not any(path.exists() for path in deleted)
    assert "Left out 2 file(s)" in capsys.readouterr().out
    main(["init", str(tmp_path), "--restore"])
    assert all(path.exists() for path in deleted)
