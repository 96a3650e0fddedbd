"""Imports point down, and the package stays light to import."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import mlevalkit as mk

PACKAGE = Path(mk.__file__).parent
BOTTOM_UP = (
    "support | measures | plots datasets files | widgets reporting | course | classroom | cli"
)
LAYERS = {part: level for level, row in enumerate(BOTTOM_UP.split("|")) for part in row.split()}


def part_holding(name):
    """The subpackage behind `mlevalkit.NAME`, which may be a function such as `report`."""
    if name in LAYERS or name.startswith("__"):
        return name
    return getattr(mk, name).__module__.split(".")[1]


def parts_imported(source):
    tree = ast.parse(source)
    for node in ast.walk(tree):
        names = []
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, "this test cannot follow a relative import"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
            aliases = {each.asname or each.name for each in node.names if each.name == "mlevalkit"}
            names += [
                f"mlevalkit.{used.attr}"
                for used in ast.walk(tree)
                if isinstance(used, ast.Attribute) and getattr(used.value, "id", "") in aliases
            ]
        elif isinstance(node, ast.Call) and "import_module" in ast.unparse(node.func):
            names = [ast.unparse(node.args[0]).lstrip("f").strip("'")]
        yield from (part_holding(n.split(".")[1]) for n in names if n.startswith("mlevalkit."))


@pytest.mark.parametrize(
    "source",
    [
        "from mlevalkit import report",
        "from mlevalkit import reporting",
        "import mlevalkit as mk\nmk.report",
        "def late():\n    import mlevalkit_review.reporting.saving",
        "importlib.import_module('mlevalkit_review.reporting')",
    ],
)
def test_every_way_of_importing_is_seen(source):
    assert list(parts_imported(source)) == ["reporting"]


def test_every_part_of_the_package_has_a_layer():
    parts = {path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py")}
    assert parts - {"__init__.py", "__main__.py"} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_down(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        imported = set(parts_imported(path.read_text(encoding="utf-8")))
        upward = {part for part in imported if LAYERS.get(part, 0) > LAYERS[layer]}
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


def modules_imported(path):
    """Every name that a file imports, at its top, inside a function or for its types alone."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def pairs_that_import_each_other(package):
    imports = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts): {*modules_imported(path)}
        for path in package.rglob("*.py")
    }
    return {(a, b) for a in imports for b in imports[a] if a < b and a in imports.get(b, ())}


def test_a_circle_is_seen_even_inside_a_function(tmp_path):
    (package := tmp_path / "kit").mkdir()
    (package / "a.py").write_text("from kit.b import late")
    (package / "b.py").write_text("def late():\n    from kit import a")
    assert pairs_that_import_each_other(package) == {("kit.a", "kit.b")}


def test_no_two_modules_import_each_other():
    assert not pairs_that_import_each_other(PACKAGE)
