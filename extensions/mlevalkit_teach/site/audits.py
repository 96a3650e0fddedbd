"""The site's audits. Each is worked out now, since a browser has no pandas or scikit-learn."""

import json
from dataclasses import asdict
from html import escape
from pathlib import Path

from mlevalkit.course import audit
from mlevalkit.support.writing import write_new
from mlevalkit_course.audits.answers import AuditResult
from mlevalkit_course.audits.library import all_flaws, page
from mlevalkit_course.audits.marking import DECISIONS
from mlevalkit_course.material import files_in, material, package_files
from mlevalkit_course.web import for_page
from mlevalkit_teach.publishing.publishing import cache_folder

CASES = {4: 4, 6: 4, 8: 12, 11: 8, 20: 36}  # how many keep to what is taught by each lesson
FIRST_SEED = 1000  # the lessons work through some lower ones


def _case(seed: int, lesson: int, cache: Path) -> str:
    if not (path := cache / f"{lesson}-{seed}.json").exists():
        case = audit(seed, lesson=lesson)
        key = case._made.key
        content = {
            "html": for_page(f"### {case.title}\n\n{case.wording}"),
            "answer": for_page(AuditResult.model_answer(key)),
            "lesson": lesson,
            "call": case.call,
            "key": asdict(key),
        }
        write_new(path, json.dumps(content))
    return path.read_text(encoding="utf-8")


def write(static: Path) -> str:
    """Write the cases, and return the HTML that shows them."""
    sources = files_in(material(), "audits/**/*") | package_files("mlevalkit", "mlevalkit_course")
    cache = cache_folder("audits", [Path(__file__), *sources.values()], ["numpy", "scikit-learn"])
    (static / "audits").mkdir()
    options, number = [], 0
    for lesson, count in CASES.items():
        label = "The whole course" if lesson == max(CASES) else f"Up to lesson {lesson:02}"
        options.append(f'<optgroup label="{label}">')
        for seed in range(FIRST_SEED, FIRST_SEED + count):
            number += 1
            # A script, because a page that was opened from a folder may not fetch a file.
            script = f"mkShowAudit({number}, {_case(seed, lesson, cache)});\n"
            (static / "audits" / f"{number}.js").write_text(script, encoding="utf-8")
            options.append(f'<option value="{number}">Case {number}</option>')
        options.append("</optgroup>")
    boxes = "".join(
        f'<label data-lesson="{flaw.lesson}"><input type="checkbox" name="flaws" '
        f'value="{flaw.id}"> {escape(flaw.title)}</label>'
        for flaw in all_flaws().values()
    )
    decisions = "".join(
        f'<label><input type="radio" name="decision" value="{each}" required> {each}</label>'
        for each in DECISIONS
    )
    end = '<input name="{}" inputmode="decimal" size="5" autocomplete="off" required>'
    return (
        f'<div class="mk-study mk-audit"><select aria-label="Case">{"".join(options)}</select>'
        f'<div class="mk-case"></div><h3>Your verdict</h3>{for_page(page("task.md").source)}'
        f'<form><fieldset class="mk-ticks"><legend>The flaws</legend>{boxes}</fieldset>'
        f"<fieldset><legend>The true figure</legend><label>From {end.format('low')}</label>"
        f"<label>to {end.format('high')}</label></fieldset>"
        f"<fieldset><legend>Use the model?</legend>{decisions}</fieldset>"
        '<div class="mk-buttons"><button>Submit</button></div></form>'
        '<p class="mk-status" role="status"></p><div class="mk-reply" aria-live="polite"></div>'
        '<div class="mk-buttons"><button class="mk-next">Next case</button></div></div>'
    )
