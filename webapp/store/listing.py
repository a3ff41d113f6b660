"""Pages of conversations: the sidebar's list, and the results of a search."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from webapp.protocol.events import Json
from webapp.store import running
from webapp.store.conversations import visible_to
from webapp.store.fulltext import Phrase
from webapp.store.hits import Condition, InTitles, InTurns
from webapp.store.lists import one_of
from webapp.store.schema import conversations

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
    order = (conversations.c.pinned, *_AGE)
    query = _SHOWN.where(_within(scope), _past(order, after)).order_by(*(column.desc() for column in order))
    rows = connection.execute(query.limit(size))
    return _marked_if_running(connection, [row._asdict() | {"on_top": row.pinned} for row in rows])


def found(
    connection: sa.Connection, phrases: Sequence[Phrase], scope: Scope, after: Place | None, size: int
) -> list[Json]:
    """Those whose title matches are on top. `turn_id` is the latest turn that matches, if any does."""
    in_titles, in_turns = InTitles(connection, phrases), InTurns(connection, phrases)
    within, past = _within(scope), _past(_AGE, after and after[1:])
    titled: list[str] = []
    if after is None or after.on_top:
        titled, past = list(in_titles.newest(within & past, size)), sa.true()
    hits = dict.fromkeys(titled) | in_turns.of(titled)
    if room := size - len(titled):
        on_top = in_titles.all_conversations() if after else titled  # A first page with room has all of them.
        hits |= in_turns.newest(within & past & conversations.c.id.not_in(on_top), room)
    shown = {row.id: row._asdict() for row in connection.execute(_SHOWN.where(one_of(conversations.c.id, hits)))}
    rows = [shown[each] | {"on_top": each in titled, "turn_id": turn_id} for each, turn_id in hits.items()]
    return _marked_if_running(connection, rows)


def _within(scope: Scope) -> Condition:
    condition = visible_to(scope.owner_id)
    if scope.project_id:
        condition &= conversations.c.project_id == scope.project_id
    if scope.archived is not None:
        condition &= conversations.c.archived == scope.archived
    return condition


def _past(order: Sequence[sa.ColumnElement[Any]], place: tuple[object, ...] | None) -> Condition:
    return sa.tuple_(*order) < tuple(place) if place else sa.true()


def _marked_if_running(connection: sa.Connection, rows: list[Json]) -> list[Json]:
    replies = running.in_conversations(connection, [row["id"] for row in rows])
    marks = {reply.conversation_id: {"running": reply.reply_id, "asking": reply.asking} for reply in replies}
    return [row | marks.get(row["id"], {"running": None, "asking": False}) for row in rows]
