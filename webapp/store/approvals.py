"""The tools that each owner always allows."""

import sqlalchemy as sa

from webapp.store.columns import metadata
from webapp.store.locks import exclusively

tool_approvals = sa.Table(
    "tool_approvals",
    metadata,
    sa.Column("owner_id", sa.Text, primary_key=True),
    sa.Column("tool", sa.Text, primary_key=True),
    sa.Column("server", sa.Text),  # The one that had the tool when it was allowed.
)


def allowed(connection: sa.Connection, owner_id: str) -> dict[str, str | None]:
    """Each tool's server, by the tool's name."""
    rows = connection.execute(sa.select(tool_approvals).filter_by(owner_id=owner_id))
    return {row.tool: row.server for row in rows}


def allow(connection: sa.Connection, owner_id: str, tool: str, server: str | None) -> None:
    exclusively(connection, f"approvals {owner_id}")
    revoke(connection, owner_id, tool)
    connection.execute(tool_approvals.insert(), {"owner_id": owner_id, "tool": tool, "server": server})


def revoke(connection: sa.Connection, owner_id: str, tool: str) -> None:
    connection.execute(tool_approvals.delete().filter_by(owner_id=owner_id, tool=tool))


def adopt(connection: sa.Connection, owner_id: str, tool: str, server: str) -> None:
    """Gives its server to an approval that has none."""
    bare = tool_approvals.update().filter_by(owner_id=owner_id, tool=tool, server=None)
    connection.execute(bare.values(server=server))
