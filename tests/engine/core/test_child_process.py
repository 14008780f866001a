import socket
import subprocess
import sys
from pathlib import Path

WORK = """
import re, socket

def busy(port):
    connection = socket.create_connection(("127.0.0.1", port))
    yield "started"
    re.match("(a|aa)+b", "a" * 45)  # holds the GIL for minutes, as the workbook writer does
"""
PARENT = """
import sys, work
from engine.core.child_process import in_child_process

for message in in_child_process(work.busy, (int(sys.argv[1]),), lambda: None):
    print(message, flush=True)
"""


def test_a_busy_child_ends_when_its_parent_is_killed(tmp_path, monkeypatch):
    (tmp_path / "work.py").write_text(WORK)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as server:
        command = [sys.executable, "-c", PARENT, str(server.getsockname()[1])]
        with subprocess.Popen(command, cwd=Path(__file__).parents[3], stdout=subprocess.PIPE) as parent:
            assert parent.stdout.readline().strip() == b"started"
            parent.kill()
        connection, _ = server.accept()
        connection.settimeout(10)
        with connection:
            try:
                assert connection.recv(1) == b""  # the child's end is closed
            except ConnectionResetError:  # as Windows tells the same
                return
