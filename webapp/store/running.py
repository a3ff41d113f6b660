"""The replies that one owner has running, in any process."""

from collections.abc import Sequence

import sqlalchemy as sa

from webapp.store import leases, schema


def ids(connection: sa.Connection, owner_id: str) -> Sequence[str]:
    """Not a join, for which SQLite would go through every reply that the owner has."""
    reply_id = schema.leases.c.reply_id
    its_owner = sa.select(schema.replies.c.owner_id).where(schema.replies.c.id == reply_id).scalar_subquery()
    return connection.scalars(sa.select(reply_id).where(its_owner == owner_id)).all()


def stop_all(connection: sa.Connection, owner_id: str) -> None:
    for reply_id in ids(connection, owner_id):
        leases.send_signal(connection, reply_id, {"type": "stop"})
