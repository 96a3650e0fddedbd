"""The record as a picture for the site: a row for each lesson, and a tile for each skill."""

from html import escape

from mlevalkit_course.questions import all_lessons, find
from mlevalkit_course.study.mastery import skill_of
from mlevalkit_course.study.progress import Record

SIGNS = {"strong": "✓", "due": "↻", "weak": "!", "new": ""}  # so that colour is not the only cue


def skill_map(record: Record) -> str:
    """In Markdown, inside HTML that the site's styles turn into tiles."""
    states = {skill.section: skill.state for skill in record.mastery.skills}
    rows = []
    for lesson in (each for each in all_lessons() if each.exercise_ids):
        questions = [find(each) for each in lesson.ids]
        skills = dict.fromkeys(skill_of(each) for each in questions if each.has_judge)
        tiles = "".join(
            f'<span class="mk-{state}" title="{escape(skill.heading)}: {state}">'
            f"[<i>{SIGNS[state]}</i><u>{escape(skill.heading)}: {state}</u>]"
            f"{skill.link[skill.link.rindex('](') + 1 :]}</span>"
            for skill in skills
            for state in [states.get(skill, "new")]
        )
        solved = len(record.solved.intersection(lesson.exercise_ids))
        count = f"<small>{solved} of {len(lesson.exercise_ids)} solved</small>" * bool(solved)
        rows.append(f"- <b>{lesson.number} {escape(lesson.title)}</b>{tiles}{count}")
    key = " ".join(
        f'<span class="mk-{state}"><i>{sign}</i></span> {state}' for state, sign in SIGNS.items()
    )
    caption = f"Each tile is a skill, and leads to its section. {key}"
    return "\n\n".join(['<div class="mk-skills">', caption, "\n".join(rows), "</div>"])
