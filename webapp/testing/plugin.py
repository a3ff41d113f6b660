"""The pytest fixtures. Nothing starts until a test asks for one; each xdist worker starts its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from webapp.testing.chat import ChatPage
from webapp.testing.processes import Environment, MockProcess, RilletProcess

if TYPE_CHECKING:
    from playwright.sync_api import Page


@pytest.fixture(scope="session")
def claude_mock_server() -> Iterator[MockProcess]:
    """The session's scripted Claude API, for fixtures of a wider scope. Tests use `claude_mock`."""
    with MockProcess("--pace", "0") as mock:
        yield mock


@pytest.fixture
def claude_mock(claude_mock_server: MockProcess) -> Iterator[MockProcess]:
    """A scripted Claude API with an empty queue: queue replies, release them and read the requests."""
    claude_mock_server.reset()
    yield claude_mock_server
    claude_mock_server.reset()


@pytest.fixture(scope="session")
def rillet_server(claude_mock_server: MockProcess, tmp_path_factory: pytest.TempPathFactory) -> Iterator[RilletProcess]:
    """The session's Rillet, for fixtures of a wider scope. Tests use `rillet`."""
    with RilletProcess(tmp_path_factory.mktemp("rillet"), env=claude_mock_server.env) as server:
        yield server


@pytest.fixture
def rillet(rillet_server: RilletProcess, claude_mock: MockProcess) -> Iterator[RilletProcess]:
    """A running Rillet that talks to `claude_mock`. Its conversations are deleted after the test."""
    seen = len(rillet_server.output())
    yield rillet_server
    print(rillet_server.output()[seen:], end="")  # pytest shows it if the test failed.
    rillet_server.clear()


@pytest.fixture
def start_rillet(
    claude_mock: MockProcess, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Callable[..., RilletProcess]]:
    """Starts a Rillet for this test alone: `start_rillet(*arguments, env={…}, data_dir=…)`."""
    with ExitStack() as servers:

        def start(*args: str, env: Environment | None = None, data_dir: Path | None = None) -> RilletProcess:
            folder = data_dir or tmp_path_factory.mktemp("rillet")
            server = servers.enter_context(RilletProcess(folder, *args, env={**claude_mock.env, **(env or {})}))
            servers.callback(lambda: print(server.output(), end=""))
            return server

        yield start


@pytest.fixture
def chat(rillet: RilletProcess, page: Page) -> ChatPage:
    """Rillet's chat page, open in pytest-playwright's `page`."""
    return ChatPage(page, rillet.url).open()
