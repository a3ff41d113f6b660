"""Conversations. None can be loaded without naming its owner, and a deleted one not at all."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.store import files, projects, running
from webapp.store.columns import new_id
from webapp.store.lists import one_of
from webapp.store.schema import conversations, replies, turns

PAST_RECALL = 0  # As `deleted_at`: it is the next to be erased, and cannot be restored.


class Conversation(NamedTuple):
    id: str
    owner_id: str
    title: str
    settings: Json
    created_at: float
    updated_at: float
    leaf_id: str | None = None
    project_id: str | None = None
    pinned: bool = False
    archived: bool = False


def visible_to(owner_id: str | sa.BindParameter[str]) -> sa.ColumnElement[bool]:
    return sa.and_(conversations.c.owner_id == owner_id, conversations.c.deleted_at.is_(None))


_this = conversations.c.id == sa.bindparam("conversation")
_GET = sa.select(*conversations.c[Conversation._fields]).where(_this, visible_to(sa.bindparam("owner")))
_GET_LOCKED = _GET.with_for_update()
_ADD, _UPDATE = conversations.insert(), conversations.update().where(_this)
_ATTACHED = sa.select(files.turn_files.c.file_id).join(turns)


def add(connection: sa.Connection, owner_id: str, title: str, project_id: str | None = None) -> Conversation:
    if project_id:
        projects.get(connection, owner_id, project_id)
    now = time.time()
    conversation = Conversation(new_id(), owner_id, title, {}, now, now, project_id=project_id)
    insert(connection, conversation)
    return conversation


def insert(connection: sa.Connection, conversation: Conversation) -> None:
    connection.execute(_ADD, conversation._asdict())


def find(connection: sa.Connection, owner_id: str, conversation_id: str, *, lock: bool = False) -> Conversation | None:
    names = {"owner": owner_id, "conversation": conversation_id}
    row = connection.execute(_GET_LOCKED if lock else _GET, names).first()
    return Conversation(*row) if row else None


def get(connection: sa.Connection, owner_id: str, conversation_id: str, *, lock: bool = False) -> Conversation:
    if conversation := find(connection, owner_id, conversation_id, lock=lock):
        return conversation
    raise Refusal("There is no such conversation.", 404)


def ids(connection: sa.Connection, owner_id: str) -> Sequence[str]:
    """Oldest first."""
    query = sa.select(conversations.c.id).where(visible_to(owner_id))
    return connection.scalars(query.order_by(conversations.c.created_at, conversations.c.id)).all()


def update(connection: sa.Connection, conversation: Conversation, **changes: object) -> None:
    if "title" in changes:
        changes["searchable"] = False
    connection.execute(_UPDATE, {"conversation": conversation.id, **changes})


def restore(connection: sa.Connection, owner_id: str, conversation_id: str) -> None:
    """Undoes a delete, unless its erasing has begun."""
    undo = _UPDATE.where(conversations.c.owner_id == owner_id, conversations.c.deleted_at > PAST_RECALL)
    connection.execute(undo, {"conversation": conversation_id, "deleted_at": None})


def cost(connection: sa.Connection, conversation: Conversation) -> float | None:
    """What all its replies cost, on every branch."""
    total = sa.select(sa.func.sum(replies.c.cost)).where(replies.c.conversation_id == conversation.id)
    return connection.scalars(total).first()


def next_to_erase(connection: sa.Connection, deleted_before: float) -> str | None:
    """A conversation waits while a reply holds a lease, since its producer still has an ending to write."""
    busy = conversations.c.id.in_(running.CONVERSATIONS)
    due = sa.select(conversations.c.id).where(conversations.c.deleted_at < deleted_before, ~busy)
    return connection.scalars(due.limit(1).with_for_update()).first()


def erase_turns(connection: sa.Connection, conversation_id: str, turn_ids: Sequence[str]) -> None:
    connection.execute(_UPDATE, {"conversation": conversation_id, "deleted_at": PAST_RECALL})
    attached = connection.scalars(_ATTACHED.where(one_of(turns.c.id, turn_ids))).all()
    for table in (turns, replies):
        connection.execute(table.delete().where(one_of(table.c.id, turn_ids)))
    files.release(connection, attached)


def erase(connection: sa.Connection, conversation_id: str) -> None:
    attached = connection.scalars(_ATTACHED.where(turns.c.conversation_id == conversation_id)).all()
    connection.execute(conversations.delete().where(_this), {"conversation": conversation_id})
    files.release(connection, attached)
