"""One connection to an MCP server. The SDK is asyncio, so a single event loop runs in a greenlet of its own."""

import asyncio
import functools
from collections.abc import AsyncIterator, Coroutine
from concurrent.futures import Future
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import gevent
import httpx2
from gevent.event import Event
from mcp import Client, StdioServerParameters, types
from mcp.client.streamable_http import streamable_http_client

from webapp.protocol.events import Json
from webapp.tools.config import ServerConfig

Value = TypeVar("Value")

MAX_LIST_PAGES = 100
MAX_EVENT_BYTES = 64 << 20
CONNECT_SECONDS = 10


class Session:
    """Each method waits in the calling greenlet. Killing that greenlet cancels the request at the server."""

    def __init__(self, config: ServerConfig) -> None:
        self.closed = Event()
        self.opened = False
        self._client: Future[Client] = Future()
        self._life = asyncio.run_coroutine_threadsafe(self._live(config), _loop())

    def list_tools(self) -> list[types.Tool]:
        tools: list[types.Tool] = []
        cursor = None
        for _ in range(MAX_LIST_PAGES):
            page = _wait_for(self._client.result().list_tools(cursor=cursor))
            tools += page.tools
            if not (cursor := page.next_cursor):
                break
        return tools

    def call(self, name: str, arguments: Json) -> types.CallToolResult:
        return _wait_for(self._client.result().call_tool(name, arguments))

    def close(self) -> None:
        self._life.cancel()

    async def _live(self, config: ServerConfig) -> None:
        """The SDK wants a connection opened and closed by one task."""
        failure: Exception = ConnectionError("the connection was closed")
        try:
            async with _connected(config) as client:
                self.opened = True
                self._client.set_result(client)
                await asyncio.Future()
        except Exception as error:  # noqa: BLE001 (raised in whoever waits for the connection)
            failure = error
        finally:
            if not self.opened:
                self._client.set_exception(failure)
            self.closed.set()


@asynccontextmanager
async def _connected(config: ServerConfig) -> AsyncIterator[Client]:
    if config.command:
        # Of our environment the SDK passes on only HOME, PATH and a few like them.
        process = StdioServerParameters(command=config.command, args=config.args, env=config.env, cwd=config.cwd)
        async with Client(process, cache=None) as client:
            yield client
    else:
        timeout = httpx2.Timeout(CONNECT_SECONDS, read=None)
        async with httpx2.AsyncClient(headers=config.headers, timeout=timeout) as http:
            transport = streamable_http_client(
                config.url,
                http_client=http,
                max_sse_event_size=MAX_EVENT_BYTES,
                keep_open_on_network_error=True,
            )
            async with Client(transport, cache=None) as client:
                yield client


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
