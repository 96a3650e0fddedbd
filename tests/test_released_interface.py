"""A program written against any released version keeps working."""

import json
from pathlib import Path

import pytest

from tools.checks import interface

RELEASES = sorted((Path(__file__).parent / "frozen").glob("interface_*.json"))
# A default that gave a wrong result: this interval covered far less than its level.
BETTER_DEFAULTS = {"method='delong'": "method='logit'"}


def breaks(old, new):
    """The ways in which a call that fitted the `old` arguments may not fit the `new`."""
    if old is None:
        return []
    if new is None:
        return ["can no longer be called"]
    old, new = ([each.split(" ", 1) for each in side if "VAR_" not in each] for side in (old, new))
    problems = []
    for place, (kind, argument) in enumerate(old):
        fitting = new if kind == "KEYWORD_ONLY" else [e for e in new[place:][:1] if e[0] == kind]
        same = {argument, argument.replace("=<lambda>", "=None")}  # a callback that does nothing
        same.add(BETTER_DEFAULTS.get(argument, argument))
        if not any(same & {each, each.partition("=")[0]} for _, each in fitting):
            problems.append(f"lost, moved or changed {argument}")
    known = {argument.partition("=")[0] for _, argument in old}
    return problems + [
        f"now needs {each}" for _, each in new if "=" not in each and each not in known
    ]


@pytest.mark.parametrize(
    ("new", "is_broken"),
    [
        (["POSITIONAL_OR_KEYWORD a=0", "POSITIONAL_OR_KEYWORD b=1", "KEYWORD_ONLY c=2"], False),
        (["POSITIONAL_OR_KEYWORD a", "POSITIONAL_OR_KEYWORD b=2"], True),
        (["POSITIONAL_OR_KEYWORD a", "KEYWORD_ONLY b=1"], True),
        (["POSITIONAL_OR_KEYWORD a", "POSITIONAL_OR_KEYWORD b=1", "KEYWORD_ONLY c"], True),
        (["POSITIONAL_OR_KEYWORD x", "POSITIONAL_OR_KEYWORD b=1"], True),
        (None, True),
    ],
)
def test_a_break_is_told_from_an_addition(new, is_broken):
    assert bool(breaks(["POSITIONAL_OR_KEYWORD a", "POSITIONAL_OR_KEYWORD b=1"], new)) == is_broken


def test_released_names_and_arguments_still_work():
    today = interface.public_names()
    assert RELEASES
    for release in RELEASES:
        names = json.loads(release.read_text(encoding="utf-8"))["names"]
        assert not names.keys() - today.keys()
        assert not {name: found for name in names if (found := breaks(names[name], today[name]))}


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_released_flags_still_work(release):
    today = interface.flags()
    for command, flags in json.loads(release.read_text(encoding="utf-8"))["flags"].items():
        for spelling, old in flags.items():
            new = today[command][spelling]
            assert new["takes a value"] == old["takes a value"], (command, spelling)
            assert new["required"] <= old["required"], (command, spelling)
            assert not new["choices"] or set(old["choices"]) <= set(new["choices"])
        added = {name: new for name, new in today[command].items() if name not in flags}
        assert not [name for name, new in added.items() if new["required"]]
