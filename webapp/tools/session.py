"""One connection to an MCP server. The SDK is asyncio, so a single event loop runs in a greenlet of its own."""

import asyncio
import functools
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

import gevent
from gevent.event import Event
from mcp import Client, types
from mcp.client.subscriptions import ListenNotSupportedError, SubscriptionLost
from mcp.shared.exceptions import MCPError

from webapp.protocol.events import Json
from webapp.tools.config import ServerConfig
from webapp.tools.transports import connected

Value = TypeVar("Value")

MAX_LIST_PAGES = 100


class Session:
    """Each method waits in the calling greenlet. Killing that greenlet cancels the request at the server."""

    def __init__(self, config: ServerConfig) -> None:
        self.closed = Event()
        self.opened = False
        self.tools_changed = False  # Since they were last listed, by the server's own word.
        self.running_calls = 0
        self._client: Future[Client] = Future()
        self._life = asyncio.run_coroutine_threadsafe(self._live(config), _loop())

    def list_tools(self) -> list[types.Tool]:
        client, self.tools_changed = self._client.result(), False
        try:
            return _wait_for(_all_tools(client))
        except MCPError as error:
            if error.code != types.METHOD_NOT_FOUND or client.server_capabilities.tools:
                raise
            return []  # It has only resources or prompts.

    def call(self, name: str, arguments: Json) -> types.CallToolResult:
        self.running_calls += 1
        try:
            return _wait_for(self._client.result().call_tool(name, arguments))
        finally:
            self.running_calls -= 1

    def close(self) -> None:
        self._life.cancel()

    async def _live(self, config: ServerConfig) -> None:
        """The SDK wants a connection opened and closed by one task."""
        failure: Exception = ConnectionError("the connection was closed")
        try:
            async with connected(config, self._notice) as client:
                self.opened = True
                self._client.set_result(client)
                await _ask_for_notices(client)
                await asyncio.Future()
        except Exception as error:  # noqa: BLE001 (raised in whoever waits for the connection)
            failure = error
        finally:
            if not self.opened:
                self._client.set_exception(failure)
            self.closed.set()

    async def _notice(self, message: object) -> None:
        self.tools_changed |= isinstance(message, types.ToolListChangedNotification)


async def _all_tools(client: Client) -> list[types.Tool]:
    """An empty cursor is a real one, yet some servers end every list with it. Then it comes twice."""
    tools: dict[str, types.Tool] = {}
    cursors: list[str | None] = [None]
    for _ in range(MAX_LIST_PAGES):
        page = await client.list_tools(cursor=cursors[-1])
        tools |= {tool.name: tool for tool in page.tools}
        if page.next_cursor in cursors:
            break
        cursors.append(page.next_cursor)
    return list(tools.values())


async def _ask_for_notices(client: Client) -> None:
    """Servers of the older protocol send them unasked."""
    with suppress(ListenNotSupportedError, SubscriptionLost, MCPError):
        async with client.listen(tools_list_changed=True) as changes:
            async for _ in changes:
                pass  # The session's message handler gets each one too.


@functools.cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    gevent.spawn(loop.run_forever)
    return loop


def _wait_for(coroutine: Coroutine[Any, Any, Value]) -> Value:
    future = asyncio.run_coroutine_threadsafe(coroutine, _loop())
    try:
        return future.result()
    finally:
        future.cancel()
