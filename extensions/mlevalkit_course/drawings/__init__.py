"""The live half of a drawn answer: one ES module, for notebooks and for pages."""

from pathlib import Path

MODULE = Path(__file__).with_name("drawing.js")
