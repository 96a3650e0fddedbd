"""A text box of ipywidgets keeps every key to itself. This hands Ctrl+S on to the notebook."""

import anywidget


class SaveKey(anywidget.AnyWidget):
    _esm = """
    function handOn(event) {
      const isSave = (event.ctrlKey || event.metaKey) && event.key === "s";
      if (!isSave || !event.target.matches(".mk-form :is(input, textarea)")) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      event.target.closest(".mk-form").dispatchEvent(new KeyboardEvent("keydown", event));
    }
    export default { render: () => void addEventListener("keydown", handOn, true) };
    """
