"""“Always allow”, which holds for one server's tool: another server's may come to spell the same name."""

from collections.abc import Collection

from webapp.store import approvals
from webapp.store.database import Database
from webapp.tools.tool import Tool


def allowed(database: Database, owner_id: str, tools: Collection[Tool]) -> set[str]:
    """The names of those that run without asking."""
    with database.read() as connection:
        servers = approvals.allowed(connection, owner_id)
    return {tool.name for tool in tools if (tool.name, tool.server) in servers.items()}


def allow(database: Database, owner_id: str, tool: Tool) -> None:
    with database.write() as connection:
        approvals.allow(connection, owner_id, tool.name, tool.server)


def revoke(database: Database, owner_id: str, name: str) -> None:
    with database.write() as connection:
        approvals.revoke(connection, owner_id, name)


def adopt(database: Database, owner_id: str, tools: Collection[Tool]) -> None:
    """An approval stored before migration 0007 names no server, so it goes to the first that has its tool."""
    if not any(tool.server is not None for tool in tools):
        return
    with database.read() as connection:
        servers = approvals.allowed(connection, owner_id)
    for tool in tools:
        if tool.server is not None and (tool.name, None) in servers.items():
            with database.write() as connection:
                approvals.adopt(connection, owner_id, tool.name, tool.server)
