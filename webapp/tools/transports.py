"""Connects to an MCP server: a program on stdio, or a URL."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.session import MessageHandlerFnT
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, MCPError

from webapp.loopback import is_loopback
from webapp.tools.config import ServerConfig

MAX_EVENT_BYTES = 64 << 20
CONNECT_SECONDS = 10


@asynccontextmanager
async def connected(config: ServerConfig, on_message: MessageHandlerFnT) -> AsyncIterator[Client]:
    # A result that misses its schema has still had its effect, and a model told of a failure would call again.
    options = {"message_handler": on_message, "cache": None, "validate_tool_results": False}
    async with AsyncExitStack() as stack:
        yield await (_by_stdio if config.command else _by_http)(stack, config, options)


async def _by_stdio(stack: AsyncExitStack, config: ServerConfig, options: dict[str, Any]) -> Client:
    """The handshake comes first, since many older programs die of the SDK's probe for a newer protocol."""
    # Of our environment the SDK passes on only HOME, PATH and a few like them.
    program = StdioServerParameters(command=config.command, args=config.args, env=config.env, cwd=config.cwd)
    try:
        return await stack.enter_async_context(Client(program, mode="legacy", **options))
    except* ConnectionClosedError:
        raise ConnectionError("it exited at once. What it printed is in Rillet's log") from None
    except* MCPError:
        pass
    return await stack.enter_async_context(Client(program, **options))


async def _by_http(stack: AsyncExitStack, config: ServerConfig, options: dict[str, Any]) -> Client:
    http = httpx2.AsyncClient(
        headers=config.headers,
        timeout=httpx2.Timeout(CONNECT_SECONDS, read=None),
        mounts={"all://": None, "http://": None, "https://": None} if _is_local(config.url) else None,
        event_hooks={"response": [_name_a_refusal]},
    )
    transport = streamable_http_client(
        config.url,
        http_client=await stack.enter_async_context(http),
        max_sse_event_size=MAX_EVENT_BYTES,
        keep_open_on_network_error=True,
    )
    return await stack.enter_async_context(Client(transport, **options))


def _is_local(url: str) -> bool:
    """Such a server is not asked for through the environment's proxy."""
    return is_loopback(urlsplit(url).hostname)


async def _name_a_refusal(response: httpx2.Response) -> None:
    """The SDK would say only that there was an error."""
    if response.status_code == 401 and response.request.method == "POST":
        raise PermissionError("it wants a valid token in its `headers` (HTTP 401)")
