"""The decks, opened from a folder with the network cut off."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from tools import prose, publishing
from tools.slides import decks
from tools.slides.outline import Outline

pytestmark = pytest.mark.browser
each_lesson = pytest.mark.parametrize("lesson", publishing.lessons(), ids=lambda path: path.stem)

# Shows each slide in turn, and measures every run of text and every picture on it.
FAULTS = """() => Reveal.getSlides().flatMap((slide, index) => {
    slide.hidden = false;  // far quicker than turning to it
    slide.style.display = "block";
    const sheet = slide.querySelector(".sheet"), faults = new Set(), footer = 26;
    const corner = slide.getBoundingClientRect();
    if (corner.width !== 1280 || corner.height !== 720) faults.add("does not fill the screen");
    const inspect = (box) => {
        const margins = [box.left, box.top, 1280 - box.right, 720 - footer - box.bottom];
        if (Math.min(...margins) < 0) faults.add("overflows");
    };
    const texts = document.createTreeWalker(sheet, NodeFilter.SHOW_TEXT), range = new Range();
    while (texts.nextNode()) {
        const text = texts.currentNode, parent = text.parentElement;
        if (!text.data.trim()) continue;
        range.selectNodeContents(text);
        inspect(range.getBoundingClientRect());
        const size = parseFloat(getComputedStyle(parent.closest("math") ?? parent).fontSize);
        if (size * Reveal.getScale() < 22) faults.add("small text");
    }
    for (const image of sheet.querySelectorAll("img")) {
        inspect(image.getBoundingClientRect());
        const {width, height, naturalWidth, naturalHeight} = image;
        const scale = Math.min(width / naturalWidth, height / naturalHeight);
        if (!(scale >= 80 / 110)) faults.add("a figure is smaller than in the notebook");
    }
    if (sheet.getBoundingClientRect().height === 0 || !sheet.children.length) faults.add("blank");
    return [...faults].map((fault) => `${index + 1}: ${fault}`);
})"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    built = tmp_path_factory.mktemp("decks") / "mes diapos é"
    decks.build(built)
    return built


@pytest.fixture
def show(offline_page):
    def show(path):
        offline_page.set_viewport_size({"width": 1280, "height": 720})
        offline_page.goto(path.as_uri())
        offline_page.wait_for_selector(".reveal.ready")
        return offline_page

    return show


def made_up(folder, *sources):
    cells = [nbformat.v4.new_markdown_cell(source) for source in sources]
    decks.write_deck(folder / "made_up.html", "", Outline(nbformat.v4.new_notebook(cells=cells)))
    return folder / "made_up.html"


@each_lesson
def test_every_slide_fits_and_each_answer_follows_its_question(folder, show, lesson):
    page = show(folder / f"{lesson.stem}.html")
    assert page.evaluate(FAULTS) == []
    kinds = page.evaluate("Reveal.getSlides().map(s => s.className.match(/question|answer/)?.[0])")
    questions = [number for number, kind in enumerate(kinds) if kind == "question"]
    shown = [
        cell.source
        for cell in prose.read(lesson).cells
        if cell.metadata.slideshow.slide_type not in ("skip", "notes")
    ]
    assert len(questions) == "".join(shown).count("<details>")
    assert all(kinds[number + 1] == "answer" for number in questions)
    words = " ".join(page.locator(".sheet").all_text_contents())
    assert not re.search(r"\$\$|\\frac|<!--|</?details", words)
    assert page.locator(".sheet math[display=block]").count() == "".join(shown).count("$$") / 2


def test_the_check_sees_what_is_too_tall_too_wide_or_too_small(folder, show):
    tall, wide, small = "word " * 900, "w" * 200, '<p style="font-size:12px">fine print</p>'
    page = show(made_up(folder, tall, wide, small))
    assert page.evaluate(FAULTS) == ["1: overflows", "2: overflows", "3: small text"]


def test_a_full_slide_is_split_and_nothing_is_lost(folder, show):
    paragraphs = [f"Paragraph {number}." for number in range(25)]
    page = show(made_up(folder, *paragraphs))
    assert page.evaluate(FAULTS) == []
    assert page.locator(".sheet > p").all_text_contents() == paragraphs


def test_from_the_index_to_a_question_its_notes_and_its_answer(folder, offline_page):
    page = offline_page
    page.goto((folder / "index.html").as_uri())
    assert page.get_by_role("link").count() == len(publishing.lessons())
    page.get_by_text("Base rates").click()
    page.wait_for_selector(".reveal.ready")
    sheet = page.locator("section.present .sheet")
    page.keyboard.press("ArrowRight")
    expect(sheet).to_contain_text("airport scanner")
    expect(sheet).not_to_contain_text("8%")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    expect(opened.value.locator(".speaker-controls-notes")).to_contain_text(
        "Count hands", timeout=30_000
    )
    page.keyboard.press("ArrowRight")
    expect(sheet).to_contain_text("8%")
    assert "mk.plots.show" not in " ".join(page.locator(".sheet").all_text_contents())
    assert "Permission is hereby granted" in (folder / "assets/reveal/LICENSE").read_text("utf-8")
