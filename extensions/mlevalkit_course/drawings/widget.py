"""The drawings of one answer, in a notebook."""

import anywidget
import traitlets

from mlevalkit_course.drawings import MODULE


class Drawings(anywidget.AnyWidget):
    _esm = MODULE.read_text(encoding="utf-8")

    boards = traitlets.List(traitlets.Dict()).tag(sync=True)
    line = traitlets.Unicode().tag(sync=True)
    call = traitlets.Unicode().tag(sync=True)  # a pattern for the call whose literal it edits
    cell = traitlets.Unicode().tag(sync=True)
    is_in_cell = traitlets.Bool(default_value=True).tag(sync=True)
