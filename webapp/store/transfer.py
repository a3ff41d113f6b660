"""Turns as an export holds them: whole, with their own ids and times."""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from webapp.protocol.events import Json
from webapp.store import files
from webapp.store.columns import metadata
from webapp.store.conversations import Conversation
from webapp.store.schema import replies, turns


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
_WHOLE_TURN = (
    sa.select(*turns.c[_OF_TURN], *replies.c[_OF_REPLY])
    .outerjoin(replies, replies.c.id == turns.c.id)
    .where(turns.c.id == sa.bindparam("turn"))
)


def whole_turn(connection: sa.Connection, turn_id: str) -> WholeTurn:
    return WholeTurn(*connection.execute(_WHOLE_TURN, {"turn": turn_id}).one())


def add_turns(connection: sa.Connection, conversation: Conversation, new_turns: Sequence[WholeTurn]) -> None:
    """The caller must add their search entries."""
    shared = {"conversation_id": conversation.id, "owner_id": conversation.owner_id, "searchable": True}
    # Each table takes the fields that it has columns for.
    rows = [turn._asdict() | shared | {"role": "user" if turn.content else "assistant"} for turn in new_turns]
    connection.execute(turns.insert(), rows)
    if reply_rows := [row for row in rows if row["role"] == "assistant"]:
        connection.execute(replies.insert(), reply_rows)
    for turn in new_turns:
        if turn.content:
            files.attach(connection, conversation.owner_id, turn.id, turn.content["files"])


def is_anothers(connection: sa.Connection, table_name: str, owner_id: str, row_id: str) -> bool:
    table = metadata.tables[table_name]
    return connection.scalar(sa.select(table.c.owner_id).where(table.c.id == row_id)) not in (None, owner_id)
