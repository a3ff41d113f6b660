"""The tools that each owner always allows."""

import sqlalchemy as sa

from webapp.store.columns import metadata
from webapp.store.locks import exclusively

tool_approvals = sa.Table(
    "tool_approvals",
    metadata,
    sa.Column("owner_id", sa.Text, primary_key=True),
    sa.Column("tool", sa.Text, primary_key=True),
)


def allowed(connection: sa.Connection, owner_id: str) -> set[str]:
    query = sa.select(tool_approvals.c.tool).where(tool_approvals.c.owner_id == owner_id)
    return set(connection.scalars(query))


def allow(connection: sa.Connection, owner_id: str, tool: str) -> None:
    exclusively(connection, f"approvals {owner_id}")
    revoke(connection, owner_id, tool)
    connection.execute(tool_approvals.insert(), {"owner_id": owner_id, "tool": tool})


def revoke(connection: sa.Connection, owner_id: str, tool: str) -> None:
    connection.execute(
        tool_approvals.delete().where(tool_approvals.c.owner_id == owner_id, tool_approvals.c.tool == tool)
    )
