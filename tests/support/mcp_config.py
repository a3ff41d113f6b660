"""Setting up the MCP servers behind a Rillet's tools."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

MCP_SERVER, ODD_MCP_SERVER = (str(Path(__file__).with_name(name)) for name in ("mcp_server.py", "odd_mcp_server.py"))


def configure(data_dir, mode=0o600, **servers):
    path = data_dir / "mcp.json"
    path.write_text(json.dumps({"mcpServers": servers}))
    path.chmod(mode)
    return path


def stdio_server(folder, **fields):
    return {"command": sys.executable, "args": [MCP_SERVER, str(folder)], **fields}


def odd_server(*arguments):
    return {"command": sys.executable, "args": [ODD_MCP_SERVER, *arguments]}


@contextmanager
def http_server(folder, port=0):
    """Yields its port."""
    with subprocess.Popen([sys.executable, MCP_SERVER, folder, str(port)], stdout=subprocess.PIPE) as process:
        try:
            yield int(process.stdout.readline())
        finally:
            process.kill()
