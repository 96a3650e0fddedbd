"""run.py, with the installer replaced by a recorder."""

import json
import re
import shutil
import sys
import tomllib
from pathlib import Path
from unittest.mock import Mock

import pytest
from packaging.requirements import Requirement

import run
from mlevalkit_teach import cli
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
        failing.setattr(run.subprocess, "run", lambda *_, **__: Mock(returncode=1, stderr=b"?"))
        run.set_up(run.BASIC)
    run.set_up(run.BASIC)
    assert len(installs) == 1


def test_an_unknown_job_shows_every_job(capsys):
    assert run.main(["lba"]) == 2
    assert re.findall(r"^ +python run.py (\w+)", capsys.readouterr().out, re.M) == list(run.JOBS)


@pytest.mark.parametrize("job", ["slides", "site"])
def test_a_build_goes_into_the_clone_unless_told_otherwise(job, monkeypatch):
    monkeypatch.setattr(run, "set_up", lambda pins: None)
    monkeypatch.setattr(run, "os", system := Mock(environ={}))
    monkeypatch.setattr(run.subprocess, "call", lambda command: 0)
    for flags, folder in [([], ROOT / "build" / job), (["-o", "mine"], Path("mine"))]:
        run.main([job, *flags])
        _, _, module, *arguments = system.execv.call_args.args[1]
        assert (module, cli._parser().parse_args(arguments).output) == ("mlevalkit", folder)
    system.chdir.assert_not_called()


def versions_for(python, lines):
    system = {"python_version": python, "python_full_version": f"{python}.0"}
    pins = [pin for pin in map(Requirement, lines) if not pin.marker or pin.marker.evaluate(system)]
    assert len({pin.name for pin in pins}) == len(pins)
    return {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14", "3.15"])
def test_the_pins_are_plain_agree_with_each_other_and_satisfy_the_package(python):
    basic, full = ((ROOT / name).read_text().splitlines() for name in (run.BASIC, run.FULL))
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+( ; [^/]+)?", line) for line in basic + full)
    pins, all_pins = versions_for(python, basic), versions_for(python, full)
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
    assert len(shared) >= 10
    assert all(pins[needed.name] in needed.specifier for needed in shared)


def test_pip_takes_over_if_uv_fails(installs, monkeypatch):
    calls = Mock()
    calls.call.side_effect = lambda command, **_: "uv" in command
    calls.run.return_value.returncode = 0
    monkeypatch.setattr(run, "subprocess", calls)
    run.set_up(run.BASIC)
    commands = [call.args[0] for call in calls.method_calls]
    assert [command[2] for command in commands] == ["pip", "uv", "pip"]
    assert all("--only-binary=:all:" in command for command in commands)


NO_WHEEL = """ERROR: ... satisfies the requirement scipy==1.17.1 (from versions: {})
ERROR: No matching distribution found for scipy==1.17.1"""
RETRY = "WARNING: Retrying (Retry(total=0)) after connection broken by '{}': /simple/scipy/\n"


@pytest.mark.parametrize(
    ("errors", "cause"),
    [
        (NO_WHEEL.format("1.18.1"), r"^scipy==1.17.1 has no wheel for Python 3\.\d+"),
        (NO_WHEEL.format("none"), "offers no wheel of scipy==1.17.1, in any version"),
        (RETRY.format("NewConnectionError") + NO_WHEEL.format("none"), "could not be reached"),
        (RETRY.format("SSLError") + NO_WHEEL.format("none"), "certificate"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("OSError: [WinError 5] Access is denied", "could not be written"),
        ("Something else", "message is above"),
    ],
)
def test_a_failed_install_names_its_cause(errors, cause, monkeypatch):
    monkeypatch.setattr(run, "PYTHON", sys.executable)
    assert re.search(cause, run.cause_of(errors))


def test_uv_is_given_the_users_pip_settings(tmp_path, monkeypatch):
    settings = "[global]\nindex-url = file:///old\n[install]\nindex-url = file:///mirror\n"
    (tmp_path / "pip.conf").write_text(settings, encoding="utf-8")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("PIP_FIND_LINKS", "one two")
    monkeypatch.delenv("PIP_INDEX_URL", raising=False)
    monkeypatch.setattr(run, "PYTHON", sys.executable)
    for_uv = run.environment_for_uv(run.pip_settings())
    assert (for_uv["UV_INDEX_URL"], for_uv["UV_FIND_LINKS"]) == ("file:///mirror", "one,two")


def test_the_colab_check_has_lessons_to_run():
    assert list(verify_colab.ROOT.glob("solutions/*.ipynb"))


def test_the_colab_check_sees_an_error_that_stops_nothing():
    outputs = [{"text": ["01.1: Correct"]}, {"ename": "E", "evalue": "x"}, {"text": ["Not yet"]}]
    notebook = json.dumps({"cells": [{}, {"outputs": outputs}]}).encode()
    assert verify_colab.faults_in(notebook) == ["E: x", "Not yet"]
