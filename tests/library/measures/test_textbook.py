"""Students read the package with `??`, so its source is lesson material."""

import ast
import inspect
import re
import textwrap
from pkgutil import resolve_name

import pytest

import mlevalkit as mk
from mlevalkit import plots
from tools.checks import interface

CALLABLE = {
    name: resolve_name(name)
    for name, arguments in interface.public_names().items()
    if arguments is not None
}


def test_no_public_signature_is_over_300_characters():
    lengths = {name: len(str(inspect.signature(value))) for name, value in CALLABLE.items()}
    assert lengths["mlevalkit.roc"] > 50
    too_long = {name.split(".")[-1] for name, length in lengths.items() if length > 300}
    # These are no measures, and name each of the report's flags so that Shift+Tab lists them.
    assert too_long == {"Predictions", "report"}


def test_each_measures_docstring_names_every_argument():
    unexplained = [
        f"{name}({argument})"
        for name, value in CALLABLE.items()
        if inspect.isfunction(value) and value.__module__.startswith("mlevalkit.measures")
        for argument in inspect.signature(value).parameters
        if argument != "self" and not re.search(rf"\b{argument}\b", inspect.getdoc(value) or "")
    ]
    assert not unexplained


def test_plot_names_every_option_of_its_figure():
    results = [
        kind for kind in CALLABLE.values() if hasattr(kind, "plot") and hasattr(kind, "table")
    ]
    assert mk.RocCurve in results
    for kind in results:
        figure, method = (
            [(each.name, each.default) for each in inspect.signature(f).parameters.values()][1:]
            for f in (plots.draw.dispatch(kind), kind.plot)
        )
        assert method == [option for option in figure if option[0] != "options"], kind


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (mk.roc, {"argsort", "cumsum", "tp", "fp"}),
        (mk.auroc, {"wins", "ties"}),
        (mk.average_precision, {"tp", "fp", "precision"}),
        (mk.cross_validate, {"fit", "predict", "train", "test"}),
    ],
)
def test_the_body_shows_the_lessons_method(function, words):
    nodes = ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function))))
    assert words <= {getattr(node, "id", getattr(node, "attr", None)) for node in nodes}
