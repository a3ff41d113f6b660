"""Which replies came through the gateway. A call is forgotten with its reply."""

import sqlalchemy as sa

from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.store.columns import metadata, part_of
from webapp.store.keys import app_keys
from webapp.store.replies import Reply
from webapp.store.schema import replies

calls = sa.Table(
    "calls",
    metadata,
    part_of("reply_id", "replies.id", primary_key=True),
    sa.Column("key_id", sa.Text, nullable=False),
    sa.Column("model", sa.Text, nullable=False),
)

_ADD = calls.insert()


def add(connection: sa.Connection, reply_id: str, key_id: str, model: str) -> None:
    connection.execute(_ADD, {"reply_id": reply_id, "key_id": key_id, "model": model})


def get(connection: sa.Connection, key_id: str, reply_id: str) -> Reply:
    query = sa.select(*replies.c[Reply._fields]).join(calls)
    row = connection.execute(query.where(calls.c.reply_id == reply_id, calls.c.key_id == key_id)).first()
    if row is None:
        raise Refusal("This key has no such call, or its content has been dropped.", 404)
    return Reply(*row)


def latest(connection: sa.Connection, owner_id: str, count: int) -> list[Json]:
    query = (
        sa.select(*replies.c["id", "status", "created_at", "outcome"], calls.c.model, app_keys.c.name.label("key"))
        .join_from(calls, replies)
        .outerjoin(app_keys, app_keys.c.id == calls.c.key_id)
        .where(replies.c.owner_id == owner_id, replies.c.conversation_id.is_(None))
    )
    return [row._asdict() for row in connection.execute(query.order_by(replies.c.created_at.desc()).limit(count))]
