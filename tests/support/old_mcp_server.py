"""An MCP server of the handshake era that says things which the SDK's own server never would."""

import json
import sys

PLAIN = {"type": "object"}
PAGES = {
    None: {"tools": [{"name": "files/cut emoji", "inputSchema": PLAIN}], "nextCursor": "2"},
    "2": {
        "tools": [
            {"name": "draft4", "inputSchema": PLAIN | {"properties": {"n": {"exclusiveMinimum": True}}}},
            {"name": "plain", "inputSchema": PLAIN},
        ]
    },
}

for line in sys.stdin:
    request = json.loads(line)
    match request.get("method"):
        case "initialize":
            about = {"name": "old", "version": "1"}
            answer = {
                "result": {
                    "protocolVersion": "2025-03-26",
                    "capabilities": {"tools": {}},
                    "serverInfo": about,
                }
            }
        case "tools/list":
            answer = {"result": PAGES[request.get("params", {}).get("cursor")]}
        case "tools/call":
            text = "fine" if request["params"]["name"] == "plain" else "cut \ud83d"
            answer = {"result": {"content": [{"type": "text", "text": text}]}}
        case _:
            answer = {"error": {"code": -32601, "message": "Method not found"}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
