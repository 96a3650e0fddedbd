"""Driving Chromium and a private JupyterLab, for the browser tests and the benchmarks."""

import functools
import http.server
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from tools.checks.processes import stop

NO_BROWSER = (
    "No browser found. Install Chromium (on Debian: apt-get install chromium), "
    "or set MLEVALKIT_BROWSER to the path of Chromium or Chrome."
)
LAB_SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},
    # Otherwise cells that are off the screen are left out of the page.
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none", "kernelShutdown": True},
}


def find_chromium() -> str | None:
    """The path of a browser that Playwright can drive, if there is one."""
    if chosen := os.environ.get("MLEVALKIT_BROWSER"):
        return shutil.which(chosen)
    # The headless shell is Chromium less its window, and takes a sixth less work to drive.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    """A headless browser."""
    if (path := find_chromium()) is None:
        raise SystemExit(NO_BROWSER)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield browser
        browser.close()


@contextmanager
def served(folder: Path) -> Iterator[str]:
    """The address of a plain file server for `folder`, on this computer only."""

    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, format: str, *arguments: object) -> None:
            pass

    handler = functools.partial(Quiet, directory=str(folder))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


class Lab:
    """A running JupyterLab server."""

    def __init__(self, url: str, token: str) -> None:
        self.url, self.token = url, token

    def open(self, page: Page, notebook: str) -> None:
        """Open a notebook, and wait until its kernel is ready."""
        if not page.url.startswith(self.url):
            page.goto(f"{self.url}lab?reset&token={self.token}")
            page.wait_for_selector(".jp-Launcher")
        page.evaluate(_OPEN, notebook)

    def run_all(self, page: Page) -> None:
        """Run the open notebook from top to bottom."""
        page.evaluate("async () => { await jupyterapp.commands.execute('notebook:run-all-cells') }")

    def close(self, page: Page) -> None:
        """Stop the open notebook's kernel and close it, unsaved."""
        page.evaluate(_CLOSE)


_OPEN = """async path => {
    const panel = await jupyterapp.commands.execute('docmanager:open', {path});
    await panel.context.ready;
    await panel.sessionContext.ready;
    await panel.sessionContext.session.kernel.info;
    jupyterapp.shell.activateById(panel.id);
    while (jupyterapp.shell.currentWidget !== panel) await new Promise(requestAnimationFrame);
}"""
_CLOSE = """async () => {
    const panel = jupyterapp.shell.currentWidget;
    await panel.sessionContext.shutdown();
    panel.context.model.dirty = false;
    panel.dispose();
}"""


@contextmanager
def jupyterlab(folder: Path) -> Iterator[Lab]:
    """Serve `folder` on this computer only, with none of the user's own Jupyter settings."""
    with tempfile.TemporaryDirectory() as scratch:
        home, token = Path(scratch), secrets.token_hex()
        for plugin, settings in LAB_SETTINGS.items():
            file = home / "settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(settings), encoding="utf-8")
        places = {
            "JUPYTER_CONFIG_DIR": "config",
            "JUPYTER_DATA_DIR": "data",
            "JUPYTER_RUNTIME_DIR": "runtime",
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        }
        environment = {**os.environ, **{name: str(home / part) for name, part in places.items()}}
        flags = [
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            "--port=0",
            "--expose-app-in-browser",
            "--LabApp.extension_manager=readonly",  # the default one asks a package index
            f"--IdentityProvider.token={token}",
        ]
        with (home / "log").open("w", encoding="utf-8") as log:
            command = [sys.executable, "-m", "jupyterlab", *flags]
            server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        try:
            yield Lab(_wait_for_address(server, home), token)
        finally:
            stop(server)


def _wait_for_address(server: "subprocess.Popen[bytes]", home: Path) -> str:
    deadline = time.monotonic() + 90
    while server.poll() is None and time.monotonic() < deadline:
        for file in home.glob("runtime/jpserver-*.json"):
            if (text := file.read_text(encoding="utf-8")).endswith("}"):
                about = json.loads(text)
                # The file is written a moment before the server listens.
                with suppress(OSError), socket.create_connection(("127.0.0.1", about["port"])):
                    return str(about["url"])
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text(encoding='utf-8')}")
