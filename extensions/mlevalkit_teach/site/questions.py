"""Questions, practice, the quiz and the record as HTML. static/study.js brings them to life."""

import json
import shutil
from html import escape
from pathlib import Path

from mlevalkit.support.writing import write_new
from mlevalkit_course.material import files_in, material, package_files
from mlevalkit_course.questions import Lesson, Question, all_lessons, exercises_of, find, lesson_of
from mlevalkit_course.study.practice import SingleQuestion
from mlevalkit_course.study.screens import Screen
from mlevalkit_course.web import for_page
from mlevalkit_teach.publishing.publishing import cache_folder
from mlevalkit_teach.site.downloads import download_link

NO_CHECKING = (
    '<p class="mk-note">This copy of the page cannot check answers. '
    '<a href="../docs/installing.html#checking-on-the-site">How to get checking</a>.</p>'
)
EDITOR_KEYS = "Shift + Enter checks. Tab indents, and Esc leaves the editor."
TABLES = (
    '<p class="mk-note">Set <code>answer</code>. You have <code>np</code>, <code>mk</code> and '
    '<code>print</code>. Here a table is a numpy array: <code>table["label"]</code> is a column, '
    "and <code>table[mask]</code> picks rows.</p>"
)


def _study(
    start: dict[str, str],
    live: str,
    still: str = "",
    first: str = "",
    kind: str = "",
    last: str = "",
) -> str:
    return (
        f'<div class="mk-study {kind}" data-start="{escape(json.dumps(start))}">{first}'
        f'<div class="mk-when-live">{live}<p class="mk-status" role="status"></p>'
        f'<div class="mk-reply" aria-live="polite"></div>{last}</div>'
        f'<div class="mk-when-still">{still}{NO_CHECKING}</div></div>'
    )


def _answer_form(screen: Screen) -> str:
    starter, prompt, has_line = screen.starter, screen.prompt, screen.box == "line"
    code = (
        f'<div class="mk-code"{"" if starter else " hidden"}><textarea data-keep="code" rows="8" '
        f'aria-label="Your code" spellcheck="false">{escape(starter)}</textarea>'
        f'<p class="mk-keys">{EDITOR_KEYS}</p></div>'
    )
    line = (
        f'<input class="mk-line" data-keep="line" aria-label="Your answer" autocomplete="off" '
        f'autocapitalize="off" placeholder="{escape(prompt)}"{"" if has_line else " hidden"}>'
    )
    reason = (
        f'<label class="mk-reason"{"" if screen.asks_reason else " hidden"}>Your reason'
        '<textarea data-keep="reason" rows="3"></textarea></label>'
    )
    pressed = "".join(
        f'<button value="{value}">{label}</button>' for value, label in screen.buttons.items()
    )
    return (
        f'<form class="mk-answer"{"" if screen.box else " hidden"}>{code}{reason}'
        f'<div class="mk-boards" data-boards="{escape(json.dumps(screen.boards))}" '
        f'data-choices="{escape(json.dumps(screen.choices))}" '
        f'data-labels="{escape(json.dumps(screen.part_labels))}"></div><div class="mk-parts"></div>'
        f'<div class="mk-buttons">{line}{pressed}</div></form>'
    )


def _to_open(posed: Question) -> str:
    parts = {f"Hint {number}": hint for number, hint in enumerate(posed.hints, start=1)}
    return "".join(
        f"<details><summary>{title}</summary>{for_page(text)}</details>"
        for title, text in (parts | {"Solution": posed.solution}).items()
    )


def question_html(question_id: str, opening: str = "") -> str:
    """A question with its data, an answer box, and the hints and solution in reserve."""
    posed = find(question_id)
    starter = for_page(f"```python\n{posed.starter}\n```") if posed.starter else ""
    words = for_page(f"{opening}{posed.wording}\n\n{posed.task}")
    if posed.needs:
        link = download_link("exercises", lesson_of(posed.id[:2]).notebook, "the notebook")
        note = (
            f'<p class="mk-note"><b>This one needs {" and ".join(posed.needs)}</b>, which the '
            f"page does not have. Do it in {link}.</p>"
        )
        return f'<div class="mk-study">{words}{starter}{note}{_to_open(posed)}</div>'
    form = _answer_form(SingleQuestion(posed).screen())
    if posed.tables:
        form = TABLES + form
    start = {"kind": "question", "id": posed.id}
    again = f'<a href="revision.html?question={posed.id}#practise">Practise this on new numbers</a>'
    last = "" if opening or not posed.has_judge else f'<p class="mk-note">{again}</p>'
    still = starter + for_page(posed.blank_picture) + _to_open(posed)
    return _study(start, form, still, words, "mk-turn" if opening else "", last)


def write_figures(static: Path) -> None:
    """For practice on the page, whose Python cannot draw them."""
    sources = files_in(material(), "questions/*/*.md") | package_files(
        "mlevalkit", "mlevalkit_course"
    )
    cache = cache_folder("figures", sources.values(), ["matplotlib"])
    (static / "figures").mkdir()
    questions = (find(name) for lesson in all_lessons() for name in lesson.ids)
    for figure in (figure for each in questions for figure in each.figures_for_the_site):
        if not (cache / figure.name).exists():
            write_new(cache / figure.name, figure.svg)
        shutil.copyfile(cache / figure.name, static / "figures" / figure.name)


def _lessons() -> list[Lesson]:
    return [lesson for lesson in all_lessons() if lesson.exercise_ids]


def practice_html() -> str:
    options = '<option value="">Whatever I need most</option>'
    for lesson in _lessons():
        options += f'<optgroup label="{lesson.number} {escape(lesson.title)}">'
        options += f'<option value="{lesson.number}">All of lesson {lesson.number}</option>'
        options += "".join(
            f'<option value="{each.id}">{each.id} {escape(each.title)}</option>'
            for each in exercises_of(lesson.number)
            if each.has_judge and not each.needs
        )
        options += "</optgroup>"
    choose = f'<select name="what" aria-label="What to practise">{options}</select>'
    buttons = {"answer": "Check", "hint": "Hint", "solution": "Solution", "another": "Another"}
    return _chosen("practice", f"{choose}<button>Start practising</button>", buttons)


def quiz_html() -> str:
    boxes = "".join(
        f'<label title="{escape(lesson.title)}"><input type="checkbox" name="lessons" '
        f'value="{lesson.number}"{" checked" if lesson.number <= "07" else ""}> '
        f"{lesson.number}</label>"
        for lesson in _lessons()
    )
    choose = (
        f"<fieldset><legend>Lessons</legend>{boxes}</fieldset>"
        '<label><input name="size" type="number" min="1" max="100" value="10"> questions</label>'
        "<button>Start a quiz</button>"
    )
    return _chosen("quiz", choose, {"answer": "Answer", "skip": "Skip", "back": "Back"})


def placement_html() -> str:
    buttons = {"answer": "Answer", "skip": "Skip", "back": "Back"}
    return _chosen("placement", "<button>Start the ten questions</button>", buttons)


def _chosen(kind: str, controls: str, buttons: dict[str, str]) -> str:
    live = f'<form class="mk-choose">{controls}</form><div class="mk-question"></div>'
    return _study({"kind": kind}, live + _answer_form(Screen("", buttons=buttons)))


def record_html() -> str:
    return _study(
        {"kind": "record"},
        '<div class="mk-buttons"><button class="mk-show">Show my record</button>'
        '<button class="mk-save">Save it to a file</button><label class="mk-file">Add from a file'
        '<input class="mk-load" type="file"></label></div><div class="mk-question"></div>',
    )
