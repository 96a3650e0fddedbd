"""A stock Firefox, driven by WebDriver BiDi. Playwright works only with a build of its own."""

import json
import re
import subprocess
import time
from contextlib import closing, contextmanager

import websocket

from tools.checks.processes import stop

ENTER, SHIFT, CONTROL = "\ue007", "\ue008", "\ue009"


class Tab:
    def __init__(self, socket):
        self.socket = socket
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self.socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def go(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def wait_for(self, expression):
        deadline, target = time.monotonic() + 60, {"context": self.context}
        while time.monotonic() < deadline:
            reply = self.send(
                "script.evaluate", expression=expression, target=target, awaitPromise=False
            )
            if reply.get("result", {}).get("value") is True:
                return
            time.sleep(0.1)
        raise AssertionError(f"never true: {expression}")

    def click(self, element):
        self.wait_for(f"!{element}.scrollIntoView({{block: 'center', behavior: 'instant'}})")
        target = {"context": self.context}
        found = self.send("script.evaluate", expression=element, target=target, awaitPromise=False)
        origin = {"type": "element", "element": {"sharedId": found["result"]["sharedId"]}}
        steps = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        actions = [{"type": "pointer", "id": "mouse", "actions": steps}]
        self.send("input.performActions", context=self.context, actions=actions)

    def type(self, text, holding=""):
        keys = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        down, up = (
            [{"type": kind, "value": key} for key in holding] for kind in ("keyDown", "keyUp")
        )
        actions = [{"type": "key", "id": "keys", "actions": down + keys + up}]
        self.send("input.performActions", context=self.context, actions=actions)


@contextmanager
def firefox_tab(program, profile):
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as firefox:
        try:
            address = next(filter(None, (re.search(r"ws://\S+", line) for line in firefox.stderr)))
            socket = websocket.create_connection(f"{address[0]}/session", 60, suppress_origin=True)
            with closing(socket):
                yield Tab(socket)
        finally:
            stop(firefox)
