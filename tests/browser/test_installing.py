"""Installed outside the checkout, Rillet serves the whole page."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from webapp.testing import ChatPage
from webapp.testing.processes import clean_environment

ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv", "--quiet"]


def run(*command):
    subprocess.run(command, check=True)


def with_uv_from_a_wheel(python, folder):
    run(*UV, "build", "--out-dir", folder, ROOT)  # By way of a source distribution.
    run(*UV, "pip", "install", "--python", python, *folder.glob("*.whl"))


def with_pip_from_git(python, _folder):
    run(*UV, "pip", "install", "--python", python, "pip", "--requirements", ROOT / "pyproject.toml")
    run(python, "-m", "pip", "install", "--quiet", f"git+{ROOT.as_uri()}")


@pytest.fixture(scope="module")
def shared_venv(tmp_path_factory):
    run(*UV, "venv", "--python", sys.executable, folder := tmp_path_factory.mktemp("venv"))
    return folder


@pytest.fixture
def venv(shared_venv):
    """Rillet is never in it at first. Its libraries may be, since compiling them takes seconds."""
    yield shared_venv
    run(*UV, "pip", "uninstall", "--python", shared_venv, "rillet")


@pytest.mark.timeout(600)
@pytest.mark.parametrize("install", [with_uv_from_a_wheel, with_pip_from_git])
def test_an_installed_rillet_chats(install, venv, tmp_path, page, claude_mock):
    install(venv / "bin/python", tmp_path)
    (tmp_path / "webapp.py").write_text("raise SystemExit('The user has a webapp of their own.')")
    claude_mock.queue("$x^2$\n\n```python\npass\n```\n\n```mermaid\ngraph TD; A-->B\n```\n")
    responses = []
    page.on("response", lambda response: responses.append(response))

    command = [venv / "bin/rillet", "--port", "0", "--no-browser", "--data-dir", "data"]
    with subprocess.Popen(
        command, cwd=tmp_path, env=clean_environment(claude_mock.env), stdout=subprocess.PIPE
    ) as server:
        try:
            url = server.stdout.readline().split()[-1].decode()
            chat = ChatPage(page, url).open()
            chat.ask("Show everything")
            expect(chat.reply.locator(".katex")).to_be_visible(timeout=30_000)
            expect(chat.reply.locator("img")).to_be_visible(timeout=30_000)
            licences = page.request.get(f"{url}/static/vendor/LICENSES.txt").text()
        finally:
            server.terminate()

    assert [each.url for each in responses if not (each.ok and each.url.removeprefix("blob:").startswith(url))] == []
    assert {each.headers.get("content-encoding") for each in responses if each.url.endswith("/main.js")} == {"br"}
    for library in ("markdown-it", "katex", "mermaid", "eventsource-parser", "lucide"):
        assert re.search(rf"== {library}@[^=]+==[^=]+Copyright", licences), library
