"""The settings of a TOML file, each declared once: its type, its default and an example.

No library does this for us, since questions are also read in a browser that has only numpy.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mlevalkit_course.errors import CourseError, refuse_newer

REQUIRED: Any = object()
_IN_WORDS = {
    str: "text, in quotes",
    bool: "true or false",
    int: "a whole number from 0 up, with no quotes",
    float: "a number from 0 up, with no quotes",
    list: "a list of texts",
    dict: "a table",
}


@dataclass(frozen=True)
class Setting:
    kind: type  # one of `_IN_WORDS`, or `object` for a value that its reader checks
    example: str  # as it is written in TOML
    default: Any = REQUIRED


class SettingError(CourseError):
    def __init__(self, name: str, problem: str) -> None:
        super().__init__(problem)
        self.name = name


def read_settings(
    found: Mapping[str, Any], declared: Mapping[str, Setting], version: int | None = None
) -> dict[str, Any]:
    """A value for each declared setting. With `version`, the file may state its format's."""
    found = dict(found)
    if version is not None:
        stated = _checked("format_version", found.pop("format_version", 1), Setting(int, "1"))
        refuse_newer("the file", stated, version)
    if unknown := [name for name in found if name not in declared]:
        problem = f"`{unknown[0]}` is not a setting here. These are: {', '.join(declared)}."
        raise SettingError(unknown[0], problem)
    for name, setting in declared.items():
        if name not in found and setting.default is REQUIRED:
            raise SettingError(
                name, f"`{name}` is missing. Give it as in {name} = {setting.example}."
            )
    return {
        name: _checked(name, found[name], setting) if name in found else setting.default
        for name, setting in declared.items()
    }


def _checked(name: str, value: Any, setting: Setting) -> Any:
    if setting.kind is list:
        entries = value if isinstance(value, list) else [value]
        return [_checked(name, each, Setting(str, setting.example)) for each in entries]
    if setting.kind is float and type(value) is int:
        value = float(value)
    is_in_range = setting.kind not in (int, float) or (
        type(value) is setting.kind and 0 <= value < math.inf
    )
    if not (isinstance(value, setting.kind) and is_in_range):
        how = f"Give {_IN_WORDS[setting.kind]}, as in {name} = {setting.example}."
        raise SettingError(name, f"`{name}` is {value!r:.40}. {how}")
    if setting.kind is str and set(str(value)) & set("\b\f"):  # TOML's reading of \beta or \frac
        raise SettingError(name, f"`{name}` has a backslash in double quotes. Use 'single quotes'.")
    return str(value).strip() if setting.kind is str else value
