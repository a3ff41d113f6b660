"""Pages of conversations: the sidebar's list, and the results of a search."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from webapp.protocol.events import Json
from webapp.store import search
from webapp.store.conversations import visible_to
from webapp.store.fulltext import Phrase
from webapp.store.lists import one_of
from webapp.store.schema import conversations, leases, replies

NEARBY = 100  # A common word fills a page from so many conversations, and any other has few matches to sort.

Query = sa.Select[*tuple[Any, ...]]

_SHOWN = sa.select(*conversations.c["id", "title", "updated_at", "pinned", "archived", "project_id"])
_AGE = (conversations.c.updated_at, conversations.c.id)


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
    query = _descending(scope, [conversations.c.pinned, *_AGE], after).limit(size)
    return _marked_if_running(connection, [row._asdict() | {"on_top": row.pinned} for row in connection.execute(query)])


def found(
    connection: sa.Connection, phrases: Sequence[Phrase], scope: Scope, after: Place | None, size: int
) -> list[Json]:
    """Those whose title matches are on top. `turn_id` is the latest turn that matches, if any does."""
    in_title = conversations.c.id.in_(search.with_title(connection, phrases))
    rows: list[Json] = []
    if after is None or after.on_top:
        titled = _descending(scope, _AGE, after and after[1:]).where(in_title).limit(size)
        rows = [row | {"on_top": True} for row in _with_turn_ids(connection, phrases, titled)]
        after = None
    if room := size - len(rows):
        others = _descending(scope, _AGE, after and after[1:]).where(~in_title)
        rows += [row | {"on_top": False} for row in _first_with_a_turn(connection, phrases, others, room)]
    return _marked_if_running(connection, rows)


def _first_with_a_turn(connection: sa.Connection, phrases: Sequence[Phrase], query: Query, count: int) -> list[Json]:
    nearby = _with_turn_ids(connection, phrases, query.limit(NEARBY))
    hits = [row for row in nearby if row["turn_id"]]
    if len(hits) < count and len(nearby) == NEARBY:
        farther = query.where(sa.tuple_(*_AGE) < (nearby[-1]["updated_at"], nearby[-1]["id"]))
        farther = farther.where(conversations.c.id.in_(search.with_turn(connection, phrases)))
        hits += _with_turn_ids(connection, phrases, farther.limit(count - len(hits)))
    return hits[:count]


def _with_turn_ids(connection: sa.Connection, phrases: Sequence[Phrase], query: Query) -> list[Json]:
    rows = connection.execute(query).all()
    turn_ids = search.latest_turns(connection, phrases, [row.id for row in rows]) if rows else {}
    return [row._asdict() | {"turn_id": turn_ids.get(row.id)} for row in rows]


def _descending(scope: Scope, order: Sequence[sa.ColumnElement[Any]], after: tuple[object, ...] | None) -> Query:
    query = _SHOWN.where(visible_to(scope.owner_id))
    if scope.project_id:
        query = query.where(conversations.c.project_id == scope.project_id)
    if scope.archived is not None:
        query = query.where(conversations.c.archived == scope.archived)
    if after:
        query = query.where(sa.tuple_(*order) < tuple(after))
    return query.order_by(*(column.desc() for column in order))


def _marked_if_running(connection: sa.Connection, rows: list[Json]) -> list[Json]:
    running = sa.select(replies.c.conversation_id, replies.c.id, leases.c.asking).join(leases)
    running = running.where(one_of(replies.c.conversation_id, [row["id"] for row in rows]))
    in_order = connection.execute(running.order_by(leases.c.asking))  # Of two replies, one that asks comes last.
    marks = {reply.conversation_id: {"running": reply.id, "asking": reply.asking} for reply in in_order}
    return [row | marks.get(row["id"], {"running": None, "asking": False}) for row in rows]
