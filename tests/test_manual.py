"""What the manual, the lessons and issued notebooks show must work: examples, commands, names."""

import doctest
import inspect
import re
import shlex
import shutil
from pathlib import Path
from pkgutil import resolve_name

import pytest
from sklearn.linear_model import LogisticRegression

import mlevalkit as mk
from mlevalkit import course
from mlevalkit_teach import cli
from mlevalkit_teach.publishing import prose

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FOLDERS = ("notebooks", "exercises", "solutions", "tests/course/frozen")
NOTEBOOKS = [path for folder in FOLDERS for path in sorted((ROOT / folder).rglob("*.ipynb"))]
TOOLS_FLAGS = {"--lowest", "--python", "--update-numbers"}  # of maintainers' scripts


def text_of(path):
    if path.suffix == ".ipynb":
        return "\n".join(cell.source for cell in prose.read(path).cells)
    return path.read_text(encoding="utf-8")


def blocks(text, language):
    found = re.findall(r"^(`{3,})(\w*)\n(.*?)^\1$", text, re.MULTILINE | re.DOTALL)
    return [code for _, kind, code in found if kind == language]


def inline_code(text):
    return re.findall(r"`([^`\n]+)`", re.sub(r"(?ms)^(`{3,}).*?^\1$", "", text))


def broken_commands(text):
    """A line of a shell block must parse whole. In a sentence, a command or flag must exist."""
    parser = cli._parser()
    commands = parser._subparsers._group_actions[0].choices
    flags = {name: set(command._option_string_actions) for name, command in commands.items()}
    broken = []
    for line in "".join(blocks(text, "sh")).replace("\\\n", " ").splitlines():
        if found := re.search(r"(?:^| mlevalkit )mlevalkit (.*)", line):
            try:
                parser.parse_args(shlex.split(found[1], comments=True))
            except SystemExit:
                broken.append(found[1])
    for code in inline_code(text):
        first, *rest = code.removeprefix("mlevalkit ").split() or [""]
        used = {word for word in (first, *rest) if re.match("--[a-z]", word)} - TOOLS_FLAGS
        if code.startswith("mlevalkit ") or first in flags:
            is_known = first in flags and used <= flags[first]
        else:
            is_known = first not in used or used <= set().union(*flags.values())
        if not is_known:
            broken.append(code)
    return broken


def shown_names(text):
    names = {f"mlevalkit{path}" for path in re.findall(r"(?<![\w./-])mk((?:\.\w+)+)", text)}
    names |= set(re.findall(r"(?<![\w.])mlevalkit\.(?:course|datasets|plots|widgets)\.\w+", text))
    for module, listed in re.findall(r"from (mlevalkit[\w.]*) import (\([^)]*|[\w, ]+)", text):
        names |= {f"{module}.{name}" for name in re.findall(r"(\w+)(?: as \w+)?", listed)}
    return names


def missing(names):
    def resolves(name):
        try:
            resolve_name(name)
        except (AttributeError, ImportError):
            return False
        return True

    return sorted(name for name in names if not resolves(name))


@pytest.fixture
def readers_own(tmp_path, monkeypatch):
    """The files and variables that the examples leave to the reader."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(mk.datasets.example_file(), "predictions.csv")
    Path("mine").mkdir()
    triage = blocks(text_of(ROOT / "docs/writing-exercises.md"), "markdown")[0]
    Path("mine/triage.md").write_text(triage, encoding="utf-8")
    X, y = mk.datasets.features("yeast")
    model = LogisticRegression().fit(X[::2], y[::2])
    return {"mk": mk, "model": model, "X": X, "y": y, "X_test": X[1::2], "y_test": y[1::2]}


@pytest.mark.parametrize(
    "path", [path for path in PAGES if blocks(text_of(path), "python")], ids=lambda path: path.name
)
def test_a_pages_python_runs(path, readers_own):
    for code in blocks(text_of(path), "python"):
        if ">>>" in code:
            examples = doctest.DocTestParser().get_doctest(code, {}, path.name, str(path), 0)
            assert doctest.DocTestRunner(verbose=False).run(examples) == (0, code.count(">>> "))
        else:
            exec(code, readers_own)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_a_pages_commands_and_flags_parse(path):
    assert broken_commands(text_of(path)) == []


def test_every_name_that_is_shown_resolves():
    names = {name for path in (*PAGES, *NOTEBOOKS) for name in shown_names(text_of(path))}
    assert {"mlevalkit.widgets.Upload", "mlevalkit.course.check"} <= names
    assert missing(names) == []


def test_the_functions_promised_to_issued_notebooks_resolve():
    promise = re.search(
        r"functions that it calls stay:[^.]*", text_of(ROOT / "docs/grading-formats.md")
    )
    names = {f"mlevalkit.course.{name}" for name in inline_code(promise[0])}
    assert "mlevalkit.course.use_variant" in names
    assert missing(names) == []


def test_the_keywords_that_the_manual_shows_are_taken():
    text = " ".join(code for path in PAGES for code in inline_code(text_of(path)))
    calls = re.findall(r"(?<![\w.])(?:mk\.)?(\w+)\(([^()]*=[^()]*)\)", text)
    ours = [
        (getattr(module, name), keyword)
        for name, arguments in calls
        for module in (mk, course)
        if name in module.__all__
        for keyword in re.findall(r"(\w+)=", arguments)
    ]
    assert (mk.sample_size, "margin") in ours
    for function, keyword in ours:
        inspect.signature(function).bind_partial(**{keyword: None})


def test_a_wrong_command_flag_or_name_is_seen():
    page = "```sh\nmlevalkit grade\nmlevalkit mark a.csv\n```\n`mlevalkit gone` `--lost` `--key`"
    assert broken_commands(page) == ["grade", "mlevalkit gone", "--lost"]
    names = shown_names("mk.roc, mk.plots.gone\nfrom mlevalkit.course import check, lost")
    assert missing(names) == ["mlevalkit.course.lost", "mlevalkit.plots.gone"]
