"""The decks, opened from a folder with the network cut off."""

import re
from contextlib import nullcontext

import nbformat
import pytest
from playwright.sync_api import expect

import mlevalkit as mk
from mlevalkit_teach.publishing import frames, prose, publishing
from mlevalkit_teach.slides import decks
from mlevalkit_teach.slides.outline import Outline
from tests.browser.notebook_words import FALSE_ELSEWHERE
from tools.checks import browsing

pytestmark = pytest.mark.browser
each_lesson = pytest.mark.parametrize("lesson", publishing.lessons(), ids=lambda path: path.stem)
LECTURES = [f"lecture_{number}{version}" for number in (1, 2, 3) for version in ("", "_short")]
LIVE = "RocSteps"
WITH_FRAMES = (LIVE, "Prevalence")
NO_FRAMES = '{pieces: [], frames: new Proxy({}, {get: () => ["", []]})}'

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
        if (!text.data.trim() || parent.closest(".mk-layer, .mk-drawing svg, style")) continue;
        range.selectNodeContents(text);
        inspect(range.getBoundingClientRect());
        const size = parseFloat(getComputedStyle(parent.closest("math") ?? parent).fontSize);
        if (size * Reveal.getScale() < 22) faults.add("small text");
    }
    for (const picture of sheet.querySelectorAll(".mk-picture")) {
        const box = picture.getBoundingClientRect();
        const {inches} = picture.closest(".mk-explorer").dataset;
        inspect(box);
        if (box.width < 80 * inches) faults.add("a widget is smaller than in the notebook");
    }
    for (const image of sheet.querySelectorAll("figure img")) {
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
    """To save time, only two widgets get their frames."""
    built, table = tmp_path_factory.mktemp("decks") / "mes diapos é", frames._cached_table
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            frames, "_cached_table", lambda w: table(w) if w.__name__ in WITH_FRAMES else NO_FRAMES
        )
        decks.build(built, with_lessons=True)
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
    decks.write_deck(folder / "made_up.html", "", Outline(cells, str).slides)
    return folder / "made_up.html"


def check_deck(page):
    """Returns how many questions it asks."""
    assert page.evaluate(FAULTS) == []
    kinds = page.evaluate("Reveal.getSlides().map(s => s.className.match(/question|answer/)?.[0])")
    questions = [number for number, kind in enumerate(kinds) if kind == "question"]
    assert all(kinds[number + 1] == "answer" for number in questions)
    words = " ".join(page.locator(".sheet").all_text_contents())
    assert not re.search(r"\$\$|\\frac|<!--|</?details|print\(|mk\.plots\.show", words)
    assert not FALSE_ELSEWHERE.search(words)
    return len(questions)


def turn_to(page, selector):
    page.evaluate(
        "css => Reveal.slide(Reveal.getSlides().findIndex(s => s.matches(css)))", selector
    )
    return page.locator("section.present")


@each_lesson
def test_every_slide_fits_and_each_answer_follows_its_question(folder, show, lesson):
    page = show(folder / f"{lesson.stem}.html")
    shown = [
        cell.source
        for cell in prose.read(lesson).cells
        if cell.metadata.slideshow.slide_type not in ("skip", "notes")
    ]
    assert check_deck(page) == "".join(shown).count("<details>")
    assert page.locator(".sheet math[display=block]").count() == "".join(shown).count("$$") / 2


@pytest.mark.parametrize("name", LECTURES)
def test_a_lecture_fits_its_slides_and_its_time(folder, show, name):
    page = show(folder / f"{name}.html")
    assert check_deck(page) >= 4
    assert "None" not in page.locator("[data-section=Homework]").text_content()
    assert page.locator(".question :is(.widget, .board)").count() >= 2
    assert page.locator(".slides > section:not(.claim)").count() == 1  # the title
    headlines = page.locator(".claim .sheet > h2:first-child").all_text_contents()
    assert len(headlines) == page.locator("section.claim").count()
    assert not {"By hand", "Explore", "Predict", "On real data"}.intersection(headlines)
    shown = "figure, table, .widget, .board, .output, .math.block, ul"
    assert (
        page.locator(
            f"section.claim:not([data-section^=Hands], :has(.sheet > :is({shown})))"
        ).count()
        == 0
    )
    notes = page.locator("aside.notes").all_text_contents()
    times = [re.match(r"Minutes (\d+) to (\d+)", each).groups() for each in notes[1:-1]]
    starts, ends = zip(*dict.fromkeys(times), strict=True)
    assert starts == ("0", *ends[:-1])
    assert ends[-1] == ("50" if name.endswith("short") else "75")
    assert page.locator('section.question[data-section^="Hands up"]').count() >= 2


def test_a_widget_moves_beside_its_question_and_space_still_turns(folder, show):
    page = show(folder / "02_roc_by_hand.html")
    slide = turn_to(page, f".question:has([data-name={LIVE}])")
    before = slide.locator(".mk-layer").inner_html()
    slide.locator("input").focus()
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    twin = getattr(mk.widgets, LIVE)()
    readout = twin.frame(**{twin.sliders[0].name: 3}).readout
    expect(slide.locator(".mk-readout")).to_have_text(readout)
    assert slide.locator(".mk-layer").inner_html() != before
    page.keyboard.press("Space")
    expect(page.locator("section.present.answer .mk-readout")).to_contain_text("TPR 5/5")


def test_the_rooms_guess_stays_beside_the_answer(folder, show):
    page = show(folder / "lecture_1.html")
    turn_to(page, ".question:has(.board)").locator("svg").focus()
    for key in ["ArrowRight", "ArrowRight", "Space"]:
        page.keyboard.press(key)
    answer = page.locator("section.present.answer")
    expect(answer.locator("input")).to_have_value("52")
    expect(answer.locator("[data-handle]")).to_be_visible()
    expect(answer.locator("svg")).to_contain_text("the answer, dashed")


def test_a_widget_opens_where_its_question_starts(folder, show):
    slide = turn_to(show(folder / "lecture_2.html"), ".question:has([data-opens])")
    expect(slide).to_contain_text("At a prevalence of 0.1%")
    expect(slide.locator("input").first).to_have_attribute("aria-valuetext", "0.1%")


def test_a_table_grows_at_each_key_press(folder, show):
    page = show(folder / "lecture_1.html")
    slide = turn_to(page, ":has(.sheet td .fragment)")
    assert slide.locator(".sheet td .fragment.visible").count() == 0
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    expect(slide.locator(".sheet td .fragment.visible")).to_have_text(["0.2", "0.4", "0", "0"])


def test_the_room_calls_out_the_staircase_and_space_still_turns(folder, show):
    page = show(folder / "lecture_1.html")
    slide = turn_to(page, """.question:has([data-spec*='"path"'])""")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    opened.value.locator("section.present .board svg").focus()
    for key in ["ArrowUp", "ArrowUp", "ArrowRight"]:
        opened.value.keyboard.press(key)
    expect(slide.locator("[data-line]")).to_have_attribute("points", re.compile(r"^(\S+ ){3}\S+$"))
    opened.value.keyboard.press("Space")
    expect(page.locator("section.present.answer figure")).to_be_visible()


def test_a_lecture_prints_at_one_slide_a_page(folder, show):
    page = show(folder / "lecture_3.html")
    turn_to(page, ".answer")
    pages = re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))
    assert len(pages) == page.evaluate("Reveal.getTotalSlides()")


def test_every_figure_is_a_file(folder):
    cells = [cell for path in publishing.lessons() for cell in prose.read(path).cells]
    pictures = filter(None, (publishing.picture(o) for c in cells for o in c.get("outputs", [])))
    written = {file.read_bytes() for file in (folder / "figures").iterdir()}
    assert written == {picture.png for picture in pictures}


def test_the_speakers_view_follows_into_the_next_deck(folder, show):
    page = show(folder / "03_thresholds_and_costs.html")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    speaker = opened.value
    expect(speaker.locator(".speaker-notes")).to_contain_text("You need")
    page.keyboard.press("End")
    speaker.get_by_role("link", name="Next: ").click()
    page.wait_for_url("**/04_base_rates.html*")
    speaker.wait_for_url("**/04_base_rates.html*")
    expect(speaker.locator(".speaker-panel")).to_contain_text("Minute 0")


def test_the_decks_keys_work_after_a_click_on_a_slider(folder, show):
    page = show(folder / "02_roc_by_hand.html")
    slider = turn_to(page, f".question:has([data-name={LIVE}])").locator("input")
    slider.click()
    page.keyboard.press("Escape")
    assert page.evaluate("Reveal.isOverview()")
    page.keyboard.press("Escape")
    slider.click()
    page.keyboard.press("f")
    page.wait_for_function("document.fullscreenElement")
    slider.click()
    with page.expect_popup():
        page.keyboard.press("s")


@pytest.mark.parametrize("is_served", [False, True])
def test_the_speaker_moves_the_rooms_widget_even_after_a_reload(folder, page, is_served):
    with browsing.served(folder) if is_served else nullcontext(folder.as_uri()) as address:
        page.goto(f"{address.rstrip('/')}/02_roc_by_hand.html")
        page.wait_for_selector(".reveal.ready")
        room = turn_to(page, f".question:has([data-name={LIVE}])").locator("input")
        with page.expect_popup() as opened:
            page.keyboard.press("s")
        speaker = opened.value
        own = speaker.locator("section.present input")
        for stop, window in [("1", page), ("2", speaker)]:
            own.press("ArrowRight")
            expect(room).to_have_value(stop)
            window.reload()
            expect(room).to_have_value(stop)
            expect(own).to_have_value(stop)
        page.keyboard.press("Space")
        expect(speaker.locator("section.present.answer")).to_be_visible()
        room.press("End")
        expect(own).to_have_value(room.input_value())


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize("name", LECTURES)
def test_a_handout_is_one_page(folder, offline_page, name, paper):
    offline_page.goto((folder / f"{name}_handout.html").as_uri())
    assert len(re.findall(rb"/Type /Page\b", offline_page.pdf(format=paper))) == 1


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
    assert page.get_by_role("link").count() == len(publishing.lessons()) + 2 * len(LECTURES) + 1
    page.get_by_text("Base rates").click()
    page.wait_for_selector(".reveal.ready")
    sheet = page.locator("section.present .sheet")
    turn_to(page, ".question")
    expect(sheet).to_contain_text("How likely")
    expect(sheet).not_to_contain_text("8%")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    expect(opened.value.locator(".speaker-notes")).to_contain_text("8%")
    page.keyboard.press("ArrowRight")
    expect(sheet).to_contain_text("8%")
    assert "Permission is hereby granted" in (folder / "assets/reveal/LICENSE").read_text("utf-8")
