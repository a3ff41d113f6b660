"""An owner's dealings with tools: which there are, and the answer to a call that waits."""

from dataclasses import dataclass
from typing import Annotated, Literal

import msgspec

from webapp.accounts import team
from webapp.chat import approvals
from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.replies.service import Replies
from webapp.store.database import Database, Unavailable
from webapp.store.replies import Reply
from webapp.tools.clock import CLOCK
from webapp.tools.tool import Result, Tool
from webapp.tools.toolbox import Toolbox
from webapp.upstream.endpoint import Endpoint

WITHDRAWN = Result.error("This call was not run, because members may no longer use MCP tools.")


class Decision(msgspec.Struct, forbid_unknown_fields=True):
    tool_use_id: Annotated[str, msgspec.Meta(max_length=256)]
    decision: Literal["once", "always", "deny"]


@dataclass
class Offer:
    """The tools that one owner can have. Those of MCP servers need an administrator's leave."""

    database: Database
    toolbox: Toolbox
    owner_id: str

    def on_by_default(self, endpoint: Endpoint) -> bool:
        """Offering any tool adds some hundred tokens to each request, which a clock alone is not worth."""
        return endpoint.demo or (self.toolbox.has_servers() and self._may_use_mcp())

    def tools(self) -> dict[str, Tool]:
        if not self._may_use_mcp():
            return {CLOCK.name: CLOCK}
        tools = self.toolbox.tools()
        approvals.adopt(self.database, self.owner_id, tools.values())
        return {name: tool if tool is CLOCK else self._checked(tool) for name, tool in tools.items()}

    def problems(self) -> list[str]:
        return self.toolbox.problems() if self._may_use_mcp() else []

    def _checked(self, tool: Tool) -> Tool:
        """The leave may be taken back while a reply runs."""

        def run(arguments: Json) -> Result:
            try:
                return tool.run(arguments) if self._may_use_mcp() else WITHDRAWN
            except Unavailable as error:
                return Result.error(str(error))

        return tool._replace(run=run)

    def _may_use_mcp(self) -> bool:
        with self.database.read() as connection:
            return team.may_use_mcp(connection, self.owner_id)


def listing(database: Database, toolbox: Toolbox, endpoint: Endpoint, owner_id: str) -> Json:
    offer = Offer(database, toolbox, owner_id)
    tools = offer.tools().values()
    allowed = approvals.allowed(database, owner_id, tools)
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
        "problems": offer.problems(),
        "on_by_default": offer.on_by_default(endpoint),
    }


def decide(replies: Replies, reply: Reply, decision: Decision) -> None:
    if reply.status != "streaming":
        raise Refusal("This reply has ended, so its tools no longer wait for an answer.", 409)
    replies.signal(reply, {"type": "decision", **msgspec.structs.asdict(decision)})
