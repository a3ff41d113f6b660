"""A real MCP server: `mcp_server.py FOLDER` on stdio, or `mcp_server.py FOLDER PORT` over HTTP.

Tests see what it does by the files that it leaves in FOLDER.
"""

import asyncio
import io
import json
import os
import socket
import sys
from pathlib import Path

from mcp.server.mcpserver import Context, Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError

folder = Path(sys.argv[1])


class Workshop(MCPServer):
    async def list_tools(self):
        if (hiccup := folder / "hiccup").exists():
            hiccup.unlink()
            raise RuntimeError("not just now")
        return await super().list_tools()


server = Workshop("workshop", log_level="CRITICAL")
tool = server.tool(structured_output=False)


@tool
def say(text: str, times: int = 1) -> str:
    """Says it back."""
    return text * times


@tool
def touch(name: str) -> str:
    with (folder / name).open("a") as file:
        file.write("x")
    return "touched"


@tool
async def meet(mine: str, theirs: str) -> str:
    """Answers only once another call has made `theirs`."""
    (folder / mine).touch()
    try:
        while not (folder / theirs).exists():
            await asyncio.sleep(0.01)
    except asyncio.CancelledError:
        (folder / f"{mine}.cancelled").touch()
        raise
    return f"{mine} met {theirs}"


@tool
def fail() -> str:
    raise ToolError("the shelf is empty")


@tool
def draw(width: int, copies: int = 1) -> list[Image]:
    import PIL.Image

    file = io.BytesIO()
    PIL.Image.new("RGB", (width, 30), "teal").save(file, "PNG")
    return [Image(data=file.getvalue(), format="jpeg")] * copies  # Mislabelled, as servers do.


@tool
async def learn(name: str, context: Context) -> str:
    server.add_tool(fail, name=name)
    await context.notify_tools_changed()
    await context.session.send_tool_list_changed()  # For a client of the older protocol.
    return "learnt"


@tool
def die() -> str:
    os._exit(1)


@tool
def surroundings(context: Context) -> str:
    headers = getattr(context.request_context.request, "headers", {})
    return json.dumps({"pid": os.getpid(), "env": dict(os.environ), "headers": dict(headers)})


if __name__ == "__main__":
    if len(sys.argv) == 2:
        server.run()
    else:
        import uvicorn

        listener = socket.create_server(("127.0.0.1", int(sys.argv[2])))
        print(listener.getsockname()[1], flush=True)
        uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="critical")).run([listener])
