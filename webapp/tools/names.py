"""What the model calls an MCP tool. Calls go by that name, so two tools must never share one."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from webapp.tools.tool import Tool

MAX_CHARS, DIGEST_CHARS = 64, 8
STEM_CHARS = MAX_CHARS - DIGEST_CHARS - 1


def tool_name(server: str, tool: str) -> str:
    """A name that has to be changed gets a digest, so that it stays apart from its neighbours."""
    wanted = f"{server}__{tool}"
    name = _legal(wanted)
    return name if name == wanted and len(name) <= MAX_CHARS else _with_digest(name, wanted)


def kept_apart(tools: Sequence[Tool], unlisted_servers: Sequence[str]) -> Iterator[Tool]:
    """`a` with `b__c` and `a__b` with `c` spell one name. Neither keeps it, as a history's calls may be the other's.

    A server that has not listed its tools yet may have any name that starts with its own.
    """
    uses = Counter(tool.name for tool in tools)
    reserved = tuple(_legal(f"{server}__")[:STEM_CHARS] for server in unlisted_servers)
    for tool in tools:
        if uses[tool.name] > 1 or tool.name.startswith(reserved):
            stem = re.sub("_+", "_", tool.name).rstrip("_")  # Without `__`, it is not another tool's plain name.
            yield tool._replace(name=_with_digest(stem, f"{tool.server} {tool.name}"))
        else:
            yield tool


def _legal(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)


def _with_digest(stem: str, source: str) -> str:
    return f"{stem[:STEM_CHARS]}_{hashlib.sha256(source.encode()).hexdigest()[:DIGEST_CHARS]}"
