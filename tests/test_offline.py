"""The app opens no network connection. The sketcher's page has a test of its own as well."""

import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads Linux's /proc")

WATCH_PYTHON = """
import os, sys
def note(event, arguments):
    if event.startswith("socket.") and event != "socket.gethostname":
        print(event, file=open(os.environ["SOCKET_NOTES"], "a"), flush=True)
sys.addaudithook(note)
"""
USE_THE_APP = """
from rxndesk.ui.app import make_application, open_window
from rxndesk.ui.navigation import WORKSPACES
application, window = make_application(), open_window()
def run_until(done):
    while not (done() and window.client.is_idle):
        application.processEvents()
        application.thread().msleep(5)
window.workspace.welcome.examples[0].click()
run_until(lambda: window.workspace.selection)
window.workspace.inputs.draw.click()
run_until(lambda: window.workspace.sketcher.is_ready)
for name in WORKSPACES:
    window.navigation.open(name)
    run_until(lambda: True)
window.close()
"""


def network_sockets(session):
    """Of a process and all that it started. This also sees those that C++ opens."""
    tables = (Path("/proc/net", name) for name in ("tcp", "tcp6", "udp", "udp6"))
    lines = (
        line for table in tables if table.exists() for line in table.read_text().splitlines()[1:]
    )
    known, found = {f"socket:[{line.split()[9]}]" for line in lines}, set()
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if os.getsid(int(process.name)) == session:
                found |= known & {str(link.readlink()) for link in (process / "fd").iterdir()}
    return found


def watched(script, folder):
    (folder / "sitecustomize.py").write_text(WATCH_PYTHON)
    (notes := folder / "notes").write_text("")
    settings = {"PYTHONPATH": os.pathsep.join([str(folder), *sys.path]), "SOCKET_NOTES": str(notes)}
    app = subprocess.Popen(
        [sys.executable, "-c", script], env=os.environ | settings, start_new_session=True
    )
    seen, end = set(), time.monotonic() + 180
    while app.poll() is None and time.monotonic() < end:
        seen |= network_sockets(app.pid)
        time.sleep(0.05)
    app.kill()
    assert app.wait() == 0
    return seen, notes.read_text().split()


def test_the_watch_sees_a_socket(tmp_path):
    script = "import socket, time; s = socket.create_server(('127.0.0.1', 0)); time.sleep(1)"
    assert all(watched(script, tmp_path))


def test_the_app_opens_none(tmp_path):
    assert watched(USE_THE_APP, tmp_path) == (set(), [])
