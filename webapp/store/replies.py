"""Replies and their logs."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.store.locks import exclusively
from webapp.store.schema import chunks, conversations, leases, replies


class Reply(NamedTuple):
    id: str
    owner_id: str
    conversation_id: str | None
    status: str = "streaming"


class Chunk(NamedTuple):
    reply_id: str
    last_event: int
    events: bytes


_this_reply = replies.c.id == sa.bindparam("reply")
_OWNED = sa.select(*replies.c[Reply._fields]).where(replies.c.owner_id == sa.bindparam("owner"))
_BY_ID = _OWNED.outerjoin(conversations).where(_this_reply, conversations.c.deleted_at.is_(None))
_BY_KEY = _OWNED.where(replies.c.idempotency_key == sa.bindparam("key"))
_ADD, _ADD_CHUNKS = replies.insert(), chunks.insert()
_ADD_CHUNK_COLUMNS = (
    "INSERT INTO chunks (reply_id, last_event, events) SELECT * FROM unnest(%b::text[], %b::integer[], %b::bytea[])"
)
_END = replies.update().where(_this_reply)
_RELEASE = leases.delete().where(leases.c.reply_id == sa.bindparam("reply"))
_ENDED_LOG = sa.select(replies.c.status, replies.c.log).where(_this_reply)
_CHUNKS = (
    sa.select(chunks)
    .where(chunks.c.reply_id == sa.bindparam("reply"), chunks.c.last_event > sa.bindparam("after"))
    .order_by(chunks.c.last_event)
)


def add(connection: sa.Connection, reply: Reply, request: Json, idempotency_key: str | None) -> None:
    fields = {"request": request, "idempotency_key": idempotency_key, "created_at": time.time()}
    connection.execute(_ADD, reply._asdict() | fields)


def get(connection: sa.Connection, owner_id: str, reply_id: str) -> Reply:
    row = connection.execute(_BY_ID, {"owner": owner_id, "reply": reply_id}).first()
    if row is None:
        raise Refusal("There is no such reply.", 404)
    return Reply(*row)


def by_idempotency_key(connection: sa.Connection, owner_id: str, key: str) -> Reply | None:
    exclusively(connection, f"{owner_id}:{key}")
    row = connection.execute(_BY_KEY, {"owner": owner_id, "key": key}).first()
    return Reply(*row) if row else None


def request_of(connection: sa.Connection, reply_id: str) -> Json | None:
    return connection.scalars(sa.select(replies.c.request).where(replies.c.id == reply_id)).first()


def outcome_of(connection: sa.Connection, reply_id: str) -> Json | None:
    return connection.scalars(sa.select(replies.c.outcome).where(replies.c.id == reply_id)).first()


def append(connection: sa.Connection, new_chunks: Sequence[Chunk]) -> None:
    if len(new_chunks) > 1 and connection.dialect.name == "postgresql":  # psycopg would send each row by itself.
        connection.exec_driver_sql(_ADD_CHUNK_COLUMNS, tuple(map(list, zip(*new_chunks, strict=True))))
    elif new_chunks:
        connection.execute(_ADD_CHUNKS, [chunk._asdict() for chunk in new_chunks])


def chunks_after(connection: sa.Connection, reply_id: str, event_id: int) -> list[Chunk]:
    return [Chunk(*row) for row in connection.execute(_CHUNKS, {"reply": reply_id, "after": event_id})]


def status_and_log(connection: sa.Connection, reply_id: str) -> tuple[str, bytes | None]:
    row = connection.execute(_ENDED_LOG, {"reply": reply_id}).first()
    return (row.status, row.log) if row else ("stopped", None)  # It was deleted under its follower.


def end(connection: sa.Connection, reply_id: str, status: str, outcome: Json, log: bytes) -> bool:
    """False if it had ended already."""
    summary = outcome["summary"]
    cost = None if summary["scripted"] else (summary["cost"] or {}).get("total")
    connection.execute(_END, {"reply": reply_id, "status": status, "outcome": outcome, "cost": cost, "log": log})
    return connection.execute(_RELEASE, {"reply": reply_id}).rowcount == 1


def old_standalone(connection: sa.Connection, before: float, count: int) -> Sequence[str]:
    old = sa.and_(replies.c.conversation_id.is_(None), replies.c.created_at < before)
    return connection.scalars(sa.select(replies.c.id).where(old, replies.c.status != "streaming").limit(count)).all()


def forget(connection: sa.Connection, reply_ids: Sequence[str]) -> None:
    """Those that still run stay."""
    connection.execute(replies.delete().where(replies.c.id.in_(reply_ids), replies.c.status != "streaming"))
