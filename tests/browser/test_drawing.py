"""A drawn answer, by pointer, touch and keys: in JupyterLab, and on the homework page."""

import random
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from mlevalkit_course.questions import find
from mlevalkit_teach.answer_key import read_key
from tests.course.helpers import rows_by_student, write_notebook
from tools.checks import browsing

pytestmark = pytest.mark.browser
KEYS = {"U": "ArrowUp", "R": "ArrowRight"}
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True}
ON_THE_PAGE = ["01.11", "02.15", "02.16", "04.12", "02.17", "01.13", "01.2"]
HELD = """jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({
    code: "from mlevalkit_course.kernel_state import state", silent: true,
    user_expressions: {lines: "[widget.line for _, widget in state.drawings.values()]"},
}).done.then((reply) => reply.content.user_expressions.lines.data["text/plain"])"""
# The kernel answers the first steps only while later ones are being drawn.
WALK_WHILE_BUSY = """async (svg, keys) => {
    const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    const press = (key) => svg.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
    const pause = (ms) => new Promise((done) => setTimeout(done, ms));
    let isBusy = true;
    kernel.requestExecute({code: "import time; time.sleep(0.5)", silent: true}).done
        .then(() => pause(200)).then(() => (isBusy = false));
    press(keys[0]);
    await pause(100);
    press(keys[1]);
    while (isBusy) {
        press("ArrowUp");
        await pause(20);
        press("ArrowLeft");
    }
    keys.slice(2).forEach(press);
}"""


def run(folder, *arguments):  # in a process of its own, since Playwright holds the event loop
    subprocess.run([sys.executable, "-m", "mlevalkit", *arguments], cwd=folder, check=True)


def source_of_cell(page, place):
    cells = "jupyterapp.shell.currentWidget.model.sharedModel.cells"
    return page.evaluate(f"{cells}[{place}].getSource()")


def wait_until_the_kernel_holds(page, line):
    assert any(line in page.evaluate(HELD) for _ in range(500))


def test_a_drawing_is_saved_with_its_cell_and_graded_after_a_restart(browser, tmp_path):
    posed = find("02.14")
    cells = [
        "import mlevalkit as mk\nfrom mlevalkit.course import check, practise",
        f'{posed.blank_answer("answer")}\ncheck("02.14", answer)',
        'practice = practise("02.14", seed=1)',
    ]
    write_notebook(tmp_path / "in" / "ada.ipynb", cells)
    with browsing.jupyterlab(tmp_path) as lab, browser.new_context() as context:
        lab.open(page := context.new_page(), "in/ada.ipynb")
        lab.run_all(page)
        board, cell = page.locator(".mk-drawing svg").first, page.locator(".jp-Cell").nth(1)
        expect(page.locator(".mk-drawing")).to_have_count(2, timeout=60_000)

        page.locator(".mk-drawing svg").last.focus()
        for step in (practised := find("02.14").for_practice(random.Random(1)).answer):
            page.keyboard.press(KEYS[step])
        expect(page.locator(".mk-form input").first).to_have_value(practised)
        page.get_by_role("button", name="Check", exact=True).click()
        expect(page.locator(".mk-form")).to_contain_text("Correct")

        # Where the browser cannot reach the cell, running the cell again writes the drawing in.
        shared = "jupyterapp.shell.currentWidget.model.sharedModel"
        hidden = "{value: '', configurable: true}"
        page.evaluate(f"Object.defineProperty({shared}.cells[1], 'cell_type', {hidden})")
        board.click(position={"x": 1, "y": board.bounding_box()["height"] - 1})
        for step in posed.answer[::-1]:
            page.keyboard.press(KEYS[step])
        expect(cell).to_contain_text("not yet in your cell")
        page.evaluate(f"delete {shared}.cells[1].cell_type")
        wait_until_the_kernel_holds(page, posed.answer[::-1])
        page.keyboard.press("Control+Enter")
        expect(cell).to_contain_text("starts from the lowest score")
        expect(cell.locator('img[alt^="Your drawing is"]')).to_be_visible()
        assert f'"{posed.answer[::-1]}"' in source_of_cell(page, 1)

        cell.get_by_role("button", name="Start again").click()
        board.focus()
        page.keyboard.type("dd")
        wait_until_the_kernel_holds(page, "''")
        board.evaluate(WALK_WHILE_BUSY, [KEYS[step] for step in posed.answer])
        assert page.locator(".jp-Notebook .jp-Cell").count() == len(cells)
        assert f'mk.draw("02.14", "{posed.answer}")' in source_of_cell(page, 1)
        with page.expect_response(
            lambda reply: reply.request.method == "PUT" and "ada" in reply.url
        ):
            page.keyboard.press("Control+s")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        lab.run_all(page)
        expect(cell).to_contain_text("02.14: Correct", timeout=60_000)
        lab.close(page)
    run(tmp_path, "grade", "in", "-o", "grades.csv")
    assert rows_by_student(tmp_path / "grades.csv")["ada"]["02.14 score"] == "1"


class Finger:
    """Taps at a board's own coordinates."""

    def __init__(self, page, posed):
        self.svg, self.spec = page.locator(f'[data-id="{posed.id}"] svg'), posed.boards[0]["spec"]

    def tap(self, x, y):
        scale = self.svg.bounding_box()["width"] / 340
        self.svg.tap(position={"x": x * scale, "y": y * scale})

    def give(self, value):
        spec = self.spec
        if spec["type"] == "sort":
            for place, box in zip(spec["tray"], value.astype(int), strict=True):
                self.tap(*place)
                self.tap(*spec["slots"][box][0])  # where another case may lie by now
        elif spec["type"] == "path":
            for across, up in value[1:] / spec["steps"] * spec["side"]:
                self.tap(spec["origin"][0] + across, spec["origin"][1] - up)
        else:
            numbers = iter(value)
            for _, *fixed in spec["handles"]:
                free = (
                    a["ends"][0] + (a["ends"][1] - a["ends"][0]) * next(numbers)
                    for a in spec["axes"]
                )
                self.tap(*[next(free) if known is None else known for known in fixed])


@pytest.fixture
def week(tmp_path):
    (tmp_path / "set.toml").write_text("".join(f'[[question]]\nid = "{e}"\n' for e in ON_THE_PAGE))
    (tmp_path / "class.txt").write_text("ada")
    run(tmp_path, "issue", "set.toml", "--students", "class.txt", "-o", "week")
    return tmp_path


def test_each_board_works_by_touch_on_a_phone_and_survives_a_reload(browser, week):
    key = read_key(week / "week" / "key.json")
    *drawn, in_parts, matrix = key.posed_in(key.variants["ada"])
    with browser.new_context(**PHONE) as context:
        page = context.new_page()
        page.goto((week / "week/browser/index.html").as_uri())
        page.fill("#student", "ada")
        page.keyboard.press("Enter")
        page.fill('[name="02.15 answer"]', "U")
        page.fill('[name="01.11 answer"]', "TP")
        expect(page.locator('[data-id="02.15"]')).to_contain_text("end in the upper right corner")
        expect(page.locator("#status")).to_contain_text("Cannot be read: 01.11, 02.15.")
        for name in ("01.11", "02.15"):
            page.fill(f'[name="{name} answer"]', "")
        for posed in drawn:
            Finger(page, posed).give(posed.draw.right)
            expect(page.locator(f'[data-id="{posed.id}"] [aria-live].mk-heard')).not_to_be_empty()
        page.fill('[name="01.13 a"]', "about (half")
        expect(page.locator('[data-id="01.13"]')).to_contain_text("cannot be read as a number")
        expect(page.locator("#status")).to_contain_text("Cannot be read: 01.13")
        page.fill('[name="01.13 a"]', f"1/2 = {in_parts.answer['a']}")
        page.fill('[name="01.2 answer"]', str(matrix.draw.right.astype(int)).replace("\n", ""))
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        pictures = page.locator(".mk-drawing [data-handle]")
        before = pictures.evaluate_all("all => all.map(each => each.getAttribute('transform'))")
        page.reload()
        assert pictures.evaluate_all("all => all.map(e => e.getAttribute('transform'))") == before

        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("button", name="That is not me").tap()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download my answers").tap()
        download.value.save_as(week / "in" / "ada.ipynb")
        with page.expect_navigation():
            page.get_by_role("button", name="That is not me").tap()
        assert page.evaluate("localStorage.length") == 0
    run(week, "grade", "in", "--key", "week/key.json", "-o", "grades.csv")
    row = rows_by_student(week / "grades.csv")["ada"]
    scores = [float(row[f"{name} score"]) for name in ON_THE_PAGE]
    assert scores == pytest.approx([1, 1, 1, 1, 1, 1 / 3, 1], abs=0.001)


def test_each_board_works_by_keys_and_by_dragging(browser, tmp_path):
    (tmp_path / "set.toml").write_text("".join(f'[[question]]\nid = "{e}"\n' for e in ON_THE_PAGE))
    run(tmp_path, "preview", "set.toml", "-o", "look.html")
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((tmp_path / "look.html").as_uri())
        for name, keys, line in [
            ("01.11", "Right Down Right Up", "TP TN ? ? ? ? ? ? ? ?"),
            ("02.15", "Up Up Shift+Right Right Right Left", "U(UR)R"),
            ("02.16", "Left Up Up", "0.45, 0.6"),
            ("04.12", "Up Right Right Down", "0.55, 0.5, 0.45, 0.5, 0.5, 0.5"),
            ("02.17", "Right Down Left", ", ".join(["0.55", "0.45", *["0.5"] * 8])),
        ]:
            page.locator(f'[data-id="{name}"] svg').focus()
            for key in keys.split():
                page.keyboard.press("+Arrow".join(key.split("+")) if "+" in key else f"Arrow{key}")
            expect(page.locator(f'[name="{name} answer"]')).to_have_value(line)
        board = page.locator('[data-id="01.11"] svg')
        size = board.bounding_box()
        corner = {"x": size["width"] - 30, "y": size["height"] - 30}
        board.locator('[data-handle="9"]').drag_to(board, target_position=corner)
        expect(page.locator('[name="01.11 answer"]')).to_have_value("TP TN ? ? ? ? ? ? ? TN")
