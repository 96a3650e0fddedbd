"""An audit's checklist as boxes to tick, in a notebook."""

from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets
from IPython.display import Markdown, display

from mlevalkit.support.live_view import AFTER_A_RESTART, live_view
from mlevalkit_course.audits.answers import AuditResult
from mlevalkit_course.audits.library import Flaw
from mlevalkit_course.audits.marking import DECISIONS
from mlevalkit_course.errors import CourseError

NO_FORM = "Run this cell for the form. If none comes, use `case.submit(...)`."
HEADINGS = ("Tick each flaw, if there is any.", "Give your 80% range for the true figure.")


def show_form(
    name: str,
    call: str,
    flaws: list[Flaw],
    submit: Callable[..., AuditResult],
    earlier: AuditResult | None,
) -> None:
    """The answer goes under the form as ordinary output, because a notebook saves no widget."""
    boxes = {
        flaw.id: ipywidgets.Checkbox(description=flaw.title, indent=False, layout={"width": "95%"})
        for flaw in flaws
    }
    ends = [ipywidgets.Text(description=end, layout={"width": "14em"}) for end in ("From", "to")]
    decision = ipywidgets.RadioButtons(options=DECISIONS, value=None, description="Use it?")
    button = ipywidgets.Button(description="Submit", button_style="primary")
    status = ipywidgets.HTML()

    def answer(result: AuditResult | None) -> Any:
        words = f"**{name}**\n\n{result._repr_markdown_()}" if result else ""
        return Markdown(words)  # type: ignore[no-untyped-call]

    def send(_: Any) -> None:
        ticked = [flaw for flaw, box in boxes.items() if box.value]
        try:
            result = submit(ticked, [end.value for end in ends], decision.value)
        except CourseError as error:
            status.value = f"<b>{escape(str(error))}</b>"
        else:
            again = f"<code>{escape(call)}.form()</code>"
            status.value = f"Your score is {result.score:.2f}. {again} shows the answer again."
            if place:
                place.update(answer(result))

    button.on_click(send)
    title = ipywidgets.HTML(f"<h3>Your verdict on {escape(name)}</h3>{AFTER_A_RESTART}")
    tick, estimate = (ipywidgets.HTML(f"<b>{words}</b>") for words in HEADINGS)
    parts = [
        title,
        tick,
        *boxes.values(),
        estimate,
        ipywidgets.HBox(ends),
        decision,
        button,
        status,
    ]
    view = ipywidgets.VBox(parts)
    view.add_class("mk-form")
    bundle = {**live_view(view), "text/markdown": NO_FORM, "text/plain": NO_FORM}
    display(bundle, raw=True)  # type: ignore[no-untyped-call]
    place = display(answer(earlier), display_id=True)  # type: ignore[no-untyped-call]
