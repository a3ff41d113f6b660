"""The tools that each owner always allows."""

import sqlalchemy as sa

from webapp.store.columns import metadata
from webapp.store.locks import exclusively

tool_approvals = sa.Table(
    "tool_approvals",
    metadata,
    sa.Column("owner_id", sa.Text, primary_key=True),
    sa.Column("tool", sa.Text, primary_key=True),  # Its name and, after a space, its server. No name has a space.
)


def allowed(connection: sa.Connection, owner_id: str) -> dict[str, str | None]:
    """By each tool's name, the server that had it when it was allowed."""
    stored = connection.scalars(sa.select(tool_approvals.c.tool).where(tool_approvals.c.owner_id == owner_id))
    return {name: server if space else None for name, space, server in (tool.partition(" ") for tool in stored)}


def allow(connection: sa.Connection, owner_id: str, name: str, server: str | None) -> None:
    revoke(connection, owner_id, name)
    tool = name if server is None else f"{name} {server}"
    connection.execute(tool_approvals.insert(), {"owner_id": owner_id, "tool": tool})


def revoke(connection: sa.Connection, owner_id: str, name: str) -> None:
    exclusively(connection, f"approvals {owner_id}")
    named = sa.func.substr(tool_approvals.c.tool, 1, len(name) + 1).in_([name, f"{name} "])
    connection.execute(tool_approvals.delete().where(tool_approvals.c.owner_id == owner_id, named))


def adopt(connection: sa.Connection, owner_id: str, name: str, server: str) -> None:
    """Gives its server to an approval that has none."""
    bare = tool_approvals.update().where(tool_approvals.c.owner_id == owner_id, tool_approvals.c.tool == name)
    connection.execute(bare.values(tool=f"{name} {server}"))
