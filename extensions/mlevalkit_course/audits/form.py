"""An audit's checklist as boxes to tick, in a notebook."""

from collections.abc import Callable
from typing import Any

import ipywidgets
from IPython.display import display

from mlevalkit.support.live_view import live_view
from mlevalkit_course.audits.answers import AuditResult
from mlevalkit_course.audits.library import flaws_taught
from mlevalkit_course.audits.marking import DECISIONS
from mlevalkit_course.errors import CourseError
from mlevalkit_course.showing import as_markdown

NO_FORM = "Run this cell for the form. If none comes, use `case.submit(...)`."
HEADINGS = ("Tick each flaw, if there is any.", "Give your 80% range for the true figure.")


def show_form(submit: Callable[..., AuditResult], lesson: int) -> None:
    boxes = {
        flaw.id: ipywidgets.Checkbox(description=flaw.title, indent=False, layout={"width": "95%"})
        for flaw in flaws_taught(lesson)
    }
    ends = [ipywidgets.Text(description=end, layout={"width": "14em"}) for end in ("From", "to")]
    decision = ipywidgets.RadioButtons(options=DECISIONS, value=None, description="Use it?")
    button = ipywidgets.Button(description="Submit", button_style="primary")
    reply = ipywidgets.Output()

    def send(_: Any) -> None:
        ticked = [name for name, box in boxes.items() if box.value]
        try:
            text = submit(ticked, [end.value for end in ends], decision.value)._repr_markdown_()
        except CourseError as error:
            text = as_markdown(str(error))
        data = {"text/markdown": text, "text/plain": text}
        reply.outputs = ({"output_type": "display_data", "data": data, "metadata": {}},)

    button.on_click(send)
    tick, estimate = (ipywidgets.HTML(f"<b>{words}</b>") for words in HEADINGS)
    view = ipywidgets.VBox(
        [tick, *boxes.values(), estimate, ipywidgets.HBox(ends), decision, button, reply]
    )
    bundle = {**live_view(view), "text/markdown": NO_FORM, "text/plain": NO_FORM}
    display(bundle, raw=True)  # type: ignore[no-untyped-call]
