"""The API reference: every name in `mlevalkit.__all__`, from its docstring."""

import inspect
from collections import defaultdict
from typing import Any

import mlevalkit as mk

INTRODUCTION = """\
API reference
=============

Every name here is reached through ``import mlevalkit as mk``. The examples leave out the ``mk.``,
and the test suite runs each of them. ``[source]`` opens the code.
"""
TOPICS = {  # a page, and the modules whose public names it lists
    "Confusion matrices": ["binary", "multiclass", "means", "undefined", "agreement"],
    "Curves and costs": [
        "curves",
        "areas",
        "class_ranking",
        "averaging",
        "hulls",
        "decisions",
        "base_rates",
    ],
    "Resampling and validation": ["resampling", "validation", "folds", "progress_bar"],
    "Regression": ["regression"],
    "Intervals and tests": [
        "intervals",
        "bootstrap",
        "delong",
        "comparisons",
        "differences",
        "planning",
    ],
    "Calibration": ["calibration"],
    "Generated text": ["generation", "judges"],
    "Your own predictions": ["mlevalkit_review"],
    "Exercises": ["mlevalkit_course"],
}
BASES_LEFT_OUT = "object, tuple, BaseException, BaseEstimator, _MetadataRequester, ReprHTMLMixin"


def pages() -> dict[str, str]:
    """reStructuredText, by file name."""
    entries: dict[str, list[str]] = defaultdict(list, {topic: [] for topic in TOPICS})
    for name in sorted(mk.__all__, key=lambda name: (name[0].isupper(), name)):
        thing = getattr(mk, name)
        if inspect.ismodule(thing):
            entries[f"mk.{name}"] = [f".. automodule:: {thing.__name__}\n"] + [
                _entry(thing.__name__, member, getattr(thing, member)) for member in thing.__all__
            ]
        else:
            entries[_topic(thing)].append(_entry("mlevalkit", name, thing))
    written = {
        topic.lower().removeprefix("mk.").replace(" ", "-") + ".rst": "\n".join(
            [topic, "=" * len(topic), "", *listed]
        )
        for topic, listed in entries.items()
        if listed
    }
    contents = "".join(f"   {name}\n" for name in written)
    return {**written, "index.rst": f"{INTRODUCTION}\n.. toctree::\n   :maxdepth: 2\n\n{contents}"}


def _topic(thing: Any) -> str:
    package, *inside = thing.__module__.split(".")
    module = inside[-1] if package == "mlevalkit" else package
    return next((topic for topic, modules in TOPICS.items() if module in modules), "Other names")


def _entry(module: str, name: str, thing: Any) -> str:
    if inspect.isclass(thing):
        # A widget's methods are those of Explorer, which lists them once.
        is_widget = mk.widgets.Explorer in thing.__mro__[1:]
        options = ["members:", "undoc-members:", f"inherited-members: {BASES_LEFT_OUT}"]
        lines = "" if is_widget else "".join(f"   :{option}\n" for option in options)
        return f".. autoclass:: {module}.{name}\n{lines}"
    if callable(thing):
        return f".. autofunction:: {module}.{name}\n"
    return f".. py:data:: {name}\n   :module: {module}\n\n   ``{thing!r}``\n"
