"""An instructor keeps some lessons, adds one, hands the course out, and publishes it."""

import io
import os
import re
import shutil
import socket
import subprocess
import zipfile
from base64 import b64encode
from contextlib import chdir, contextmanager, redirect_stdout
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from mlevalkit.course import check, question
from mlevalkit_course.material import questions_folder
from mlevalkit_course.questions.catalogue import find
from mlevalkit_course.questions.lessons import all_lessons
from mlevalkit_course.questions.loading import parse_question
from mlevalkit_course.questions.student_copy import WITHHELD, without_solution
from mlevalkit_teach.cli import main
from mlevalkit_teach.publishing import frames
from mlevalkit_teach.site import audits, building
from tests.browser.test_site import dead_links
from tests.course.helpers import ROOT
from tests.teach.helpers import CANVAS, grade, result
from tools.checks import browsing

PRIVATE = "Confidentiel"
KEPT = ("00", "01", "04", "05")
QUESTION = """+++
title = "Half of them"
kind = "calculation"
+++
What is half of {{n}}?

## Numbers
```python
n = dice.integer(20, 900, 2)
```

## Answer
```python
n / 2
```

## Solution
```python
answer = 0.5 * n
```
A secret explanation.
"""
NGINX = """daemon off; master_process off; pid {home}/pid; error_log {home}/log; events {{}}
http {{ include /etc/nginx/mime.types; default_type application/octet-stream; access_log off;
  server {{ listen 127.0.0.1:{port}; location /ml/2027/ {{ alias {site}/; }} }} }}"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapted") / "our course"
    main(["init", str(folder), "--solutions"])
    for path in folder.glob("notebooks/*.ipynb"):
        if not path.name.startswith(KEPT):
            path.unlink()
    own = folder / "questions/50_triage"
    own.mkdir(parents=True)
    (own / "lesson.toml").write_text('title = "Triage"')
    (own / "50.1.md").write_text(QUESTION)
    (folder / "data").mkdir()
    (folder / "data/ward.txt").write_text("Ward 7")
    words = "# Triage\n\nSee [ROC](02_roc_by_hand.ipynb#By-hand) and [rates](04_base_rates.ipynb)."
    picture = (ROOT / "docs/threshold.png").read_bytes()
    (folder / "images").mkdir()
    (folder / "images/ward.png").write_bytes(picture)
    cells = [
        nbformat.v4.new_markdown_cell(words),
        nbformat.v4.new_markdown_cell(
            "![Pasted](attachment:image.png) ![Beside](../images/ward.png)",
            attachments={"image.png": {"image/png": b64encode(picture).decode()}},
        ),
        nbformat.v4.new_code_cell('print(open("../data/ward.txt").read())'),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "notebooks/50_triage.ipynb")
    for place in (folder, folder / "data"):  # all of data/ goes into the downloads
        leave_a_terms_work_in(place)
    shutil.copy(folder / "week/key.json", folder / "renamed.json")
    return folder


def leave_a_terms_work_in(folder):
    """Every file of it holds PRIVATE, as a title or as a student's name."""
    with chdir(folder):
        Path("set.toml").write_text(f'title = "{PRIVATE}"\n[[question]]\nid = "01.7"')
        Path("class.csv").write_text(CANVAS.replace("One, Sample", PRIVATE), encoding="utf-8")
        assert main(["issue", "set.toml", "--students", "class.csv", "-o", "week"]) == 0
        assert main(["exam", "set.toml", "-o", "exam"]) == 0
        assert main(["export", "set.toml", "--to", "moodle", "--variants", "1", "-o", "q.xml"]) == 0
        grade(Path("marks.csv"), result(PRIVATE))
        assert main(["share", "marks.csv", "--markers", "ana"]) == 0


@pytest.fixture(scope="module")
def built(course):
    site = course.parent / "site"
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(io.StringIO()) as said:
        patch.setattr(frames, "_cached_table", lambda widget: "{}")
        patch.setattr(audits, "CASES", {(8, False): 1})
        warnings = building.build(site, course, solutions=False)
    return site, warnings, said.getvalue()


def test_a_learners_copy_has_no_dead_link_and_checks_the_added_questions(
    course, tmp_path, monkeypatch, capsys
):
    assert main(["init", str(tmp_path), "--from", str(course)]) == 0
    assert re.search(r"02_roc_by_hand is not in this course.*50_triage", capsys.readouterr().out)
    links = [
        path.parent / target
        for path in [*tmp_path.glob("*/*.ipynb"), *tmp_path.glob("docs/*.md")]
        for target in re.findall(r"\](?:\(|: )([\w./]+\.(?:ipynb|md))", path.read_text("utf-8"))
    ]
    assert len(links) > 20
    assert all(link.exists() for link in links)
    standard = question("02.1", 5).answer
    monkeypatch.chdir(tmp_path / "notebooks")
    check("50.1", question("50.1").given.n / 2)
    assert "Correct" in capsys.readouterr().out
    assert [lesson.number for lesson in all_lessons()] == [*KEPT, "50"]
    assert question("02.1", 5).answer == standard


def test_an_added_question_is_set_by_its_file_since_the_grader_has_no_other_copy(
    course, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(course)
    (tmp_path / "set.toml").write_text('[[question]]\nid = "50.1"')
    assert main(["exam", str(tmp_path / "set.toml"), "-o", str(tmp_path / "out")]) == 1
    assert 'file = "questions/50_triage/50.1.md"' in capsys.readouterr().err


def test_a_number_of_ours_cannot_be_taken(tmp_path, monkeypatch):
    (tmp_path / "questions/04_mine").mkdir(parents=True)
    (tmp_path / "questions/04_mine/04.1.md").write_text(QUESTION)
    (tmp_path / "questions/04_mine/lesson.toml").write_text('title = "Mine"')
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks/04_mine.ipynb").write_text("{}")
    monkeypatch.chdir(tmp_path)
    assert find("04.1").title != "Half of them"
    with pytest.raises(ValueError, match="has the number of 04_base_rates"):
        building.build(tmp_path / "site", tmp_path)


def test_every_question_is_the_same_without_its_solution():
    for path in questions_folder().glob("*/*.md"):
        bare = without_solution(path.read_text("utf-8"), path.name)
        whole, stripped = (
            find(path.stem).in_variant(3),
            parse_question(bare, path.name, path.stem).in_variant(3),
        )
        assert (stripped.text, stripped.hints) == (whole.text, whole.hints)
        assert stripped.answer == whole.answer
        assert stripped.solution_words.source.strip() in ("", WITHHELD), path
        assert stripped.working.partition("\n")[2].strip() in ("", "return ..."), path
        assert set(stripped.rubric) <= {WITHHELD}


def test_the_site_has_just_their_course(built):
    site, warnings, said = built
    pages = {str(path): path.read_text("utf-8") for path in site.rglob("*.html")}
    assert (warnings, dead_links(pages)) == ("", [])
    assert sorted(path.name[:2] for path in site.glob("notebooks/*")) == [*KEPT, "50"]
    assert "Ward 7" in pages[str(site / "notebooks/50_triage.html")]
    shown = re.findall(
        r'src="(data:image|../_images)/', pages[str(site / "notebooks/50_triage.html")]
    )
    assert shown == ["data:image", "../_images"]
    assert list(site.glob("_static/notebooks-04*.png"))
    assert re.search(r"02_roc_by_hand is not in this course.*50_triage", said)
    assert not any("<summary>Solution" in text for text in pages.values())


def test_no_page_or_download_holds_a_solution_or_a_private_file(built):
    assert "private file(s)" in built[2]
    secrets = [PRIVATE.encode(), b"A secret explanation", find("04.1").working.encode()]
    names = []
    for path in (path for path in built[0].rglob("*") if path.is_file()):
        contents = {path.name: path.read_bytes()}
        if path.suffix == ".whl" or path.name.startswith(("course.", "mlevalkit-")):
            with zipfile.ZipFile(path) as archive:
                contents = {name: archive.read(name) for name in archive.namelist()}
        names += contents
        assert not [name for name, text in contents.items() if any(s in text for s in secrets)]
    assert "mlevalkit_course/material/questions/50_triage/50.1.md" in names
    assert not [name for name in names if "solutions/" in name]
    assert {name for name in names if "material/data/" in name} == {
        "mlevalkit_course/material/data/ward.txt"
    }


@contextmanager
def nginx(site, home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (home / "conf").write_text(NGINX.format(home=home, port=port, site=site))
    with subprocess.Popen(["nginx", "-e", home / "log", "-c", home / "conf"]) as server:
        try:
            while server.poll() is None and not (home / "pid").exists():
                os.sched_yield()
            yield f"http://127.0.0.1:{port}/ml/2027"
        finally:
            server.terminate()


@pytest.mark.browser
def test_a_tablet_has_an_answer_checked_under_a_sub_path(built, tmp_path):
    site = built[0]
    if not (browsing.find_chromium() and (site / "_static/runtime").exists()):
        pytest.skip("It needs Chromium and npm.")
    assert not list(site.rglob("*.mjs"))
    serving = nginx(site, tmp_path) if shutil.which("nginx") else browsing.served(site)
    with serving as address, browsing.chromium() as browser:
        page = browser.new_page(viewport={"width": 820, "height": 1180}, has_touch=True)
        page.goto(f"{address.rstrip('/')}/exercises/50_triage.html")
        whole = int(re.search(r"half of (\d+)", page.locator("article").inner_text())[1])
        page.get_by_label("Your answer").fill(str(whole / 2))
        page.get_by_role("button", name="Check").tap()
        expect(page.locator(".mk-reply")).to_contain_text("Correct", timeout=60_000)
        expect(page.get_by_role("button", name="Solution")).to_be_hidden()
