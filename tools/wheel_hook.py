"""Copies the course into the wheel. An editable install reads it from the checkout instead."""

import runpy
from itertools import chain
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
        groups = [material[name] for name in ("COURSE", "QUESTIONS", "INSTRUCTORS_PAGES")]
        for pattern in chain([material["SOLUTIONS"]], *groups):
            for file in root.glob(pattern):
                inside = f"mlevalkit_course/material/{file.relative_to(root).as_posix()}"
                build_data["force_include"][str(file)] = inside
