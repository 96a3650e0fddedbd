"""A button that brings a file from the browser to Python, in pieces.

ipywidgets' FileUpload sends a file as one message. Jupyter drops a message of over 10 MB without
a word to Python, and the button is then dead. Here a hidden text box carries each piece.
"""

import base64
import json
from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets

MOST_MEGABYTES = 50
PIECE = 1_000_000  # bytes
# A file past the limit sends only its name and size. Python empties the box to ask for more.
SEND = """(async input => {
  const file = input.files[0], picker = input.closest('.mk-picker');
  const box = picker.querySelector('textarea'), button = picker.querySelector('button');
  if (!file) return;
  button.disabled = true;
  for (let at = 0; at == 0 || (at < file.size && file.size <= MOST); at += PIECE) {
    const data = await new Promise(done => {
      const reader = new FileReader();
      reader.onloadend = () => done(reader.result && (reader.result.split(',')[1] || ''));
      reader.readAsDataURL(file.slice(at, file.size > MOST ? 0 : at + PIECE));
    });
    box.value = JSON.stringify({name: file.name, size: file.size, at, data});
    box.dispatchEvent(new Event('change', {bubbles: true}));
    while (box.value) await new Promise(done => setTimeout(done, 20));
    if (data === null) break;
  }
  input.value = '';
  button.disabled = false;
})(this)"""


def file_picker(
    label: str,
    on_progress: Callable[[str], None],
    on_file: Callable[[str, bytes | ValueError], None],
    primary: bool = False,
) -> Any:
    """`on_file` gets the file's name, and its content or the reason why there is none."""
    most, content = MOST_MEGABYTES * 1_000_000, bytearray()
    script = SEND.replace("MOST", str(most)).replace("PIECE", str(PIECE))
    button = ipywidgets.HTML(
        f'<button class="jupyter-button widget-button{" mod-primary" if primary else ""}" '
        f'style="width:auto;min-width:9em" onclick="this.nextSibling.click()">{escape(label)}'
        f'</button><input type="file" style="display:none" onchange="{escape(script)}">'
    )
    box = ipywidgets.Textarea(layout={"display": "none"})

    def receive(piece: dict[str, Any]) -> None:
        name, size = piece["name"], piece["size"]
        if size > most:
            problem = (
                f"{name} has {size / 1e6:,.1f} MB, and this form takes {MOST_MEGABYTES} MB at "
                "most. Choose a smaller file, or give this one's path to mk.read_predictions."
            )
            return on_file(name, ValueError(problem))
        if piece["data"] is None:
            return on_file(name, ValueError(f"The browser could not read {name}. Try again."))
        content[piece["at"] :] = base64.b64decode(piece["data"])
        if len(content) < size:
            return on_progress(f"Receiving {name}: {len(content) / size:.0%}")
        return on_file(name, bytes(content))

    def changed(change: Any) -> None:
        if change.new:
            try:
                receive(json.loads(change.new))
            finally:
                box.value = ""

    box.observe(changed, "value")
    return ipywidgets.Box([button, box]).add_class("mk-picker")
