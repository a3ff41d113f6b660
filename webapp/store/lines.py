"""Lines, by which a branch's end is found without walking to it.

A turn's first child continues its line, and any other child starts a new one, which is named after it. So each line
ends in a leaf, and a tree has only as many lines as branches, however long they are.
"""

from collections.abc import Sequence

import sqlalchemy as sa

from webapp.protocol.events import Json
from webapp.store.lists import one_of
from webapp.store.schema import turns

# As text, so that the queries for the last two values can use the others.
_ADD = sa.text(
    """INSERT INTO turns (id, conversation_id, parent_id, role, content, created_at, searchable, depth, line_id)
    VALUES (:id, :conversation_id, :parent_id, :role, :content, :created_at, :searchable,
        coalesce((SELECT depth + 1 FROM turns WHERE id = :parent_id), 0),
        coalesce((
            SELECT line_id FROM turns AS parent WHERE id = :parent_id
            AND depth = (SELECT max(depth) FROM turns WHERE line_id = parent.line_id)
        ), :id))"""
).bindparams(*(sa.bindparam(name, type_=turns.c[name].type) for name in ("id", "parent_id", "content")))

_other = turns.alias("other")
_parents_line = sa.select(_other.c.line_id).where(_other.c.id == turns.c.parent_id).scalar_subquery()
_end = sa.select(_other.c.id).where(_other.c.line_id == turns.c.id).order_by(_other.c.depth.desc()).limit(1)
_PLACE = sa.select(turns.c.line_id, turns.c.depth).where(turns.c.id == sa.bindparam("turn"))
_DEEPER_LINES = (
    sa.select(turns.c.id, _parents_line)
    .where(turns.c.conversation_id == sa.bindparam("conversation"), turns.c.depth > sa.bindparam("depth"))
    .where(turns.c.id == turns.c.line_id)
    .order_by(turns.c.depth)
)
_NEWEST = sa.select(turns.c.id).order_by(turns.c.created_at.desc(), turns.c.id.desc()).limit(1)


def add_turns(connection: sa.Connection, conversation_id: str, rows: Sequence[Json], *, searchable: bool) -> None:
    """Each has an `id`, `parent_id`, `content` and `created_at`. Lock the conversation, and put parents first."""
    shared = {"conversation_id": conversation_id, "searchable": searchable}
    connection.execute(_ADD, [row | shared | {"role": "user" if row["content"] else "assistant"} for row in rows])


def leaf_through(connection: sa.Connection, conversation_id: str, turn_id: str, chosen_id: str | None) -> str | None:
    """The chosen one if its branch runs through the turn, and else the newest leaf whose branch does."""
    line_id, depth = connection.execute(_PLACE, {"turn": turn_id}).one()
    below = {line_id}
    for deeper_id, forked_from in connection.execute(_DEEPER_LINES, {"conversation": conversation_id, "depth": depth}):
        if forked_from in below:
            below.add(deeper_id)
    chosen = connection.execute(_PLACE, {"turn": chosen_id}).first()
    if chosen and chosen.line_id in below and chosen.depth >= depth:
        return chosen_id
    leaves = sa.select(_end.scalar_subquery()).where(one_of(turns.c.id, below)).correlate(None)
    return connection.scalars(_NEWEST.where(turns.c.id.in_(leaves))).first()
