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
        self.lines = [self._line()]  # one for each part
        self.entered: asyncio.TimerHandle | None = None
        self.drawings, self.links = ipywidgets.VBox(), list[Any]()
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

    def _line(self) -> Any:
        line = ipywidgets.Text(continuous_update=False, style={"description_width": "initial"})
        line.on_msg(self._on_message)  # Enter; `on_submit` is deprecated
        line.observe(lambda _: self._enter(line), "value")
        return line

    def _lay_out(self, screen: Screen) -> None:
        """Drawings edit the line boxes, so an answer still comes from there alone."""
        for link in self.links:
            link.unlink()
        for each in [*self.drawings.children, *self.lines[1:]]:
            each.close()
        if self.links or len(self.lines) > 1:
            self.lines[0].value = ""
        labels = screen.part_labels or [""]
        self.lines[1:] = [self._line() for _ in labels[1:]]
        for line, label in zip(self.lines, labels, strict=True):
            line.description = label
            line.layout = {"flex": "1 1 9em" if label else "1 1 20em", "max_width": "30em"}
        alone = {"place": 0, "count": 1}
        self.drawings.children = [Drawings(boards=[board | alone]) for board in screen.boards]
        self.links = [
            ipywidgets.link((self.lines[board["place"]], "value"), (drawing, "line"))
            for board, drawing in zip(screen.boards, self.drawings.children, strict=True)
        ]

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
            self.entered = asyncio.get_running_loop().call_later(
                TEXT_FOLLOWS_WITHIN, self._enter, widget
            )

    def _enter(self, line: Any) -> None:
        if not self.entered:
            return
        self.entered.cancel()
        self.entered = None
        if (word := line.value.strip().lower()) in self.drawn.buttons:
            line.value = ""
            self._take(word)
        elif line in self.lines[:-1] and not self.drawn.prompt:
            _focus(self.lines[self.lines.index(line) + 1])
        else:
            self._take("answer")

    def _take(self, action: str) -> None:
        pieces = [line.value.strip() for line in self.lines]
        typed = "; ".join(e.replace(";", ",") for e in pieces) if any(pieces[1:]) else pieces[0]
        # In practice, drawings and parts stay, to be corrected.
        stays = (self.drawn.boards or self.drawn.part_labels) and "hint" in self.drawn.buttons
        for line in self.lines if action == "answer" and not stays else []:
            line.value = ""  # so that old text is never taken for the next answer
        if self.drawn.box == "code" and not typed:
            typed = self.code.value
        self.activity.act(action, typed, self.reason.value)
        self.draw(renew=action == "another")
        _focus(self.lines[0])  # on a button, the next keys would be notebook shortcuts

    def draw(self, renew: bool = False) -> None:
        screen, before = self.activity.screen(), self.drawn
        if renew or screen.question != before.question or screen.starter != before.starter:
            _write(self.question, screen.question)
            self.code.value, self.reason.value = screen.starter, ""
            self._lay_out(screen)
        is_code = screen.box == "code"
        self.lines[0].placeholder = (
            "Tab to here, and Enter checks the code" if is_code else screen.prompt
        )
        self.code.layout.display = None if is_code else "none"
        self.reason.layout.display = None if screen.asks_reason else "none"
        self.lines[0].layout.display = None if screen.box else "none"
        for each in screen.buttons.items() - self.buttons.keys():
            self.buttons[each] = self._button(*each)
        self.controls.children = [
            *self.lines,
            *(self.buttons[each] for each in screen.buttons.items()),
        ]
        words = [f"<code>{action}</code>" for action in screen.buttons if action != "answer"]
        enter = "goes to the next part, and then sends" if screen.part_labels else "sends"
        advice = f"<small>Enter {enter} your answer. Or type {', '.join(words)}.</small>"
        self.keys.value = STYLE + AFTER_A_RESTART + (advice if screen.box else "")
        _write(self.reply, screen.feedback)
        self.drawn = screen


def _focus(line: Any) -> None:
    if hasattr(line, "focus"):  # not in ipywidgets 7
        line.focus()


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
