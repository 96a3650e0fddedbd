"""Practice or a quiz in a notebook: the question, a box, buttons and the reply, as widgets."""

import asyncio
import time
from typing import Any

import ipywidgets
from IPython.display import display

from mlevalkit.support.live_view import AFTER_A_RESTART, live_view
from mlevalkit_course.drawings.widget import Drawings
from mlevalkit_course.markdown import as_html
from mlevalkit_course.showing import as_plain_text, for_notebook, without_course_links
from mlevalkit_course.study.save_key import SaveKey
from mlevalkit_course.study.screens import Drawable, Screen

NO_BOX = (
    "*For an answer box, run the cells above this one, and then this one. "
    "If none comes, add `plain=True` to the call.* {calls}"
)
TEXT_FOLLOWS_WITHIN, DOUBLE_CLICK = 0.06, 0.5  # seconds
STYLE = """<style>
.mk-code textarea { font-family: monospace; white-space: pre; }
.mk-text { line-height: 1.5; }
.mk-text summary { display: list-item; cursor: pointer; }
.mk-text :is(th, td) { padding: 0.2em 0.6em; }
.mk-text :is(p, table) { margin: 0.6em 0; }
</style>"""


class Panel:
    """The keyboard never has to leave the line box, where no key is a notebook shortcut."""

    def __init__(self, activity: Drawable) -> None:
        self.activity, self.drawn = activity, Screen("")
        self.question, self.reply = _text_area(), _text_area()
        self.code = ipywidgets.Textarea(
            rows=10, continuous_update=False, layout={"width": "98%"}
        ).add_class("mk-code")
        self.line = ipywidgets.Text(
            continuous_update=False, layout={"flex": "1 1 20em", "max_width": "30em"}
        )
        self.line.on_msg(self._on_message)  # Enter; `on_submit` is deprecated
        self.line.observe(self._enter, "value")
        self.entered: asyncio.TimerHandle | None = None
        self.drawings = ipywidgets.VBox()
        self.keys = ipywidgets.HTML()
        self.reason = ipywidgets.Textarea(
            rows=3, placeholder="Your reason", continuous_update=False, layout={"width": "98%"}
        )
        self.controls = ipywidgets.Box(layout={"flex_flow": "row wrap"})
        self.buttons: dict[tuple[str, str], Any] = {}
        parts = [
            self.question,
            self.drawings,
            self.code,
            self.reason,
            self.controls,
            self.keys,
            self.reply,
        ]
        self.view = ipywidgets.VBox([*parts, SaveKey()]).add_class("mk-form")
        self.last_click = "", 0.0
        activity.redraw = self.draw
        self.draw()

    def _show_drawings(self, boards: list[dict[str, Any]]) -> None:
        """They edit the line box, so an answer still comes from there alone."""
        if self.drawings.children:
            self.link.unlink()
            self.drawings.children[0].close()
            self.drawings.children, self.line.value = [], ""
        if boards:
            self.drawings.children = [drawings := Drawings(boards=boards)]
            self.link: Any = ipywidgets.link((self.line, "value"), (drawings, "line"))

    def _button(self, action: str, label: str) -> Any:
        style = "primary" if action == "answer" else ""
        button = ipywidgets.Button(description=label, button_style=style, layout={"width": "7em"})
        button.on_click(lambda _: self._click(action))
        return button

    def _click(self, action: str) -> None:
        """The second half of a double click would wipe the reply, or skip an unseen question."""
        last, ended = self.last_click
        if action != last or time.monotonic() - ended > DOUBLE_CLICK:
            self._take(action)
            self.last_click = action, time.monotonic()

    def _on_message(self, widget: Any, content: dict[str, Any], buffers: Any) -> None:
        """The browser reports Enter first, and then the box's text, if that has changed."""
        if content.get("event") == "submit":
            self.entered = asyncio.get_running_loop().call_later(TEXT_FOLLOWS_WITHIN, self._enter)

    def _enter(self, change: Any = None) -> None:
        if self.entered:
            self.entered.cancel()
            self.entered = None
            word = self.line.value.strip().lower()
            self._take(word if word in self.drawn.buttons else "answer")

    def _take(self, action: str) -> None:
        typed = self.line.value.strip()
        # In practice a drawing stays, to be corrected.
        is_drawn = self.drawn.boards and action == "answer" and "hint" in self.drawn.buttons
        if typed.lower() == action or (action == "answer" and not is_drawn):
            self.line.value = ""  # so that old text is never taken for the next answer
        if self.drawn.box == "code" and typed.lower() in ("", action):
            typed = self.code.value
        self.activity.act(action, typed, self.reason.value)
        self.draw(renew=action == "another")
        if hasattr(self.line, "focus"):  # on a button, the next keys would be notebook shortcuts
            self.line.focus()

    def draw(self, renew: bool = False) -> None:
        screen, before = self.activity.screen(), self.drawn
        if renew or screen.question != before.question or screen.starter != before.starter:
            _write(self.question, screen.question)
            self.code.value, self.reason.value = screen.starter, ""
            self._show_drawings(screen.boards)
        is_code = screen.box == "code"
        self.line.placeholder = (
            "Tab to here, and Enter checks the code" if is_code else screen.prompt
        )
        self.code.layout.display = None if is_code else "none"
        self.reason.layout.display = None if screen.asks_reason else "none"
        self.line.layout.display = None if screen.box else "none"
        for each in screen.buttons.items() - self.buttons.keys():
            self.buttons[each] = self._button(*each)
        self.controls.children = [
            self.line,
            *(self.buttons[each] for each in screen.buttons.items()),
        ]
        words = [f"<code>{action}</code>" for action in screen.buttons if action != "answer"]
        advice = f"<small>Enter sends your answer. Or type {', '.join(words)}.</small>"
        self.keys.value = STYLE + AFTER_A_RESTART + (advice if screen.box else "")
        _write(self.reply, screen.feedback)
        self.drawn = screen


def _text_area() -> Any:
    """Links work only in an Output, which the classic notebook cannot draw under ipywidgets 7."""
    return ipywidgets.HTML() if ipywidgets.__version__.startswith("7.") else ipywidgets.Output()


def _write(area: Any, text: str) -> None:
    if isinstance(area, ipywidgets.HTML):
        area.value = f'<div class="mk-text">{as_html(without_course_links(text))}</div>'
    else:
        area.outputs = _markdown(text)


def _markdown(text: str) -> tuple[dict[str, Any], ...]:
    data = {"text/markdown": for_notebook(text), "text/plain": as_plain_text(text)}
    return ({"output_type": "display_data", "data": data, "metadata": {}},) if text else ()


def show_panel(activity: Drawable) -> None:
    live = live_view(Panel(activity).view)
    words = f"{activity.still}\n\n{NO_BOX.format(calls=activity.plain_calls)}"
    bundle = {**live, **_markdown(words)[0]["data"]}
    display(bundle, raw=True)  # type: ignore[no-untyped-call]
