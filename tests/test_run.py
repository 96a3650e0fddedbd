"""run.py, with the installer replaced by a recorder."""

import re
import shutil
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import run

ROOT = Path(__file__).parents[1]


@pytest.fixture
def installs(tmp_path, monkeypatch):
    for name in (run.BASIC, "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "python").touch()
    for name, path in {"ROOT": tmp_path, "VENV": tmp_path, "PYTHON": tmp_path / "python"}.items():
        monkeypatch.setattr(run, name, path)
    calls = []
    monkeypatch.setattr(run, "has_pip", lambda: True)
    monkeypatch.setattr(run.subprocess, "call", lambda command, cwd: calls.append(command))
    return calls


def test_it_installs_once_and_again_when_the_pins_change(installs, tmp_path):
    run.set_up(run.BASIC)
    run.set_up(run.BASIC)
    assert len(installs) == 1
    (tmp_path / run.BASIC).write_text("numpy==2.0.0")
    run.set_up(run.BASIC)
    assert len(installs) == 2


def test_a_failed_install_is_tried_again(installs, monkeypatch):
    with monkeypatch.context() as failing, pytest.raises(SystemExit, match="Installing failed"):
        failing.setattr(run.subprocess, "call", lambda command, cwd: 1)
        run.set_up(run.BASIC)
    run.set_up(run.BASIC)
    assert len(installs) == 1


def test_an_unknown_job_shows_every_job(capsys):
    assert run.main(["lba"]) == 2
    assert re.findall(r"^ +python run.py (\w+)", capsys.readouterr().out, re.M) == list(run.JOBS)


def test_the_pins_are_plain_agree_with_each_other_and_satisfy_the_package():
    basic, full = ((ROOT / name).read_text().splitlines() for name in (run.BASIC, run.FULL))
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+( ; [^/]+)?", line) for line in basic + full)
    pins, all_pins = (dict(line.split()[0].split("==") for line in ls) for ls in (basic, full))
    assert pins.items() <= all_pins.items()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    for needed in map(Requirement, project["dependencies"] + extras["publish"] + extras["test"]):
        assert needed.name == project["name"] or pins[needed.name] in needed.specifier
