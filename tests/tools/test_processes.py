import signal
import subprocess
import sys

import pytest

from tools.checks.processes import stop


@pytest.mark.skipif(sys.platform == "win32", reason="there, terminate cannot be ignored")
@pytest.mark.parametrize(("handler", "ended_by"), [("SIG_DFL", "SIGTERM"), ("SIG_IGN", "SIGKILL")])
def test_a_server_is_killed_only_if_it_will_not_end(handler, ended_by):
    code = f"import signal as s; s.signal(s.SIGTERM, s.{handler}); print(flush=True); s.pause()"
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as server:
        server.stdout.readline()
        stop(server, patience=2)
    assert server.returncode == -getattr(signal, ended_by)
