"""The site, built once, and opened from a folder with the network cut off."""

import html
import inspect
import os
import re
import runpy
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

import mlevalkit as mk
from tools import prose, publishing
from tools.site import frames
from tools.site.building import build

PHONE = {"width": 375, "height": 700}
MOVES = runpy.run_path(Path(__file__).with_name("moves_core.py"))["MOVES"]
DRAGGABLE = {"Costs": "03_*", "Prevalence": "04_*", "Threshold": "04_*"}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The folder and Sphinx's warnings. To save time, only three widgets get their frames."""
    folder, rule = tmp_path_factory.mktemp("site") / "mon cours é", frames.is_small_enough
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            frames, "is_small_enough", lambda w: type(w).__name__ in DRAGGABLE and rule(w)
        )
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
                is_alive = tag == "a"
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
    for path in [*publishing.lessons(), *publishing.ROOT.glob("exercises/*.ipynb")]:
        text, cells = pages[str(site / path.parent.name / f"{path.stem}.html")], prose.read(path)
        saved = [publishing.picture(out) for cell in cells.cells for out in cell.get("outputs", [])]
        described = re.findall(r'<img [^>]*alt="[^"]{20}|<svg [^>]*role="img"', text)
        assert len(described) == len(list(filter(None, saved)))
        assert text.count("<details>") == sum(c.source.count("<details>") for c in cells.cells)
        assert not re.search(r"\$\$|\\frac|<!--[=?]", text)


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
    page, twin = offline_page, getattr(mk.widgets, name)()
    page.set_viewport_size(PHONE)
    page.goto(next(site.glob(f"notebooks/{DRAGGABLE[name]}.html")).as_uri())
    view = page.locator(f"#mk-{name}")
    readout, sliders = view.locator(".mk-readout"), view.locator("input")
    names = [slider.name for slider in twin.sliders]
    for moved, count, right in MOVES[name]:
        for _ in range(abs(count)):
            sliders.nth(names.index(moved)).press("ArrowRight" if count > 0 else "ArrowLeft")
        twin.controls[moved].index += count
        expect(readout).to_contain_text(right)
    sliders.first.hover()
    track = sliders.first.bounding_box()
    page.mouse.down()
    for x, end in [(track["width"], -1), (0, 0)]:  # the picture follows with the button still down
        page.mouse.move(track["x"] + x, track["y"] + 5, steps=4)
        twin.set(**{names[0]: twin.sliders[0].values[end]})
        expect(readout).to_have_text(twin.readout)
        shown = view.locator(".mk-layer").inner_html()
        assert coordinates(shown) == pytest.approx(coordinates(twin.frame().svg), abs=0.011)
    page.mouse.up()
    picture, layer = (view.locator(tag).bounding_box() for tag in ("img", "svg"))
    assert layer == pytest.approx(picture, abs=1)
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
def test_no_page_is_wider_than_a_phone(site, offline_page):
    offline_page.set_viewport_size(PHONE)
    widths = {}
    for pattern in ["index", "notebooks/*", "exercises/01*", "docs/*", "api/c*"]:
        for path in site.glob(f"{pattern}.html"):
            offline_page.goto(path.as_uri())
            widths[path.name] = offline_page.evaluate("document.documentElement.scrollWidth")
    assert widths == dict.fromkeys(widths, PHONE["width"])
