"""List the public names, arguments and flags: `python -m tools.checks.interface > FILE.json`.

Save the list in tests/frozen/ at each release. A test then holds every later version to it.
"""

import argparse
import dataclasses
import importlib
import inspect
import json
import pkgutil
from typing import Any

import mlevalkit
from mlevalkit import cli


def public_names() -> dict[str, Any]:
    """Everything in an `__all__`, and the public members of those classes, by dotted name."""
    packages = [each.name for each in pkgutil.iter_modules(mlevalkit.__path__) if each.ispkg]
    names: dict[str, Any] = {}
    for module_name in ["mlevalkit", *(f"mlevalkit.{package}" for package in packages)]:
        module = importlib.import_module(module_name)
        for name in getattr(module, "__all__", []):
            value = getattr(module, name)
            names[f"{module_name}.{name}"] = arguments(value)
            if inspect.isclass(value):
                for member, found in _members(value).items():
                    names[f"{module_name}.{name}.{member}"] = arguments(found)
    return names


def _members(kind: type) -> dict[str, Any]:
    ours = [base for base in kind.__mro__ if base.__module__.startswith("mlevalkit")]
    members = {name: getattr(kind, name) for base in ours for name in vars(base) if name[0] != "_"}
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    return members | {field.name: None for field in fields}


def arguments(value: Any) -> list[str] | None:
    """Each argument as "KIND name=default", or None for what is not called."""
    if not callable(value) or not getattr(value, "__module__", "").startswith("mlevalkit"):
        return None
    try:
        parameters = inspect.signature(value).parameters.values()
    except ValueError:  # a subclass of a built-in type
        return None
    return [
        f"{each.kind.name} {each.name}" + ("" if each.default is each.empty else _default(each))
        for each in parameters
    ]


def _default(parameter: inspect.Parameter) -> str:
    return f"={getattr(parameter.default, '__name__', repr(parameter.default))}"


def flags() -> dict[str, dict[str, Any]]:
    """For each command, its positional arguments by place and its flags by spelling."""
    commands = {}
    for name in cli.COMMANDS:
        parser = argparse.ArgumentParser(add_help=False)
        importlib.import_module(f"mlevalkit_teach.cli.{name.replace('-', '_')}").add_arguments(
            parser
        )
        found = {}
        for place, action in enumerate(sorted(parser._actions, key=_is_flag)):
            for spelling in action.option_strings or [f"argument {place + 1}"]:
                found[spelling] = {
                    "takes a value": action.nargs != 0,
                    "required": action.required,
                    "choices": sorted(action.choices or []),
                }
        commands[name] = found
    return commands


def _is_flag(action: argparse.Action) -> bool:
    return bool(action.option_strings)


if __name__ == "__main__":
    sections = {"names": public_names(), "flags": flags()}
    bodies = (  # one entry a line, so that the file can be read
        f'"{title}": {{\n'
        + ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        + "\n}"
        for title, entries in sections.items()
    )
    print("{" + ",\n".join(bodies) + "}")
