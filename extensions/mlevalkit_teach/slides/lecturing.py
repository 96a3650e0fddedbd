"""A plan as slides, with its timings in the notes, and as a handout to print."""

from dataclasses import dataclass
from html import escape

from bs4 import BeautifulSoup

from mlevalkit_course.questions import exercises_of, lesson_of
from mlevalkit_teach.slides.claims import as_claims
from mlevalkit_teach.slides.outline import Outline, Slide, WidgetMarkup
from mlevalkit_teach.slides.plans import Part, Plan
from mlevalkit_teach.slides.votes import vote_slides


@dataclass(frozen=True)
class Task:
    """Something to work on paper: what is given, what to do, and the axes of a grid, if any."""

    given: list[str]
    words: str
    grid: list[str]


def lecture_slides(plan: Plan, widget_markup: WidgetMarkup) -> list[Slide]:
    slides, minute = [], 0
    for part in plan.parts:
        own = _slides_of(part, widget_markup)
        timing = f"<p><b>Minutes {minute} to {minute + part.minutes}.</b></p>"
        for slide in own:
            slide.notes.insert(0, timing)
        own[0].notes[1:1] = [f"<p><b>The room:</b> {escape(part.room)}</p>"] if part.room else []
        slides += own
        minute += part.minutes
    rows = "".join(f"<li>{escape(title)}</li>" for title in _lessons_in(plan).values())
    opening = Slide("", "title", [f"<h1>{escape(plan.title)}</h1>", f"<ul>{rows}</ul>"])
    opening.notes.append(
        f"<p>This deck takes {plan.minutes} minutes. Each slide's notes say when.</p>"
    )
    return [opening, *slides, _homework_slide(plan)]


def _slides_of(part: Part, widget_markup: WidgetMarkup) -> list[Slide]:
    if part.vote:
        return vote_slides(part.vote, part.headline)
    cells = part.cells()
    has_claims = any("headline" in cell.metadata for cell in cells)
    slides = Outline(cells, widget_markup, code=part.code, drawings=has_claims).slides
    slides = as_claims(slides) if has_claims else slides
    if not slides:
        raise ValueError(
            f"Lesson {part.lesson}, {part.section!r}, has nothing that goes on a slide."
        )
    lesson = lesson_of(part.lesson)
    for slide in slides:
        slide.section = f"{lesson.number} {lesson.title} · {slide.section}".removesuffix(" · ")
    return slides


def _lessons_in(plan: Plan) -> dict[str, str]:
    lessons = [lesson_of(part.lesson) for part in plan.parts if part.section]
    return {lesson.number: lesson.title for lesson in lessons if lesson.exercise_ids}


def homework(plan: Plan) -> dict[str, list[str]]:
    """By lesson, the exercises whose section the lecture has shown to its end, bar its votes."""
    shown = {(part.lesson, part.section) for part in plan.parts if not part.until}
    voted = {part.vote for part in plan.parts}
    return {
        number: [
            each.id
            for each in exercises_of(number)
            if (int(number), each.section) in shown and each.id not in voted
        ]
        for number in _lessons_in(plan)
    }


def _homework_slide(plan: Plan) -> Slide:
    titles = _lessons_in(plan)
    rows = "".join(
        f"<tr><td>{number} {escape(titles[number])}</td>"
        f"<td>{', '.join(ids) or 'Finish the lesson, then start on its exercises'}</td></tr>"
        for number, ids in homework(plan).items()
    )
    blocks = [
        "<h2>At home, try these exercises</h2>",
        f"<table><tr><th>Lesson</th><th>Exercises on what you saw today</th></tr>{rows}</table>",
        "<p>Read the rest of each lesson before you try its other exercises.</p>",
    ]
    return Slide("Homework", "claim", blocks)


def handout_tasks(plan: Plan) -> list[Task]:
    return [Task(_given_in(part), part.handout, part.grid) for part in plan.parts if part.handout]


def _no_widget(kind: object) -> str:
    return ""


def _given_in(part: Part) -> list[str]:
    """The part's last table that grows, with those cells blank; failing that, its first slide."""
    slides = (
        vote_slides(part.vote) if part.vote else Outline(part.cells(), _no_widget, part.code).slides
    )
    shown = [block for slide in slides for block in slide.blocks]
    growing = [block for block in shown if '<span class="fragment"' in block]
    if not growing:
        return [block for block in slides[0].blocks if not block.startswith("<h")]
    tables = [BeautifulSoup(block, "html.parser") for block in growing]
    to_fill = {
        row.th.get_text() for each in tables for row in each.select("tr:has(.fragment)") if row.th
    }
    largest = max(tables, key=lambda table: len(table.select("td")))
    for row in largest.select("tbody tr"):
        for cell in row.select("td") if row.th and row.th.get_text() in to_fill else []:
            cell.clear()
    return [str(largest)]
