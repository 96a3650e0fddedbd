"""The home page's routes, and its map of the course. static/site.js fills in what is done."""

import tomllib
from html import escape
from typing import Any

from mlevalkit_course.material import material
from mlevalkit_course.questions import Lesson, all_lessons, lesson_of, marked_turns, source_of
from mlevalkit_teach.publishing import prose


def _settings() -> dict[str, Any]:
    return tomllib.loads(source_of(material() / "questions/routes.toml"))


def groups() -> dict[str, list[Lesson]]:
    firsts = _settings()["groups"]
    ends = [*firsts.values(), "99"][1:]
    return {
        title: [lesson for lesson in all_lessons() if first <= lesson.number < end]
        for (title, first), end in zip(firsts.items(), ends, strict=True)
    }


def _link(lesson: Lesson) -> str:
    return f'href="notebooks/{lesson.notebook}.html"'


def routes_html() -> str:
    cards = ""
    for route in _settings()["route"]:
        lessons = [lesson_of(number) for number in route["lessons"]]
        stops = "".join(
            f'<a {_link(each)} title="{escape(each.title)}">{each.number}</a>' for each in lessons
        )
        cards += (
            f"<div><h3><a {_link(lessons[0])}>{escape(route['title'])}</a></h3>"
            f'<p class="mk-note">{escape(route["time"])}</p><p>{escape(route["about"])}</p>'
            f'<p class="mk-stops">{stops}</p></div>'
        )
    return f'<div class="mk-cards">{cards}</div>'


def map_html() -> str:
    return "".join(
        f'<h3>{escape(title)}</h3><div class="mk-cards mk-map">{"".join(map(_card, lessons))}</div>'
        for title, lessons in groups().items()
    )


def _card(lesson: Lesson) -> str:
    about = prose.read(material() / "notebooks" / f"{lesson.notebook}.ipynb").metadata.lesson
    ids = " ".join([*marked_turns(lesson.number), *lesson.exercise_ids])
    return (
        f'<a {_link(lesson)} data-questions="{ids}"><b>{lesson.number} {escape(lesson.title)}</b>'
        f"<span>{escape(about.question)}</span><small></small></a>"
    )
