"""run.py, with the installer replaced by a recorder."""

import json
import re
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import run
from tools.checks import verify_colab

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
    monkeypatch.setattr(run, "warm_up", lambda: None)
    monkeypatch.setattr(run, "pip_settings", dict)

    def call(command, **options):
        if "-r" in command:
            calls.append(command)

    monkeypatch.setattr(run.subprocess, "call", call)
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
        failing.setattr(run.subprocess, "call", lambda command, **options: 1)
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
    for needed in map(Requirement, project["dependencies"]):
        assert pins[needed.name] in needed.specifier
    for needed in map(Requirement, extras["publish"] + extras["test"]):
        assert needed.name == project["name"] or all_pins[needed.name] in needed.specifier
    assert not {"pytest", "sphinx", "playwright"} & pins.keys()


def test_no_floor_is_above_colabs_version():
    pins = dict(line.lower().split("==") for line in verify_colab.PINS.split())
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    shared = [each for each in map(Requirement, project["dependencies"]) if each.name in pins]
    assert len(shared) > 10
    assert all(pins[needed.name] in needed.specifier for needed in shared)


def test_pip_takes_over_if_uv_fails(installs, monkeypatch):
    commands = []
    monkeypatch.setattr(
        run.subprocess, "call", lambda command, **_: commands.append(command[2]) or "uv" in command
    )
    run.set_up(run.BASIC)
    assert commands == ["pip", "uv", "pip"]


def test_uv_is_given_the_users_pip_settings(tmp_path, monkeypatch):
    settings = "[global]\nindex-url = file:///old\n[install]\nindex-url = file:///mirror\n"
    (tmp_path / "pip.conf").write_text(settings, encoding="utf-8")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("PIP_FIND_LINKS", "one two")
    monkeypatch.delenv("PIP_INDEX_URL", raising=False)
    monkeypatch.setattr(run, "PYTHON", sys.executable)
    for_uv = run.environment_for_uv(run.pip_settings())
    assert (for_uv["UV_INDEX_URL"], for_uv["UV_FIND_LINKS"]) == ("file:///mirror", "one,two")


def test_the_colab_check_sees_an_error_that_stops_nothing():
    outputs = [{"text": ["01.1: Correct"]}, {"ename": "E", "evalue": "x"}, {"text": ["Not yet"]}]
    notebook = json.dumps({"cells": [{}, {"outputs": outputs}]}).encode()
    assert verify_colab.faults_in(notebook) == ["E: x", "Not yet"]
