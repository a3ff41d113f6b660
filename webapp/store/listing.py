"""Pages of conversations: the sidebar's list, and the results of a search."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from webapp.protocol.events import Json
from webapp.store import fulltext
from webapp.store.conversations import visible_to
from webapp.store.fulltext import Phrase
from webapp.store.schema import conversations, leases, replies, search_entries

_SHOWN = conversations.c["id", "title", "updated_at", "pinned", "archived", "project_id"]


class Scope(NamedTuple):
    owner_id: str
    project_id: str | None = None
    archived: bool | None = None


class Place(NamedTuple):
    """A conversation's place in a list, which runs from the greatest to the least."""

    on_top: bool
    updated_at: float
    id: str


def recent(connection: sa.Connection, scope: Scope, after: Place | None, size: int) -> list[Json]:
    """Pinned ones are on top."""
    return _page(connection, sa.select(*_SHOWN), conversations.c.pinned, scope, after, size)


def found(
    connection: sa.Connection, phrases: Sequence[Phrase], scope: Scope, after: Place | None, size: int
) -> list[Json]:
    """Those whose title matches are on top. `turn_id` is the latest turn that matches, if any does."""
    entries, matches = search_entries, fulltext.index_of(connection).matching(phrases)
    hits = (
        sa.select(
            entries.c.conversation_id,
            (sa.func.count() > sa.func.count(entries.c.turn_id)).label("in_title"),
            sa.func.max(sa.case((entries.c.turn_id.is_not(None), entries.c.id))).label("entry_id"),
        )
        .join_from(matches, entries, entries.c.id == matches.c[0])
        .group_by(entries.c.conversation_id)
        .subquery()
    )
    query = (
        sa.select(*_SHOWN, entries.c.turn_id)
        .join_from(hits, conversations, conversations.c.id == hits.c.conversation_id)
        .outerjoin(entries, entries.c.id == hits.c.entry_id)
    )
    return _page(connection, query, hits.c.in_title, scope, after, size)


def _page(
    connection: sa.Connection,
    query: sa.Select[*tuple[Any, ...]],
    on_top: sa.ColumnElement[bool],
    scope: Scope,
    after: Place | None,
    size: int,
) -> list[Json]:
    order = (on_top, conversations.c.updated_at, conversations.c.id)
    query = query.add_columns(on_top.label("on_top")).where(visible_to(scope.owner_id))
    if scope.project_id:
        query = query.where(conversations.c.project_id == scope.project_id)
    if scope.archived is not None:
        query = query.where(conversations.c.archived == scope.archived)
    if after:
        query = query.where(sa.tuple_(*order) < tuple(after))
    rows = connection.execute(query.order_by(*(column.desc() for column in order)).limit(size)).all()
    running = sa.select(replies.c.conversation_id, replies.c.id).join(leases)
    running = running.where(replies.c.conversation_id.in_([row.id for row in rows]))
    reply_ids = {row.conversation_id: row.id for row in connection.execute(running)}
    return [row._asdict() | {"running": reply_ids.get(row.id)} for row in rows]
