"""Copies the course into the wheel. An editable install reads it from the checkout instead."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CopyCourse(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root = Path(self.root)
        # Read as a script: the package cannot be imported before numpy is installed.
        material = runpy.run_path(str(root / "extensions/mlevalkit_course/material.py"))
        for name, file in material["files_in"](root, *material["IN_THE_WHEEL"]).items():
            build_data["force_include"][str(file)] = f"{material['INSTALLED_AT']}/{name}"
