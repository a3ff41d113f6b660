"""The replies that one owner has running, in any process."""

from collections.abc import Sequence

import sqlalchemy as sa

from webapp.store import leases, schema


def ids(connection: sa.Connection, owner_id: str) -> Sequence[str]:
    leased = sa.select(schema.leases.c.reply_id)
    query = sa.select(schema.replies.c.id).where(schema.replies.c.id.in_(leased))
    return connection.scalars(query.where(schema.replies.c.owner_id == owner_id)).all()


def stop_all(connection: sa.Connection, owner_id: str) -> None:
    for reply_id in ids(connection, owner_id):
        leases.send_signal(connection, reply_id, {"type": "stop"})
