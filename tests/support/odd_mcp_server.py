"""An MCP server that says things which the SDK's own server never would.

It is of the handshake era. With the argument `toolless` it has no tools, and with `modern` it speaks only
the protocol without a handshake. A further argument then names its one tool.
"""

import json
import sys

PLAIN = {"type": "object"}
PAGES = {
    None: {"tools": [{"name": "files/cut emoji", "inputSchema": PLAIN}], "nextCursor": ""},
    "": {
        "tools": [
            {"name": "draft4", "inputSchema": PLAIN | {"properties": {"n": {"exclusiveMinimum": True}}}},
            {"name": "plain", "inputSchema": PLAIN, "outputSchema": PLAIN},
        ],
        "nextCursor": "",
    },
}
toolless, modern = "toolless" in sys.argv, "modern" in sys.argv
about = {"capabilities": {} if toolless else {"tools": {}}}

for line in sys.stdin:
    request = json.loads(line)
    match request.get("method"):
        case "server/discover" if modern:
            result = about | {"supportedVersions": ["2026-07-28"]}
        case "server/discover":
            sys.exit("A request came before the handshake.")
        case "initialize" if not modern:
            result = about | {"protocolVersion": "2025-06-18", "serverInfo": {"name": "old", "version": "1"}}
        case "tools/list" if modern:
            result = {"tools": [{"name": [*sys.argv, "plain"][2], "inputSchema": PLAIN}]}
        case "tools/list" if not toolless:
            result = PAGES[request.get("params", {}).get("cursor")]
        case "tools/call":
            text = "fine" if request["params"]["name"] == "plain" else "cut \ud83d"
            result = {"content": [{"type": "text", "text": text}]}
        case _:
            result = None
    if result and modern:
        result |= {"resultType": "complete", "ttlMs": 0, "cacheScope": "public"}
    answer = {"result": result} if result else {"error": {"code": -32601, "message": "Method not found"}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
