"""Imports point down, the instructor's package asks only `Question`, and the library is light."""

import ast
import graphlib
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

import mlevalkit as mk
from mlevalkit.support import extensions
from mlevalkit_course import questions

ROOT = Path(__file__).parents[1]
FOLDERS = {"mlevalkit": ROOT / "mlevalkit"} | {
    name: ROOT / "extensions" / name for name in extensions.PACKAGES[1:]
}
MAY_IMPORT = {
    "mlevalkit": set(),
    "mlevalkit_review": {"mlevalkit"},
    "mlevalkit_course": {"mlevalkit"},
    "mlevalkit_teach": {"mlevalkit", "mlevalkit_review", "mlevalkit_course"},
}


def modules_in(folder):
    """Each module's imports: at its top, inside a function, or for its types alone."""
    found = {}
    for path in folder.rglob("*.py"):
        name = ".".join(path.relative_to(folder.parent).with_suffix("").parts)
        found[name] = set()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found[name] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, "this test cannot follow a relative import"
                found[name] |= {f"{node.module}.{alias.name}" for alias in node.names}
    return found


def circle_in(folder):
    """Among the modules and sub-packages that stand side by side, at any depth."""
    modules, needs = modules_in(folder), defaultdict(set)
    for module, imported in modules.items():
        for other in imported:
            ours, theirs = module.split("."), other.split(".")
            pairs = enumerate(zip(ours, theirs, strict=False), start=1)
            depth = next((depth for depth, (a, b) in pairs if a != b), 0)
            if depth > 1 and ours[depth - 1] != "__init__":
                needs[".".join(ours[:depth])].add(".".join(theirs[:depth]))
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        return set(error.args[1])
    return set()


def test_a_circle_of_sub_packages_is_seen_though_no_two_modules_make_one(tmp_path):
    for name, source in {"a/x": "import kit.b.y", "b/z": "def f():\n from kit.a import w"}.items():
        (path := tmp_path / "kit" / f"{name}.py").parent.mkdir(parents=True)
        path.write_text(source)
    assert circle_in(tmp_path / "kit") == {"kit.a", "kit.b"}


@pytest.mark.parametrize("package", FOLDERS)
def test_there_is_no_circle(package):
    assert not circle_in(FOLDERS[package])


@pytest.mark.parametrize("package", FOLDERS)
def test_imports_point_down(package):
    above = {*FOLDERS, "tools", "tests", "benchmarks"} - MAY_IMPORT[package] - {package}
    for module, imported in modules_in(FOLDERS[package]).items():
        upward = {name for name in imported if name.partition(".")[0] in above}
        if package == "mlevalkit" and module.endswith("__init__"):  # it names them for editors
            upward = {name for name in upward if name.split(".")[-1] not in extensions.HOMES}
        assert not upward, module


def test_the_instructors_package_uses_question_and_nothing_behind_it():
    doors = {f"mlevalkit_course.questions.{name}" for name in questions.__all__}
    doors.add("mlevalkit_course.audits.question.Audit")
    inside = ("mlevalkit_course.questions.", "mlevalkit_course.audits.")
    for module, imported in modules_in(FOLDERS["mlevalkit_teach"]).items():
        assert not {name for name in imported if name.startswith(inside)} - doors, module


def test_nothing_outside_the_bank_asks_for_a_questions_kind():
    asking = re.compile(r"\b(question|posed|each|exercise)\.kind\b|isinstance\([^)]*\bAudit\b")
    for path in FOLDERS["mlevalkit_teach"].rglob("*.*"):
        if path.suffix in (".py", ".html", ".js", ".xml"):
            assert not asking.search(path.read_text(encoding="utf-8")), path


def test_the_bank_holds_no_kernel_state():
    imported = set().union(*modules_in(FOLDERS["mlevalkit_course"] / "questions").values())
    assert not [name for name in imported if "kernel_state" in name]


def test_the_library_is_small():
    paths = FOLDERS["mlevalkit"].rglob("*.py")
    assert sum(len(path.read_bytes().splitlines()) for path in paths) <= 8500


def test_importing_and_measuring_load_nothing_heavy():
    code = (
        "import sys; before = set(sys.modules); import mlevalkit as mk, mlevalkit.course;"
        "mk.roc([0, 1], [2, 3]).best();"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    others = loaded - sys.stdlib_module_names
    assert {name for name in others if not name.startswith("_")} == {"mlevalkit", "numpy"}


def test_every_public_name_loads_and_no_module_shadows_a_function():
    assert all(callable(extensions.load(name)) for name in extensions.HOMES)
    functions = {name for name in mk.__all__ if callable(getattr(mk, name))}
    assert {"roc", "confusion", "check"} <= functions
    assert not functions & {path.stem for path in FOLDERS["mlevalkit"].iterdir()}
