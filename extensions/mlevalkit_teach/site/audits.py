"""The site's audits. Each is worked out now, since a browser has no pandas or scikit-learn."""

import json
from html import escape
from pathlib import Path

from mlevalkit.support.writing import write_new
from mlevalkit_course.audits.question import Audit
from mlevalkit_course.material import files_in, material, package_files
from mlevalkit_course.web import for_page
from mlevalkit_teach.publishing.publishing import cache_folder

# How many there are, by the last lesson that they need, and whether they are hard.
CASES = {
    (4, False): 4,
    (6, False): 4,
    (8, False): 12,
    (11, False): 8,
    (20, False): 28,
    (20, True): 8,
}
FIRST_SEED = 2000  # new for each edition, since a browser keeps its verdicts by the seed


def _case(seed: int, lesson: int, hard: bool, cache: Path) -> str:
    if not (path := cache / f"{lesson}-{seed}-{hard}.json").exists():
        audit = Audit.of_seed(seed, lesson, hard=hard)
        content = {
            "html": for_page(f"### {audit.title}\n\n{audit.stem}"),
            "answer": for_page(audit.explanation),
            "lesson": lesson,
            "call": audit.id,
            "key": audit.case["key"],
        }
        write_new(path, json.dumps(content))
    return path.read_text(encoding="utf-8")


def write(static: Path) -> str:
    """Write the cases, and return the HTML that shows them."""
    sources = files_in(material(), "audits/**/*") | package_files("mlevalkit", "mlevalkit_course")
    cache = cache_folder("audits", [Path(__file__), *sources.values()], ["numpy", "scikit-learn"])
    (static / "audits").mkdir()
    options, number = [], 0
    for (lesson, hard), count in CASES.items():
        label = "The whole course" if lesson == max(CASES)[0] else f"Up to lesson {lesson:02}"
        label += ", hard" if hard else ""
        options.append(f'<optgroup label="{label}">')
        for seed in range(FIRST_SEED, FIRST_SEED + count):
            number += 1
            # A script, because a page that was opened from a folder may not fetch a file.
            script = f"mkShowAudit({number}, {_case(seed, lesson, hard, cache)});\n"
            (static / "audits" / f"{number}.js").write_text(script, encoding="utf-8")
            options.append(f'<option value="{number}">Case {number}</option>')
        options.append("</optgroup>")
    form = {box.name: box.options for box in Audit.asked_for("", None, None).boxes}
    taught_by = {  # the first group of cases in which each flaw can come up
        flaw: lesson
        for lesson, _ in sorted(CASES, reverse=True)
        for flaw in Audit.asked_for("", lesson, None).boxes[0].options
    }
    boxes = "".join(
        f'<label data-lesson="{taught_by[flaw]}"><input type="checkbox" name="flaws" '
        f'value="{flaw}"> {escape(title)}</label>'
        for flaw, title in form["answer"].items()
        if flaw in taught_by
    )
    decisions = "".join(
        f'<label><input type="radio" name="decision" value="{each}" required> {each}</label>'
        for each in form["decision"]
    )
    # A phone's decimal keypad may have no minus, and a gain can be negative.
    end = '<input name="{}" size="5" autocomplete="off" required>'
    return (
        f'<div class="mk-study mk-audit"><select aria-label="Case">{"".join(options)}</select>'
        '<p class="mk-loading" role="status"></p>'
        f'<div class="mk-case"></div><h3>Your verdict</h3>{for_page(Audit.assigned("").task)}'
        f'<form><fieldset class="mk-ticks"><legend>The flaws</legend>{boxes}</fieldset>'
        f"<fieldset><legend>The true figure</legend><label>From {end.format('low')}</label>"
        f"<label>to {end.format('high')}</label></fieldset>"
        f"<fieldset><legend>Use the model?</legend>{decisions}</fieldset>"
        '<div class="mk-buttons"><button>Submit</button></div></form>'
        '<p class="mk-status" role="status"></p><div class="mk-reply" aria-live="polite"></div>'
        '<div class="mk-buttons"><button class="mk-next">Next case</button></div></div>'
    )
