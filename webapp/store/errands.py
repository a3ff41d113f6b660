"""Replies that Rillet asked for itself. They quote a conversation, so they must not outlive its deletion."""

import sqlalchemy as sa

from webapp.store.schema import replies


def forget(connection: sa.Connection, reply_id: str) -> None:
    connection.execute(replies.delete().where(replies.c.id == reply_id, replies.c.status != "streaming"))
