"""Copies the course into the wheel. An editable install reads it from the checkout instead."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

MATERIAL = ("notebooks/*.ipynb", "exercises/*.ipynb", "solutions/*.ipynb", "docs/glossary.md")


class CopyCourse(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root = Path(self.root)
        for pattern in MATERIAL:
            for file in root.glob(pattern):
                inside = f"mlevalkit/material/{file.relative_to(root).as_posix()}"
                build_data["force_include"][str(file)] = inside
