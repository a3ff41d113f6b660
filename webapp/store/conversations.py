"""Conversations. None can be loaded without naming its owner."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.store.columns import new_id
from webapp.store.schema import conversations, leases, replies


class Conversation(NamedTuple):
    id: str
    owner_id: str
    title: str
    settings: Json
    leaf_id: str | None


_this = conversations.c.id == sa.bindparam("conversation")
_GET = sa.select(*conversations.c[Conversation._fields]).where(
    _this, conversations.c.owner_id == sa.bindparam("owner")
)
_GET_LOCKED = _GET.with_for_update()
_ADD, _UPDATE = conversations.insert(), conversations.update().where(_this)


def add(connection: sa.Connection, owner_id: str, title: str) -> Conversation:
    conversation, now = Conversation(new_id(), owner_id, title, settings={}, leaf_id=None), time.time()
    connection.execute(_ADD, conversation._asdict() | {"created_at": now, "updated_at": now})
    return conversation


def get(
    connection: sa.Connection, owner_id: str, conversation_id: str, *, lock: bool = False
) -> Conversation:
    names = {"owner": owner_id, "conversation": conversation_id}
    row = connection.execute(_GET_LOCKED if lock else _GET, names).first()
    if row is None:
        raise Refusal("There is no such conversation.", 404)
    return Conversation(*row)


def update(connection: sa.Connection, conversation: Conversation, **changes: object) -> None:
    connection.execute(_UPDATE, {"conversation": conversation.id, **changes})


def cost(connection: sa.Connection, conversation: Conversation) -> float | None:
    """What all its replies cost, on every branch."""
    total = sa.select(sa.func.sum(replies.c.cost)).where(replies.c.conversation_id == conversation.id)
    return connection.scalars(total).first()


def page(
    connection: sa.Connection, owner_id: str, before: tuple[float, str] | None, size: int
) -> Sequence[Any]:
    order = (conversations.c.updated_at, conversations.c.id)
    running = sa.select(replies.c.id).join(leases).where(replies.c.conversation_id == conversations.c.id)
    query = sa.select(*conversations.c["id", "title", "updated_at"], running.limit(1).label("running"))
    query = query.where(conversations.c.owner_id == owner_id).order_by(*(column.desc() for column in order))
    if before:
        query = query.where(sa.tuple_(*order) < before)
    return connection.execute(query.limit(size)).mappings().all()
