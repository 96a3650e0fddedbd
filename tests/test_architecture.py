"""Imports point down, and the package stays light to import."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import mlevalkit as mk

PACKAGE = Path(mk.__file__).parent
LAYERS = {"measures": 0, "plots": 1, "datasets": 1, "files": 1, "widgets": 2, "reporting": 2}
LAYERS |= {"course": 3, "cli": 3}
HAND_OFF = PACKAGE / "measures" / "result.py"  # .plot() and .table(): the one upward import


def parts_imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import, which this test cannot follow"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        yield from (name.split(".")[1] for name in names if name.startswith("mlevalkit."))


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_down(layer):
    files = set((PACKAGE / layer).rglob("*.py")) - {HAND_OFF}
    assert files
    for path in files:
        upward = [part for part in parts_imported(path) if LAYERS.get(part, 0) > LAYERS[layer]]
        assert not upward, f"{path} imports {upward}"


def test_importing_and_measuring_load_nothing_heavy():
    code = (
        "import sys; before = set(sys.modules); import mlevalkit as mk;"
        "mk.roc([0, 1], [2, 3]).best();"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    others = loaded - sys.stdlib_module_names
    assert {name for name in others if not name.startswith("_")} == {"mlevalkit", "numpy"}


def test_every_public_name_loads_and_no_module_shadows_a_function():
    functions = {name for name in mk.__all__ if callable(getattr(mk, name))}
    assert {"roc", "confusion", "check"} <= functions
    assert not functions & {path.stem for path in PACKAGE.iterdir()}
