"""The public demo's visitors who have stored something."""

import time
from collections.abc import Sequence

import sqlalchemy as sa

from webapp.store import projects
from webapp.store.approvals import tool_approvals
from webapp.store.columns import metadata
from webapp.store.conversations import PAST_RECALL
from webapp.store.ledger import ledger
from webapp.store.schema import conversations

visitors = sa.Table(
    "visitors",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("expires_at", sa.Double, nullable=False),
)

_ADD = sa.text("INSERT INTO visitors (id, expires_at) VALUES (:id, :end) ON CONFLICT (id) DO NOTHING")


def add(connection: sa.Connection, visitor_id: str, expires_at: float) -> None:
    """One who is here already keeps their time."""
    connection.execute(_ADD, {"id": visitor_id, "end": expires_at})


def expired(connection: sa.Connection, most: int) -> Sequence[str]:
    query = sa.select(visitors.c.id).where(visitors.c.expires_at < time.time())
    return connection.scalars(query.limit(most)).all()


def forget(connection: sa.Connection, visitor_id: str) -> None:
    connection.execute(visitors.delete().where(visitors.c.id == visitor_id))
    connection.execute(conversations.update().filter_by(owner_id=visitor_id), {"deleted_at": PAST_RECALL})
    for project in projects.of_owner(connection, visitor_id):
        projects.delete(connection, project)
    for table in (tool_approvals, ledger):
        connection.execute(table.delete().filter_by(owner_id=visitor_id))
