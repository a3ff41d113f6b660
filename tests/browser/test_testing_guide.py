"""Runs docs/testing.md as its reader would: in a project of their own, with Rillet merely installed."""

import shutil
import socket
import subprocess
import sys
from subprocess import PIPE
from urllib.parse import urlsplit

import pytest

from tests.support import sdk_app
from tests.support.api import until
from tests.support.docs import examples
from webapp.testing.processes import clean_environment

OWN_APP, CHAT, CONFTEST, WITHOUT_PYTEST = examples("testing.md", "python")


def run(folder, *arguments):
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, env=clean_environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_examples_pass_side_by_side_under_xdist(tmp_path):
    assert len(OWN_APP.splitlines()) < 20
    shutil.copy(sdk_app.__file__, tmp_path / "myapp.py")
    for name, code in {"test_app.py": OWN_APP, "test_chat.py": CHAT, "conftest.py": CONFTEST}.items():
        (tmp_path / name).write_text(code)
    assert "2 passed" in run(tmp_path, "-m", "pytest", "-n", "2")


def test_the_processes_work_without_pytest(tmp_path):
    assert run(tmp_path, "-c", WITHOUT_PYTEST).startswith("http://127.0.0.1:")


def test_a_test_run_that_is_killed_leaves_no_server_behind():
    script = "from webapp.testing import MockProcess\nwith MockProcess() as mock: print(mock.url, flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=PIPE, stdout=PIPE, text=True) as tests:
        port = urlsplit(tests.stdout.readline().strip()).port
        assert listens(port)
        tests.kill()
        until(lambda: not listens(port), "the mock has gone")


def listens(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def test_a_wait_for_no_known_stage_is_refused(claude_mock):
    with pytest.raises(ValueError, match="received, held, ended"):
        claude_mock.queue("Hi").wait("done")


def test_the_plugin_loads_no_library_until_it_is_used(tmp_path):
    script = (
        "import sys, pytest; before = set(sys.modules); import webapp.testing.plugin;"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert run(tmp_path, "-c", script).split() == ["webapp"]
