"""Turns as an export holds them: whole, with their own ids and times."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import sqlalchemy as sa

from webapp.protocol.events import Json
from webapp.store import files, lines
from webapp.store.conversations import Conversation
from webapp.store.schema import conversations, projects, replies, turns

Owned = Literal["conversations", "projects", "files"]


class WholeTurn(NamedTuple):
    id: str
    parent_id: str | None
    created_at: float
    content: Json | None = None  # A user's.
    outcome: Json | None = None  # The rest are a reply's.
    status: str | None = None
    cost: float | None = None
    request: Json | None = None
    log: bytes | None = None


_OF_TURN, _OF_REPLY = WholeTurn._fields[:4], WholeTurn._fields[4:]
_WHOLE_TURNS = (
    sa.select(*turns.c[_OF_TURN], *replies.c[_OF_REPLY])
    .outerjoin(replies, replies.c.id == turns.c.id)
    .where(turns.c.id.in_(sa.bindparam("ids", expanding=True)))
)
_ADD_CONVERSATION, _ADD_REPLIES = conversations.insert(), replies.insert()
_OWNERS = {
    table.name: sa.select(table.c.owner_id).where(table.c.id == sa.bindparam("id"))
    for table in (conversations, projects, files.files)
}


def whole_turns(connection: sa.Connection, turn_ids: Sequence[str]) -> list[WholeTurn]:
    """In the order given, without any that have been erased meanwhile."""
    found = {row.id: WholeTurn(*row) for row in connection.execute(_WHOLE_TURNS, {"ids": turn_ids})}
    return [found[turn_id] for turn_id in turn_ids if turn_id in found]


def add_conversation(connection: sa.Connection, conversation: Conversation) -> None:
    """The caller must add its title's search entry."""
    connection.execute(_ADD_CONVERSATION, conversation._asdict() | {"searchable": True})


def add_turns(connection: sa.Connection, conversation: Conversation, new_turns: Sequence[WholeTurn]) -> None:
    """The caller must add their search entries."""
    rows = [turn._asdict() for turn in new_turns]  # Each table takes the fields that it has columns for.
    lines.add_turns(connection, conversation.id, rows, searchable=True)
    shared = {"conversation_id": conversation.id, "owner_id": conversation.owner_id}
    if reply_rows := [row | shared for row in rows if not row["content"]]:
        connection.execute(_ADD_REPLIES, reply_rows)
    for turn in new_turns:
        if turn.content:
            files.attach(connection, conversation.owner_id, turn.id, turn.content["files"])


def owner_of(connection: sa.Connection, table: Owned, row_id: str) -> str | None:
    return connection.scalars(_OWNERS[table], {"id": row_id}).first()
