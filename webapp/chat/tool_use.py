"""An owner's dealings with tools: which there are, which are always allowed, and the answer to a request."""

from typing import Annotated, Literal

import msgspec

from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.replies.service import Replies
from webapp.store import approvals
from webapp.store.database import Database
from webapp.store.replies import Reply
from webapp.tools.toolbox import Toolbox
from webapp.upstream.endpoint import Endpoint


class Decision(msgspec.Struct, forbid_unknown_fields=True):
    tool_use_id: Annotated[str, msgspec.Meta(max_length=256)]
    decision: Literal["once", "always", "deny"]


def on_by_default(toolbox: Toolbox, endpoint: Endpoint) -> bool:
    """Offering any tool adds some hundred tokens to each request, which a clock alone is not worth."""
    return endpoint.demo or toolbox.has_servers()


def listing(database: Database, toolbox: Toolbox, endpoint: Endpoint, owner_id: str) -> Json:
    tools = toolbox.tools().values()
    with database.read() as connection:
        allowed = approvals.allowed(connection, owner_id)
    return {
        "tools": [
            {
                "name": tool.name,
                "server": tool.server,
                "description": tool.description,
                "always_allowed": tool.name in allowed,
            }
            for tool in tools
        ],
        "problems": toolbox.problems(),
        "on_by_default": on_by_default(toolbox, endpoint),
    }


def decide(replies: Replies, reply: Reply, decision: Decision) -> None:
    if reply.status != "streaming":
        raise Refusal("This reply has ended, so its tools no longer wait for an answer.", 409)
    replies.signal(reply, {"type": "decision", **msgspec.structs.asdict(decision)})


def revoke(database: Database, owner_id: str, tool: str) -> None:
    with database.write() as connection:
        approvals.revoke(connection, owner_id, tool)
