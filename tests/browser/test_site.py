"""The site, built once, and opened both from a folder and from a plain file server."""

import html
import inspect
import os
import re
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

import mlevalkit as mk
from mlevalkit.course import question, questions
from mlevalkit_course.questions import exercises_of
from mlevalkit_course.questions.lessons import all_lessons
from mlevalkit_course.web import anchor_of
from mlevalkit_teach.publishing import frames, prose, publishing
from mlevalkit_teach.site import audits, building, runtime
from mlevalkit_teach.site.building import build
from tests.browser import narrow_integers, site_study
from tests.browser.firefox import CONTROL, ENTER, SHIFT, firefox_tab
from tests.browser.notebook_words import FALSE_ELSEWHERE
from tools.checks import browsing

PHONE = {"width": 375, "height": 700}
CUT_WITH_NO_WORD = """async () => {
  for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
  return [...document.querySelectorAll("article :not(textarea, .mk-skills u)")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1)
    .filter((box) => !box.closest(".CodeMirror, .mk-panel > div"))
    .filter((box) => getComputedStyle(box).overflowX !== "visible")
    .filter((box) => !box.previousElementSibling?.matches(".mk-more"))
    .map((box) => box.outerHTML.slice(0, 80));
}"""
DRAGGABLE = {"FourCells": "01_*", "Threshold": "04_*"}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The folder and Sphinx's warnings. To save time, only some widgets get their frames."""
    folder, table = tmp_path_factory.mktemp("site") / "mon cours é", frames._cached_table
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            frames, "_cached_table", lambda w: table(w) if w.__name__ in DRAGGABLE else "{}"
        )
        patch.setattr(audits, "CASES", {(4, False): 1, (20, False): 1, (20, True): 1})
        return folder, build(folder)


@pytest.fixture(scope="module")
def site(built):
    return built[0]


@pytest.fixture(scope="module")
def pages(site):
    return {str(path): path.read_text(encoding="utf-8") for path in site.rglob("*.html")}


def dead_links(pages):
    """Links to a missing file or heading, and anything that a page would load from the web."""
    anchors = {path: {"", *re.findall(r' id="([^"]*)"', text)} for path, text in pages.items()}
    dead = []
    for path, text in pages.items():
        for tag, link in set(re.findall(r'<(\w+)[^<>]* (?:href|src)="([^"]*)"', text)):
            url = urlsplit(html.unescape(link))
            target = os.path.normpath(Path(path).parent / unquote(url.path)) if url.path else path
            if url.scheme or url.netloc:
                is_alive = tag == "a" or url.scheme == "data"
            elif target in anchors:
                is_alive = unquote(url.fragment) in anchors[target]
            else:
                is_alive = Path(target).is_file()
            if not is_alive:
                dead.append((Path(path).name, link))
    return sorted(dead)


def test_sphinx_warns_of_nothing(built):
    assert built[1] == ""


def test_no_link_is_dead(pages, tmp_path):
    assert dead_links(pages) == []
    bad = '<a href="gone.html"> <a href="#gone"> <a href="#here" id="here"> <img src="//web/x">'
    assert len(dead_links({str(tmp_path / "bad.html"): bad})) == 3


def test_each_notebook_is_there_with_its_figures_and_answers(site, pages):
    for path in publishing.lessons():
        text, cells = pages[str(site / path.parent.name / f"{path.stem}.html")], prose.read(path)
        saved = [publishing.picture(out) for cell in cells.cells for out in cell.get("outputs", [])]
        described = re.findall(r'<img (?!src="data:)[^>]*alt="[^"]{20}|<svg [^>]*role="img"', text)
        assert len(described) == len(list(filter(None, saved)))
        assert text.count("<details>") >= sum(c.source.count("<details>") for c in cells.cells)
        assert text.count("mk-study mk-turn") >= 2
        assert not re.search(r"\$\$|\\frac|<!--[=?]", text)


def test_no_page_gives_an_instruction_that_is_true_only_in_a_notebook(site, pages):
    found = {
        Path(path).name: FALSE_ELSEWHERE.findall(re.sub(r"(?s)<(pre|form).*?</\1>", "", text))
        for path, text in pages.items()
        if Path(path).parent in (site / "notebooks", site / "exercises")
    }
    assert {name: words for name, words in found.items() if words} == {}


def test_each_questions_section_has_the_anchor_that_feedback_links_to(site, pages):
    for lesson in all_lessons():
        text = pages[str(site / "notebooks" / f"{lesson.notebook}.html")]
        for exercise in exercises_of(lesson.number):
            assert f'id="{anchor_of(exercise.section)}"' in text, exercise.id


def test_most_questions_are_checked_on_the_page_and_the_rest_say_why_not(site, pages):
    text = html.unescape("".join(pages[str(path)] for path in site.glob("exercises/*.html")))
    checked = set(re.findall(r'"kind": "question", "id": "(.*?)"', text))
    others = [question(each) for each in questions() if each not in checked]
    assert len(checked) >= 0.85 * len(questions())
    assert not {posed.kind for posed in others} & {"calculation", "choice", "function"}
    assert text.count("This one needs") == len(others)


def test_the_reference_has_every_public_name(site, pages):
    reference = "".join(text for path, text in pages.items() if Path(path).parent == site / "api")
    for name in mk.__all__:
        thing = getattr(mk, name)
        members = [f".{member}" for member in thing.__all__] if inspect.ismodule(thing) else [""]
        for member in members:
            assert f'id="mlevalkit.{name}{member}"' in reference
    assert 'id="mlevalkit.RocCurve.best"' in reference


@pytest.mark.browser
@pytest.mark.parametrize("name", DRAGGABLE)
def test_a_widget_moves_with_nothing_installed(site, offline_page, name):
    page, twin = offline_page, frames.for_a_page(getattr(mk.widgets, name))
    page.set_viewport_size(PHONE)
    page.goto(next(site.glob(f"notebooks/{DRAGGABLE[name]}.html")).as_uri())
    view = page.locator(f"[data-name={name}]")
    readout, sliders = view.locator(".mk-readout"), view.locator("input")
    names = [slider.name for slider in twin.sliders]
    for place, moved in enumerate(names):
        before = twin.readout
        sliders.nth(place).press("ArrowRight")
        twin.controls[moved].index += 1
        assert twin.readout != before
        expect(readout).to_have_text(twin.readout)
    sliders.first.hover()
    track = sliders.first.bounding_box()
    page.mouse.down()
    for x, end in [(track["width"], -1), (0, 0)]:  # the picture follows with the button still down
        page.mouse.move(track["x"] + x, track["y"] + 5, steps=4)
        twin.set(**{names[0]: twin.sliders[0].values[end]})
        expect(readout).to_have_text(twin.readout)
        shown = view.locator(".mk-layer").last.inner_html()
        assert coordinates(shown) == pytest.approx(coordinates(twin.frame().svg), abs=0.011)
    page.mouse.up()
    picture, layer = (view.locator(tag).last.bounding_box() for tag in ("img", "svg"))
    assert layer == pytest.approx(picture, abs=1)
    assert picture["width"] / twin.size[0] > 48, "pixels an inch, for labels that can be read"
    top = sliders.first.bounding_box()["y"]
    page.evaluate(f"scrollBy({{ top: {top + 150}, behavior: 'instant' }})")
    expect(sliders.first).to_be_in_viewport()
    assert (site / f"_static/{name}.js").stat().st_size < 400_000


def coordinates(svg):
    shapes = " ".join(re.findall(r' [dxy]="([^"]*)"', svg))
    assert shapes
    return [float(number) for number in re.findall(r"-?[\d.]+", shapes)]


@pytest.mark.browser
def test_search_and_the_menu_work_on_a_phone(site, offline_page):
    page = offline_page
    page.set_viewport_size(PHONE)
    page.goto((site / "index.html").as_uri())
    page.locator(".mobile-header .nav-overlay-icon").click()
    expect(page.locator(".sidebar-tree").get_by_text("Glossary")).to_be_attached()
    page.locator("input.sidebar-search").fill("airport scanner")
    page.keyboard.press("Enter")
    page.locator("ul.search").get_by_text("Base rates").click()
    expect(page.locator("h1")).to_contain_text("04")


@pytest.mark.browser
def test_no_page_is_wider_than_a_phone_or_hides_part_of_a_table(site, offline_page):
    offline_page.set_viewport_size(PHONE)
    widths, cut = {}, []
    for pattern in ["index", "notebooks/*", "exercises/*", "docs/*", "api/c*"]:
        for path in site.glob(f"{pattern}.html"):
            offline_page.goto(path.as_uri())
            widths[path.name] = offline_page.evaluate("document.documentElement.scrollWidth")
            cut += [(path.name, each) for each in offline_page.evaluate(CUT_WITH_NO_WORD)]
    assert widths == dict.fromkeys(widths, PHONE["width"])
    assert cut == []
    offline_page.goto(next(site.glob("notebooks/11*.html")).as_uri())
    assert offline_page.locator(".mk-stacked").first.locator("img:visible").count() == 3
    offline_page.goto(next(site.glob("exercises/02*.html")).as_uri())
    assert offline_page.locator(".mk-turned").get_by_text("#12").first.bounding_box()["x"] < 100


@pytest.fixture(scope="module")
def url(site):
    if not (site / "_static/runtime").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Python for the browser needs npm.")
    with browsing.served(site) as address:
        yield address


@pytest.mark.browser
@pytest.mark.parametrize("job", site_study.JOBS, ids=lambda job: job.__name__)
def test_a_learner_with_a_phone(url, page, tmp_path, job):
    asked, faults = [], []
    page.context.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", lambda error: faults.append(error))
    page.set_viewport_size(PHONE)
    job(page, url, tmp_path)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert not [each for each in asked if not each.removeprefix("blob:").startswith(url[:-1])]
    assert not faults


@pytest.mark.browser
def test_the_main_path_in_firefox(url, tmp_path):
    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Firefox is not installed.")
    spam, npv = (f"document.querySelectorAll('.mk-study')[{place}]" for place in (0, 3))
    with firefox_tab(path, tmp_path) as tab:
        tab.go(address := f"{url}exercises/01_confusion_matrix.html")
        tab.click(f"{spam}.querySelector('.mk-line')")
        tab.type(f"46/63{ENTER}")
        tab.wait_for(f"{spam}.innerText.includes('is the recall')")
        tab.click(f"{npv}.querySelector('.CodeMirror')")
        tab.type("a", holding=CONTROL)
        tab.type(f"def npv(t, p):{ENTER}return np.mean(t[p == 0] == 0)")
        tab.type(ENTER, holding=SHIFT)
        tab.wait_for(f"{npv}.innerText.includes('Correct on all')")
        tab.go(address)
        tab.wait_for(f"{spam}.querySelector('.mk-line').value === '46/63'")
        tab.wait_for(f"{npv}.innerText.includes('Correct on all')")


@pytest.mark.browser
def test_from_a_folder_a_question_shows_everything_and_says_how_to_get_checking(site, offline_page):
    offline_page.goto(next(site.glob("exercises/02*.html")).as_uri())
    first = offline_page.locator(".mk-study").first
    expect(first.get_by_role("cell", name="labels")).to_be_visible()
    expect(first.get_by_text("How to get checking")).to_be_visible()
    expect(first.locator("input")).to_be_hidden()
    first.locator("summary", has_text="Solution").click()
    expect(first.get_by_text("Answer: [0.5, 0.75]")).to_be_visible()


def test_a_build_that_cannot_get_the_runtime_goes_on_without_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(runtime, "cache_folder", lambda *_: tmp_path / "empty")
    monkeypatch.setenv("PATH", "")
    building._write_checker(tmp_path)
    assert "will not check answers, because `npm` was not found" in capsys.readouterr().out
    assert (tmp_path / "build.js").read_text() == ""


def test_the_measures_and_the_marks_are_right_where_integers_have_32_bits(url, site, tmp_path):
    assert narrow_integers.faults_in_pyodide(site / "_static/runtime", tmp_path) == []
