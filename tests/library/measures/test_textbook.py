"""Students read the package with `??`, so its source is lesson material."""

import ast
import inspect
import re
import textwrap

import pytest

import mlevalkit as mk
from mlevalkit import datasets, plots, widgets


def public_callables():
    """By name: the library's functions and classes in an `__all__`, and those classes' methods."""
    found = {}
    for module in (mk, datasets, plots, widgets):
        for name in vars(module).keys() & module.__all__:
            value = found[f"{module.__name__}.{name}"] = getattr(module, name)
            for member in dir(value) if inspect.isclass(value) else []:
                if not member.startswith("_"):
                    found[f"{module.__name__}.{name}.{member}"] = getattr(value, member)
    return {
        name: value
        for name, value in found.items()
        if callable(value)
        and value is not mk.UndefinedMeasureWarning
        and (getattr(value, "__module__", None) or "").startswith("mlevalkit.")
    }


CALLABLE = public_callables()


def test_no_public_signature_is_over_300_characters():
    lengths = {name: len(str(inspect.signature(value))) for name, value in CALLABLE.items()}
    assert lengths["mlevalkit.roc"] > 50
    assert [name for name, length in lengths.items() if length > 300] == []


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
