"""No name means two things, so a search for one finds one definition."""

import ast
from collections import defaultdict
from pathlib import Path

import mlevalkit

PACKAGE = Path(mlevalkit.__file__).parent
IN_EVERY_COMMAND = {"run", "add_arguments"}


def shared_names(package):
    homes = defaultdict(list)
    for path in sorted(package.rglob("*.py")):
        module = path.relative_to(package).as_posix()
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            is_public_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and not (
                node.name.startswith("_")
                or (module.startswith("cli/") and node.name in IN_EVERY_COMMAND)
            )
            if is_public_function or isinstance(node, ast.ClassDef):
                homes[node.name].append(module)
    return {name: modules for name, modules in homes.items() if len(set(modules)) > 1}


def test_no_two_classes_or_public_functions_share_a_name():
    assert shared_names(PACKAGE) == {}


def test_a_shared_name_is_noticed(tmp_path):
    for name in ("a.py", "b.py"):
        (tmp_path / name).write_text("class Table: ...\ndef run(): ...\ndef _own(): ...")
    assert shared_names(tmp_path) == {"Table": ["a.py", "b.py"], "run": ["a.py", "b.py"]}
