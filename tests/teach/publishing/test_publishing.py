import re
from importlib import metadata

import pytest

from mlevalkit.support.writing import write_new
from mlevalkit_course.markdown import mathml
from mlevalkit_teach.cli import main
from mlevalkit_teach.publishing import frames, output, publishing
from mlevalkit_teach.site import audits, building, reference, runtime
from mlevalkit_teach.slides import decks
from tests.teach.installed import run_with_only


def test_formulas_keep_names_whole_and_refuse_what_they_cannot_show():
    formula = mathml(r"\frac{TP}{FPR + p}", display=True)
    assert all(part in formula for part in ["<mfrac>", "<mi>TP</mi>", "<mi>FPR</mi>", "<mi>p</mi>"])
    with pytest.raises(ValueError, match="nonsense"):
        mathml(r"\nonsense{x}", display=False)


def publish(folder, page):
    def build(fresh):
        if page is None:
            raise ValueError("broken")
        (fresh / page).parent.mkdir(parents=True)
        (fresh / page).touch()

    output.publish(build, "site", folder)


def test_a_build_replaces_only_an_earlier_build_and_only_if_it_works(tmp_path):
    publish(tmp_path / "out", "old.html")
    publish(tmp_path / "out", "new.html")
    for folder, page in [(tmp_path / "out", None), (tmp_path, "other.html")]:
        with pytest.raises(ValueError, match=r"broken|holds other files"):
            publish(folder, page)
    assert [path.name for path in tmp_path.rglob("*.html")] == ["new.html"]


def test_what_a_build_did_not_write_is_neither_removed_nor_overwritten(tmp_path):
    (tmp_path / ".git").mkdir()
    own = [tmp_path / name for name in (".git/HEAD", "CNAME", "kept/syllabus.html")]
    for path in own[:2]:
        path.write_text("mine")
    publish(tmp_path, "kept/old.html")
    own[2].write_text("mine")
    publish(tmp_path, "gone/deep/old.html")
    publish(tmp_path, "new.html")
    with pytest.raises(ValueError, match="would overwrite your"):
        publish(tmp_path, "kept/syllabus.html")
    assert [path.read_text() for path in own] == ["mine"] * 3
    assert sorted(path.name for path in tmp_path.rglob("*.html")) == ["new.html", "syllabus.html"]
    assert (tmp_path / ".nojekyll").exists()
    assert not (tmp_path / "gone").exists()


@pytest.mark.parametrize(
    ("stamp", "left"),
    [
        ("The next build replaces this whole folder.\n", ["index.html", "old.html"]),
        ('{"format_version": 1, "files": ["index.html", "old.html"]}', ["index.html"]),
    ],
)
def test_each_releases_stamp_is_read(tmp_path, stamp, left):
    for name in (output.STAMP, "index.html", "old.html"):
        (tmp_path / name).write_text(stamp)
    publish(tmp_path, "index.html")
    assert sorted(path.name for path in tmp_path.glob("*.html")) == left
    assert (tmp_path / "index.html").read_text() == ""


def test_the_commands_take_paths_from_where_they_are_typed(tmp_path, monkeypatch):
    given = []

    def build(folder, *arguments, **options):
        folder.mkdir()
        given.append((*arguments, options))

    monkeypatch.setattr(decks, "build", build)
    monkeypatch.setattr(building, "build", build)
    monkeypatch.chdir(tmp_path)
    for command in ("slides mine.toml", "site", "site --from ours --no-solutions -o web"):
        assert main(command.split()) == 0
    assert given == [
        ([tmp_path / "mine.toml"], {"with_lessons": False}),
        (None, {"solutions": True}),
        (tmp_path / "ours", {"solutions": False}),
    ]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["decks", "site", "web"]


@pytest.mark.parametrize("command", ["slides", "site"])
def test_a_missing_library_is_named_with_the_fix(command, tmp_path, monkeypatch, capsys):
    needed = ["absent>=2; extra == 'publish'", "furo>=1; extra == 'publish'", "other"]
    monkeypatch.setattr(metadata, "requires", lambda name: needed)
    assert main([command, "-o", str(tmp_path / "out")]) == 1
    assert capsys.readouterr().err.endswith('-m pip install "absent>=2"\n')


@pytest.mark.parametrize(
    ("use", "sources"),
    [
        (lambda _: frames._cache.__wrapped__(), ["widgets/base.py", "measures/curves.py"]),
        (audits.write, ["mlevalkit_course/audits/making.py", "audits/task.md"]),
    ],
)
def test_a_cache_depends_on_the_code_that_fills_it(use, sources, tmp_path, monkeypatch):
    seen = []

    def note(job, files, libraries):
        seen.extend(path.as_posix() for path in files)
        return tmp_path

    monkeypatch.setattr(publishing, "cache_folder", note)
    monkeypatch.setattr(audits, "cache_folder", note)
    monkeypatch.setattr(audits, "CASES", {})
    use(tmp_path)
    assert all(any(path.endswith(name) for path in seen) for name in sources)


def test_a_changed_source_has_a_new_cache(tmp_path):
    folders = []
    for text in ("old", "new", "old"):
        (tmp_path / "source").write_text(text)
        folders.append(publishing.cache_folder("job", [tmp_path / "source"], ["numpy"]))
    assert folders[0] == folders[2] != folders[1]


def test_what_the_browser_gets_judges_an_answer_by_itself(tmp_path):
    files = runtime.course_files()
    assert not [name for name in files if re.search("/plots/|/widgets/|_teach|_review/", name)]
    for name, content in files.items():
        write_new(tmp_path / name, content)
    worker = (runtime.HERE / "static/worker.js").read_text("utf-8")
    module = re.search(r'pyimport\("(.*?)"\)', worker)[1]
    request = '{"start": {"kind": "question", "id": "01.1"}, "action": "answer", "typed": "46/63"}'
    code = f"from {module} import handle; print(handle({request!r}))"
    assert "is the recall" in run_with_only(tmp_path, "-c", code)


def test_every_public_name_has_a_topic_in_the_reference():
    pages = reference.pages()
    assert "other-names.rst" not in pages
    assert "mlevalkit.check" in pages["exercises.rst"]
    assert "mlevalkit.report" in pages["your-own-predictions.rst"]
