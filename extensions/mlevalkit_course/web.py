"""An activity on a web page. The page's Python runs in a worker, and remembers nothing.

Each request brings the activity and the record with it, so a worker that is stopped in an endless
loop, or a page that is reloaded, loses neither.
"""

import base64
import json
import os
import pickle
import re
from typing import Any
from urllib.parse import unquote

from mlevalkit_course.attempts import AUDIT_MARK, SETTING, parse_line
from mlevalkit_course.audits.answers import AuditResult
from mlevalkit_course.audits.history import note_audit
from mlevalkit_course.audits.marking import AuditKey, read_review
from mlevalkit_course.kernel_state import state
from mlevalkit_course.markdown import as_html
from mlevalkit_course.questions import find
from mlevalkit_course.study.activity import Activity
from mlevalkit_course.study.placement import Placement
from mlevalkit_course.study.practice import Practice, SingleQuestion
from mlevalkit_course.study.progress import record
from mlevalkit_course.study.quizzing import Quiz
from mlevalkit_course.study.screens import Screen
from mlevalkit_course.study.skill_map import skill_map

_NOTEBOOK_LINK = re.compile(r"\]\((\.\./\w+/\w+)\.ipynb(?:#([^)]*))?\)")


def anchor_of(heading: str) -> str:
    """A heading's id on the site."""
    return re.sub(r"^[^a-z]+|-+$", "", re.sub(r"[^a-z0-9]+", "-", heading.lower()))


def for_page(markdown: str) -> str:
    """The course's own Markdown, with links and calls turned into their forms on the site."""

    def page(link: re.Match[str]) -> str:
        return f"]({link[1]}.html{'#' + anchor_of(unquote(link[2])) if link[2] else ''})"

    revision = "../exercises/revision.html"
    markdown = _NOTEBOOK_LINK.sub(page, markdown)
    markdown = re.sub(
        r'run `practise\("(.*?)"\)`', rf"[practise \1]({revision}?question=\1#practise)", markdown
    )
    markdown = markdown.replace("Run `quiz()`", f"[Take a quiz]({revision}#am-i-ready)")
    return as_html(markdown)


def screen_for_page(screen: Screen) -> dict[str, Any]:
    return vars(screen) | {
        part: for_page(vars(screen)[part]) for part in ("question", "verdict", "reply")
    }


def handle(request_text: str) -> str:
    """Answer one request, in JSON.

    It has the `record` so far, an activity to `start` or a `saved` one, and an `action` on it.
    The reply has the `screen`, the activity as `saved` now, and the lines `added` to the record.
    """
    request = json.loads(request_text)
    os.environ[SETTING] = "off"
    state.unsaved = request.get("record", "").splitlines()
    known = len(state.unsaved)
    try:
        reply = _reply_to(request)
    except ValueError as error:
        reply = {"problem": str(error)}
    return json.dumps(reply | {"added": "".join(state.unsaved[known:])})


def _reply_to(request: dict[str, Any]) -> dict[str, Any]:
    start = request["start"]
    if start["kind"] == "record":
        _merge(start.get("file"))
        kept = record(start.get("lessons"))
        return {"screen": screen_for_page(Screen(kept.markdown_around(skill_map(kept))))}
    if start["kind"] == "audit":
        key = AuditKey.from_json(start["key"])
        result = AuditResult(key, read_review(**start["review"], lowest=key.lowest))
        note_audit(start["call"], result)
        return {"screen": screen_for_page(Screen(result._repr_markdown_()))}
    saved = request.get("saved")
    activity: Activity = pickle.loads(base64.b64decode(saved)) if saved else _started(start)
    if action := request.get("action"):
        activity.act(action, request.get("typed", ""), request.get("reason", ""))
    screen = screen_for_page(activity.screen())
    return {"screen": screen, "saved": base64.b64encode(pickle.dumps(activity)).decode()}


def _started(start: dict[str, Any]) -> Activity:
    if start["kind"] == "question":
        return SingleQuestion(find(start["id"]))
    if start["kind"] == "practice":
        return Practice(start.get("id"), start.get("lesson"))
    if start["kind"] == "placement":
        return Placement()
    return Quiz(start.get("lessons"), start["size"])


def _merge(file: str | None) -> None:
    if file is None:
        return
    lines = [e for e in file.splitlines() if parse_line(e.encode()) or AUDIT_MARK in e.encode()]
    if not lines:
        raise ValueError("That file holds no attempts. Choose your mlevalkit-record.jsonl.")
    known = set(state.unsaved)
    state.unsaved += [f"{line}\n" for line in dict.fromkeys(lines) if line not in known]
