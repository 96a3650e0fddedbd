"""Tags and markup decide what a deck or a page holds. Words do not."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from mlevalkit_teach.publishing import frames, prose, publishing
from mlevalkit_teach.site import notebooks
from mlevalkit_teach.slides.outline import Outline, read_cells

MARKUP_OR_WORD = re.compile(
    r"(<!--.*?-->|</?\w[^<>]*>|\$+[^$]*\$+|\]\([^)]*\))|[A-Za-z]+", re.DOTALL
)


def reworded(text):
    return MARKUP_OR_WORD.sub(lambda found: found[1] or "word", text)


def reword(cells):
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = reworded(cell.source)
    return cells


def shape(slides):
    return [
        (slide.kind, [re.findall(r"<\w+", block) for block in slide.blocks], len(slide.notes))
        for slide in slides
    ]


@pytest.fixture
def page_of(tmp_path, monkeypatch):
    monkeypatch.setattr(frames, "write_widget", lambda kind, *_: kind.__name__)
    monkeypatch.setattr(notebooks, "question_html", lambda name, opening: f"<form>{name}</form>")

    def page_of(cells):
        nbformat.write(new_notebook(cells=cells), tmp_path / "lesson.ipynb")
        return notebooks.page(tmp_path / "lesson.ipynb", tmp_path)

    return page_of


@pytest.mark.parametrize("path", publishing.lessons(), ids=lambda path: path.stem)
def test_a_lesson_with_every_word_changed_has_the_same_deck_and_page(path, page_of):
    cells = read_cells(path)
    assert shape(Outline(cells, str).slides) == shape(Outline(reword(cells), str).slides)
    cells = prose.read(path).cells
    assert reworded(page_of(cells)) == reworded(page_of(reword(cells)))


@pytest.mark.parametrize("tag", ["spoilers", "turn"])
def test_an_unknown_or_misplaced_tag_is_refused(tag, page_of):
    cells = [new_code_cell("1 + 1", metadata={"tags": [tag]})]
    for build in (page_of, lambda cells: Outline(cells, str)):
        with pytest.raises(ValueError, match=f"has the tag '{tag}'. A code cell can have: .*spoil"):
            build(cells)


def test_what_each_tag_does(page_of):
    code = "\n".join(f"step_{number} = 1" for number in range(7))
    result = new_output("stream", text="97%")
    cells = [
        new_markdown_cell("Press a key.", metadata={"tags": ["notebook-only"]}),
        new_markdown_cell("Try it.", id="turn-01-A", metadata={"tags": ["turn"]}),
        new_code_cell("answer = ...", metadata={"tags": ["turn-answer"]}),
        new_code_cell(code, outputs=[result], metadata={"tags": ["long-code", "spoiler"]}),
    ]
    page, (slide,) = page_of(cells), Outline(cells, str).slides
    assert not re.search("Press|Try it|answer =", page + str(slide))
    assert "<form>01.A</form>" in page
    assert re.search("<details>.*97%.*</details>", page)
    assert "step_6" in slide.blocks[0]
    cells[-1].metadata.tags = []
    assert "<details>" not in page_of(cells)
    assert "step_6" not in str(Outline(cells, str).slides[0].blocks)


def test_an_instruction_to_ask_once_is_not_repeated_over_the_answer():
    text = 'How many? <span class="ask-once">Guess.</span>\n\n'
    text += "<details><summary>Answer</summary>Two.</details>"
    asking, answering = Outline([new_markdown_cell(text)], str).slides
    assert "Guess." in asking.blocks[0]
    assert answering.blocks[0] == '<div class="asked"><p>How many?</p></div>'
